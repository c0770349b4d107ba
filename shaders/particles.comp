#version 450
// Moves particles by one step, bounces them off the floor, and counts those that are still alive.

#ifndef BOUNCE
#define BOUNCE 1
#endif

layout(local_size_x = 64) in;

struct Particle {
    vec3 position;
    float life;
    vec3 velocity;
    float drag;
};

layout(std140, binding = 0) uniform Simulation {
    vec3 gravity;
    float time_step;
    float restitution;
    uint particle_count;
};

layout(std430, binding = 1) buffer Particles {
    uint alive;
    Particle particles[];
};

shared uint alive_in_group;

Particle advance(Particle particle) {
    particle.velocity += (gravity - particle.velocity * particle.drag) * time_step;
    particle.position += particle.velocity * time_step;
    particle.life -= time_step;
#if BOUNCE
    if (particle.position.y < 0.0) {
        particle.position.y *= -restitution;
        particle.velocity.y *= -restitution;
    }
#endif
    return particle;
}

void main() {
    if (gl_LocalInvocationIndex == 0u) alive_in_group = 0u;
    barrier();

    uint index = gl_GlobalInvocationID.x;
    if (index < particle_count && particles[index].life > 0.0) {
        Particle moved = advance(particles[index]);
        particles[index] = moved;
        if (moved.life > 0.0) atomicAdd(alive_in_group, 1u);
    }
    barrier();

    if (gl_LocalInvocationIndex == 0u) atomicAdd(alive, alive_in_group);
}
