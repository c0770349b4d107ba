"""Runs WGSL through wgpu on lavapipe, with the methods of `lavapipe.Device`. Needs the `wgpu` package."""

import struct
from collections.abc import Callable, Mapping
from typing import Any

import scene
import wgpu
from host import Compiled, Json, constant_values, use_lavapipe

Usage = wgpu.BufferUsage


class Device:
    def __init__(self) -> None:
        use_lavapipe()
        adapters = (it for it in wgpu.gpu.enumerate_adapters_sync() if it.info["backend_type"] == "Vulkan")
        (software,) = (it for it in adapters if "llvmpipe" in it.info["device"])
        self._device = software.request_device_sync()

    def dispatch(
        self, compiled: Compiled, fill: Callable[[Json], bytes], groups: int = 1, constants: Mapping[int, bytes] = {}
    ) -> dict[str, bytes]:
        layout, bind_groups, storage = self._bind(compiled.reflection, fill)
        values = {str(number): value for number, value in constant_values(compiled.reflection, constants).items()}
        pipeline = self._device.create_compute_pipeline(layout=layout, compute={**self._stage(compiled, 0), "constants": values})
        commands = self._device.create_command_encoder()
        work = commands.begin_compute_pass()
        _set(work, pipeline, bind_groups)
        work.dispatch_workgroups(groups)
        work.end()
        self._device.queue.submit([commands.finish()])
        return {name: bytes(self._device.queue.read_buffer(buffer)) for name, buffer in storage.items()}

    def draw(self, compiled: Compiled, fill: Callable[[Json], bytes], mesh: scene.Mesh) -> bytes:
        """Row 0 of the picture is at y = +1."""
        layout, bind_groups, _ = self._bind(compiled.reflection, fill)
        buffers, layouts = [], []
        for attribute in compiled.reflection["inputs"]:
            vertices = mesh[attribute["source_name"]]
            width, numbers = len(vertices[0]), [number for vertex in vertices for number in vertex]
            code, scalar = {"i": ("i", "sint32"), "u": ("I", "uint32")}.get(attribute["type"][0], ("f", "float32"))
            data = struct.pack(f"<{len(numbers)}{code}", *numbers)
            buffers.append(self._device.create_buffer_with_data(data=data, usage=Usage.VERTEX))
            described = {"format": f"{scalar}x{width}".removesuffix("x1"), "offset": 0, "shader_location": attribute["location"]}
            layouts.append({"array_stride": 4 * width, "attributes": [described]})
        pipeline = self._device.create_render_pipeline(
            layout=layout,
            vertex={**self._stage(compiled, 0), "buffers": layouts},
            fragment={**self._stage(compiled, 1), "targets": [{"format": "rgba8unorm"}]},
            depth_stencil={"format": "depth32float", "depth_write_enabled": True, "depth_compare": "less"},
        )
        size, usage = (scene.SIZE, scene.SIZE, 1), wgpu.TextureUsage.RENDER_ATTACHMENT | wgpu.TextureUsage.COPY_SRC
        color, depth = (self._device.create_texture(size=size, format=form, usage=usage) for form in ("rgba8unorm", "depth32float"))
        commands = self._device.create_command_encoder()
        work = commands.begin_render_pass(
            color_attachments=[{"view": color.create_view(), "clear_value": scene.CLEAR, "load_op": "clear", "store_op": "store"}],
            depth_stencil_attachment={"view": depth.create_view(), "depth_clear_value": 1.0, "depth_load_op": "clear", "depth_store_op": "store"},
        )
        _set(work, pipeline, bind_groups)
        for index, buffer in enumerate(buffers):
            work.set_vertex_buffer(index, buffer)
        work.draw(len(next(iter(mesh.values()))))
        work.end()
        self._device.queue.submit([commands.finish()])
        return bytes(self._device.queue.read_texture({"texture": color}, {"bytes_per_row": 4 * scene.SIZE}, size))

    def _stage(self, compiled: Compiled, index: int) -> dict[str, Any]:
        stage = compiled.reflection["stages"][index]
        code = compiled.stages[stage["stage"][:4]].decode()
        return {"module": self._device.create_shader_module(code=code), "entry_point": stage["entry_point"]}

    def _bind(self, reflection: Json, fill: Callable[[Json], bytes]) -> tuple[Any, list[Any], dict[str, Any]]:
        bound: list[tuple[Json, dict[str, Any], Any]] = []
        storage = {}
        for block in reflection["blocks"]:
            buffer = self._device.create_buffer_with_data(data=fill(block), usage=Usage.UNIFORM | Usage.STORAGE | Usage.COPY_SRC)
            kind = "read-only-storage" if block.get("access") == "read" else block["kind"]
            bound.append((block, {"buffer": {"type": kind}}, {"buffer": buffer}))
            if block["kind"] == "storage":
                storage[block["source_name"]] = buffer
        for resource in reflection["resources"]:
            if resource["kind"] == "sampler":
                bound.append((resource, {"sampler": {}}, self._device.create_sampler(mag_filter="linear", min_filter="linear")))
                continue
            side, texels = scene.texture(resource["source_name"])
            usage = wgpu.TextureUsage.TEXTURE_BINDING | wgpu.TextureUsage.COPY_DST
            texture = self._device.create_texture(size=(side, side, 1), format="rgba8unorm", usage=usage)
            self._device.queue.write_texture({"texture": texture}, texels, {"bytes_per_row": 4 * side}, (side, side, 1))
            bound.append((resource, {"texture": {}}, texture.create_view()))
        layouts, groups = [], []
        for number in range(max((it["slot"]["set"] for it, _, _ in bound), default=-1) + 1):
            own = [(it["slot"]["binding"], _visibility(it), kind, contents) for it, kind, contents in bound if it["slot"]["set"] == number]
            entries = [{"binding": binding, "visibility": stages, **kind} for binding, stages, kind, _ in own]
            layouts.append(self._device.create_bind_group_layout(entries=entries))
            entries = [{"binding": binding, "resource": contents} for binding, _, _, contents in own]
            groups.append(self._device.create_bind_group(layout=layouts[-1], entries=entries))
        return self._device.create_pipeline_layout(bind_group_layouts=layouts), groups, storage


def _visibility(bound: Json) -> int:
    return sum(getattr(wgpu.ShaderStage, stage.upper()) for stage in bound["stages"])


def _set(work: Any, pipeline: Any, groups: list[Any]) -> None:
    work.set_pipeline(pipeline)
    for number, group in enumerate(groups):
        work.set_bind_group(number, group)
