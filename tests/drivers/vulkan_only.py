#!/usr/bin/env python3
"""Runs the ray tracer, the mesh shader and the matrix product of shaders/vulkan on lavapipe.

Each must give what glslang's modules give. Needs $GLKILN and the tools of `.ci/install`.
"""

import os
import struct
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import lavapipe
import numpy as np
import scene
import vulkan as vk
from host import ROOT, TOOLS, Compiled, Json, compile_files

FOLDER = ROOT / "shaders/vulkan"
# Each file's code, by its name.
Modules = dict[str, bytes]
# A small triangle before a large one.
TRIANGLES = [-0.1, -0.3, -0.2, 0.6, -0.3, -0.2, 0.2, 0.5, -0.1, -1.5, -1.2, 0.6, 1.5, -1.2, 0.6, 0.0, 1.5, 0.7]
EXTENSIONS = ["KHR_deferred_host_operations", "KHR_acceleration_structure", "KHR_ray_tracing_pipeline"]
EXTENSIONS += ["KHR_ray_tracing_position_fetch", "EXT_mesh_shader", "KHR_cooperative_matrix"]
FEATURES = ["Vulkan11Features", "Vulkan12Features", "Vulkan13Features", "AccelerationStructureFeaturesKHR"]
FEATURES += ["RayTracingPipelineFeaturesKHR", "RayTracingPositionFetchFeaturesKHR", "MeshShaderFeaturesEXT"]
FEATURES += ["CooperativeMatrixFeaturesKHR"]
# lavapipe's, with the 256-bit vectors that `use_lavapipe` chooses.
SUBGROUP, TILE, HANDLE_BYTES = 8, 8, 32
# The package has wrong numbers for these.
PIPELINE_INFO, GROUP_INFO, NO_INDICES, RAY_TRACING = 1000150015, 1000150016, 1000165000, 1000165000


class Device(lavapipe.Device):
    # A table of shaders, an address, the input of an acceleration structure, and its storage.
    extra_usage = 0x400 | 0x20000 | 0x80000 | 0x100000
    def __init__(self) -> None:
        super().__init__([f"VK_{name}" for name in EXTENSIONS], FEATURES)
        self._world: Any = None

    def _call(self, name: str, *arguments: Any) -> Any:
        """Calls a function of an extension as C would, since the package's wrappers know few of them."""
        address = vk.lib.vkGetDeviceProcAddr(self._device, f"vk{name}".encode())
        pointers = [vk.ffi.addressof(it) if _is_struct(it) else it for it in arguments]
        return vk.ffi.cast(f"PFN_vk{name}", address)(*pointers)

    def _address(self, data: bytes) -> int:
        return int(self._call("GetBufferDeviceAddress", self._device, vk.VkBufferDeviceAddressInfo(buffer=self._buffer(data)[0])))

    def _draw(self, commands: Any, mesh: scene.Mesh) -> None:
        self._call("CmdDrawMeshTasksEXT", commands, 1, 1, 1)

    def _structure(self, commands: Any, level: int, geometry: Any, count: int) -> Any:
        room = 1 << 22
        made = vk.ffi.new("VkAccelerationStructureKHR*")
        info = vk.VkAccelerationStructureCreateInfoKHR(buffer=self._buffer(bytes(room))[0], size=room, type=level)
        self._call("CreateAccelerationStructureKHR", self._device, info, vk.ffi.NULL, made)
        build = vk.VkAccelerationStructureBuildGeometryInfoKHR(
            type=level,
            flags=vk.VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_DATA_ACCESS_KHR,
            dstAccelerationStructure=made[0],
            geometryCount=1,
            pGeometries=[geometry],
            scratchData=vk.VkDeviceOrHostAddressKHR(deviceAddress=self._address(bytes(room))),
        )
        extent = vk.ffi.new("VkAccelerationStructureBuildRangeInfoKHR*", [count])
        self._call("CmdBuildAccelerationStructuresKHR", commands, 1, build, [extent])
        self._wait(commands)
        return made[0]

    def _build_world(self, commands: Any) -> Any:
        def geometry(kind: int, **data: Any) -> Any:
            return vk.VkAccelerationStructureGeometryKHR(geometryType=kind, geometry=vk.VkAccelerationStructureGeometryDataKHR(**data))

        def at(data: bytes) -> Any:
            return vk.VkDeviceOrHostAddressConstKHR(deviceAddress=self._address(data))

        triangles = vk.VkAccelerationStructureGeometryTrianglesDataKHR(
            vertexFormat=vk.VK_FORMAT_R32G32B32_SFLOAT,
            vertexData=at(struct.pack("<18f", *TRIANGLES)),
            vertexStride=12,
            maxVertex=5,
            indexType=NO_INDICES,
        )
        bottom = self._structure(commands, 1, geometry(vk.VK_GEOMETRY_TYPE_TRIANGLES_KHR, triangles=triangles), 2)
        where = vk.VkAccelerationStructureDeviceAddressInfoKHR(accelerationStructure=bottom)
        address = self._call("GetAccelerationStructureDeviceAddressKHR", self._device, where)
        instance = struct.pack("<12f2IQ", *np.eye(3, 4).flat, 0xFF << 24, 0, address)
        instances = vk.VkAccelerationStructureGeometryInstancesDataKHR(data=at(instance))
        return self._structure(commands, 0, geometry(vk.VK_GEOMETRY_TYPE_INSTANCES_KHR, instances=instances), 1)

    def _contents(self, commands: Any, resource: Json) -> dict[str, Any]:
        self._world = vk.VkWriteDescriptorSetAccelerationStructureKHR(pAccelerationStructures=[self._build_world(commands)])
        return {"pNext": self._world}

    def trace(self, modules: Modules, reflection: Json) -> bytes:
        """The groups of shaders are in the order of `modules`: generation, closest hit, and two misses."""
        point, none = RAY_TRACING, 0xFFFFFFFF
        with self._made:
            with self._commands() as commands:
                layout, blocks = self._bind(commands, point, reflection, lambda _: bytes(4 * scene.SIZE**2))
                stages = [self._stage(name.split(".")[1], code, {}) for name, code in modules.items()]
                unused = dict.fromkeys(["generalShader", "closestHitShader", "anyHitShader", "intersectionShader"], none)
                roles = [{"generalShader": at} if at != 1 else {"type": 1, "closestHitShader": at} for at in range(4)]
                groups = [vk.VkRayTracingShaderGroupCreateInfoKHR(sType=GROUP_INFO, **(unused | role)) for role in roles]
                info = vk.VkRayTracingPipelineCreateInfoKHR(sType=PIPELINE_INFO, pStages=stages, pGroups=groups, maxPipelineRayRecursionDepth=2, layout=layout)
                pipeline, handles, null = vk.ffi.new("VkPipeline*"), vk.ffi.new("char[]", 4 * HANDLE_BYTES), vk.ffi.NULL
                assert self._call("CreateRayTracingPipelinesKHR", self._device, null, null, 1, info, null, pipeline) == 0
                self._call("GetRayTracingShaderGroupHandlesKHR", self._device, pipeline[0], 0, 4, len(handles), handles)
                table = self._address(vk.ffi.buffer(handles)[:])
                regions = [
                    vk.VkStridedDeviceAddressRegionKHR(table + first * HANDLE_BYTES, HANDLE_BYTES, count * HANDLE_BYTES)
                    for first, count in [(0, 1), (2, 2), (1, 1), (0, 0)]
                ]
                vk.vkCmdBindPipeline(commands, point, pipeline[0])
                self._call("CmdTraceRaysKHR", commands, *regions, scene.SIZE, scene.SIZE, 1)
            return bytes(blocks["Picture"])


def _is_struct(value: Any) -> bool:
    return isinstance(value, vk.ffi.CData) and vk.ffi.typeof(value).kind == "struct"


def builds(names: list[str]) -> Iterator[tuple[str, Modules]]:
    """glslang's modules, then ours: of the whole program at each level, and with what a debugger needs."""
    with tempfile.TemporaryDirectory() as name:
        out = Path(name)

        def each(tool: list[str | Path]) -> Modules:
            for file in names:
                subprocess.run([*tool, "--quiet", "--target-env", "vulkan1.3", FOLDER / file, "-o", out / file], check=True)
            return {file: (out / file).read_bytes() for file in names}

        yield "glslang", each([TOOLS / "conda/bin/glslang"])
        yield "-gVS", each([os.environ["GLKILN"], "glslang", "-gVS"])
        for level in ["-O0", "-O1"]:
            command = [os.environ["GLKILN"], "compile", "--target=spirv", "--target-env=vulkan1.3", level, "-o", name]
            subprocess.run([*command, *(FOLDER / file for file in names)], check=True)
            # A shader is named for its file only where its stage has several.
            found = {file: [*out.glob(f"*{file}.spv"), *out.glob(f"*{Path(file).suffix}.spv")][0] for file in names}
            yield level, {file: path.read_bytes() for file, path in found.items()}


def check(names: list[str], run: Callable[[Modules, Json], bytes], kind: type, tolerance: int) -> Any:
    reflection = compile_files([FOLDER / name for name in names], "spirv", "--target-env=vulkan1.3").reflection
    results = {}
    for build, modules in builds(names):
        for code in modules.values():
            subprocess.run([TOOLS / "conda/bin/spirv-val", "--target-env", "vulkan1.3", "-"], input=code, check=True)
        results[build] = np.frombuffer(run(modules, reflection), kind).astype(float)
        difference = np.abs(results[build] - results["glslang"]).max()
        assert difference <= tolerance, f"{names[0]} with {build} differs by {difference}"
    assert len(np.unique(results["glslang"])) > 50, f"{names[0]} gives nothing to compare"
    print(f"{names[0]}: {len(results) - 1} builds agree with glslang's")
    return results["glslang"]


def by_stage(modules: Modules, reflection: Json) -> Compiled:
    return Compiled({name.split(".")[1]: code for name, code in modules.items()}, reflection)


def main() -> None:
    device = Device()
    check(["camera.rgen", "surface.rchit", "sky.rmiss", "shadow.rmiss"], device.trace, np.uint8, 1)
    check(["ring.task", "ring.mesh", "ring.frag"], lambda *it: device.draw(by_stage(*it), lambda _: b"", {}), np.uint8, 1)

    left, right = np.random.default_rng(1).integers(-4, 5, (2, 32, 32)).astype(np.float16)
    data = {"Left": left.tobytes(), "Right": right.tobytes(), "Product": bytes(4 * left.size)}
    constants = {0: struct.pack("<I", SUBGROUP), 1: struct.pack("<I", TILE)}

    def multiply(modules: Modules, reflection: Json) -> bytes:
        groups = left.size // TILE**2
        return device.dispatch(by_stage(modules, reflection), lambda it: data[it["source_name"]], groups, constants)["Product"]

    assert (check(["matrix_product.comp"], multiply, np.float32, 0) == (left @ right).flat).all()


if __name__ == "__main__":
    main()
