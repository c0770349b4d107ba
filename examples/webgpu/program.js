// Makes pipelines of glkiln's output for wgsl, and binds them from its reflection alone.

const FEATURES = { f16: "shader-f16" };
const IMAGE_ACCESS = { read: "read-only", write: "write-only", read_write: "read-write" };

// The features that the device must be requested with.
export function requiredFeatures(reflection) {
  const enabled = reflection.stages.flatMap((stage) => stage.extensions ?? []);
  return enabled.map((name) => FEATURES[name] ?? name.replaceAll("_", "-"));
}

function layoutEntry(item) {
  const visibility = item.stages.reduce((bits, stage) => bits | GPUShaderStage[stage.toUpperCase()], 0);
  const { view_dimension: viewDimension, sample_type: sampleType, multisampled, sampler_type, format } = item.webgpu ?? {};
  const kinds = {
    uniform: { buffer: {} },
    storage: { buffer: { type: item.access === "read" ? "read-only-storage" : "storage" } },
    sampler: { sampler: { type: sampler_type } },
    texture: { texture: { viewDimension, sampleType, multisampled } },
    image: { storageTexture: { viewDimension, format, access: IMAGE_ACCESS[item.access] } },
  };
  return { binding: item.slot.binding, visibility, ...kinds[item.kind] };
}

function vertexFormat({ type }) {
  const scalar = { i: "sint32", u: "uint32" }[type[0]] ?? "float32";
  return type.includes("vec") ? `${scalar}x${type.at(-1)}` : scalar;
}

export function createBuffer(device, bytes, usage) {
  const buffer = device.createBuffer({ size: Math.ceil(bytes.byteLength / 16) * 16, usage: usage | GPUBufferUsage.COPY_DST });
  device.queue.writeBuffer(buffer, 0, bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return buffer;
}

export function createTexture(device, size, rgba) {
  const usage = GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST;
  const texture = device.createTexture({ size: [size, size], format: "rgba8unorm", usage });
  device.queue.writeTexture({ texture }, new Uint8Array(rgba), { bytesPerRow: 4 * size }, [size, size]);
  return texture.createView();
}

export class Program {
  // `codes` has the text of each stage, in the order of `reflection.stages`.
  constructor(device, codes, reflection) {
    Object.assign(this, { device, reflection });
    this.stages = codes.map((code, index) => ({
      module: device.createShaderModule({ code }),
      entryPoint: reflection.stages[index].entry_point,
    }));
    const items = [...reflection.blocks, ...reflection.resources];
    const count = Math.max(0, ...items.map((item) => item.slot.set + 1));
    this.groups = Array.from({ length: count }, (_, set) => items.filter((item) => item.slot.set === set));
    this.layouts = this.groups.map((group) => device.createBindGroupLayout({ entries: group.map(layoutEntry) }));
    this.layout = device.createPipelineLayout({ bindGroupLayouts: this.layouts });
  }

  // `constants` has values for specialisation constants, by id.
  computePipeline(constants) {
    return this.device.createComputePipeline({ layout: this.layout, compute: { ...this.stages[0], constants } });
  }

  // Each attribute has a buffer of its own.
  renderPipeline(targets) {
    const buffers = this.reflection.inputs.map((input) => ({
      arrayStride: 4 * (input.type.includes("vec") ? input.type.at(-1) : 1),
      attributes: [{ format: vertexFormat(input), offset: 0, shaderLocation: input.location }],
    }));
    return this.device.createRenderPipeline({
      layout: this.layout,
      vertex: { ...this.stages[0], buffers },
      fragment: { ...this.stages[1], targets },
      depthStencil: { format: "depth32float", depthWriteEnabled: true, depthCompare: "less" },
    });
  }

  // `resourceFor` gives what to bind to an entry of `blocks` or `resources`.
  bind(resourceFor) {
    this.bound = this.groups.map((group, set) => {
      const entries = group.map((item) => ({ binding: item.slot.binding, resource: resourceFor(item) }));
      return this.device.createBindGroup({ layout: this.layouts[set], entries });
    });
  }

  // `mesh` has each attribute's value at each vertex.
  setMesh(mesh) {
    this.count = Object.values(mesh)[0].length;
    this.vertices = this.reflection.inputs.map((input) => {
      const Numbers = { i: Int32Array, u: Uint32Array }[input.type[0]] ?? Float32Array;
      return createBuffer(this.device, new Numbers(mesh[input.source_name].flat()), GPUBufferUsage.VERTEX);
    });
  }

  use(pass, pipeline) {
    pass.setPipeline(pipeline);
    this.bound.forEach((group, set) => pass.setBindGroup(set, group));
  }

  draw(pipeline, target, clearValue) {
    const size = [target.width, target.height];
    const depth = this.device.createTexture({ size, format: "depth32float", usage: GPUTextureUsage.RENDER_ATTACHMENT });
    const commands = this.device.createCommandEncoder();
    const pass = commands.beginRenderPass({
      colorAttachments: [{ view: target.createView(), clearValue, loadOp: "clear", storeOp: "store" }],
      depthStencilAttachment: { view: depth.createView(), depthClearValue: 1, depthLoadOp: "clear", depthStoreOp: "discard" },
    });
    this.use(pass, pipeline);
    this.vertices.forEach((buffer, slot) => pass.setVertexBuffer(slot, buffer));
    pass.draw(this.count);
    pass.end();
    this.device.queue.submit([commands.finish()]);
    depth.destroy();
  }
}

// The bytes of a buffer, or the texels of an RGBA8 texture whose width is a multiple of 64.
export async function readBack(device, source) {
  const size = source.size ?? 4 * source.width * source.height;
  const buffer = device.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const commands = device.createCommandEncoder();
  if (source.size) commands.copyBufferToBuffer(source, 0, buffer, 0, size);
  else commands.copyTextureToBuffer({ texture: source }, { buffer, bytesPerRow: 4 * source.width }, [source.width, source.height]);
  device.queue.submit([commands.finish()]);
  await buffer.mapAsync(GPUMapMode.READ);
  return new Uint8Array(buffer.getMappedRange().slice(0));
}
