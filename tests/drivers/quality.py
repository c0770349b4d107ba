#!/usr/bin/env python3
"""Compares our optimised SPIR-V with that of `glslc -O`: its instructions, and its times on lavapipe.

Usage: quality.py FOLDER_OR_LIST... Instructions are counted over those shaders, and times are taken of shaders/.
Each figure is the median of ours divided by glslc's. Needs $GLKILN and the tools of `.ci/install`.
"""

import os
import statistics
import struct
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import lavapipe
import scene
import vulkan as vk
from host import EXTENSIONS, ROOT, TOOLS, Compiled, compile_case, pack_block

FUNCTION, LOAD = 54, 61
ROUNDS = 5


def modules(text: bytes, stage: str) -> list[bytes]:
    """Ours and glslc's, or nothing unless both compile it."""
    words = ["-O", "--target-env=vulkan1.2", "-fauto-bind-uniforms", "-fauto-map-locations", f"-fshader-stage={stage}", "-", "-o", "-"]
    tools = [[os.environ["GLKILN"], "glslc"], [str(TOOLS / "conda/bin/glslc")]]
    runs = [subprocess.run([*tool, *words], input=text, capture_output=True, check=False) for tool in tools]
    return [run.stdout for run in runs] if all(run.returncode == 0 for run in runs) else []


def opcodes(module: bytes) -> list[int]:
    """Those of the functions."""
    words, at, found = struct.unpack(f"<{len(module) // 4}I", module), 5, []
    while at < len(words):
        found.append(words[at] & 0xFFFF)
        at += words[at] >> 16
    return found[found.index(FUNCTION) :]


def count(inputs: list[Path]) -> None:
    files = [file for path in inputs if path.is_dir() for file in sorted(path.rglob("*"))]
    lists = [path for path in inputs if path.is_file()]
    files += [path.parent.parent / line.split("\t")[0] for path in lists for line in path.read_text().splitlines()]
    files = [file for file in files if file.suffix[1:] in EXTENSIONS and file.is_file()]
    pairs = [[opcodes(module) for module in pair] for file in files if (pair := modules(file.read_bytes(), file.suffix[1:]))]
    for name, some in [("all", pairs), ("large", [pair for pair in pairs if len(pair[1]) >= 200])]:
        total = statistics.median(len(ours) / len(theirs) for ours, theirs in some)
        loads = statistics.median((ours.count(LOAD) + 1) / (theirs.count(LOAD) + 1) for ours, theirs in some)
        print(f"{name}, {len(some)} shaders: instructions {total:.2f}, loads {loads:.2f}")


def timed(name: str, times: list[float]) -> None:
    """Makes a Vulkan function note how long it takes."""
    function: Callable[..., Any] = getattr(vk, name)

    def noting(*arguments: Any) -> Any:
        started = time.perf_counter()
        result = function(*arguments)
        times.append(time.perf_counter() - started)
        return result

    setattr(vk, name, noting)


def run_on_lavapipe() -> None:
    device = lavapipe.Device()
    creating: list[float] = []
    waiting: list[float] = []
    timed("vkCreateGraphicsPipelines", creating)
    timed("vkQueueWaitIdle", waiting)
    ratios = []
    for case in [case for case in scene.CASES if (ROOT / "shaders" / case.sources[0]).suffix != ".glsl"]:
        reflection = compile_case(case, "spirv", "-O0").reflection
        pairs = {}
        for source in case.sources:
            command = [os.environ["GLKILN"], "glslc", "-E", *case.arguments, str(ROOT / "shaders" / source)]
            pairs[source[-4:]] = modules(subprocess.run(command, capture_output=True, check=True).stdout, source[-4:])
        for side in [0, 1] * ROUNDS:
            device.draw(Compiled({stage: pair[side] for stage, pair in pairs.items()}, reflection), pack_block, scene.mesh(case.mesh))
        ratios.append([min(times[-2 * ROUNDS :: 2]) / min(times[1 - 2 * ROUNDS :: 2]) for times in [creating, waiting]])
    created, drawn = (statistics.median(column) for column in zip(*ratios, strict=True))
    print(f"{len(ratios)} programs on lavapipe: creating the pipeline {created:.2f}, the first draw {drawn:.2f}")


if __name__ == "__main__":
    count([Path(word) for word in sys.argv[1:]])
    run_on_lavapipe()
