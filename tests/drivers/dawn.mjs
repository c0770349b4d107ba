// Dawn as a server for dawn.py: one JSON request a line, and one answer. Usage: node dawn.mjs PACKAGE [FLAG...]

import { createInterface } from "node:readline";
import { Program, createBuffer, createTexture, readBack } from "../../examples/webgpu/program.js";

const { create, globals } = await import(process.argv[2]);
Object.assign(globalThis, globals);
const gpu = create(process.argv.slice(3));
const adapter = await gpu.requestAdapter();
const requiredLimits = {};
for (const name in adapter.limits) if (typeof adapter.limits[name] === "number") requiredLimits[name] = adapter.limits[name];
const requiredFeatures = [...adapter.features].filter((name) => !name.startsWith("chromium"));
const device = await adapter.requestDevice({ requiredFeatures, requiredLimits });

const bytes = (text) => new Uint8Array(Buffer.from(text, "base64"));
const text = async (source) => Buffer.from(await readBack(device, source)).toString("base64");

function bind(program, { blocks, textures }) {
  const storage = {};
  program.bind((item) => {
    if (item.kind === "sampler") return device.createSampler({ magFilter: "linear", minFilter: "linear" });
    if (item.kind === "texture") return createTexture(device, textures[item.name][0], bytes(textures[item.name][1]));
    if (item.kind === "image") {
      return device.createTexture({ size: [64, 64], format: item.webgpu.format, usage: GPUTextureUsage.STORAGE_BINDING }).createView();
    }
    const filled = bytes(blocks[`${item.slot.set}.${item.slot.binding}`]);
    const buffer = createBuffer(device, filled, GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC);
    if (item.kind === "storage") storage[item.source_name] = buffer;
    return { buffer, size: item.kind === "storage" ? filled.byteLength : buffer.size };
  });
  return storage;
}

const requests = {
  // Modules, and with `whole` a pipeline.
  check({ codes, reflection, whole }) {
    if (!whole) return void codes.forEach((code) => device.createShaderModule({ code }));
    // An array has an attribute for each element, and components of one location share theirs.
    const elements = (input) => Array.from({ length: input.array?.[0] ?? 1 }, (_, at) => [input.location + at, input]);
    reflection.inputs = [...new Map(reflection.inputs.flatMap(elements))].map(([location, input]) => ({ ...input, location }));
    const program = new Program(device, codes, reflection);
    if (codes.length === 1) return void program.computePipeline();
    const targets = [];
    for (const { location, type, array } of reflection.outputs.filter((output) => !output.index)) {
      const format = { i: "r32sint", u: "r32uint" }[type[0]] ?? "r32float";
      for (let index = 0; index < (array?.[0] ?? 1); index++) targets[location + index] = { format };
    }
    program.renderPipeline(Array.from(targets, (target) => target ?? null));
  },

  async dispatch(request) {
    const program = new Program(device, request.codes, request.reflection);
    const storage = bind(program, request);
    const commands = device.createCommandEncoder();
    const pass = commands.beginComputePass();
    program.use(pass, program.computePipeline(request.constants));
    pass.dispatchWorkgroups(request.groups);
    pass.end();
    device.queue.submit([commands.finish()]);
    for (const name in storage) storage[name] = await text(storage[name]);
    return storage;
  },

  draw(request) {
    const program = new Program(device, request.codes, request.reflection);
    const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
    const target = device.createTexture({ size: [request.size, request.size], format: "rgba8unorm", usage });
    bind(program, request);
    program.setMesh(request.mesh);
    program.draw(program.renderPipeline([{ format: "rgba8unorm" }]), target, request.clear);
    return text(target);
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  device.pushErrorScope("validation");
  const answer = { id: request.kind };
  try {
    answer.result = await requests[request.kind](request);
  } catch (error) {
    answer.error = String(error);
  }
  answer.error = (await device.popErrorScope())?.message ?? answer.error;
  console.log(`\n${JSON.stringify(answer)}`);
}
// Dawn keeps node alive for as long as `gpu` is.
process.exit(gpu ? 0 : 1);
