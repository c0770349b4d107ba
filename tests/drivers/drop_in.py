#!/usr/bin/env python3
"""Gives the same command lines to `glkiln glslc` and glslc, and to `glkiln glslang` and glslang, and compares.

Modules are compared by what a host can see of them. Needs $GLKILN, spirv-val, spirv-dis, and the two tools
($GLSLC and $GLSLANG, or on the path).
"""

import os
import re
import shlex
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

GLKILN = str(Path(os.environ["GLKILN"]).resolve())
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
    "loose.frag": "#version 450\nin vec2 uv;\nout vec4 color;\nuniform texture2D t;\nuniform sampler s;\n"
    "void main() { color = texture(sampler2D(t, s), uv); }\n",
    "bound.frag": "#version 450\nlayout(binding = 1) uniform U { vec4 u; };\n"
    "layout(binding = 2) buffer B { vec4 b; };\nlayout(binding = 3) uniform texture2D unused;\n"
    "layout(location = 0) out vec4 color;\nvoid main() { color = max(u, b); }\n",
    "outputs.frag": "#version 450\nlayout(location = 0) out vec4 color[4];\n"
    "int sized[gl_MaxDrawBuffers - 2];\nvoid main() { color[3] = vec4(1); }\n",
    "limits.conf": "MaxDrawBuffers 2\nMaxLights 4\n",
    "open.frag": f"#version 450\n#ifdef GL_SPIRV\nlayout(constant_id = 3) const float gain = 2.0;\n#endif\n{BODY}",
    "probe.comp": "#version 450\n#extension GL_XYZ_absent : require\nvoid main() {}\n",
    "writes.comp": "#version 450\nlayout(binding = 0) writeonly buffer B { uint v; };\nvoid main() { v |= 4u; }\n",
    "a.vert": "#version 450\nvoid main() { gl_Position = vec4(1); }\n",
    "a.rmiss": "#version 460\n#extension GL_EXT_ray_tracing : require\nvoid main() {}\n",
    "near.frag": f'#version 450\n#extension GL_GOOGLE_include_directive : require\n#include "far.h"\n{BODY}',
    "broken.frag": "#version 450\nvoid main() { nothing; }\n",
}

GLSLC = """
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
--target-env=vulkan1.4 b.frag
--target-spv=spv1.4 --target-env=vulkan1.1 b.frag
--target-spv=spv1.9 b.frag
--target-env=opengl open.frag
--target-env=vulkan1.2 -c a.rmiss
-S b.frag
-S b.frag -o -
-fentry-point=other b.frag
loose.frag
-fauto-bind-uniforms -fauto-map-locations loose.frag
-fauto-bind-uniforms -fauto-map-locations -ftexture-binding-base 8 -fsampler-binding-base frag 16 loose.frag
-fauto-bind-uniforms -fauto-map-locations -fsampler-binding-base vert 16 loose.frag
-fauto-bind-uniforms -fauto-map-locations -fauto-combined-image-sampler loose.frag
-fauto-bind-uniforms -fubo-binding-base 10 -fssbo-binding-base 20 bound.frag
-O bound.frag
-O -fpreserve-bindings bound.frag
-fnan-clamp bound.frag
outputs.frag
'-flimit=MaxDrawBuffers 2' outputs.frag
-flimit-file limits.conf outputs.frag
'-flimit=MaxNothing 2' b.frag
-o - probe.comp
writes.comp
""".strip().splitlines()

GLSLANG = """
b.frag
broken.frag
broken.frag b.frag
missing.frag
-l a.vert b.frag
-V b.frag
-V a.vert b.frag
-V b.frag -o out.spv
-V --quiet b.frag -o out.spv
-V -s broken.frag
-V broken.frag
-V probe.comp
-V writes.comp
-G b.frag
-G open.frag
-G vulkan.frag
-o out.spv b.frag
-V -S frag b.glsl
-V c.vert.glsl
-V --stdin -S frag
-V -e other --sep main b.frag
-V -DEMPTY -DCOUNT=3 needs.frag
-V -DEMPTY -DCOUNT=3 -UEMPTY needs.frag
-V -Ilib near.frag
-V -Ilib near.frag --depfile deps.d -o out.spv
-E -DEMPTY -DCOUNT=3 needs.frag
-V -x b.frag -o out.inc
-V --vn code b.frag -o out.h
-V -Os b.frag
-V -g b.frag
-V -g0 b.frag
-V -gV b.frag
-V -gVS b.frag
--target-env vulkan1.1 b.frag
--target-env vulkan1.3 a.rmiss
--target-env vulkan1.1 --target-env spirv1.4 b.frag
-V --target-env spirv1.3 b.frag
--target-env opengl b.frag
--target-env metal b.frag
-V loose.frag
-V --amb --aml loose.frag
-V --amb --aml --shift-texture-binding 8 --ssb frag 16 loose.frag
-V --nan-clamp bound.frag
-V --no-such-flag b.frag
""".strip().splitlines()

# The tools have these, and we must refuse each by name.
LACKING = {"glslc": ["-fhlsl-offsets", "-x hlsl"], "glslang": ["-D", "--hlsl-offsets"]}


def describe_module(module: bytes) -> str:
    subprocess.run(["spirv-val", "-"], input=module, check=True)
    text = subprocess.run(["spirv-dis", "-"], input=module, capture_output=True, check=True).stdout.decode()
    facts = re.findall(r'; Version: \S+|OpEntryPoint \w+|"(?:main|other)"(?= %)|Origin\w+', text)
    facts += sorted(re.findall(r"Binding \d+|Location \d+|SpecId \d+", text))
    words = ["OpName", "OpLine", "NMax", "OpTypeSampler", "DebugLocalVariable"]
    return str([*facts, *(word for word in words if word in text)])


def describe(data: bytes) -> str:
    if data.startswith(MAGIC):
        return describe_module(data)
    text = data.decode()
    if text.startswith("; SPIR-V"):
        assembler = ["spirv-as", "--target-env", "spv1.0", "-o", "-", "-"]
        return describe_module(subprocess.run(assembler, input=data, capture_output=True, check=True).stdout)
    if text.startswith("\t//"):
        words = [int(word, 16) for word in re.findall(r"0x[0-9a-f]{8}", text)]
        shape = re.sub(r"(0x[0-9a-f]{8},?\s*)+", "", text.split("\n", 1)[1])
        return shape + describe_module(struct.pack(f"<{len(words)}I", *words))
    if "ERROR: " in text:
        return str([text.splitlines()[0], re.search(r"^ERROR: \S+:\d+: '", text, re.MULTILINE) is not None])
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
        # glslc has one code for every failure, and glslang one for each kind.
        code = result.returncode if tool[-1].endswith("glslang") else min(result.returncode, 1)
        if tool[-1].endswith("glslang"):
            # Its older releases say everything on standard output, as we do, and the latest on standard error.
            said = re.sub(rb"SPIR-V is not generated.*\n", b"", result.stderr + result.stdout)
            result.stdout, result.stderr = said, b"" if code != 1 else result.stderr
        seen.update(code=code, stdout=describe(result.stdout), silent=not result.stderr)
        seen.update(unsupported=re.findall(rb"extension not supported: \w+", result.stdout + result.stderr)[:1])
        return seen, result.stderr.decode()


def compare(tool: str, commands: list[str]) -> int:
    failures = 0
    for arguments in commands:
        ours, message = outcome([GLKILN, tool], arguments)
        theirs, _ = outcome([os.environ.get(tool.upper(), tool)], arguments)
        if tool == "glslang" and ours["code"] == theirs["code"] == 1:
            continue  # What it says of a wrong command line is for people.
        if ours != theirs:
            failures += 1
            print(f"{tool} {arguments}\n  ours:   {ours}\n  theirs: {theirs}\n{message}")
    for flag in LACKING[tool]:
        seen, message = outcome([GLKILN, tool], f"{flag} b.frag")
        assert seen["code"] and f"`{flag}`" in message, message
    print(f"{len(commands) - failures} of {len(commands)} command lines agree with {tool}")
    return failures


def main() -> None:
    sys.exit(1 if compare("glslc", GLSLC) + compare("glslang", GLSLANG) else 0)


if __name__ == "__main__":
    main()
