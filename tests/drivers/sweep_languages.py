#!/usr/bin/env python3
"""Compiles a corpus to WGSL, HLSL and MSL, and asks each target's judge about all that is written.

Needs $GLKILN and what `.ci/install` installs. `vulkan` is the core vertex, fragment and compute shaders of
`manifests/spirv.tsv`, `accept` every shader of `manifests/accept.tsv`, and `render` the programs of `render.tsv`.
"""

import argparse
import csv
import functools
import multiprocessing
import random
import re
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import direct3d
from host import Compiled, Refused, compile_files
from judges import JUDGES
from sweep import ERROR, cause_of

SECTIONS = {"vertex": "vert", "tessellation control": "tesc", "tessellation evaluation": "tese", "geometry": "geom", "fragment": "frag", "compute": "comp"}
BATCH = 100


class Outcome(NamedTuple):
    path: Path
    refusal: str | None = None
    fault: str | None = None


def shaders_of(corpus: Path, suite: str) -> list[tuple[Path, str]]:
    with (corpus / "manifests" / f"{suite.replace('vulkan', 'spirv')}.tsv").open(encoding="utf-8") as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t"))
    if suite == "vulkan":
        rows = [row for row in rows if row["tier"] == "core" and row["file"].endswith((".vert", ".frag", ".comp"))]
    return [(corpus / row["file"], row.get("dialect", "vulkan" if suite == "vulkan" else "opengl")) for row in rows]


def sources_of(path: Path, folder: str) -> list[Path]:
    """The file itself, or the stages of one of piglit's tests."""
    if path.suffix != ".shader_test":
        return [path]
    text = path.read_text(errors="replace")
    version = re.search(r"^GLSL (ES )?>= (\d)\.(\d\d)", text, re.M)
    header = f"#version {version[2]}{version[3]}{' es' * bool(version[1] and version[2] > '1')}\n" if version else ""
    sources = []
    for index, (stage, code) in enumerate(re.findall(r"^\[([a-z ]+) shader\](.*?)(?=^\[|\Z)", text, re.M | re.S)):
        sources.append(Path(folder, f"a{index}.{SECTIONS[stage]}"))
        sources[-1].write_text(header * ("#version" not in code) + code)
    return sources


def convert(path: Path, dialect: str, target: str, arguments: list[str]) -> Compiled | Outcome:
    try:
        with tempfile.TemporaryDirectory() as folder:
            return compile_files(sources_of(path, folder), target, "--dialect", dialect, "--message-format", "short", *arguments)
    except Refused as refusal:
        code, message = ERROR.findall(str(refusal))[0]
        return Outcome(path, fault=message) if code == "E0003" else Outcome(path, refusal=cause_of(code, message))
    except RuntimeError as error:
        return Outcome(path, fault=str(error)[:400])


def sweep(target: str, arguments: list[str], compilers: tuple[str, ...], shaders: list[tuple[Path, str]]) -> list[Outcome]:
    results = [convert(path, dialect, target, arguments) for path, dialect in shaders]
    written = [result for result in results if isinstance(result, Compiled)]
    faults = iter(direct3d.judge(written, compilers) if target == "hlsl" else JUDGES[target](written))
    return [it if isinstance(it, Outcome) else Outcome(path, fault=next(faults)) for it, (path, _) in zip(results, shaders, strict=True)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other arguments, such as -O0, go to the compiler.")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--suites", default="vulkan,accept,render")
    parser.add_argument("--targets", default="wgsl,hlsl,msl")
    parser.add_argument("--compilers", default="dxc,fxc", help="of HLSL")
    parser.add_argument("--filter", default="", help="only shaders whose path matches this pattern")
    parser.add_argument("--sample", type=int, metavar="N", help="a seeded sample of N shaders of each suite")
    parser.add_argument("--causes", action="store_true", help="count the refusals by their first cause")
    parser.add_argument("--min-reach", type=int, nargs="*", default=[], metavar="N", help="for each target, of the first suite")
    options, arguments = parser.parse_known_args()
    direct3d.checker()
    failed, floors = False, iter(options.min_reach)
    with multiprocessing.Pool() as pool:
        for suite in options.suites.split(","):
            shaders = [it for it in shaders_of(options.corpus, suite) if re.search(options.filter, str(it[0]))]
            shaders = random.Random(suite).sample(shaders, min(options.sample or len(shaders), len(shaders)))
            for target in options.targets.split(","):
                work = functools.partial(sweep, target, arguments, tuple(options.compilers.split(",")))
                outcomes = sum(pool.map(work, [shaders[at : at + BATCH] for at in range(0, len(shaders), BATCH)], chunksize=1), [])
                causes, faults = Counter(it.refusal for it in outcomes if it.refusal), [it for it in outcomes if it.fault]
                valid = len(outcomes) - causes.total() - len(faults)
                print(f"{suite} to {target}: {valid} valid, {causes.total()} refused, {len(faults)} faults", flush=True)
                for cause, count in causes.most_common() * options.causes:
                    example = next(it.path.name for it in outcomes if it.refusal == cause)
                    print(f"{count:6} {cause} ({example})")
                for outcome in faults:
                    print(f"FAULT {outcome.path.relative_to(options.corpus)}: {outcome.fault}")
                failed |= bool(faults) or not outcomes or valid < next(floors, 0)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
