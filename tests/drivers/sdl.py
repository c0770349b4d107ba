#!/usr/bin/env python3
"""Runs shaders that were compiled with `--preset sdl3` through SDL's GPU API, on lavapipe.

Needs $GLKILN, cc and what `.ci/install` installs. sdl.c binds in SDL's own order, and reads no reflection.
"""

import subprocess
import tempfile
from pathlib import Path

from host import TOOLS, compile_files, use_lavapipe

# The sets and bindings are those of another engine.
RESOURCES = """#version 450
layout(set = 2, binding = 7) uniform First { float first; };
layout(set = 2, binding = 9) uniform Second { float second; };
layout(set = 0, binding = 1) readonly buffer Table { float table[]; };
layout(set = 5, binding = 0) uniform sampler2D image;
float weigh() { return first + 10.0 * second + 100.0 * table[0] + 1000.0 * textureLod(image, vec2(0.5), 0.0).x; }
"""
COMPUTE = """layout(set = 0, binding = 0) writeonly buffer Result { vec4 result; };
void main() { result = vec4(weigh(), 0, 0, 0); }
"""
DRAW = """#pragma stage(vertex)
void main() {
    flat out float early = weigh();
    gl_Position = vec4(gl_VertexIndex == 1 ? 3 : -1, gl_VertexIndex == 2 ? 3 : -1, 0, 1);
}
#pragma stage(fragment)
out vec4 color;
void main() { color = vec4(early, weigh(), 0, 0); }
"""


def main() -> None:
    use_lavapipe()
    with tempfile.TemporaryDirectory() as name:
        folder, sdl = Path(name), TOOLS / "vulkan"
        for file, text in [("a.comp", COMPUTE), ("a.glsl", DRAW)]:
            (folder / file).write_text(RESOURCES + text)
            for stage, module in compile_files([folder / file], "spirv", "--preset=sdl3").stages.items():
                (folder / stage).write_bytes(module)
        flags = [f"-I{sdl}/include", f"-L{sdl}/lib", f"-Wl,-rpath,{sdl}/lib", "-lSDL3", "-Wall", "-Wextra", "-Werror"]
        subprocess.run(["cc", str(Path(__file__).with_suffix(".c")), "-o", f"{name}/host", *flags], check=True)
        found = subprocess.run([f"{name}/host"], cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout
    assert found == "compute 4321\nvertex 4365\nfragment 4387\n", found
    print("SDL: the three stages find their uniforms, buffers and textures")


if __name__ == "__main__":
    main()
