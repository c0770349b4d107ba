"""Checks MSL with clang and metal/metal_stdlib, and runs kernels on the CPU with the methods of `lavapipe.Device`."""

import ctypes
import functools
import math
import re
import struct
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

import scene
from host import TOOLS, Compiled, DriverError, Json, constant_values

HEADERS = Path(__file__).resolve().with_name("metal")
CLANG = [str(TOOLS / "clang/bin/clang"), "-nostdinc", "-fdeclspec", "-fno-exceptions", "-w", "-fno-caret-diagnostics"]
CHECKING = ["-x", "clcpp", "-cl-std=clc++1.0", "-cl-no-stdinc", "-Xclang", "-cl-ext=+cl_khr_fp16,+__cl_clang_variadic_functions"]
# Metal has no `double`, so a literal with no suffix is a `float`.
CHECKING.append("-cl-single-precision-constant")
# Signed overflow is undefined in Metal, so it stops the run.
RUNNING = ["-x", "c++", "-std=c++17", "-fPIC", "-ffp-contract=off", "-fno-strict-aliasing", "-fsanitize=signed-integer-overflow", "-fsanitize-trap=all"]
ATTRIBUTE = re.compile(
    r"(buffer|texture|sampler|attribute|color|index|function_constant)\(\d+\)|user\(\w+\)|depth\((any|less|greater)\)|stage_in|position|invariant"
    r"|point_(size|coord)|clip_distance|(vertex|instance|sample|primitive)_id|base_(vertex|instance)|(render_target|viewport)_array_index"
    r"|front_facing|stencil|sample_mask|barycentric_coord|flat|(center|centroid|sample)_(no_)?perspective|early_fragment_tests|clang::optnone"
    r"|thread_(position|index)_in_(threadgroup|grid|simdgroup)|threadgroup_position_in_grid|threadgroups_per_grid|threads_per_(simdgroup|threadgroup)"
    r"|simdgroup_index_in_threadgroup|simdgroups_per_threadgroup"
)


@functools.cache
def _precompiled(mode: tuple[str, ...]) -> str:
    header = TOOLS / f"metal-{mode[1]}.pch"
    if not header.exists() or header.stat().st_mtime < max(path.stat().st_mtime for path in HEADERS.iterdir()):
        with tempfile.NamedTemporaryFile(dir=TOOLS, delete=False) as made:
            flags = ["-fsyntax-only", "-fpch-instantiate-templates", "-Xclang", "-emit-pch", "-Xclang", "-o", "-Xclang", made.name]
            subprocess.run([*CLANG, *mode, *flags, str(HEADERS / "metal_stdlib")], check=True)
        Path(made.name).replace(header)
    return str(header)


def _as_cpp(code: str, values: Mapping[int, float] = {}) -> str:
    """Rewrites the declarations that C++ has no form for. Lines keep their numbers."""

    def constant(found: re.Match[str]) -> str:
        number = int(found[3])
        return f"static const {found[1]} {found[2]} = {values.get(number, 0)}; static const bool {found[2]}_is_defined = {int(number in values)};"

    code = re.sub(r"^#(include|pragma).*", "", code, flags=re.M)
    code = re.sub(r"^constant (\w+) (\w+) \[\[function_constant\((\d+)\)\]\];", constant, code, flags=re.M)
    code = re.sub(r"^constant ", "static const ", code, flags=re.M)
    shared = r"\1using \3_type = \2; static \3_type \3_cell; threadgroup \3_type& \3 = *(threadgroup \3_type*)(ulong)&\3_cell;"
    return re.sub(r"^( +)threadgroup ([^&*=;]+) (\w+);", shared, code, flags=re.M)


def _read_by_eye(code: str) -> str | None:
    """The rules that clang knows nothing of."""
    for names in re.findall(r"\[\[(.*?)\]\]", code):
        if unknown := [name for name in names.split(", ") if not ATTRIBUTE.fullmatch(name)]:
            return f"no such attribute: {unknown[0]}"
    for head in re.findall(r"^(?:static|kernel|vertex|fragment)[^(]*\((.*?)\)\s*{", code, re.M | re.S):
        for parameter in re.sub(r", (\d+|access::\w+)>|\[\[.*?\]\]", "", head).split(","):
            if re.search("[&*]", parameter) and not re.search(r"\b(thread|device|constant|threadgroup)\b", parameter):
                return f"no address space: {parameter.strip()}"
    slots = re.findall(r"\[\[((?:buffer|texture|sampler)\(\d+\))\]\]", code)
    return "a slot is used twice" if len(set(slots)) < len(slots) else "`double`" if re.search(r"\bdouble\b", code) else None


def _bare(ty: str) -> str:
    return re.sub(r"__\w+ |const |metal::|.*\(aka |[')]", "", ty)


def judge_texts(texts: list[str]) -> list[str | None]:
    unit = "".join(f'namespace text{index} {{\n#line 1 "text{index}"\n{_as_cpp(text)}\n}}\n' for index, text in enumerate(texts))
    command = [*CLANG, *CHECKING, "-include-pch", _precompiled(tuple(CHECKING)), "-fsyntax-only", "-ferror-limit=0", "-fno-elide-type", "-"]
    run = subprocess.run(command, input=unit, capture_output=True, text=True)
    faults = [_read_by_eye(text) for text in texts]
    # An error in the header is the fault of the text that its notes name.
    for report in re.split(r"^(?=\S+ (?:fatal )?error: )", run.stderr, flags=re.M)[1:]:
        # OpenCL cannot choose between a variable and a value of one class.
        if (arms := re.search(r"incompatible operand types \((.*) and (.*)\)", report)) and len({_bare(arm) for arm in arms.groups()}) == 1:
            continue
        place = re.search(r"^text(\d+):(\d+)", report, re.M)
        assert place, report
        faults[int(place[1])] = faults[int(place[1])] or f"line {place[2]}: " + report.split("error: ", 1)[1].splitlines()[0]
    assert run.returncode == 0 or "error: " in run.stderr, run.stderr
    return faults


def judge(programs: list[Compiled]) -> list[str | None]:
    faults = iter(judge_texts([code.decode() for compiled in programs for code in compiled.in_order()]))
    return [next(filter(None, [next(faults) for _ in compiled.stages]), None) for compiled in programs]


@functools.cache
def _scheduler() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["g++", "-shared", "-fPIC", "-o", f"{folder}/fibres.so", str(HEADERS / "threadgroup.cpp")], check=True)
        return ctypes.CDLL(f"{folder}/fibres.so", ctypes.RTLD_GLOBAL)


def _caller(code: str, size: list[int], groups: int) -> str:
    """A function that calls the kernel for one thread, with what each parameter's attribute asks for."""
    local = f"uint3(index % {size[0]}, index / {size[0]} % {size[1]}, index / {size[0] * size[1]})"
    values = {
        "thread_position_in_threadgroup": local,
        "thread_index_in_threadgroup": "index",
        "thread_position_in_grid": f"{local} + uint3(group * {size[0]}, 0, 0)",
        "threadgroup_position_in_grid": "uint3(group, 0, 0)",
        "threadgroups_per_grid": f"uint3({groups}, 1, 1)",
        "sampler": "{{}}",
        "buffer": "*({type}*)buffers[{slot}]",
        "texture": "*({type}*)(textures + 2 * {slot})",
    }
    head = code[code.index("kernel void") :].split(") {")[0].split("(", 1)[1]
    found = re.findall(r"([^\n]+?)&? \w+ \[\[(\w+)(?:\((\d+)\))?\]\]", head)
    arguments = ", ".join(values[kind].format(type=ty, slot=slot) for ty, kind, slot in found)
    return f'extern "C" {{ void *buffers[32]; ulong textures[64]; uint group; void one_thread(uint index) {{ main_({arguments}); }} }}'


class Device:
    def dispatch(
        self, compiled: Compiled, fill: Callable[[Json], bytes], groups: int = 1, constants: Mapping[int, bytes] = {}
    ) -> dict[str, bytes]:
        reflection, scheduler = compiled.reflection, _scheduler()
        code, size = compiled.stages["comp"].decode(), reflection["stages"][0]["workgroup_size"]
        body = _as_cpp(code, constant_values(reflection, constants))
        caller = _caller(code, size, groups)
        with tempfile.TemporaryDirectory() as folder:
            command = [*CLANG, *RUNNING, "-include-pch", _precompiled(tuple(RUNNING)), "-c", "-o", f"{folder}/kernel.o", "-"]
            run = subprocess.run(command, input=f"namespace shader {{\n{body}\n{caller}\n}}", capture_output=True, text=True)
            if run.returncode:
                raise DriverError(run.stderr[:1000])
            subprocess.run(["gcc", "-shared", "-o", f"{folder}/kernel.so", f"{folder}/kernel.o", "-lm"], check=True)
            kernel = ctypes.CDLL(f"{folder}/kernel.so")
        pointers, textures = (ctypes.c_void_p * 32).in_dll(kernel, "buffers"), (ctypes.c_uint64 * 64).in_dll(kernel, "textures")
        contents = [(block, data) for block in reflection["blocks"] for data in [_sizes(block, reflection, fill) or fill(block)]]
        # With room for the padding at the end of a struct.
        held = [(block, len(data), ctypes.create_string_buffer(data, len(data) + 16)) for block, data in contents]
        for block, _, memory in held:
            pointers[block["slot"]["metal_index"]] = ctypes.addressof(memory)
        texels = [(it["slot"]["metal_index"], *_texels(it)) for it in reflection["resources"] if it["kind"] != "sampler"]
        for slot, side, memory in texels:
            textures[2 * slot : 2 * slot + 2] = [ctypes.addressof(memory), side]
        for group in range(groups):
            ctypes.c_uint.in_dll(kernel, "group").value = group
            scheduler.run_threadgroup(kernel.one_thread, math.prod(size))
        return {block["source_name"]: memory.raw[:length] for block, length, memory in held if block["kind"] == "storage"}


def _sizes(block: Json, reflection: Json, fill: Callable[[Json], bytes]) -> bytes | None:
    """The contents of the block of buffer sizes, if this is it."""
    named = {block["source_name"]: block for block in reflection["blocks"]}
    sized = [named[it["purpose"]["block"]] for it in block["members"] if it.get("purpose", {}).get("kind") == "buffer_size"]
    return b"".join(struct.pack("<I", len(fill(it))) for it in sized) or None


def _texels(resource: Json) -> tuple[int, ctypes.Array[ctypes.c_char]]:
    if resource["kind"] == "image":
        return 64, ctypes.create_string_buffer(64 * 64 * 16)
    side, texels = scene.texture(resource["source_name"])
    return side, ctypes.create_string_buffer(struct.pack(f"<{len(texels)}f", *(channel / 255 for channel in texels)))
