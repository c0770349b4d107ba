"""What a host of any API does: compile a case, and lay values out as reflection says."""

import json
import os
import re
import struct
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from scene import VALUES, Case

ROOT = Path(__file__).resolve().parents[2]
# Starts the message of a run that shows a fault of another tool, and says nothing of ours.
PEER_FAULT = "not ours: "
TOOLS = Path(os.environ.get("GLKILN_TOOLS", ROOT / "target" / "tools")).resolve()
EXTENSIONS = "task mesh vert tesc tese geom frag comp rgen rint rahit rchit rmiss rcall".split()
FORMATS = {"float": "<f", "double": "<d", "int": "<i", "uint": "<I", "bool": "<I"}

Json = dict[str, Any]


class Refused(Exception):
    """The compiler exited with 1."""


class DriverError(Exception):
    """A driver turned a program down."""


class Compiled(NamedTuple):
    # By the stage's extension, such as "vert", in pipeline order.
    stages: dict[str, bytes]
    reflection: Json
    is_within_limits: bool = True

    def in_order(self) -> list[bytes]:
        return list(self.stages.values())


def validate(module: bytes, environment: str = "vulkan1.3") -> str:
    """What spirv-val has against a module."""
    command = [str(TOOLS / "vulkan/bin/spirv-val"), "--target-env", environment, "--scalar-block-layout", "-"]
    run = subprocess.run(command, input=module, capture_output=True, check=False)
    return run.stderr.decode() or "spirv-val failed" if run.returncode else ""


def use_lavapipe() -> None:
    """Makes conda-forge's lavapipe, which has the newer extensions, the Vulkan driver, unless another has been chosen."""
    driver = TOOLS / "vulkan/share/vulkan/icd.d/lvp_icd.x86_64.json"
    os.environ.setdefault("VK_ICD_FILENAMES", str(driver))
    # Its LLVM aborts on some shaders with AVX-512, and compiling takes longer than running.
    os.environ.update(LP_NUM_THREADS="0", MESA_SHADER_CACHE_DISABLE="true", GALLIUM_OVERRIDE_CPU_CAPS="avx", GALLIVM_PERF="nopt")


def compile_files(sources: Sequence[Path], target: str, *arguments: str) -> Compiled:
    with tempfile.TemporaryDirectory() as folder:
        command = [os.environ["GLKILN"], "compile", *map(str, sources), "--target", target, "--reflect", "-o", folder]
        run = subprocess.run([*command, *arguments], capture_output=True, text=True, errors="replace", timeout=120)
        if run.returncode != 0:
            raise (Refused if run.returncode == 1 else RuntimeError)(f"for {target}:\n{run.stderr}")
        files = {re.findall(rf"\.({'|'.join(EXTENSIONS)}|json)\b", path.name)[-1]: path.read_bytes() for path in Path(folder).iterdir()}
    stages = {extension: files[extension] for extension in EXTENSIONS if extension in files}
    return Compiled(stages, json.loads(files["json"]), "target-limits" not in run.stderr)


def compile_case(case: Case, target: str, *arguments: str) -> Compiled:
    return compile_files([ROOT / "shaders" / source for source in case.sources], target, *case.arguments, *arguments)


def constant_values(reflection: Json, constants: Mapping[int, bytes]) -> dict[int, float]:
    """The numbers that the bytes of some specialisation constants stand for."""
    codes = {it["id"]: FORMATS[it["type"]] for it in reflection["specialization_constants"]}
    return {number: struct.unpack(codes[number], value)[0] for number, value in constants.items() if number in codes}


def uniform_value(uniform: Json) -> Any:
    """The scene's value for an entry of `uniforms`, whose source name may be a path such as `Block.a[1].b`."""
    steps = re.findall(r"\w+", uniform["source_name"])
    value: Any = VALUES
    for step in steps[1:] if "block" in uniform else steps:
        value = value[int(step) if step.isdigit() else step]
    return value


def _scalars(member: Json, value: Any, offset: int, depth: int = 0) -> Iterator[tuple[int, str, float]]:
    if depth < len(member.get("array", [])):
        for index, element in enumerate(value):
            yield from _scalars(member, element, offset + index * member["array_strides"][depth], depth + 1)
    elif "members" in member:
        for inner in member["members"]:
            yield from _scalars(inner, value[inner["source_name"]], offset + inner["offset"])
    else:
        code = FORMATS[member["scalar"]]
        for index, number in enumerate(value if isinstance(value, list) else [value]):
            column, row = divmod(index, member["rows"])
            line, place = (row, column) if member.get("row_major") else (column, row)
            yield offset + line * member.get("matrix_stride", 0) + place * struct.calcsize(code), code, number


def pack_block(block: Json, values: Json = VALUES) -> bytes:
    """The bytes of an entry of `blocks`. An array of run-time size adds to them."""
    size, last = block["size"], block["members"][-1]
    if last.get("array", [1])[0] == 0:
        size += len(values[last["source_name"]]) * last["array_strides"][0]
    data = bytearray(size)
    for offset, code, number in _scalars({"members": block["members"]}, values, 0):
        struct.pack_into(code, data, offset, number)
    return bytes(data)
