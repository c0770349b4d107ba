#!/usr/bin/env python3
"""Draws each shader of conversions/ on Mesa as it is written and as converted, and compares the values.

Needs $GLKILN, Mesa's EGL and glslangValidator. A shader's first line lists its targets, and may add options for
the compiler. It gets `at`, which runs from (0.5, 0.5) to (15.5, 15.5) over the picture, unless it has a vertex stage
of its own. Uniforms are set from reflection: a default, the size of the one texture, or else zero.
"""

import ctypes
import json
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from mesa import Context, DriverError
from sweep import APPENDIX_A

SIZE = 16
TOLERANCE = 2e-4
FOLDER = Path(__file__).resolve().with_name("conversions")
VERTEX = """#version 330
in vec2 corner;
out vec2 at;
void main() { at = (corner + 1.0) * 8.0; gl_Position = vec4(corner, 0.0, 1.0); }
"""

TEXTURE_2D, RGBA, RGBA32F, FLOAT, NEAREST = 0x0DE1, 0x1908, 0x8814, 0x1406, 0x2600
FRAMEBUFFER, COLOR_ATTACHMENT, ARRAY_BUFFER, STATIC_DRAW, TRIANGLES = 0x8D40, 0x8CE0, 0x8892, 0x88E4, 4
MIN_FILTER, MAG_FILTER, TEXTURE0 = 0x2801, 0x2800, 0x84C0


def floats(values: list[float]) -> ctypes.Array[ctypes.c_float]:
    return (ctypes.c_float * len(values))(*values)


def prepare(gl: Context) -> None:
    """A framebuffer of floats, a texture on unit 0, and a triangle that covers the picture."""
    for texels in (None, floats([math.sin(index) for index in range(SIZE * SIZE * 4)])):
        texture = gl.new("Textures")
        gl.BindTexture(TEXTURE_2D, texture)
        gl.TexImage2D(TEXTURE_2D, 0, RGBA32F, SIZE, SIZE, 0, RGBA, FLOAT, texels)
        gl.TexParameteri(TEXTURE_2D, MIN_FILTER, NEAREST)
        gl.TexParameteri(TEXTURE_2D, MAG_FILTER, NEAREST)
        if texels is None:
            gl.BindFramebuffer(FRAMEBUFFER, gl.new("Framebuffers"))
            gl.FramebufferTexture2D(FRAMEBUFFER, COLOR_ATTACHMENT, TEXTURE_2D, texture, 0)
    gl.Viewport(0, 0, SIZE, SIZE)
    gl.BindVertexArray(gl.new("VertexArrays"))
    gl.BindBuffer(ARRAY_BUFFER, gl.new("Buffers"))
    gl.BufferData(ARRAY_BUFFER, ctypes.c_ssize_t(24), floats([-1, -1, 3, -1, -1, 3]), STATIC_DRAW)
    gl.VertexAttribPointer(0, 2, FLOAT, 0, 0, None)
    gl.EnableVertexAttribArray(0)


def draw(gl: Context, stages: dict[str, bytes], uniforms: list[dict]) -> list[float]:
    program = gl.program(stages, lambda program: gl.BindAttribLocation(program, 0, b"corner"))
    gl.UseProgram(program)
    for uniform in uniforms:
        is_size = uniform.get("purpose", {}).get("kind") == "texture_size"
        if values := [SIZE, SIZE] if is_size else uniform.get("host_assigns") and uniform["default"]:
            getattr(gl, f"Uniform{len(values)}fv")(gl.GetUniformLocation(program, uniform["name"].encode()), 1, floats(values))
    gl.DrawArrays(TRIANGLES, 0, 3)
    pixels = floats([0.0] * SIZE * SIZE * 4)
    gl.ReadPixels(0, 0, SIZE, SIZE, RGBA, FLOAT, pixels)
    return list(pixels)


def run(command: list[str], folder: Path) -> str:
    finished = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if finished.returncode != 0:
        raise DriverError(f"{Path(command[0]).name}: {finished.stdout}{finished.stderr}")
    return finished.stdout


def check(gl: Context, shader: Path, folder: Path) -> int:
    """How many of the shader's conversions fail."""
    vertex = shader.with_suffix(".vert")
    stages = {"vert": vertex.read_bytes() if vertex.exists() else VERTEX.encode(), "frag": shader.read_bytes()}
    for extension, source in stages.items():
        (folder / f"a.{extension}").write_bytes(source)
    expected = draw(gl, stages, [])
    assert len(set(expected)) > 4, f"{shader.name} draws next to nothing"
    targets, _, options = shader.read_text().splitlines()[0].removeprefix("// targets:").partition(";")
    failures = 0
    for target, level in ((target, level) for target in targets.split() for level in ("-O0", "-O1")):
        try:
            command = [os.path.abspath(os.environ["GLKILN"]), "compile", "a.vert", "a.frag", "--target", target, level]
            run([*command, *options.split(), "-w", "--reflect", "-o", "out"], folder)
            run(["glslangValidator", *(["appendix-a.conf"] if target in ("essl100", "webgl1") else []), "out/a.vert", "out/a.frag"], folder)
            converted = {extension: (folder / "out" / f"a.{extension}").read_bytes() for extension in stages}
            found = draw(gl, converted, json.loads((folder / "out" / "a.json").read_text())["uniforms"])
            for index, (one, other) in enumerate(zip(expected, found, strict=False)):
                if not math.isclose(one, other, rel_tol=TOLERANCE, abs_tol=TOLERANCE):
                    y, x = divmod(index // 4, SIZE)
                    raise DriverError(f"{'rgba'[index % 4]} at ({x}, {y}) is {other}, not {one}")
        except DriverError as error:
            print(f"FAIL {shader.name} {target} {level}: {error}")
            failures += 1
    return failures


def main() -> int:
    gl = Context(False, 460)
    prepare(gl)
    shaders = [path for path in sorted(FOLDER.glob("*.frag")) if len(sys.argv) < 2 or path.stem in sys.argv[1:]]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "appendix-a.conf").write_text(APPENDIX_A.sub(r"\1 0", run(["glslangValidator", "-c"], folder)))
        failures = sum(check(gl, shader, folder) for shader in shaders)
    print(f"{len(shaders)} shaders, {failures} failures")
    return int(failures > 0 or not shaders)


if __name__ == "__main__":
    sys.exit(main())
