// Runs the modules `comp`, `vert` and `frag` of sdl.py, and prints what each stage computed.

#include <SDL3/SDL.h>
#include <stdio.h>
#include <stdlib.h>

static SDL_GPUDevice *device;

static void *must(void *made) {
    if (!made) {
        fprintf(stderr, "%s\n", SDL_GetError());
        exit(1);
    }
    return made;
}

static SDL_GPUShader *shader(const char *file, SDL_GPUShaderStage stage) {
    SDL_GPUShaderCreateInfo info = {.entrypoint = "main", .format = SDL_GPU_SHADERFORMAT_SPIRV, .stage = stage,
                                    .num_samplers = 1, .num_storage_buffers = 1, .num_uniform_buffers = 2};
    info.code = must(SDL_LoadFile(file, &info.code_size));
    return must(SDL_CreateGPUShader(device, &info));
}

static SDL_GPUTexture *one_texel(SDL_GPUTextureUsageFlags usage) {
    SDL_GPUTextureCreateInfo info = {.format = SDL_GPU_TEXTUREFORMAT_R32G32B32A32_FLOAT, .usage = usage,
                                     .width = 1, .height = 1, .layer_count_or_depth = 1, .num_levels = 1};
    return must(SDL_CreateGPUTexture(device, &info));
}

static SDL_GPUBuffer *one_vector(SDL_GPUBufferUsageFlags usage) {
    return must(SDL_CreateGPUBuffer(device, &(SDL_GPUBufferCreateInfo){.usage = usage, .size = 16}));
}

static SDL_GPUTransferBuffer *transfer(SDL_GPUTransferBufferUsage usage) {
    return must(SDL_CreateGPUTransferBuffer(device, &(SDL_GPUTransferBufferCreateInfo){.usage = usage, .size = 32}));
}

int main(void) {
    SDL_SetHint(SDL_HINT_VIDEO_DRIVER, "offscreen");
    SDL_Init(SDL_INIT_VIDEO);
    device = must(SDL_CreateGPUDevice(SDL_GPU_SHADERFORMAT_SPIRV, false, NULL));
    SDL_GPUBuffer *table = one_vector(SDL_GPU_BUFFERUSAGE_GRAPHICS_STORAGE_READ | SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_READ);
    SDL_GPUBuffer *result = one_vector(SDL_GPU_BUFFERUSAGE_COMPUTE_STORAGE_WRITE);
    SDL_GPUTexture *image = one_texel(SDL_GPU_TEXTUREUSAGE_SAMPLER), *target = one_texel(SDL_GPU_TEXTUREUSAGE_COLOR_TARGET);
    SDL_GPUTextureSamplerBinding sampled = {image, must(SDL_CreateGPUSampler(device, &(SDL_GPUSamplerCreateInfo){0}))};
    SDL_GPUTransferBuffer *up = transfer(SDL_GPU_TRANSFERBUFFERUSAGE_UPLOAD), *down = transfer(SDL_GPU_TRANSFERBUFFERUSAGE_DOWNLOAD);
    SDL_memcpy(SDL_MapGPUTransferBuffer(device, up, false), (float[8]){3, 0, 0, 0, 4}, 32);
    SDL_UnmapGPUTransferBuffer(device, up);

    SDL_GPUCommandBuffer *commands = must(SDL_AcquireGPUCommandBuffer(device));
    SDL_GPUCopyPass *copy = SDL_BeginGPUCopyPass(commands);
    SDL_UploadToGPUBuffer(copy, &(SDL_GPUTransferBufferLocation){up, 0}, &(SDL_GPUBufferRegion){table, 0, 16}, false);
    SDL_UploadToGPUTexture(copy, &(SDL_GPUTextureTransferInfo){.transfer_buffer = up, .offset = 16},
                           &(SDL_GPUTextureRegion){.texture = image, .w = 1, .h = 1, .d = 1}, false);
    SDL_EndGPUCopyPass(copy);
    for (Uint32 slot = 0; slot < 2; slot++) {
        SDL_PushGPUComputeUniformData(commands, slot, (float[4]){1 + slot}, 16);
        SDL_PushGPUVertexUniformData(commands, slot, (float[4]){5 + slot}, 16);
        SDL_PushGPUFragmentUniformData(commands, slot, (float[4]){7 + slot}, 16);
    }

    SDL_GPUComputePipelineCreateInfo kernel = {
        .entrypoint = "main", .format = SDL_GPU_SHADERFORMAT_SPIRV, .num_samplers = 1, .num_readonly_storage_buffers = 1,
        .num_readwrite_storage_buffers = 1, .num_uniform_buffers = 2, .threadcount_x = 1, .threadcount_y = 1, .threadcount_z = 1};
    kernel.code = must(SDL_LoadFile("comp", &kernel.code_size));
    SDL_GPUComputePass *compute = SDL_BeginGPUComputePass(commands, NULL, 0, &(SDL_GPUStorageBufferReadWriteBinding){.buffer = result}, 1);
    SDL_BindGPUComputePipeline(compute, must(SDL_CreateGPUComputePipeline(device, &kernel)));
    SDL_BindGPUComputeSamplers(compute, 0, &sampled, 1);
    SDL_BindGPUComputeStorageBuffers(compute, 0, &table, 1);
    SDL_DispatchGPUCompute(compute, 1, 1, 1);
    SDL_EndGPUComputePass(compute);

    SDL_GPUColorTargetDescription colour = {.format = SDL_GPU_TEXTUREFORMAT_R32G32B32A32_FLOAT};
    SDL_GPUGraphicsPipelineCreateInfo pipeline = {
        .vertex_shader = shader("vert", SDL_GPU_SHADERSTAGE_VERTEX), .fragment_shader = shader("frag", SDL_GPU_SHADERSTAGE_FRAGMENT),
        .target_info = {.color_target_descriptions = &colour, .num_color_targets = 1}};
    SDL_GPURenderPass *draw = SDL_BeginGPURenderPass(commands, &(SDL_GPUColorTargetInfo){.texture = target, .load_op = SDL_GPU_LOADOP_CLEAR}, 1, NULL);
    SDL_BindGPUGraphicsPipeline(draw, must(SDL_CreateGPUGraphicsPipeline(device, &pipeline)));
    SDL_BindGPUVertexSamplers(draw, 0, &sampled, 1);
    SDL_BindGPUVertexStorageBuffers(draw, 0, &table, 1);
    SDL_BindGPUFragmentSamplers(draw, 0, &sampled, 1);
    SDL_BindGPUFragmentStorageBuffers(draw, 0, &table, 1);
    SDL_DrawGPUPrimitives(draw, 3, 1, 0, 0);
    SDL_EndGPURenderPass(draw);

    copy = SDL_BeginGPUCopyPass(commands);
    SDL_DownloadFromGPUBuffer(copy, &(SDL_GPUBufferRegion){result, 0, 16}, &(SDL_GPUTransferBufferLocation){down, 0});
    SDL_DownloadFromGPUTexture(copy, &(SDL_GPUTextureRegion){.texture = target, .w = 1, .h = 1, .d = 1},
                               &(SDL_GPUTextureTransferInfo){.transfer_buffer = down, .offset = 16});
    SDL_EndGPUCopyPass(copy);
    SDL_GPUFence *fence = must(SDL_SubmitGPUCommandBufferAndAcquireFence(commands));
    SDL_WaitForGPUFences(device, true, &fence, 1);
    const float *found = SDL_MapGPUTransferBuffer(device, down, false);
    printf("compute %g\nvertex %g\nfragment %g\n", found[0], found[4], found[5]);
    return 0;
}
