#!/usr/bin/env python3
"""Compiles shaders/ and compute/ to HLSL, and that back to SPIR-V with glslang's HLSL front end.

Needs $GLKILN built with the `naga` feature, and glslangValidator. Each must also compile to MSL, for which there
is no compiler to ask.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import scene
from host import Refused, compile_case

COMPUTE = Path(__file__).resolve().with_name("compute")

# Two things that are HLSL, and that glslang cannot read. It takes a function that returns an array's
# initialiser list for one that calls itself.
ZEROED_ARRAY = re.compile(rb" = \(\w+(\[\d+\])+\)0;")
ARRAY_RESULT = re.compile(r"Recursion detected:\s+(Construct|ZeroValue)array")


def read_back(stage: str, entry_point: str, code: bytes) -> str | None:
    """What glslang has against a stage, if anything. Where it sees recursion, it has already checked all the text."""
    with tempfile.TemporaryDirectory() as folder:
        (source := Path(folder, "stage.hlsl")).write_bytes(ZEROED_ARRAY.sub(b";", code))
        command = ["glslangValidator", "-D", "-V", "-S", stage, "-e", entry_point, "-o", f"{folder}/stage.spv", str(source)]
        run = subprocess.run(command, capture_output=True, text=True)
    return run.stdout if run.returncode != 0 and not ARRAY_RESULT.search(run.stdout) else None


def main() -> int:
    cases = [*scene.CASES, scene.COMPUTE]
    for path in sorted(COMPUTE.glob("*.comp")):
        if "// Not in WGSL" not in (text := path.read_text()):
            arguments = " ".join(re.findall(r"^// Arguments: (.*)", text, re.M)).split()
            cases.append(scene.Case(path.name, (str(path),), tuple(arguments)))
    stages, failures = 0, []
    for case in cases:
        for level in ("-O0", "-O1"):
            try:
                compile_case(case, "msl", level)
                compiled = compile_case(case, "hlsl", level)
            except Refused as refusal:
                if not (case.mesh == "grid" and "cannot express a tessellation control stage" in str(refusal)):
                    failures.append(str(refusal))
                continue
            for stage in compiled.reflection["stages"]:
                stages += 1
                extension = stage["stage"][:4]
                if fault := read_back(extension, stage["entry_point"], compiled.stages[extension]):
                    failures.append(f"{case.name} ({extension}) at {level}: {fault}")
    print(*failures, f"{stages} stages, {len(failures)} failures", sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
