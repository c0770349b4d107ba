#!/usr/bin/env python3
"""Gives the same command lines to `glkiln glslc` and to glslc, and compares what each leaves.

Modules are compared by what a host can see of them. Needs $GLKILN, spirv-val, spirv-dis, and glslc ($GLSLC,
or on the path).
"""

import os
import re
import shlex
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

OURS = [str(Path(os.environ["GLKILN"]).resolve()), "glslc"]
THEIRS = [os.environ.get("GLSLC", "glslc")]
MAGIC = struct.pack("<I", 0x07230203)

BODY = "layout(location = 0) out vec4 color;\nvoid main() { float unused; color = vec4(0.5); }\n"
STAGED = "#version 450\n#pragma shader_stage(vertex)\nvoid main() {}\n"
FILES = {
    "src/a.frag": f'#version 450\n#include "near.h"\n#include <far.h>\n{BODY}',
    "src/near.h": "#define TWICE(x) ((x) + (x))\nconst int near = TWICE(2);\n",
    "lib/far.h": "const int far = 1;\n",
    "b.frag": f"#version 450\n{BODY}",
    "bare.frag": BODY,
    "b.glsl": f"#version 450\n{BODY}",
    "c.vert.glsl": STAGED,
    "d.shader": STAGED,
    "pragma.frag": STAGED,
    "needs.frag": f"#version 450\n#if !defined(EMPTY) || COUNT != 3\n#error\n#endif\nconst int n = EMPTY 1;\n{BODY}",
    "vulkan.frag": f"#version 450\n#ifndef VULKAN\n#error\n#endif\n{BODY}",
    "warns.frag": f"#version 450\n#extension GL_NO_such_thing : enable\n{BODY}",
    "broken.frag": "#version 450\nvoid main() { nothing; }\n",
}

COMMANDS = """
b.frag
b.frag -o out.spv
b.frag -oout.spv
b.frag -o -
-c b.frag c.vert.glsl d.shader
-c src/a.frag -I lib
-c src/a.frag -Ilib -o out.bin
-c src/a.frag
-c broken.frag b.frag
-c missing.frag
b.frag d.shader
-c b.frag d.shader -o out.spv
-c pragma.frag
-c b.glsl
-c -fshader-stage=fragment b.glsl
-c -fshader-stage=frag b.glsl -fshader-stage=vert d.shader
-c -fshader-stage=compute d.shader
-c -fshader-stage=pixel b.glsl
-fshader-stage=frag - -o -
-
-O b.frag
-Os b.frag
-O -O0 b.frag
-g b.frag
-O -g b.frag
-DEMPTY -DCOUNT=3 needs.frag
-DEMPTY=1 -DCOUNT=3 needs.frag
-std=450 bare.frag
-std=450core bare.frag
-w -std=310es d.shader
-w -std=310es b.frag
-std=451 b.frag
bare.frag
vulkan.frag
--target-env=vulkan b.frag
--target-env=vulkan1.0 b.frag
--target-env=vulkan1.1 b.frag
--target-env=vulkan1.2 b.frag
--target-env=vulkan1.3 b.frag
--target-env=opengl b.frag
--target-env=opengl4.5 vulkan.frag
--target-env=metal b.frag
-MD -c src/a.frag -Ilib
-MD src/a.frag -Ilib
-MD src/a.frag -Ilib -o out.spv
-MD -MF deps.txt -MT goal src/a.frag -Ilib -o out.spv
-M src/a.frag -Ilib
-MM src/a.frag b.frag -Ilib
-M src/a.frag -Ilib -o deps.txt
-M -MF deps.txt src/a.frag -Ilib
-MF deps.txt b.frag
-E src/a.frag -Ilib
-E b.glsl
-E b.frag -o out.glsl
-E -DEMPTY -DCOUNT=3 needs.frag
-E needs.frag
-mfmt=bin b.frag
-mfmt=num b.frag -o out.inc
-mfmt=c -c b.frag
-mfmt=c b.frag -o -
warns.frag
-w warns.frag
-Werror warns.frag
-Werror b.frag
-x glsl -fentry-point=main b.frag
-fno-such-flag b.frag
""".strip().splitlines()

# glslc has these, and we must refuse each by name.
LACKING = ["-S", "-fauto-bind-uniforms", "-fhlsl-offsets", "--target-spv=spv1.4", "-fentry-point=other", "-x hlsl"]


def describe_module(module: bytes) -> str:
    subprocess.run(["spirv-val", "-"], input=module, check=True)
    text = subprocess.run(["spirv-dis", "-"], input=module, capture_output=True, check=True).stdout.decode()
    facts = re.findall(r"; Version: \S+|OpEntryPoint \w+|Origin\w+", text)
    return str([*facts, *(word for word in ["OpName", "OpLine"] if word in text)])


def describe(data: bytes) -> str:
    if data.startswith(MAGIC):
        return describe_module(data)
    text = data.decode()
    if text.lstrip("{").startswith("0x07230203"):
        words = [int(word, 16) for word in re.findall(r"0x[0-9a-f]{8}", text)]
        shape = re.sub(r"(0x[0-9a-f]{8},\n?)+", "", text.splitlines()[0]) + text[-2:].lstrip("0123456789abcdef")
        return shape + describe_module(struct.pack(f"<{len(words)}I", *words))
    if text.startswith("#version"):
        # Preprocessed text, as tokens. Each tool has its own spacing and its own way to mark includes.
        lines = [line for line in text.splitlines() if not re.match(r"#line|#extension GL_GOOGLE", line)]
        return " ".join(re.findall(r"\w+|\S", "\n".join(lines)))
    # Rules for Make. The order of the includes means nothing.
    return str([words[:2] + sorted(words[2:]) for words in map(str.split, text.splitlines())])


def outcome(tool: list[str], arguments: str) -> tuple[dict[str, object], str]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, text in FILES.items():
            (folder / file).parent.mkdir(exist_ok=True)
            (folder / file).write_text(text)
        command = [*tool, *shlex.split(arguments)]
        result = subprocess.run(command, cwd=folder, input=FILES["b.frag"].encode(), capture_output=True, check=False)
        new = [path for path in folder.rglob("*") if path.is_file() and str(path.relative_to(folder)) not in FILES]
        seen: dict[str, object] = {str(path.relative_to(folder)): describe(path.read_bytes()) for path in new}
        seen.update(succeeded=result.returncode == 0, stdout=describe(result.stdout), silent=not result.stderr)
        return seen, result.stderr.decode()


def main() -> None:
    failures = 0
    for arguments in COMMANDS:
        (ours, message), (theirs, _) = outcome(OURS, arguments), outcome(THEIRS, arguments)
        if ours != theirs:
            failures += 1
            print(f"{arguments}\n  ours:   {ours}\n  glslc:  {theirs}\n{message}")
    for flag in LACKING:
        seen, message = outcome(OURS, f"{flag} b.frag")
        assert not seen["succeeded"] and f"`{flag}`" in message, message
    print(f"{len(COMMANDS) - failures} of {len(COMMANDS)} command lines agree with glslc")
    sys.exit(1 if failures else 0)


if __name__ == "__main__":
    main()
