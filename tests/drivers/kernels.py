#!/usr/bin/env python3
"""Runs generated compute shaders on every target, and compares their buffers with those of glslang's module.

    cargo build --example generate
    GLKILN=target/debug/glkiln python3 tests/drivers/kernels.py [--first SEED] [--count N]

Each kernel holds eight programs. Each target's judge sees the output too. A kernel that fails is left in `--failures`.
"""

import argparse
import itertools
import json
import os
import re
import struct
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from devices import Devices
from differential import VALUES
from host import FORMATS, PEER_FAULT, ROOT, TOOLS, Compiled, Json, Refused, compile_files, pack_block
from judges import JUDGES, Docket

PROGRAMS = 8
# What each target cannot run. On the CPU a SIMD group is one thread, and HLSL has no 8-bit types.
LACKS = {
    "spirv": [],
    "wgsl": ["widths", "image arrays"],
    "hlsl": ["widths"],
    "msl": ["subgroups", "image arrays"],
    "glsl450": ["widths", "subgroups", "scalar layout", "image arrays"],
    "essl320": ["widths", "subgroups", "scalar layout", "image arrays"],
}


def fill(block: Json) -> bytes:
    if block["kind"] == "uniform":
        return pack_block(block, VALUES | {f"work_group_count_{axis}": 1 for axis in "xyz"})
    return bytes(block["size"] + 16 * 8 * PROGRAMS * (block["source_name"] == "Results"))


def dispatch(device: Any, compiled: Compiled) -> dict[str, bytes]:
    return dict(device.dispatch(compiled, fill))


def places(member: Json, path: str, offset: int, depth: int = 0) -> Iterator[tuple[str, int, str]]:
    """The name, offset and format of each scalar, so that padding is not compared."""
    if depth < len(member.get("array", [])):
        for index in range(member["array"][depth] or 8 * PROGRAMS):
            yield from places(member, f"{path}[{index}]", offset + index * member["array_strides"][depth], depth + 1)
    elif "members" in member:
        for inner in member["members"]:
            yield from places(inner, f"{path}.{inner['source_name']}", offset + inner["offset"])
    else:
        lines, length = (member["rows"], member["columns"]) if member.get("row_major") else (member["columns"], member["rows"])
        for index in range(lines * length):
            yield f"{path}:{index}", offset + index // length * member.get("matrix_stride", 0) + index % length * 4, FORMATS[member["scalar"]]


def difference(reflection: Json, expected: dict[str, bytes], found: dict[str, bytes]) -> str | None:
    for block in (it for it in reflection["blocks"] if it["source_name"] in ("Results", "Cells")):
        name = block["source_name"]
        for path, offset, code in places(block, name, 0) if found[name] != expected[name] else ():
            (wanted,), (got,) = (struct.unpack_from(code, data[name], offset) for data in (expected, found))
            if wanted != got:
                return f"{path} is {got}, not {wanted}"
    return None


def is_gl(target: str) -> bool:
    return target.startswith(("glsl", "essl"))


def as_modules(source: Path, seed: int) -> Path:
    """The same kernel, with its programs in a module, and one of them overridden by a call of itself."""
    head, main = source.read_text().split('#include "library.glsl"\n')
    library = (source.parent / "library.glsl").read_text()
    (source.parent / "programs.glsl").write_text(head + library.replace("void run0_", "virtual void run0_"))
    macros = "".join(re.findall(r"#define ID .*\n", library))
    # It hides a function of the module, which must go on calling its own.
    own = f"float f1_0() {{ return 0.0; }}\noverride void run0_{seed % PROGRAMS}() {{ super(); }}\n"
    (root := source.with_name("modules.comp")).write_text(f"{head}import programs;\n{macros}{own}{main}")
    return root


def compile_kernel(source: Path, target: str, level: str, uniform_indices: bool) -> Compiled | str:
    flags = [level, "-w", "--dialect=vulkan", "--message-format=short", *["-DUNIFORM_INDICES"] * uniform_indices]
    try:
        return compile_files([source], target, *flags, *["--target-env=vulkan1.3"] * (target == "spirv"))
    except (Refused, RuntimeError) as error:
        return f"glkiln {error}"


def through_glslang(devices: Devices, source: Path, reflection: Json, uniform_indices: bool) -> dict[str, bytes] | str:
    command = [str(TOOLS / "conda/bin/glslangValidator"), "--quiet", "--target-env", "vulkan1.3", str(source), "-o", f"{source}.spv"]
    # glslang does not follow `nonuniformEXT` through a variable, and its module is invalid where it compares a buffer's `bool`.
    run = subprocess.run([*command, "-DFOR_GLSLANG", *["-DUNIFORM_INDICES"] * uniform_indices], capture_output=True, text=True)
    if run.returncode:
        return run.stdout + run.stderr
    theirs = Compiled({"comp": Path(f"{source}.spv").read_bytes()}, reflection)
    complaint = JUDGES["spirv"]([theirs])[0]
    return f"{PEER_FAULT}glslang wrote an invalid module: {complaint}" if complaint else devices.run("spirv", dispatch, theirs)


def reference(devices: Devices, source: Path, uniform_indices: bool) -> tuple[Json, dict[str, bytes]] | str:
    ours = compile_kernel(source.with_name("a.comp"), "spirv", "-O0", uniform_indices)
    if isinstance(ours, str):
        return ours
    expected = through_glslang(devices, source.with_name("a.comp"), ours.reflection, uniform_indices)
    return expected if isinstance(expected, str) else (ours.reflection, expected)


def run_on_softpipe(devices: Devices, counts: Counter[str], source: Path, text: str) -> str | None:
    """Compares the optimised kernel with its own text. softpipe interprets, which is ten times quicker."""
    compiled = compile_kernel(source, "glsl450", "-O1", True)
    if isinstance(compiled, str):
        return compiled
    plain = re.sub(r".*// Vulkan\n", "", text).replace("\n", "\n#define UNIFORM_INDICES\n", 1)
    both = (Compiled({"comp": plain.encode()}, compiled.reflection), compiled)
    expected, found = (devices.run("glsl450@softpipe", dispatch, it, seconds=5) for it in both)
    if isinstance(expected, dict) and isinstance(found, dict) and not difference(compiled.reflection, expected, found):
        counts["softpipe"] += PROGRAMS
        return None
    # softpipe has faults of its own, so glslang and lavapipe decide.
    known = reference(devices, source, True)
    if isinstance(known, str):
        return known
    (output := source.with_name("output.comp")).write_bytes(compiled.stages["comp"])
    found = through_glslang(devices, output, known[0], True)
    if isinstance(found, str) and PEER_FAULT in found:
        module = compile_kernel(source, "spirv", "-O1", True)
        found = module if isinstance(module, str) else devices.run("spirv", dispatch, module)
    counts["decided on lavapipe"] += PROGRAMS
    return found if isinstance(found, str) else difference(*known, found)


def run_everywhere(devices: Devices, docket: Docket, counts: Counter[str], kernel: Json, source: Path, options: argparse.Namespace) -> Iterator[str]:
    """The faults. `source` may be the same kernel as modules, with `a.comp` beside it."""
    seed = kernel["seed"]
    # OpenGL has no `nonuniformEXT`, so it runs the kernels that have none.
    uniform_indices = seed % 3 == 0 and kernel["extra"] != "image arrays"
    known = reference(devices, source, uniform_indices)
    if isinstance(known, str):
        yield known
        return
    targets = [it for it in options.targets.split(",") if kernel["extra"] not in LACKS[it] and (uniform_indices or not is_gl(it))]
    for target, level in itertools.product(targets, [f"-O{seed % 2}"] if options.one_level else ["-O0", "-O1"]):
        label, compiled = f"seed {seed} {target} {level}", compile_kernel(source, target, level, uniform_indices)
        if isinstance(compiled, Compiled):
            docket.add(target, label, compiled)
        found = compiled if isinstance(compiled, str) else devices.run(target, dispatch, compiled)
        if isinstance(found, str) and PEER_FAULT in found:
            print(f"{label}: {found.strip()[:200]}")
            counts["not run"] += PROGRAMS
            continue
        if fault := found if isinstance(found, str) else difference(*known, found):
            yield f"{target} {level}: {fault}"
        counts[target] += PROGRAMS


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=10)
    parser.add_argument("--targets", default=",".join(LACKS))
    parser.add_argument("--one-level", action="store_true", help="only -O0 or -O1, by the seed")
    parser.add_argument("--no-judges", action="store_true")
    parser.add_argument("--slow-every", type=int, default=1, metavar="N", help="the other kernels run on softpipe alone, if OpenGL has them")
    parser.add_argument("--generator", default=str(Path(os.environ["GLKILN"]).parent / "examples" / "generate"))
    parser.add_argument("--failures", type=Path, default=ROOT / "target" / "kernels")
    options = parser.parse_args()

    devices, counts, docket = Devices(), Counter[str](), Docket({} if options.no_judges else JUDGES)
    generator = subprocess.Popen([options.generator, "--kernels", str(options.first), str(options.count)], stdout=subprocess.PIPE)
    for kernel in map(json.loads, generator.stdout or []):
        seed, text = kernel["seed"], kernel["comp"].replace('#include "library.glsl"', kernel["library"])
        is_quick = seed % options.slow_every > 0
        if is_quick and kernel["extra"]:
            continue
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "library.glsl").write_text(kernel["library"])
            (source := Path(folder, "a.comp")).write_text(kernel["comp"])
            source = as_modules(source, seed) if seed // 3 % 5 < 2 else source
            faults = [run_on_softpipe(devices, counts, source, text)] if is_quick else list(run_everywhere(devices, docket, counts, kernel, source, options))
        counts["no reference" if any(it and PEER_FAULT in it for it in faults) else "programs"] += PROGRAMS
        if faults := [f"seed {seed} {' '.join(it.split())[:500]}" for it in faults if it and PEER_FAULT not in it]:
            print(*faults, sep="\n", flush=True)
            counts["failed"] += len(faults)
            options.failures.mkdir(parents=True, exist_ok=True)
            (options.failures / f"{seed}.comp").write_text(text)
    devices.close()
    docket.close()
    print(f"runs of one program: {dict(counts)}; kernels judged: {dict(docket.judged)}")
    return int(counts["failed"] + docket.faults > 0 or generator.wait() != 0)


if __name__ == "__main__":
    sys.exit(main())
