#!/usr/bin/env python3
"""Gives the C library, libshaderc and the npm package input at and past the limits, under caps on memory and time.

Usage: binding_limits.py FOLDER [--growth], where `cargo build --workspace` has left the libraries. The package must be
built. `--growth` also prints how much longer ten times the input takes.
"""

import ctypes
import json
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from ctypes import POINTER, c_char_p, c_int, c_size_t, c_void_p
from pathlib import Path
from threading import stack_size

from host import ROOT

BYTES, SECONDS, STACK = 2 << 30, 240, 1 << 20
TARGETS = ["glsl450", "spirv", "wgsl", "hlsl", "msl"]
# A text and a target, and then the errors and the seconds that they gave.
Job = tuple[str, str]
Answer = tuple[str, float]

IN_NODE = """
import { readFileSync } from "node:fs";
const { compile } = await import(process.argv[1]);
const answers = [];
for (const [text, target] of JSON.parse(readFileSync(0, "utf8"))) {
  const start = performance.now();
  const errors = await compile({ sources: [{ name: "a.frag", text }], target }).then(() => "", (error) => error.message);
  answers.push([errors.slice(0, 300), (performance.now() - start) / 1000]);
}
console.log(JSON.stringify(answers));
"""


def shader(body: str, head: str = "") -> str:
    return f"#version 450\nlayout(location = 0) in float a;\nlayout(location = 0) out float x;\n{head}\nvoid main() {{\nx = a;\n{body}\n}}\n"


def each(count: int, line: str) -> str:
    return "".join(line.replace("@", str(index + 1)).replace("$", str(index)) + "\n" for index in range(count))


# Each with a part of its error, or with nothing if it must compile.
CASES = {
    "a long sum": (shader(f"x = {'a + ' * 999}a;"), ""),
    "many branches": (shader(each(100, "if (a < @.0) x = @.5; else") + "x = a;"), ""),
    "calls that double": (shader("x = f50(a);", "float f0(float v) { return sin(v); }\n" + each(50, "float f@(float v) { return f$(v) * f$(v + 1.0); }")), ""),
    "deep brackets": (shader(f"x = {'(' * 100_000}a{')' * 100_000};"), "deep"),
    "deep blocks": (shader("{" * 100_000 + "}" * 100_000), "deep"),
    "deep macro calls": (shader(f"x = {'F(' * 300}a{')' * 300};", "#define F(v) v"), "256"),
    "macros that double": (shader("M50", each(50, "#define M@ M$ M$")), "2097152"),
    "a huge array": (shader("float v[2000000000]; v[0] = a;"), "16777216"),
    "a huge text": (shader("//" + "-" * 9_000_000), "8388608"),
}
SHAPES: dict[str, Callable[[int], str]] = {
    "statements": lambda size: shader(each(size, "x = sin(x) * a + @.0;")),
    "functions": lambda size: shader(each(size, "x = f@(x);"), each(size, "float f@(float v) { return sin(v) + @.0; }")),
    "macros": lambda size: shader(each(size, "x = M@(x);"), each(size, "#define M@(v) (sin(v) * @.5)")),
}


def with_glkiln(library: ctypes.CDLL, text: bytes, target: str) -> str:
    """The structs are those of glkiln.h, as arrays of words."""
    source = (c_char_p * 3)(b"a.frag", text, None)
    request = (c_char_p * 5)(ctypes.addressof(source), 1, json.dumps({"target": target}).encode(), None, None)
    library.glkiln_compile.restype = POINTER(c_size_t)
    result = library.glkiln_compile(request)
    has_failed = ctypes.cast(result, POINTER(c_int))[0] != 0
    errors = ctypes.cast(result[3], POINTER(c_char_p))[5].decode() if has_failed else ""
    library.glkiln_result_free(result)
    return str(errors)


def with_shaderc(library: ctypes.CDLL, text: bytes, _: str) -> str:
    library.shaderc_compiler_initialize.restype = library.shaderc_compile_into_spv.restype = c_void_p
    library.shaderc_result_get_error_message.restype = c_char_p
    compiler, fragment = c_void_p(library.shaderc_compiler_initialize()), 1
    result = c_void_p(library.shaderc_compile_into_spv(compiler, text, c_size_t(len(text)), fragment, b"a.frag", b"main", None))
    errors = library.shaderc_result_get_error_message(result).decode() if library.shaderc_result_get_compilation_status(result) else ""
    library.shaderc_result_release(result)
    library.shaderc_compiler_release(compiler)
    return str(errors)


def serve(path: str) -> None:
    """Answers the jobs on standard input, on a thread with a small stack."""
    library, call = ctypes.CDLL(path), with_shaderc if "shaderc" in Path(path).name else with_glkiln

    def answer(job: Job) -> Answer:
        start = time.perf_counter()
        return call(library, job[0].encode(), job[1])[:300], time.perf_counter() - start

    stack_size(STACK)
    with ThreadPoolExecutor(1) as thread:
        json.dump(list(thread.map(answer, json.load(sys.stdin))), sys.stdout)


def ask(command: list[str], jobs: list[Job]) -> list[Answer]:
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_DATA, (BYTES, BYTES))

    run = subprocess.run(command, input=json.dumps(jobs), stdout=subprocess.PIPE, text=True, timeout=SECONDS, preexec_fn=cap, check=True)
    return list(json.loads(run.stdout))


def main() -> None:
    folder, this = Path(sys.argv[1]).resolve(), [sys.executable, __file__, "--serve"]
    bindings = {
        "C": ([*this, str(folder / "libglkiln_c.so")], TARGETS),
        "shaderc": ([*this, str(folder / "libshaderc_shared.so")], ["spirv"]),
        "npm": (["node", "--input-type=module", "-e", IN_NODE, (ROOT / "bindings/wasm/js/index.js").as_uri()], TARGETS),
    }
    for binding, (command, targets) in bindings.items():
        # What is refused never reaches a writer.
        cases = [(name, target) for name, (_, error) in CASES.items() for target in (targets[:1] if error else targets)]
        for (name, target), (errors, _) in zip(cases, ask(command, [(CASES[name][0], target) for name, target in cases]), strict=True):
            wanted = CASES[name][1]
            assert wanted in errors.replace(",", "") and bool(wanted) == bool(errors), f"{binding}, {name}, {target}: {errors or 'it compiles'}"
        print(f"{binding}: {len(cases)} inputs compile or are refused as they should be")
        for name, make in SHAPES.items() if "--growth" in sys.argv else ():
            answers = ask(command, [(make(size), target) for target in targets for size in (1000, 10_000) * 2])
            assert not any(errors for errors, _ in answers), answers
            times = [seconds for _, seconds in answers]
            ratios = [min(times[at + 1], times[at + 3]) / min(times[at], times[at + 2]) for at in range(0, len(times), 4)]
            print(f"  {name}:", ", ".join(f"{target} {ratio:.1f}" for target, ratio in zip(targets, ratios, strict=True)))


if __name__ == "__main__":
    serve(sys.argv[2]) if sys.argv[1] == "--serve" else main()
