#!/usr/bin/env python3
"""Runs SPIR-V and HLSL on lavapipe, WGSL through Dawn and wgpu, and MSL on the CPU. The shaders of compute/ must give
their known values, and the programs of shaders/ the pictures that OpenGL gives. Each target's judge sees them too.

Needs $GLKILN and what `.ci/install` installs. compute/expect.glsl says how a shader states its values.
"""

import argparse
import multiprocessing
import os
import re
import struct
import sys
from pathlib import Path
from typing import Any, NamedTuple

import draw_gl
import pictures
import scene
from devices import open_device
from host import Compiled, Json, Refused, compile_case, pack_block, validate
from judges import JUDGES

COMPUTE = Path(__file__).resolve().with_name("compute")
WORDS = 1024
UNSET = -77777
UNJUDGED: list[tuple[str, Compiled]] = []


class Run(NamedTuple):
    target: str
    arguments: tuple[str, ...]
    environment: str = "vulkan1.0"
    device: str | None = None

    def __str__(self) -> str:
        return " ".join([self.device or self.target, *self.arguments])

    def compile(self, case: scene.Case, *arguments: str) -> Compiled:
        if self.target != "spirv":
            UNJUDGED.append((case.name, compiled := compile_case(case, self.target, *self.arguments, *arguments)))
            return compiled
        compiled = compile_case(case, self.target, "--target-env", self.environment, *self.arguments, *arguments)
        for module in compiled.stages.values():
            assert not (complaint := validate(module, self.environment)), complaint
        return compiled


RUNS = [
    Run("spirv", ("-O0", "-g")),
    Run("spirv", ("-O1", "--strip")),
    Run("spirv", ("-O0",), "vulkan1.1"),
    Run("spirv", ("-O1",), "vulkan1.2"),
    Run("spirv", ("-O0", "--strip"), "vulkan1.3"),
    Run("wgsl", ("-O0",)),
    Run("wgsl", ("-O1", "--minify")),
    Run("wgsl", ("-O1",), device="wgpu"),
    Run("hlsl", ("-O0",)),
    Run("hlsl", ("-O1", "--minify")),
    Run("msl", ("-O0",)),
    Run("msl", ("-O1",)),
]


def fill(block: Json) -> bytes:
    if block["source_name"] == "Results":
        return struct.pack(f"<{WORDS}i", 0, *[UNSET] * (WORDS - 1))
    if block["source_name"].startswith("Written"):
        return struct.pack(f"<{WORDS}f", *[UNSET] * WORDS)
    count = block["size"] // 4 if block["kind"] == "push_constant" else WORDS
    return struct.pack(f"<{count}f", *range(0, 4 * count, 4))


def compute(device: Any, run: Run, path: Path) -> tuple[int, list[str]]:
    """How many values a shader checked, and those that were wrong."""
    text = path.read_text()
    if re.search(rf"^// Not in .*{run.target.upper()}", text, re.M):
        return 0, []
    arguments = " ".join(re.findall(r"^// Arguments: (.*)", text, re.M)).split()
    settings = re.findall(r"constant_id = (\d+)\) const (\w+).*// Set to (\S+)", text)
    # HLSL has no constants that the host sets.
    arguments += [f"--spec={number}={value}" for number, _, value in settings if run.target == "hlsl"]
    compiled = run.compile(scene.Case(path.name, (str(path),)), *arguments)
    constants = {int(n): struct.pack("<f", float(v)) if ty == "float" else struct.pack("<i", int(v)) for n, ty, v in settings}
    blocks = device.dispatch(compiled, fill, constants=constants)
    found, faults = struct.unpack(f"<{WORDS}i", blocks["Results"]), []
    expected = [(number, match) for number, line in enumerate(text.splitlines(), 1) if (match := re.search(r"EXPECT\(.*, (-?\d+)\);", line))]
    assert expected, "it expects nothing"
    faults += [f"line {number} gave {found[number]}" for number, match in expected if found[number] != int(match[1])]
    checked = len(expected)
    for name, count in re.findall(r"buffer (Written\w*).*// (\d+) words", text):
        words = {4 * index: word for index, word in enumerate(struct.unpack(f"<{WORDS}f", blocks[name])) if word != UNSET}
        faults += [f"{name} has {word} at offset {offset}" for offset, word in words.items() if word != offset]
        # In C++ the copy of a struct takes its padding along.
        faults += [f"{len(words)} words of {name} were written"] * (len(words) < int(count) or len(words) > int(count) and run.target != "msl")
        checked += len(words)
    return checked, faults


def draw(device: Any, run: Run, case: scene.Case) -> bytes | None:
    """A picture with row 0 at y = -1, or nothing for a program that cannot be drawn here."""
    try:
        compiled = run.compile(case, "--depth-to-zero-one", *["--flip-y"] * (run.target == "wgsl"))
    except Refused as refusal:
        if run.target in ("wgsl", "msl") and case.mesh == "grid" and "cannot express a tessellation control stage" in str(refusal):
            return None
        raise
    # Slang does not read a hull shader's attributes as Direct3D does.
    if run.target == "msl" or run.target == "hlsl" and case.mesh == "grid":
        return None
    picture: bytes = device.draw(compiled, pack_block, scene.mesh(case.mesh))
    return picture


def run_all(run: Run) -> tuple[dict[str, bytes], int, list[str]]:
    # Each driver loads in a process of its own.
    # The pictures come from Debian's Mesa, and a later one tessellates in another pattern.
    if run.target == "spirv":
        os.environ["VK_ICD_FILENAMES"] = "/usr/share/vulkan/icd.d/lvp_icd.x86_64.json"
    device = open_device(run.device or run.target)
    drawn, checked, failures = {}, 0, []
    for path in sorted(COMPUTE.glob("*.comp")):
        try:
            count, faults = compute(device, run, path)
        except Exception as error:
            count, faults = 0, [f"{type(error).__name__}: {error}"]
        checked += count
        failures += [f"{path.name} for {run}: {fault}" for fault in faults]
    for case in [*scene.CASES, scene.COMPUTE]:
        try:
            if case == scene.COMPUTE:
                compiled = run.compile(case)
                (block,) = (block for block in compiled.reflection["blocks"] if block["kind"] == "storage")
                found = device.dispatch(compiled, pack_block, groups=2)[block["source_name"]]
                assert found == pack_block(block, scene.after_one_step()), "the particles moved wrongly"
            elif picture := draw(device, run, case):
                drawn[case.name] = picture
        except Exception as error:
            failures.append(f"{case.name} for {run}: {type(error).__name__}: {error}")
    verdicts = JUDGES[run.target]([compiled for _, compiled in UNJUDGED])
    failures += [f"{name} for {run}: {fault}" for (name, _), fault in zip(UNJUDGED, verdicts, strict=True) if fault]
    return drawn, checked, failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sheet", type=Path, help="save all pictures as one PNG, with a row for each run")
    sheet = parser.parse_args().sheet

    with multiprocessing.get_context("fork").Pool(maxtasksperchild=1) as pool:
        references, _ = pool.apply(draw_gl.run_on_mesa, [draw_gl.REFERENCE])
        results = pool.map(run_all, RUNS, chunksize=1)
    failures = [failure for _, _, own in results for failure in own]
    for run, (drawn, _, _) in zip(RUNS, results, strict=False):
        for name, picture in drawn.items():
            reference = references[name]
            if fault := reference if isinstance(reference, str) else pictures.fault(picture, reference):
                failures.append(f"{name} for {run}: {fault}")
    rows = [list(drawn.values()) for drawn, _, _ in results if drawn]
    if sheet:
        pictures.save(sheet, rows)
    values = sum(checked for _, checked, _ in results)
    print(*failures, f"{sum(map(len, rows))} pictures, {values} values, {len(failures)} failures", sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
