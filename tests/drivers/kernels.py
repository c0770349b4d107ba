#!/usr/bin/env python3
"""Runs generated compute shaders on every target, and compares their buffers with those of glslang's module.

    cargo build --example generate
    GLKILN=target/debug/glkiln python3 tests/drivers/kernels.py [--first SEED] [--count N]

Each kernel holds eight programs. Each target's judge sees the output too. A kernel that fails is left in `--failures`.
"""

import argparse
import json
import os
import re
import struct
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from devices import Devices
from differential import VALUES
from host import FORMATS, PEER_FAULT, ROOT, TOOLS, Compiled, Json, Refused, compile_files, pack_block
from judges import JUDGES

PROGRAMS = 8
# What each target cannot run. On the CPU a SIMD group is one thread, and HLSL has no 8-bit types.
LACKS = {
    "spirv": [],
    "wgsl": ["widths"],
    "hlsl": ["widths"],
    "msl": ["subgroups"],
    "glsl450": ["widths", "subgroups", "scalar layout"],
    "essl320": ["widths", "subgroups", "scalar layout"],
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


def reference(devices: Devices, source: Path, uniform_indices: bool) -> tuple[Json, dict[str, bytes]] | str:
    ours = compile_kernel(source, "spirv", "-O0", uniform_indices)
    command = [str(TOOLS / "conda/bin/glslangValidator"), "--quiet", "--target-env", "vulkan1.3", str(source), "-o", f"{source}.spv"]
    # glslang does not follow `nonuniformEXT` through a variable.
    run = subprocess.run([*command, "-DMARK_EACH_USE", *["-DUNIFORM_INDICES"] * uniform_indices], capture_output=True, text=True)
    if run.returncode or isinstance(ours, str):
        return run.stdout + run.stderr or str(ours)
    theirs = Compiled({"comp": Path(f"{source}.spv").read_bytes()}, ours.reflection)
    # glslang's module is invalid where it compares a buffer's `bool`. Then the targets must agree with each other.
    expected = devices.run("spirv", dispatch, ours if JUDGES["spirv"]([theirs])[0] else theirs)
    return expected if isinstance(expected, str) else (ours.reflection, expected)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=10)
    parser.add_argument("--targets", default=",".join(LACKS))
    parser.add_argument("--one-level", action="store_true", help="only -O0 or -O1, by the seed")
    parser.add_argument("--no-judges", action="store_true")
    parser.add_argument("--generator", default=str(Path(os.environ["GLKILN"]).parent / "examples" / "generate"))
    parser.add_argument("--failures", type=Path, default=ROOT / "target" / "kernels")
    options = parser.parse_args()

    devices, counts, written = Devices(), Counter[str](), defaultdict[str, list[tuple[str, Compiled]]](list)
    generator = subprocess.Popen([options.generator, "--kernels", str(options.first), str(options.count)], stdout=subprocess.PIPE)
    for kernel in map(json.loads, generator.stdout or []):
        seed = kernel["seed"]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "library.glsl").write_text(kernel["library"])
            (source := Path(folder, "a.comp")).write_text(kernel["comp"])
            # OpenGL has no `nonuniformEXT`, so it runs the kernels that have none.
            uniform_indices = seed % 3 == 0
            known = reference(devices, source, uniform_indices)
            source = as_modules(source, seed) if seed % 5 < 2 else source
            faults = [f"seed {seed} as written: {known}"] if isinstance(known, str) else []
            for target in (it for it in options.targets.split(",") if kernel["extra"] not in LACKS[it] and (uniform_indices or not is_gl(it))):
                for level in [f"-O{seed % 2}"] if options.one_level else ["-O0", "-O1"]:
                    if isinstance(known, str):
                        break
                    label, compiled = f"seed {seed} {target} {level}", compile_kernel(source, target, level, uniform_indices)
                    found = compiled if isinstance(compiled, str) else devices.run(target, dispatch, compiled)
                    if isinstance(found, str) and PEER_FAULT in found:
                        print(f"{label}: {found.strip()[:200]}")
                        counts["not run"] += PROGRAMS
                        continue
                    if fault := found if isinstance(found, str) else difference(*known, found):
                        faults.append(f"{label}: {fault.strip()[:500]}")
                    if isinstance(compiled, Compiled) and target in JUDGES and not options.no_judges:
                        written[target].append((label, compiled))
                    counts[target] += PROGRAMS
        if faults:
            print(*faults, sep="\n", flush=True)
            counts["failed"] += len(faults)
            options.failures.mkdir(parents=True, exist_ok=True)
            (options.failures / f"{seed}.comp").write_text(kernel["comp"].replace('#include "library.glsl"', kernel["library"]))
    devices.close()
    for target, outputs in written.items():
        for (label, _), fault in zip(outputs, JUDGES[target]([compiled for _, compiled in outputs]), strict=True):
            if fault:
                print(f"{label}: {fault}")
                counts["failed"] += 1
    print(f"{options.count * PROGRAMS} programs; runs of one:", dict(counts))
    return int(counts["failed"] > 0 or generator.wait() != 0)


if __name__ == "__main__":
    sys.exit(main())
