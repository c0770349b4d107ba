#!/usr/bin/env python3
"""Runs every program of shaders/ for every GL and WebGL target, and compares the results.

Needs $GLKILN, Mesa's EGL, chromium and glslangValidator. Programs are bound through reflection alone.
The reference picture is that of `glsl450` at -O0. Block layouts must be those that Mesa reports.
"""

import argparse
import multiprocessing
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import gl_host
import pictures
import scene
import webgl
from host import Compiled, Refused, compile_case, pack_block
from mesa import Context, DriverError


class Run(NamedTuple):
    target: str
    es: bool
    glsl: int
    arguments: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join([self.target, *self.arguments])


REFERENCE = Run("glsl450", False, 450, ("-O0",))
DESKTOP = (110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460)
MESA_RUNS = [
    REFERENCE,
    Run("source", False, 450, ("--line-directives",)),
    *(Run(f"glsl{glsl}", False, glsl) for glsl in DESKTOP),
    *(Run(f"essl{glsl}", True, glsl) for glsl in (100, 300, 310, 320)),
    Run("essl320", True, 320, ("--minify",)),
]
WEBGL_RUNS = [
    Run(target, True, glsl, arguments)
    for target, glsl in (("webgl1", 100), ("webgl2", 300))
    for arguments in ((), ("-O0",), ("--minify",))
]
ALSO_GLSLANG = ("essl100", "essl300", "essl320", "glsl120", "glsl330")
LAYOUTS = scene.Case("layouts", (str(Path(__file__).resolve().with_name("layouts.comp")),))

# By the name of a case: its picture, or why it failed.
Results = dict[str, bytes | str]


def compile_all(run: Run, cases: list[scene.Case], results: Results) -> list[tuple[scene.Case, Compiled]]:
    """The cases that the target can express. Refusing one that it should is a failure."""
    compiled = []
    for case in cases:
        try:
            compiled.append((case, compile_case(case, run.target, *run.arguments)))
        except Refused as refusal:
            if run.glsl >= case.since[run.es]:
                results[case.name] = str(refusal)
    return compiled


def link_with_glslang(compiled: Compiled) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for extension, text in compiled.stages.items():
            Path(folder, f"a.{extension}").write_bytes(text)
        run = subprocess.run(["glslangValidator", "-l", *Path(folder).iterdir()], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout


def run_on_mesa(run: Run) -> tuple[Results, int]:
    """Also counts the members of blocks that it compared with Mesa's."""
    gl, members = Context(run.es, run.glsl), 0
    results: Results = {}
    for case, compiled in compile_all(run, [*scene.CASES, scene.COMPUTE, *[LAYOUTS] * (run == REFERENCE)], results):
        reflection = compiled.reflection
        try:
            if run.target in ALSO_GLSLANG:
                link_with_glslang(compiled)
            program = gl_host.link(gl, compiled)
            # ES 3.0 lacks the queries.
            if not run.es or run.glsl > 300:
                members += gl_host.compare_layouts(gl, program, reflection)
            if case == scene.COMPUTE:
                (block,) = (block for block in reflection["blocks"] if block["kind"] == "storage")
                found = gl_host.dispatch(gl, program, reflection, pack_block, groups=2)[block["source_name"]]
                assert found == pack_block(block, scene.after_one_step()), "the particles moved wrongly"
            elif case != LAYOUTS:
                results[case.name] = gl_host.draw(gl, program, reflection, case.mesh)
        except (DriverError, AssertionError) as error:
            results[case.name] = str(error)
    return results, members


def run_in_browser() -> dict[Run, Results]:
    results: dict[Run, Results] = {run: {} for run in WEBGL_RUNS}
    jobs = [(run, job) for run in WEBGL_RUNS for job in compile_all(run, scene.CASES, results[run])]
    for (run, (case, _)), result in zip(jobs, webgl.draw([(scene.mesh(case.mesh), compiled) for _, (case, compiled) in jobs]), strict=True):
        results[run][case.name] = result
    example = compile_case(scene.CASES[0], "webgl1")
    if not (status := webgl.run_example(example)).startswith("Drawn"):
        results[WEBGL_RUNS[0]]["examples/webgl"] = status
    return results


def showcase() -> list[bytes]:
    gl, row = Context(es=True, glsl=320), []
    for name, target in (("lit-full", "essl100"), ("skinned", "essl300"), ("terrain", "essl320")):
        (case,) = (case for case in scene.CASES if case.name == name)
        compiled = compile_case(case, target)
        row.append(gl_host.draw(gl, gl_host.link(gl, compiled), compiled.reflection, case.mesh, size=300))
    return row


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sheet", type=Path, help="save all pictures as one PNG, with a row for each target")
    parser.add_argument("--showcase", type=Path, help="only save the larger pictures of docs/shaders.png")
    arguments = parser.parse_args()
    if arguments.showcase:
        pictures.save(arguments.showcase, [showcase()])
        return 0

    # Made once here, for the workers to inherit. Each worker can have only one context.
    for name in [*scene.IMAGES, "shadow_map"]:
        scene.texture(name)
    with multiprocessing.get_context("fork").Pool(maxtasksperchild=1) as pool:
        on_mesa = pool.map(run_on_mesa, MESA_RUNS, chunksize=1)
    results = dict(zip(MESA_RUNS, (results for results, _ in on_mesa), strict=False)) | run_in_browser()

    failures = []
    for run, row in results.items():
        for name, result in row.items():
            reference = results[REFERENCE].get(name)
            packed = any(case.packed for case in scene.CASES if case.name == name)
            if isinstance(result, str):
                failures.append(f"{name} for {run}: {result}")
            elif isinstance(reference, bytes) and (fault := pictures.fault(result, reference, packed)):
                failures.append(f"{name} for {run}: {fault}")
    rows = [[result for result in row.values() if isinstance(result, bytes)] for row in results.values()]
    if arguments.sheet:
        pictures.save(arguments.sheet, rows)
    members = sum(count for _, count in on_mesa)
    print(*failures, f"{sum(map(len, rows))} pictures, {members} members of blocks, {len(failures)} failures", sep="\n")
    return 1 if failures or members == 0 else 0


if __name__ == "__main__":
    sys.exit(main())
