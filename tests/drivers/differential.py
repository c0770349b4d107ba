#!/usr/bin/env python3
"""Draws generated programs as written and as compiled, and compares the pixels.

    cargo build --example generate
    GLKILN=target/debug/glkiln python3 tests/drivers/differential.py [--first SEED] [--count N]

A program that differs is shrunk, and left in `--failures`.
"""

import argparse
import functools
import json
import os
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from ctypes import c_float, c_ssize_t, create_string_buffer
from pathlib import Path
from typing import Any, NamedTuple

import scene
from devices import HUNG, Devices
from gl_host import ARRAY_BUFFER, COLOR_ATTACHMENT0, FLOAT, FRAMEBUFFER, RENDERBUFFER, RGBA, STATIC_DRAW, TRIANGLES, UNSIGNED_BYTE
from host import ROOT, Compiled, pack_block
from mesa import Context, ints

WIDTH = 8
TRIANGLE = [[-1.0, -1.0, 0.0, 1.0], [3.0, -1.0, 0.0, 1.0], [-1.0, 3.0, 0.0, 1.0]]
VALUES: dict[str, Any] = {
    "gain": 2,
    "count": 3,
    "reals": [3, -2, 0, 7],
    "integers": [1, 5, -3, 2],
    "table": [[1, 0, -1, 2], [8, -4, 5, 1], [-6, 3, 3, 0]],
}
UNIFORM_BUFFER, RGBA8, COLOR_BUFFER = 0x8A11, 0x8058, 0x4000
LEVELS = ["-O0", "-O1", "--minify"]
TARGETS = ["glsl120", "glsl330", "essl100", "essl300"]
ON_VULKAN = ["spirv", "wgsl", "hlsl"]

Stages = dict[str, bytes]


class Variant(NamedTuple):
    target: str
    level: str


def variants(seed: int, spirv_every: int) -> list[Variant]:
    """Every level for the source's own version, and one level, which changes with the seed, for each other target."""
    others = [Variant(target, LEVELS[(seed + index) % len(LEVELS)]) for index, target in enumerate(TARGETS)]
    if seed % spirv_every == 0:
        others += [Variant(target, LEVELS[seed // spirv_every % 2]) for target in ON_VULKAN]
    # With no room to grow, calls stay for the other passes to reason about.
    return [Variant("source", level) for level in [*LEVELS, "--limit=inlining_growth=0"]] + others


def compile_program(sources: Stages, variant: Variant) -> Compiled | str | None:
    """The output, or a message if the compiler fails, or None if the target cannot express the program."""
    with tempfile.TemporaryDirectory() as folder:
        for extension, text in sources.items():
            Path(folder, f"a.{extension}").write_bytes(text)
        command = [os.path.abspath(os.environ["GLKILN"]), "compile", "a.vert", "a.frag", "-w", "--message-format", "short", "-o", "out"]
        command += ["--reflect"] * (variant.target in ON_VULKAN)
        run = subprocess.run([*command, "--dialect", "opengl", "--target", variant.target, variant.level], cwd=folder, capture_output=True, text=True)
        if run.returncode == 0:
            files = {path.name.split(".")[1]: path.read_bytes() for path in Path(folder, "out").iterdir()}
            return Compiled({it: files[it] for it in ("vert", "frag")}, json.loads(files.get("json", b"{}")))
    is_refusal = run.returncode == 1 and variant.target in ("glsl120", "essl100") and "error[E07" in run.stderr
    return None if is_refusal else f"glkiln: {run.stderr}"


class Canvas:
    """One desktop context, in which Mesa also takes ES shaders."""

    def __init__(self, gl: Context) -> None:
        self.gl = gl
        gl.BindFramebuffer(FRAMEBUFFER, gl.new("Framebuffers"))
        gl.BindRenderbuffer(RENDERBUFFER, pixels := gl.new("Renderbuffers"))
        gl.RenderbufferStorage(RENDERBUFFER, RGBA8, WIDTH, 1)
        gl.FramebufferRenderbuffer(FRAMEBUFFER, COLOR_ATTACHMENT0, RENDERBUFFER, pixels)
        gl.Viewport(0, 0, WIDTH, 1)
        gl.BindVertexArray(gl.new("VertexArrays"))
        gl.ClearColor(*map(c_float, scene.CLEAR))
        corners, inputs = struct.pack("12f", *sum(TRIANGLE, [])), struct.pack("fi8x", VALUES["gain"], VALUES["count"])
        for target, data in ((ARRAY_BUFFER, corners), (UNIFORM_BUFFER, inputs)):
            gl.BindBuffer(target, buffer := gl.new("Buffers"))
            gl.BufferData(target, c_ssize_t(len(data)), data, STATIC_DRAW)
        gl.BindBufferBase(UNIFORM_BUFFER, 0, buffer)
        gl.VertexAttribPointer(0, 4, FLOAT, 0, 0, None)
        gl.EnableVertexAttribArray(0)

    def draw(self, stages: Stages) -> bytes:
        gl = self.gl
        program = gl.program(stages, lambda program: gl.BindAttribLocation(program, 0, b"position"))
        gl.UseProgram(program)
        gl.Uniform4fv(gl.GetUniformLocation(program, b"reals"), 1, (c_float * 4)(*VALUES["reals"]))
        gl.Uniform4iv(gl.GetUniformLocation(program, b"integers"), 1, ints(*VALUES["integers"]))
        gl.Uniform4fv(gl.GetUniformLocation(program, b"table"), 3, (c_float * 12)(*sum(VALUES["table"], [])))
        # Where the block was flattened.
        gl.Uniform1f(gl.GetUniformLocation(program, b"gain"), c_float(VALUES["gain"]))
        gl.Uniform1i(gl.GetUniformLocation(program, b"count"), VALUES["count"])
        gl.Clear(COLOR_BUFFER)
        gl.DrawArrays(TRIANGLES, 0, 3)
        pixels = create_string_buffer(WIDTH * 4)
        gl.ReadPixels(0, 0, WIDTH, 1, RGBA, UNSIGNED_BYTE, pixels)
        shaders = ints(0, 0)
        gl.GetAttachedShaders(program, 2, None, shaders)
        for shader in shaders:
            gl.DeleteShader(shader)
        gl.DeleteProgram(program)
        return pixels.raw


_canvas = functools.cache(Canvas)


def _draw(device: Any, compiled: Compiled) -> bytes:
    if compiled.reflection:
        return bytes(device.draw(compiled, lambda block: pack_block(block, VALUES), {"position": TRIANGLE})[: WIDTH * 4])
    return _canvas(device.gl).draw(compiled.stages)


class Driver(Devices):
    def draw(self, compiled: Compiled) -> bytes | str:
        """Only what runs on Vulkan comes with reflection."""
        if compiled.reflection:
            return self.run(compiled.reflection["target"], _draw, compiled)
        # softpipe interprets shaders, which is many times quicker for eight pixels, but a few programs stop it.
        drawn = self.run("glsl330@softpipe", _draw, compiled, seconds=15)
        return self.run("glsl330", _draw, compiled) if drawn == HUNG else drawn


def fault(driver: Driver, expected: bytes, output: Compiled | str | None) -> str | None:
    """What is wrong with one output, if anything."""
    drawn = driver.draw(output) if isinstance(output, Compiled) else output
    if isinstance(drawn, bytes):
        return None if drawn == expected else f"pixels: {drawn.hex(' ', 4)}, not {expected.hex(' ', 4)}"
    return drawn


def _removable(lines: list[bytes]) -> Iterator[range]:
    """Blocks and single lines, from the end, since a line can go only after its users."""
    ends: list[int] = []
    for index, line in reversed(list(enumerate(lines))):
        opens, closes = line.endswith(b"{"), line.lstrip().startswith(b"}")
        if opens and not closes:
            yield range(index, ends.pop() + 1)
        elif closes and not opens:
            ends.append(index)
        elif not opens and not line.endswith(b"// keep"):
            yield range(index, index + 1)


def shrink(sources: Stages, still_fails: Callable[[Stages], bool]) -> Stages:
    for extension in ["frag", "vert", "frag"]:
        lines = sources[extension].splitlines()
        gone: set[int] = set()
        for part in sorted(_removable(lines), key=lambda part: (-part.stop, part.start)):
            if part.start not in gone:
                kept = [line for index, line in enumerate(lines) if index not in gone and index not in part]
                if still_fails(smaller := sources | {extension: b"\n".join(kept) + b"\n"}):
                    sources = smaller
                    gone.update(part)
    return sources


def report(driver: Driver, seed: int, sources: Stages, variant: Variant, message: str, folder: Path) -> None:
    def still_fails(smaller: Stages) -> bool:
        expected = driver.draw(Compiled(smaller, {}))
        found = fault(driver, expected, compile_program(smaller, variant)) if isinstance(expected, bytes) else None
        return found is not None and found.split(":")[0] == message.split(":")[0]

    folder.mkdir(parents=True, exist_ok=True)
    for extension, text in shrink(sources, still_fails).items():
        (folder / f"{seed}.{extension}").write_bytes(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=40)
    parser.add_argument("--spirv-every", type=int, default=2, metavar="N", help="run every Nth program on lavapipe, which is slow")
    parser.add_argument("--generator", default=str(Path(os.environ["GLKILN"]).parent / "examples" / "generate"))
    parser.add_argument("--failures", type=Path, default=ROOT / "target" / "differential")
    parser.add_argument("--most-shrunk", type=int, default=3, help="how many failures to shrink")
    options = parser.parse_args()

    driver, counts = Driver(), Counter[str]()
    generator = subprocess.Popen([options.generator, str(options.first), str(options.count)], stdout=subprocess.PIPE)
    for program in map(json.loads, generator.stdout or []):
        seed, sources = program["seed"], {extension: program[extension].encode() for extension in ("vert", "frag")}
        expected = driver.draw(Compiled(sources, {}))
        if isinstance(expected, str):
            print(f"seed {seed} as written: {expected}", flush=True)
            counts["undrawable" if expected == HUNG else "failed"] += 1
            continue
        counts["programs"] += 1
        for variant in variants(seed, options.spirv_every):
            output = compile_program(sources, variant)
            counts["refused" if output is None else "drawn"] += 1
            if message := fault(driver, expected, output):
                print(f"seed {seed} {variant.target} {variant.level}: {message.strip()}", flush=True)
                counts["failed"] += 1
                if counts["failed"] <= options.most_shrunk:
                    report(driver, seed, sources, variant, message, options.failures)
                break
    driver.close()
    print(", ".join(f"{counts[name]} {name}" for name in ("programs", "drawn", "refused", "undrawable", "failed")))
    return int(counts["failed"] > 0 or counts["undrawable"] * 100 > options.count or generator.wait() != 0)


if __name__ == "__main__":
    sys.exit(main())
