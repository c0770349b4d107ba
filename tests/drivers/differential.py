#!/usr/bin/env python3
"""Draws generated programs as written and as compiled, and compares the pixels.

    cargo build --example generate
    GLKILN=target/debug/glkiln python3 tests/drivers/differential.py [--first SEED] [--count N]

Those that run on the slow drivers go to each target's judge too. A program that differs is shrunk, and left in `--failures`.
"""

import argparse
import functools
import json
import os
import random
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
import webgl
from devices import HUNG, Devices
from gl_host import ARRAY_BUFFER, COLOR_ATTACHMENT0, FLOAT, FRAMEBUFFER, RENDERBUFFER, RGBA, STATIC_DRAW, TRIANGLES, UNSIGNED_BYTE, new_texture
from host import PEER_FAULT, ROOT, Compiled, pack_block
from judges import JUDGES, Docket
from mesa import Context, ints

WIDTH = 8
TRIANGLE = [[-1.0, -1.0, 0.0, 1.0], [3.0, -1.0, 0.0, 1.0], [-1.0, 3.0, 0.0, 1.0]]
VALUES: dict[str, Any] = {
    "gain": 2,
    "count": 3,
    "bias": 5,
    "reals": [3, -2, 0, 7],
    "integers": [1, 5, -3, 2],
    "table": [[1, 0, -1, 2], [8, -4, 5, 1], [-6, 3, 3, 0]],
}
UNIFORM_BUFFER, RGBA8, COLOR_BUFFER = 0x8A11, 0x8058, 0x4000
LEVELS = ["-O0", "-O1", "--minify"]
TARGETS = ["glsl120", "glsl330", "essl100", "essl300"]
ON_VULKAN = ["spirv", "wgsl", "hlsl"]
IN_CHROMIUM = ["webgl1", "webgl2"]
# No fragment stage of MSL can run here, so it is only judged.
SLOW = [*ON_VULKAN, *IN_CHROMIUM, "msl"]

Stages = dict[str, bytes]


class Variant(NamedTuple):
    target: str
    level: str


def variants(seed: int, options: argparse.Namespace) -> list[Variant]:
    """Every level for the source's own version, and one level, which changes with the seed, for each other target."""
    # With no room to grow, calls stay for the other passes to reason about.
    quick = [Variant("source", level) for level in [*LEVELS, "--limit=inlining_growth=0"]]
    quick += [Variant(target, LEVELS[(seed + index) % len(LEVELS)]) for index, target in enumerate(TARGETS)]
    slow = [Variant(target, LEVELS[seed // options.slow_every % 2]) for target in options.slow_targets.split(",")]
    # The second is never refused, and is drawn only if the first is.
    chosen = [random.Random(seed).choice(quick[1:]), quick[1]] if options.one_variant else quick
    return slow * (seed % options.slow_every == 0) + chosen


def compile_program(sources: Stages, variant: Variant) -> Compiled | str | None:
    """The output, or a message if the compiler fails, or None if the target cannot express the program."""
    with tempfile.TemporaryDirectory() as folder:
        for extension, text in sources.items():
            Path(folder, f"a.{extension}").write_bytes(text)
        command = [os.path.abspath(os.environ["GLKILN"]), "compile", "a.vert", "a.frag", "-w", "--message-format", "short", "-o", "out"]
        command += ["--reflect"] * (variant.target in SLOW)
        run = subprocess.run([*command, "--dialect", "opengl", "--target", variant.target, variant.level], cwd=folder, capture_output=True, text=True)
        if run.returncode == 0:
            files = {path.name.split(".")[1]: path.read_bytes() for path in Path(folder, "out").iterdir()}
            # Mesa lacks this extension. Chromium draws what needs it.
            if variant.target == "essl100" and b"GL_EXT_shader_texture_lod" in files["frag"]:
                return None
            return Compiled({it: files[it] for it in ("vert", "frag")}, json.loads(files.get("json", b"{}")))
    is_old = variant.target in ("glsl120", "essl100", "webgl1")
    # Without reflection, nothing tells the host of an initial value or a binding that the target has no syntax for.
    has_lost_state = variant.target in TARGETS and b"bias =" in sources["frag"] and "error[E0703" in run.stderr
    is_refusal = run.returncode == 1 and (is_old and "error[E07" in run.stderr or has_lost_state)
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
        for unit, name in ((0, "squares"), (2, "mirrored")):
            new_texture(gl, unit, *scene.texture(name))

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


def difference(expected: bytes, drawn: bytes | str | None) -> str | None:
    if isinstance(drawn, bytes):
        return None if drawn == expected else f"pixels: {drawn.hex(' ', 4)}, not {expected.hex(' ', 4)}"
    return drawn


def fault(driver: Driver, expected: bytes, output: Compiled | str | None) -> str | None:
    """What is wrong with one output, if anything."""
    return difference(expected, driver.draw(output) if isinstance(output, Compiled) else output)


def in_chromium(programs: list[Compiled]) -> list[str | None]:
    """A judge of programs whose reflection has been given the `expected` pixels."""
    mesh = {"position": TRIANGLE}
    drawn = webgl.draw([(mesh, it) for it in programs], VALUES, WIDTH)
    return [difference(bytes.fromhex(it.reflection["expected"]), picture[: WIDTH * 4] if isinstance(picture, bytes) else picture) for it, picture in zip(programs, drawn, strict=True)]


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
    parser.add_argument("--slow-every", type=int, default=2, metavar="N", help="give every Nth program to the slow drivers and the judges")
    parser.add_argument("--slow-targets", default=",".join(SLOW))
    parser.add_argument("--one-variant", action="store_true", help="draw a program on softpipe in one way only, by its seed")
    parser.add_argument("--generator", default=str(Path(os.environ["GLKILN"]).parent / "examples" / "generate"))
    parser.add_argument("--failures", type=Path, default=ROOT / "target" / "differential")
    parser.add_argument("--most-shrunk", type=int, default=3, help="how many failures to shrink")
    options = parser.parse_args()

    driver, counts, docket = Driver(), Counter[str](), Docket(JUDGES | dict.fromkeys(IN_CHROMIUM, in_chromium))
    generator = subprocess.Popen([options.generator, str(options.first), str(options.count)], stdout=subprocess.PIPE)
    for program in map(json.loads, generator.stdout or []):
        seed, sources = program["seed"], {extension: program[extension].encode() for extension in ("vert", "frag")}
        expected = driver.draw(Compiled(sources, {}))
        if isinstance(expected, str):
            print(f"seed {seed} as written: {expected}", flush=True)
            counts["undrawable" if expected == HUNG else "failed"] += 1
            continue
        counts["programs"] += 1
        for variant in variants(seed, options):
            label, output = f"seed {seed} {variant.target} {variant.level}", compile_program(sources, variant)
            counts["refused" if output is None else variant.target] += 1
            if isinstance(output, Compiled):
                docket.add(variant.target, label, output._replace(reflection=output.reflection | {"expected": expected.hex()}))
                if variant.target in SLOW and variant.target not in ON_VULKAN:
                    continue
            message = fault(driver, expected, output)
            if message and PEER_FAULT in message:
                counts["not run"] += 1
            elif message:
                print(f"{label}: {' '.join(message.split())[:400]}", flush=True)
                counts["failed"] += 1
                if counts["failed"] <= options.most_shrunk:
                    report(driver, seed, sources, variant, message, options.failures)
                break
            if output and options.one_variant and variant.target not in SLOW:
                break
    driver.close()
    docket.close()
    print(dict(counts))
    return int(counts["failed"] + docket.faults > 0 or counts["undrawable"] * 100 > options.count or generator.wait() != 0)


if __name__ == "__main__":
    sys.exit(main())
