"""What a host of any API does: compile a case, and lay values out as reflection says."""

import json
import os
import re
import struct
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from scene import VALUES, Case

ROOT = Path(__file__).resolve().parents[2]
FORMATS = {"float": "<f", "double": "<d", "int": "<i", "uint": "<I", "bool": "<I"}

Json = dict[str, Any]


class Refused(Exception):
    """The compiler exited with 1."""


class Compiled(NamedTuple):
    # By the stage's extension, such as "vert".
    stages: dict[str, bytes]
    reflection: Json


def compile_case(case: Case, target: str, *arguments: str) -> Compiled:
    sources = [str(ROOT / "shaders" / source) for source in case.sources]
    with tempfile.TemporaryDirectory() as folder:
        command = [os.environ["GLKILN"], "compile", *sources, "--target", target, "--reflect", "-o", folder]
        run = subprocess.run([*command, *case.arguments, *arguments], capture_output=True, text=True)
        if run.returncode != 0:
            raise (Refused if run.returncode == 1 else RuntimeError)(f"{case.name} for {target}:\n{run.stderr}")
        files = {path.name.split(".")[1]: path.read_bytes() for path in Path(folder).iterdir()}
    reflection = json.loads(files.pop("json"))
    return Compiled(files, reflection)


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
