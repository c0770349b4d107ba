"""Runs SPIR-V on lavapipe, Mesa's software Vulkan. Needs the `vulkan` package."""

import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import scene
import vulkan as vk
from host import Compiled, DriverError, Json, use_lavapipe

STAGES = {"vert": 1, "tesc": 2, "tese": 4, "geom": 8, "frag": 16, "comp": 32, "task": 64, "mesh": 128}
STAGES |= {"rgen": 256, "rchit": 1024, "rmiss": 2048}
DESCRIPTORS = {
    "uniform": vk.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    "storage": vk.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    "combined_sampler": vk.VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    "texture": vk.VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
    "image": vk.VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    "sampler": vk.VK_DESCRIPTOR_TYPE_SAMPLER,
    "acceleration_structure": vk.VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR,
}
FLOATS = [vk.VK_FORMAT_R32_SFLOAT, vk.VK_FORMAT_R32G32_SFLOAT, vk.VK_FORMAT_R32G32B32_SFLOAT, vk.VK_FORMAT_R32G32B32A32_SFLOAT]
COLOR, DEPTH, GENERAL = vk.VK_FORMAT_R8G8B8A8_UNORM, vk.VK_FORMAT_D32_SFLOAT, vk.VK_IMAGE_LAYOUT_GENERAL
IMAGE_FORMATS = {"r32i": vk.VK_FORMAT_R32_SINT, "rgba8": COLOR}
ALL_STAGES = vk.VK_SHADER_STAGE_ALL


class Device:
    """Programs are bound through their reflection. `fill` gives the bytes for an entry of its `blocks`."""

    # Of every buffer. With any, its address can be taken too.
    extra_usage = 0

    def __init__(self, extensions: Sequence[str] = (), features: Sequence[str] = ()) -> None:
        """`features` names structs, all of whose features are turned on where lavapipe has them."""
        use_lavapipe()
        application = vk.VkApplicationInfo(apiVersion=vk.VK_MAKE_VERSION(1, 3, 0))
        instance = vk.vkCreateInstance(vk.VkInstanceCreateInfo(pApplicationInfo=application), None)
        devices = vk.vkEnumeratePhysicalDevices(instance)
        (software,) = (it for it in devices if "llvmpipe" in vk.vkGetPhysicalDeviceProperties(it).deviceName)
        chain = [vk.VkPhysicalDeviceFeatures2()]
        for name in features:
            chain.append(getattr(vk, f"VkPhysicalDevice{name}")())
            chain[-2].pNext = vk.ffi.addressof(chain[-1])
        vk.lib.vkGetPhysicalDeviceFeatures2(software, vk.ffi.addressof(chain[0]))
        info = vk.VkDeviceCreateInfo(
            pNext=chain[0],
            pQueueCreateInfos=[vk.VkDeviceQueueCreateInfo(queueCount=1, pQueuePriorities=[1.0])],
            ppEnabledExtensionNames=extensions,
        )
        self._device = vk.vkCreateDevice(software, info, None)
        self._queue = vk.vkGetDeviceQueue(self._device, 0, 0)
        self._made = ExitStack()

    def dispatch(
        self, compiled: Compiled, fill: Callable[[Json], bytes], groups: int = 1, constants: Mapping[int, bytes] = {}
    ) -> dict[str, bytes]:
        """Runs a compute stage, and returns each storage block by its name in the source."""
        with self._made:
            with self._commands() as commands:
                layout, blocks = self._bind(commands, vk.VK_PIPELINE_BIND_POINT_COMPUTE, compiled.reflection, fill)
                self._wait(commands)
                stage = self._stage("comp", compiled.stages["comp"], constants)
                info = vk.VkComputePipelineCreateInfo(stage=stage, layout=layout)
                pipeline = self._new_pipeline(vk.vkCreateComputePipelines, info)
                vk.vkCmdBindPipeline(commands, vk.VK_PIPELINE_BIND_POINT_COMPUTE, pipeline)
                vk.vkCmdDispatch(commands, groups, 1, 1)
            return {name: bytes(memory) for name, memory in blocks.items()}

    def draw(self, compiled: Compiled, fill: Callable[[Json], bytes], mesh: scene.Mesh) -> bytes:
        """Draws the scene. Row 0 of the picture is at y = -1, as in OpenGL."""
        size = scene.SIZE
        with self._made:
            with self._commands() as commands:
                layout, _ = self._bind(commands, vk.VK_PIPELINE_BIND_POINT_GRAPHICS, compiled.reflection, fill)
                color, color_view = self._image(commands, size, COLOR, vk.VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT)
                _, depth_view = self._image(commands, size, DEPTH, vk.VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT)
                render_pass = self._render_pass()
                frame = self._new(
                    "Framebuffer", renderPass=render_pass, pAttachments=[color_view, depth_view], width=size, height=size, layers=1
                )
                area = vk.VkRect2D(extent=vk.VkExtent2D(size, size))
                clear = [
                    vk.VkClearValue(color=vk.VkClearColorValue(float32=scene.CLEAR)),
                    vk.VkClearValue(depthStencil=vk.VkClearDepthStencilValue(depth=1.0)),
                ]
                begin = vk.VkRenderPassBeginInfo(renderPass=render_pass, framebuffer=frame, renderArea=area, pClearValues=clear)
                self._wait(commands)
                vk.vkCmdBeginRenderPass(commands, begin, vk.VK_SUBPASS_CONTENTS_INLINE)
                pipeline = self._pipeline(commands, compiled, mesh, layout, render_pass, area)
                vk.vkCmdBindPipeline(commands, vk.VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline)
                self._draw(commands, mesh)
                vk.vkCmdEndRenderPass(commands)
                self._wait(commands)
                buffer, picture = self._buffer(bytes(4 * size * size))
                vk.vkCmdCopyImageToBuffer(commands, color, GENERAL, buffer, 1, [_whole(size)])
            return bytes(picture)

    def _draw(self, commands: Any, mesh: scene.Mesh) -> None:
        vk.vkCmdDraw(commands, len(next(iter(mesh.values()))), 1, 0, 0)

    def _new(self, kind: str, **fields: Any) -> Any:
        made = getattr(vk, f"vkCreate{kind}")(self._device, getattr(vk, f"Vk{kind}CreateInfo")(**fields), None)
        self._made.callback(getattr(vk, f"vkDestroy{kind}"), self._device, made, None)
        return made

    @contextmanager
    def _commands(self) -> Iterator[Any]:
        info = vk.VkCommandBufferAllocateInfo(commandPool=self._new("CommandPool"), commandBufferCount=1)
        (commands,) = vk.vkAllocateCommandBuffers(self._device, info)
        vk.vkBeginCommandBuffer(commands, vk.VkCommandBufferBeginInfo())
        yield commands
        vk.vkEndCommandBuffer(commands)
        vk.vkQueueSubmit(self._queue, 1, [vk.VkSubmitInfo(pCommandBuffers=[commands])], None)
        vk.vkQueueWaitIdle(self._queue)

    def _wait(self, commands: Any, images: Sequence[Any] = ()) -> None:
        stages = vk.VK_PIPELINE_STAGE_ALL_COMMANDS_BIT
        memory = vk.VkMemoryBarrier(srcAccessMask=vk.VK_ACCESS_MEMORY_WRITE_BIT, dstAccessMask=vk.VK_ACCESS_MEMORY_READ_BIT)
        vk.vkCmdPipelineBarrier(commands, stages, stages, 0, 1, [memory], 0, None, len(images), images or None)

    def _memory(self, size: int) -> Any:
        """lavapipe has one type of memory, which the host can map."""
        addressed = vk.VkMemoryAllocateFlagsInfo(flags=2 if self.extra_usage else 0)
        memory = vk.vkAllocateMemory(self._device, vk.VkMemoryAllocateInfo(pNext=addressed, allocationSize=size), None)
        self._made.callback(vk.vkFreeMemory, self._device, memory, None)
        return memory

    def _buffer(self, data: bytes) -> tuple[Any, Any]:
        usage = vk.VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT | vk.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | vk.VK_BUFFER_USAGE_VERTEX_BUFFER_BIT
        usage |= vk.VK_BUFFER_USAGE_TRANSFER_SRC_BIT | vk.VK_BUFFER_USAGE_TRANSFER_DST_BIT
        usage |= self.extra_usage
        buffer = self._new("Buffer", size=len(data), usage=usage)
        memory = self._memory(vk.vkGetBufferMemoryRequirements(self._device, buffer).size)
        vk.vkBindBufferMemory(self._device, buffer, memory, 0)
        mapped = vk.vkMapMemory(self._device, memory, 0, len(data), 0)
        mapped[:] = data
        return buffer, mapped

    def _image(self, commands: Any, size: int, form: int, usage: int) -> tuple[Any, Any]:
        usage |= vk.VK_IMAGE_USAGE_TRANSFER_SRC_BIT | vk.VK_IMAGE_USAGE_TRANSFER_DST_BIT
        extent = vk.VkExtent3D(size, size, 1)
        image = self._new("Image", imageType=vk.VK_IMAGE_TYPE_2D, format=form, extent=extent, mipLevels=1, arrayLayers=1, samples=1, usage=usage)
        vk.vkBindImageMemory(self._device, image, self._memory(vk.vkGetImageMemoryRequirements(self._device, image).size), 0)
        aspect = vk.VK_IMAGE_ASPECT_DEPTH_BIT if form == DEPTH else vk.VK_IMAGE_ASPECT_COLOR_BIT
        whole = vk.VkImageSubresourceRange(aspectMask=aspect, levelCount=1, layerCount=1)
        self._wait(commands, [vk.VkImageMemoryBarrier(newLayout=GENERAL, image=image, subresourceRange=whole)])
        return image, self._new("ImageView", image=image, viewType=vk.VK_IMAGE_VIEW_TYPE_2D, format=form, subresourceRange=whole)

    def _contents(self, commands: Any, resource: Json) -> dict[str, Any]:
        return {"pImageInfo": [self._image_info(commands, resource) for _ in range(resource.get("array", [1])[0])]}

    def _image_info(self, commands: Any, resource: Json) -> Any:
        view = None
        if resource["kind"] == "image":
            _, view = self._image(commands, 64, IMAGE_FORMATS[resource["format"]], vk.VK_IMAGE_USAGE_STORAGE_BIT)
        elif resource["kind"] != "sampler":
            size, texels = scene.texture(resource["source_name"])
            image, view = self._image(commands, size, COLOR, vk.VK_IMAGE_USAGE_SAMPLED_BIT)
            vk.vkCmdCopyBufferToImage(commands, self._buffer(texels)[0], image, GENERAL, 1, [_whole(size)])
        clamp = {f"addressMode{axis}": vk.VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE for axis in "UVW"}
        sampler = self._new("Sampler", magFilter=vk.VK_FILTER_LINEAR, minFilter=vk.VK_FILTER_LINEAR, **clamp)
        return vk.VkDescriptorImageInfo(sampler=sampler, imageView=view, imageLayout=GENERAL)

    def _bind(self, commands: Any, point: int, reflection: Json, fill: Callable[[Json], bytes]) -> tuple[Any, dict[str, Any]]:
        bound: list[tuple[Json, dict[str, Any]]] = []
        pushed, storage = b"", {}
        for block in reflection["blocks"]:
            if block["kind"] == "push_constant":
                pushed = fill(block)
                continue
            buffers = [self._buffer(fill(block)) for _ in range(block.get("array", [1])[0])]
            bound.append((block, {"pBufferInfo": [vk.VkDescriptorBufferInfo(buffer=it, range=len(mapped)) for it, mapped in buffers]}))
            if block["kind"] == "storage":
                storage[block["source_name"]] = buffers[0][1]
        bound += [(resource, self._contents(commands, resource)) for resource in reflection["resources"]]

        def describe(it: Json) -> dict[str, int]:
            return {"descriptorType": DESCRIPTORS[it["kind"]], "descriptorCount": it.get("array", [1])[0]}

        layouts = []
        for number in range(max((it["slot"]["set"] for it, _ in bound), default=0) + 1):
            own = [it for it, _ in bound if it["slot"]["set"] == number]
            bindings = [vk.VkDescriptorSetLayoutBinding(binding=it["slot"]["binding"], stageFlags=ALL_STAGES, **describe(it)) for it in own]
            layouts.append(self._new("DescriptorSetLayout", pBindings=bindings or None))
        ranges = [vk.VkPushConstantRange(stageFlags=ALL_STAGES, size=len(pushed))] if pushed else None
        layout = self._new("PipelineLayout", pSetLayouts=layouts, pPushConstantRanges=ranges)
        sizes = [vk.VkDescriptorPoolSize(type=kind, descriptorCount=4 * len(bound) + 1) for kind in DESCRIPTORS.values()]
        pool = self._new("DescriptorPool", maxSets=len(layouts), pPoolSizes=sizes)
        sets = vk.vkAllocateDescriptorSets(self._device, vk.VkDescriptorSetAllocateInfo(descriptorPool=pool, pSetLayouts=layouts))
        for it, contents in bound:
            write = vk.VkWriteDescriptorSet(dstSet=sets[it["slot"]["set"]], dstBinding=it["slot"]["binding"], **describe(it), **contents)
            vk.vkUpdateDescriptorSets(self._device, 1, [write], 0, None)
        vk.vkCmdBindDescriptorSets(commands, point, layout, 0, len(layouts), sets, 0, None)
        if pushed:
            vk.vkCmdPushConstants(commands, layout, ALL_STAGES, 0, len(pushed), vk.ffi.from_buffer(pushed))
        return layout, storage

    def _stage(self, extension: str, code: bytes, constants: Mapping[int, bytes]) -> Any:
        info = None
        if constants:
            entries, data = [], b""
            for number, value in constants.items():
                entries.append(vk.VkSpecializationMapEntry(constantID=number, offset=len(data), size=len(value)))
                data += value
            info = vk.VkSpecializationInfo(pMapEntries=entries, dataSize=len(data), pData=vk.ffi.from_buffer(data))
        module = self._new("ShaderModule", codeSize=len(code), pCode=code)
        stage = vk.VkPipelineShaderStageCreateInfo(stage=STAGES[extension], module=module, pName="main", pSpecializationInfo=info)
        # A struct that is copied into another does not keep alive what it points to.
        self._made.callback(lambda *_: None, stage, info)
        return stage

    def _render_pass(self) -> Any:
        def attachment(form: int) -> Any:
            clear = vk.VK_ATTACHMENT_LOAD_OP_CLEAR
            return vk.VkAttachmentDescription(format=form, samples=1, loadOp=clear, initialLayout=GENERAL, finalLayout=GENERAL)

        color, depth = (vk.VkAttachmentReference(attachment=index, layout=GENERAL) for index in range(2))
        subpass = vk.VkSubpassDescription(pColorAttachments=[color], pDepthStencilAttachment=[depth])
        return self._new("RenderPass", pAttachments=[attachment(COLOR), attachment(DEPTH)], pSubpasses=[subpass])

    def _pipeline(self, commands: Any, compiled: Compiled, mesh: scene.Mesh, layout: Any, render_pass: Any, area: Any) -> Any:
        bindings, attributes = [], []
        for index, attribute in enumerate(compiled.reflection["inputs"]):
            vertices = mesh[attribute["source_name"]]
            width, numbers = len(vertices[0]), [number for vertex in vertices for number in vertex]
            code = {"i": "i", "u": "I"}.get(attribute["type"][0], "f")
            # The formats of one width stand in the order unsigned, signed, float.
            form = FLOATS[width - 1] - "fiI".index(code)
            bindings.append(vk.VkVertexInputBindingDescription(binding=index, stride=4 * width))
            attributes.append(vk.VkVertexInputAttributeDescription(location=attribute["location"], binding=index, format=form))
            vk.vkCmdBindVertexBuffers(commands, index, 1, [self._buffer(struct.pack(f"<{len(numbers)}{code}", *numbers))[0]], [0])
        patches = "tese" in compiled.stages
        topology = vk.VK_PRIMITIVE_TOPOLOGY_PATCH_LIST if patches else vk.VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST
        viewport = vk.VkViewport(width=scene.SIZE, height=scene.SIZE, maxDepth=1.0)
        info = vk.VkGraphicsPipelineCreateInfo(
            pStages=[self._stage(extension, code, {}) for extension, code in compiled.stages.items()],
            pVertexInputState=vk.VkPipelineVertexInputStateCreateInfo(pVertexBindingDescriptions=bindings or None, pVertexAttributeDescriptions=attributes or None),
            pInputAssemblyState=vk.VkPipelineInputAssemblyStateCreateInfo(topology=topology),
            pTessellationState=vk.VkPipelineTessellationStateCreateInfo(patchControlPoints=3) if patches else None,
            pViewportState=vk.VkPipelineViewportStateCreateInfo(pViewports=[viewport], pScissors=[area]),
            pRasterizationState=vk.VkPipelineRasterizationStateCreateInfo(lineWidth=1.0),
            pMultisampleState=vk.VkPipelineMultisampleStateCreateInfo(rasterizationSamples=1),
            pDepthStencilState=vk.VkPipelineDepthStencilStateCreateInfo(depthTestEnable=1, depthWriteEnable=1, depthCompareOp=vk.VK_COMPARE_OP_LESS),
            pColorBlendState=vk.VkPipelineColorBlendStateCreateInfo(pAttachments=[vk.VkPipelineColorBlendAttachmentState(colorWriteMask=15)]),
            layout=layout,
            renderPass=render_pass,
        )
        return self._new_pipeline(vk.vkCreateGraphicsPipelines, info)

    def _new_pipeline(self, create: Callable[..., Any], info: Any) -> Any:
        try:
            (pipeline,) = create(self._device, None, 1, [info], None)
        except vk.VkError as error:
            raise DriverError(repr(error)) from error
        self._made.callback(vk.vkDestroyPipeline, self._device, pipeline, None)
        return pipeline


def _whole(size: int) -> Any:
    layers = vk.VkImageSubresourceLayers(aspectMask=vk.VK_IMAGE_ASPECT_COLOR_BIT, layerCount=1)
    return vk.VkBufferImageCopy(imageSubresource=layers, imageExtent=vk.VkExtent3D(size, size, 1))
