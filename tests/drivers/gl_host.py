"""Runs a compiled program on OpenGL or OpenGL ES. It knows the program only through its reflection."""

import ctypes
import re
from collections.abc import Callable, Iterator
from ctypes import c_float, c_ssize_t, c_void_p
from typing import Any

import scene
from host import Compiled, Json, pack_block, uniform_value
from mesa import Context, ints

ARRAY_BUFFER, STATIC_DRAW, MAP_READ = 0x8892, 0x88E4, 1
BUFFER_TARGETS = {"uniform": 0x8A11, "storage": 0x90D2}
BLOCK_INTERFACES, MEMBER_INTERFACES = {"uniform": 0x92E2, "storage": 0x92E6}, {"uniform": 0x92E1, "storage": 0x92E5}
DATA_SIZE, MEMBER_COUNT, MEMBERS = 0x9303, 0x9304, 0x9305
OFFSET, ARRAY_STRIDE, MATRIX_STRIDE, IS_ROW_MAJOR = 0x92FC, 0x92FE, 0x92FF, 0x9300
TEXTURE_2D, TEXTURE0, RGBA, UNSIGNED_BYTE, FLOAT = 0x0DE1, 0x84C0, 0x1908, 0x1401, 0x1406
R32I, READ_WRITE = 0x8235, 0x88BA
LINEAR_AND_CLAMPED = {0x2800: 0x2601, 0x2801: 0x2601, 0x2802: 0x812F, 0x2803: 0x812F}
FRAMEBUFFER, RENDERBUFFER = 0x8D40, 0x8D41
COLOR_ATTACHMENT0, DEPTH_ATTACHMENT, DEPTH_COMPONENT24 = 0x8CE0, 0x8D00, 0x81A6
DEPTH_TEST, COLOR_AND_DEPTH, TRIANGLES, PATCHES, ALL_BARRIERS = 0x0B71, 0x4100, 4, 14, -1


def _floats(values: list[float]) -> ctypes.Array[c_float]:
    return (c_float * len(values))(*values)


def _flat(value: Any) -> list[Any]:
    return [number for part in value for number in _flat(part)] if isinstance(value, list) else [value]


def _buffer(gl: Context, target: int, data: bytes) -> int:
    name = gl.new("Buffers")
    gl.BindBuffer(target, name)
    gl.BufferData(target, c_ssize_t(len(data)), data, STATIC_DRAW)
    return name


def new_texture(gl: Context, unit: int, size: int, texels: bytes | None) -> int:
    name = gl.new("Textures")
    gl.ActiveTexture(TEXTURE0 + unit)
    gl.BindTexture(TEXTURE_2D, name)
    gl.TexImage2D(TEXTURE_2D, 0, RGBA, size, size, 0, RGBA, UNSIGNED_BYTE, texels)
    for key, value in LINEAR_AND_CLAMPED.items():
        gl.TexParameteri(TEXTURE_2D, key, value)
    return name


def _set_uniform(gl: Context, program: int, name: str, entry: Json, value: Any, depth: int = 0) -> None:
    sizes = entry.get("array", [])[depth:]
    if len(sizes) > ("members" not in entry):
        for index in range(sizes[0]):
            _set_uniform(gl, program, f"{name}[{index}]", entry, value[index], depth + 1)
    elif "members" in entry:
        for member in entry["members"]:
            _set_uniform(gl, program, f"{name}.{member['name']}", member, value[member["source_name"]])
    else:
        place, count, numbers = gl.GetUniformLocation(program, name.encode()), (sizes or [1])[0], _flat(value)
        width = re.sub(r"^\D+", "", entry["type"]) or "1"
        if entry["type"].startswith("mat"):
            getattr(gl, f"UniformMatrix{width}fv")(place, count, 0, _floats(numbers))
        elif entry["type"][0] in "fv":
            getattr(gl, f"Uniform{width}fv")(place, count, _floats(numbers))
        else:
            getattr(gl, f"Uniform{width}{'ui' if entry['type'][0] == 'u' else 'i'}v")(place, count, ints(*numbers))


def _slots(entries: list[Json]) -> Iterator[tuple[Json, int, bool]]:
    """Each entry with its binding, and whether the host must tell the program of it."""
    taken = {entry.get("slot", {}).get("binding") for entry in entries}
    free = (binding for binding in range(len(entries) + 1) if binding not in taken)
    for entry in entries:
        slot = entry.get("slot", {})
        if "binding" in slot:
            yield entry, slot["binding"], slot.get("host_assigns", False)
        else:
            yield entry, next(free), True


def real_blocks(reflection: Json) -> list[Json]:
    return [block for block in reflection["blocks"] if not block.get("flattened")]


def link(gl: Context, compiled: Compiled) -> int:
    def place_varyings(program: int) -> None:
        for entry in compiled.reflection["inputs"]:
            if entry.get("host_assigns"):
                gl.BindAttribLocation(program, entry["location"], entry["name"].encode())
        for entry in compiled.reflection["outputs"]:
            if entry.get("host_assigns"):
                gl.BindFragDataLocation(program, entry["location"], entry["name"].encode())

    return gl.program(compiled.stages, place_varyings)


def _bind(gl: Context, program: int, reflection: Json, fill: Callable[[Json], bytes] = pack_block) -> dict[str, tuple[int, int]]:
    """Gives the buffer of each storage block, and its size."""
    gl.UseProgram(program)
    storage = {}
    for uniform in reflection["uniforms"]:
        _set_uniform(gl, program, uniform["name"], uniform, uniform_value(uniform))
    for block, binding, by_name in _slots(real_blocks(reflection)):
        target = BUFFER_TARGETS[block["kind"]]
        for element in range(block.get("array", [1])[0]):
            gl.BindBufferBase(target, binding + element, buffer := _buffer(gl, target, data := fill(block)))
        if block["kind"] == "storage":
            storage[block["source_name"]] = (buffer, len(data))
        # The driver may drop a block that the program declares and does not use.
        if by_name and (index := gl.GetUniformBlockIndex(program, block["name"].encode())) != -1:
            gl.UniformBlockBinding(program, index, binding)
    for resource, unit, by_name in _slots(reflection["resources"]):
        if resource["kind"] == "image":
            gl.ActiveTexture(TEXTURE0 + unit)
            gl.BindTexture(TEXTURE_2D, image := gl.new("Textures"))
            gl.TexStorage2D(TEXTURE_2D, 1, R32I, 64, 64)
            gl.BindImageTexture(unit, image, 0, 0, 0, READ_WRITE, R32I)
            continue
        new_texture(gl, unit, *scene.texture(resource["source_name"]))
        if by_name:
            gl.Uniform1i(gl.GetUniformLocation(program, resource["name"].encode()), unit)
    return storage


def draw(gl: Context, program: int, reflection: Json, mesh_name: str, size: int = scene.SIZE) -> bytes:
    gl.BindFramebuffer(FRAMEBUFFER, gl.new("Framebuffers"))
    gl.FramebufferTexture2D(FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D, new_texture(gl, 0, size, None), 0)
    gl.BindTexture(TEXTURE_2D, 0)
    gl.BindRenderbuffer(RENDERBUFFER, depth := gl.new("Renderbuffers"))
    gl.RenderbufferStorage(RENDERBUFFER, DEPTH_COMPONENT24, size, size)
    gl.FramebufferRenderbuffer(FRAMEBUFFER, DEPTH_ATTACHMENT, RENDERBUFFER, depth)
    gl.Viewport(0, 0, size, size)
    gl.Enable(DEPTH_TEST)
    gl.ClearColor(*map(c_float, scene.CLEAR))
    gl.Clear(COLOR_AND_DEPTH)

    _bind(gl, program, reflection)
    gl.BindVertexArray(gl.new("VertexArrays"))
    mesh = scene.mesh(mesh_name)
    for entry in reflection["inputs"]:
        location = entry.get("location", gl.GetAttribLocation(program, entry["name"].encode()))
        if location >= 0:
            values = mesh[entry["source_name"]]
            _buffer(gl, ARRAY_BUFFER, bytes(_floats([number for value in values for number in value])))
            gl.VertexAttribPointer(location, len(values[0]), FLOAT, 0, 0, None)
            gl.EnableVertexAttribArray(location)
    patches = any(stage["stage"] == "tess_evaluation" for stage in reflection["stages"])
    gl.DrawArrays(PATCHES if patches else TRIANGLES, 0, len(next(iter(mesh.values()))))
    picture = ctypes.create_string_buffer(size * size * 4)
    gl.ReadPixels(0, 0, size, size, RGBA, UNSIGNED_BYTE, picture)
    return picture.raw


def dispatch(gl: Context, program: int, reflection: Json, fill: Callable[[Json], bytes], groups: int) -> dict[str, bytes]:
    """Runs a compute program, and returns each storage block by its name in the source."""
    storage, target = _bind(gl, program, reflection, fill), BUFFER_TARGETS["storage"]
    gl.DispatchCompute(groups, 1, 1)
    gl.MemoryBarrier(ALL_BARRIERS)
    contents = {}
    for name, (buffer, size) in storage.items():
        gl.BindBuffer(target, buffer)
        contents[name] = ctypes.string_at(gl.function("MapBufferRange", c_void_p)(target, c_ssize_t(0), c_ssize_t(size), MAP_READ), size)
    return contents


class Device:
    def __init__(self, es: bool, glsl: int) -> None:
        self.gl = Context(es, glsl)

    def dispatch(self, compiled: Compiled, fill: Callable[[Json], bytes], groups: int = 1) -> dict[str, bytes]:
        return dispatch(self.gl, link(self.gl, compiled), compiled.reflection, fill, groups)


def _leaves(member: Json, name: str, offset: int, depth: int = 0) -> Iterator[tuple[str, list[int]]]:
    """Members as OpenGL names them, each with its offset, its two strides and whether it is row-major."""
    sizes, strides = member.get("array", [])[depth:], member.get("array_strides", [])[depth:]
    if len(sizes) > ("members" not in member):
        for index in range(max(sizes[0], 1)):
            yield from _leaves(member, f"{name}[{index}]", offset + index * strides[0], depth + 1)
    elif "members" in member:
        for inner in member["members"]:
            yield from _leaves(inner, f"{name}.{inner['name']}".lstrip("."), offset + inner["offset"])
    else:
        layout = [offset, (strides or [0])[0], member.get("matrix_stride", 0), int(member.get("row_major", False))]
        yield name + "[0]" * len(sizes), layout


def compare_layouts(gl: Context, program: int, reflection: Json) -> int:
    """Checks blocks against what the driver reports, and returns how many members it compared."""

    def query(interface: int, index: int, keys: list[int], count: int) -> list[int]:
        values = ints(*[0] * count)
        gl.GetProgramResourceiv(program, interface, index, len(keys), ints(*keys), count, None, values)
        return list(values)

    compared = 0
    for block in real_blocks(reflection):
        blocks, members = BLOCK_INTERFACES[block["kind"]], MEMBER_INTERFACES[block["kind"]]
        index = gl.GetProgramResourceIndex(program, blocks, block["name"].encode())
        if index == -1:
            continue
        size, count = query(blocks, index, [DATA_SIZE, MEMBER_COUNT], 2)
        # OpenGL counts one element of an array of run-time size, and Mesa rounds every block up to 16 bytes.
        last = block["members"][-1]
        expected = block["size"] + (last["array_strides"][0] if last.get("array", [1])[0] == 0 else 0)
        assert size == -(-expected // 16) * 16, f"{block['name']} takes {size} bytes, not {expected}"
        leaves = dict(_leaves({"members": block["members"]}, block["name"] if "instance" in block else "", 0))
        for member in query(blocks, index, [MEMBERS], count):
            text = ctypes.create_string_buffer(256)
            gl.GetProgramResourceName(program, members, member, len(text), None, text)
            name = text.value.decode()
            reported = query(members, member, [OFFSET, ARRAY_STRIDE, MATRIX_STRIDE, IS_ROW_MAJOR], 4)
            assert leaves[name] == reported, f"{name} is at {reported}, not {leaves[name]}"
            compared += 1
    return compared
