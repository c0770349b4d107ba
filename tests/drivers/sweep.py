#!/usr/bin/env python3
"""Compiles a corpus to every GLSL target. glslang must accept each output, and each refusal must be documented.

Needs $GLKILN, chromium and glslangValidator 16 (or $GLSLANG). The corpus folder holds `glsl-optimizer/`, whose shaders are all
taken, and `manifests/spirv.tsv`, whose core vertex and fragment shaders are read as Vulkan GLSL.
"""

import argparse
import csv
import os
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import webgl

DESKTOP = (110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460)
TARGETS = [*(f"glsl{glsl}" for glsl in DESKTOP), "essl100", "essl300", "essl310", "essl320", "webgl1", "webgl2"]
APPENDIX_A = re.compile(r"^(\w+Loops|general\w+Indexing) 1", re.M)
ERROR = re.compile(r"error\[(E\d+)\]: (.*)")
FILES_A_CALL = 200
TIMEOUT_SECONDS = 30
DOCS = Path(__file__).resolve().parents[2] / "docs" / "glsl.md"


class Shader(NamedTuple):
    path: Path
    dialect: str


class Result(NamedTuple):
    shader: Shader
    target: str
    output: Path | None = None
    refusal: str | None = None
    fault: str | None = None


def corpus_shaders(corpus: Path) -> list[Shader]:
    with (corpus / "manifests" / "spirv.tsv").open(encoding="utf-8") as manifest:
        vulkan = [row["file"] for row in csv.DictReader(manifest, delimiter="\t") if row["tier"] == "core"]
    shaders = [Shader(path, "opengl") for path in sorted((corpus / "glsl-optimizer").iterdir())]
    shaders += [Shader(corpus / name, "vulkan") for name in vulkan]
    return [shader for shader in shaders if shader.path.suffix in (".vert", ".frag")]


def cause_of(code: str, message: str) -> str:
    """The construct of a refusal, without what is particular to the shader."""
    construct = re.sub(r"^\w+ cannot express |; help.*| in a \w+ stage", "", message)
    construct = re.sub(r"(the output|a varying of type) `.*?`", r"\1 ...", construct)
    return f"{code} " + re.sub(r"`(?!layout)(\w+)\(.*?\)`", r"`\1`", construct)


def convert(shader: Shader, target: str, folder: Path, arguments: list[str]) -> Result:
    command = [os.environ["GLKILN"], "compile", str(shader.path), "--dialect", shader.dialect, "--target", target]
    run = subprocess.run([*command, "-w", "--message-format", "short", *arguments], capture_output=True, text=True, errors="replace", timeout=TIMEOUT_SECONDS)
    if run.returncode == 0:
        output = folder / f"{target}-{shader.path.parent.name}-{shader.path.name}"
        output.write_text(run.stdout)
        return Result(shader, target, output=output)
    errors = ERROR.findall(run.stderr)
    if run.returncode == 1 and errors and all(code.startswith("E07") and code in DOCS.read_text() for code, _ in errors):
        return Result(shader, target, refusal=cause_of(*errors[0]))
    return Result(shader, target, fault=f"exit {run.returncode}: {run.stderr.strip()[:300]}")


def validate(results: list[Result], limits: list[str]) -> list[Result]:
    """The results that glslang turns down. It prints each file's name, then its messages."""
    by_path = {str(result.output): result for result in results}
    command = [os.environ.get("GLSLANG", "glslangValidator"), *limits, *by_path]
    run = subprocess.run(command, capture_output=True, text=True, errors="replace")
    faults: dict[str, str] = {}
    current = next(iter(by_path))
    for line in run.stdout.splitlines():
        if line in by_path:
            current = line
        elif line.startswith("ERROR"):
            faults.setdefault(current, line)
    if run.returncode != 0 and not faults:
        raise RuntimeError(f"glslang failed with {run.returncode}: {run.stdout[-500:]}{run.stderr[-500:]}")
    return [by_path[path]._replace(fault=f"glslang: {line}") for path, line in faults.items()]


def validate_in_browser(results: list[Result]) -> list[Result]:
    shaders = [(result.shader.path.suffix == ".vert", Path(str(result.output)).read_text()) for result in results]
    logs = webgl.complaints(shaders) if shaders else []
    return [result._replace(fault=f"Chromium: {log}") for result, log in zip(results, logs, strict=True) if log]


def sweep(shaders: list[Shader], target: str, folder: Path, pool: ThreadPoolExecutor, arguments: list[str]) -> list[Result]:
    results = list(pool.map(lambda shader: convert(shader, target, folder, arguments), shaders))
    limits = []
    if target in ("essl100", "webgl1"):
        defaults = subprocess.run([os.environ.get("GLSLANG", "glslangValidator"), "-c"], capture_output=True, text=True, check=True)
        (folder / "appendix-a.conf").write_text(APPENDIX_A.sub(r"\1 0", defaults.stdout))
        limits = [str(folder / "appendix-a.conf")]
    # glslang has none of the extensions that only WebGL has.
    of_webgl = [result for result in results if result.output and "GL_ANGLE_" in result.output.read_text()]
    written = [result for result in results if result.output and result not in of_webgl]
    batches = [written[start : start + FILES_A_CALL] for start in range(0, len(written), FILES_A_CALL)]
    rejected = {result.shader: result for batch in pool.map(lambda batch: validate(batch, limits), batches) for result in batch}
    rejected |= {result.shader: result for result in validate_in_browser(of_webgl)}
    return [rejected.get(result.shader, result) for result in results]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other arguments, such as -O0, go to the compiler.")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--targets", type=lambda text: text.split(","), default=TARGETS, metavar="T,...")
    parser.add_argument("--filter", default="", help="only shaders whose path holds this text")
    parser.add_argument("--sample", type=int, metavar="N", help="a seeded sample of N shaders for each target")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the outputs here")
    options, arguments = parser.parse_known_args()
    shaders = [shader for shader in corpus_shaders(options.corpus) if options.filter in str(shader.path)]
    results: list[Result] = []
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(options.jobs) as pool:
        folder = options.keep or Path(scratch)
        folder.mkdir(parents=True, exist_ok=True)
        print("target   valid refused faults")
        for target in options.targets:
            chosen = random.Random(target).sample(shaders, min(options.sample, len(shaders))) if options.sample else shaders
            row = sweep(chosen, target, folder, pool, arguments)
            refused, faults = sum(bool(it.refusal) for it in row), sum(bool(it.fault) for it in row)
            print(f"{target:8} {len(row) - refused - faults:5} {refused:7} {faults:6}", flush=True)
            results += row
    print("\nRefusals, by their first cause:")
    for cause, count in Counter(result.refusal for result in results if result.refusal).most_common():
        print(f"{count:6} {cause}")
    for result in results:
        if result.fault:
            print(f"FAULT {result.target} {result.shader.path.relative_to(options.corpus)}: {result.fault}")
    return int(not results or any(result.fault for result in results))


if __name__ == "__main__":
    sys.exit(main())
