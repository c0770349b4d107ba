// What the WebGL and WebGPU pages draw: a striped ball under two lights.

export async function load(name) {
  const response = await fetch(`out/${name}`);
  if (!response.ok) throw new Error(`out/${name} is missing: this page's source says how to make it`);
  return response.text();
}

export function sphere(sides) {
  const mesh = { position: [], uv: [] };
  for (let cell = 0; cell < sides * sides; cell++) {
    for (const [x, y] of [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]]) {
      const [u, v] = [(cell % sides + x) / sides, (Math.floor(cell / sides) + y) / sides];
      const radius = Math.sin(Math.PI * v);
      mesh.position.push([radius * Math.cos(2 * Math.PI * u), Math.cos(Math.PI * v), radius * Math.sin(2 * Math.PI * u)]);
      mesh.uv.push([u, v]);
    }
  }
  return { ...mesh, normal: mesh.position };
}

export function stripes(size) {
  const texel = (index) => (Math.floor(index % size / 8) % 2 ? [235, 120, 40, 255] : [240, 235, 225, 255]);
  return Array.from({ length: size * size }, (_, index) => texel(index)).flat();
}

export function valuesAt(seconds) {
  const [c, s] = [Math.cos(seconds / 2), Math.sin(seconds / 2)];
  return {
    view_projection: [3, 0, 0, 0, 0, 3, 0, 0, 0, 0, -1.2, -1, 0, 0, 2.6, 4],
    eye: [0, 0, 4],
    model: [c, 0, -s, 0, 0, 1, 0, 0, s, 0, c, 0, 0, 0, 0, 1],
    normal_matrix: [c, 0, -s, 0, 1, 0, s, 0, c],
    lights: [
      { range: 0, direction: [0.6, -0.64, -0.48], color: [2.6, 2.4, 2.1] },
      { range: 8, position: [2 * c, -1, 2], direction: [0, 0, -1], cone: -1, color: [1, 3, 8] },
    ],
    light_count: 2,
    sky_color: [0.14, 0.17, 0.24],
    ground_color: [0.06, 0.05, 0.04],
    base_color: [1, 1, 1, 1],
    metallic: 0.1,
    roughness: 0.35,
  };
}
