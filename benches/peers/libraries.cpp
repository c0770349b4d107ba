// Times glslang or shaderc as a library, in a warm process.
//
//     libraries glslang|shaderc ROUNDS FILE...
//
// For each file it prints the shortest time in nanoseconds, or `-` if the compile fails.

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>
#include <shaderc/shaderc.hpp>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>

struct Stage {
    EShLanguage glslang;
    shaderc_shader_kind shaderc;
};

static const std::map<std::string, Stage> STAGES = {
    {"vert", {EShLangVertex, shaderc_vertex_shader}},
    {"tesc", {EShLangTessControl, shaderc_tess_control_shader}},
    {"tese", {EShLangTessEvaluation, shaderc_tess_evaluation_shader}},
    {"geom", {EShLangGeometry, shaderc_geometry_shader}},
    {"frag", {EShLangFragment, shaderc_fragment_shader}},
    {"comp", {EShLangCompute, shaderc_compute_shader}},
};

static bool with_glslang(const std::string& text, EShLanguage stage) {
    const auto rules = EShMessages(EShMsgSpvRules | EShMsgVulkanRules | EShMsgSuppressWarnings);
    const char* source = text.c_str();
    glslang::TShader shader(stage);
    shader.setStrings(&source, 1);
    shader.setEnvInput(glslang::EShSourceGlsl, stage, glslang::EShClientVulkan, 100);
    shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_0);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
    if (!shader.parse(GetDefaultResources(), 100, false, rules)) return false;
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(rules)) return false;
    std::vector<unsigned int> words;
    glslang::GlslangToSpv(*program.getIntermediate(stage), words);
    return !words.empty();
}

int main(int count, char** arguments) {
    if (count < 3) return 2;
    const bool is_shaderc = std::string(arguments[1]) == "shaderc";
    const int rounds = std::stoi(arguments[2]);
    glslang::InitializeProcess();
    shaderc::Compiler compiler;
    shaderc::CompileOptions options;
    options.SetOptimizationLevel(shaderc_optimization_level_performance);
    options.SetSuppressWarnings();

    for (int index = 3; index < count; index++) {
        const std::string path = arguments[index];
        std::ifstream file(path, std::ios::binary);
        const std::string text(std::istreambuf_iterator<char>(file), {});
        const Stage stage = STAGES.at(path.substr(path.rfind('.') + 1));
        const auto compile = [&] {
            if (!is_shaderc) return with_glslang(text, stage.glslang);
            const auto module = compiler.CompileGlslToSpv(text, stage.shaderc, "shader", options);
            return module.GetCompilationStatus() == shaderc_compilation_status_success &&
                   module.begin() != module.end();
        };

        // The first compile of each version parses the built-ins, and is not timed.
        bool accepted = compile();
        auto shortest = std::chrono::nanoseconds::max();
        for (int round = 0; round < rounds && accepted; round++) {
            const auto start = std::chrono::steady_clock::now();
            accepted = compile();
            shortest = std::min<std::chrono::nanoseconds>(shortest, std::chrono::steady_clock::now() - start);
        }
        std::cout << (accepted ? std::to_string(shortest.count()) : "-") << std::endl;
    }
}
