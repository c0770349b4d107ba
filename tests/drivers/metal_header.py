#!/usr/bin/env python3
"""Keeps metal/metal_stdlib honest: it must accept what SPIRV-Cross writes for our shaders, and reject mistakes.

Needs $GLKILN, spirv-cross and what `.ci/install` installs.
"""

import subprocess
import sys

import metal
import scene
from host import compile_case

SOUND = """#include <metal_stdlib>
using namespace metal;
struct Data { packed_float3 origin; float4x4 turn; atomic_uint count; };
static void step(thread float2& place) { place += 1.0; }
kernel void main_(device Data& data [[buffer(0)]], constant float4& tint [[buffer(1)]],
    texture2d<float> image [[texture(0)]], sampler state [[sampler(0)]], uint index [[thread_index_in_threadgroup]]) {
    float2 place = tint.xy;
    step(place);
    float4 texel = image.sample(state, place, level(0.0));
    data.origin = (data.turn * mix(texel, tint, float4(0.5))).xyz;
    atomic_fetch_add_explicit(&data.count, index, memory_order_relaxed);
    threadgroup_barrier(mem_flags::mem_device);
}
"""
MISTAKES = [
    ("place = tint.xy", "place = tint.xyz"),
    ("place = tint.xy", "place = int2(1)"),
    ("step(place)", "step(place.x)"),
    ("thread float2&", "device float2&"),
    ("thread float2&", "float2&"),
    ("step(place);", "tint.x = 1.0;"),
    ("state, place,", "state, tint.xyz,"),
    ("state, place,", "place,"),
    ("mix(texel, tint,", "mix(texel, place,"),
    ("mix(texel, tint, float4(0.5))", "place"),
    ("mix(", "lerp("),
    ("&data.count", "&index"),
    (", memory_order_relaxed", ""),
    ("mem_flags::mem_device", ""),
    ("buffer(1)", "buffer(0)"),
    ("thread_index_in_threadgroup", "thread_index"),
    ("float4 texel", "double big; float4 texel"),
]


def translated(case: scene.Case) -> list[tuple[str, str]]:
    compiled = compile_case(case, "spirv", "-O0")
    command = ["spirv-cross", "--msl", "--msl-version", "20400", "--msl-force-native-arrays", "-"]
    runs = {stage: subprocess.run(command, input=module, capture_output=True, check=True) for stage, module in compiled.stages.items()}
    return [(f"{case.name}.{stage}", run.stdout.decode()) for stage, run in runs.items()]


def main() -> int:
    sound = [("the sound kernel", SOUND)]
    sound += [text for case in [*scene.CASES, scene.COMPUTE] if case.mesh != "grid" for text in translated(case)]
    faults = metal.judge_texts([text for _, text in sound])
    failures = [f"{name} is rejected: {fault}" for (name, _), fault in zip(sound, faults, strict=True) if fault]
    assert all(old in SOUND for old, _ in MISTAKES)
    faults = metal.judge_texts([SOUND.replace(old, new) for old, new in MISTAKES])
    failures += [f"`{new}` for `{old}` is accepted" for (old, new), fault in zip(MISTAKES, faults, strict=True) if not fault]
    print(*failures, f"{len(sound)} sound texts, {len(MISTAKES)} mistakes, {len(failures)} failures", sep="\n")
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())
