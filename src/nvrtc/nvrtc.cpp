#include "nvrtc/nvrtc.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <nvrtc.h>

#include <algorithm>
#include <memory>

#include "core/resources.hpp"
#include "core/text.hpp"
#include "lexer/tokens.hpp"
#include "nvrtc/log.hpp"
#include "nvrtc/type_markers.hpp"

namespace wf::nvrtc {
namespace {

enum class Output { ptx, cubin };
/// Most kernels use neither textures nor the runtime API, and reading their declarations is a sixth of a compile.
enum class Builtins { all, minimal };

struct DestroyProgram {
    void operator()(nvrtcProgram program) const { nvrtcDestroyProgram(&program); }
};
using ProgramHandle = std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, DestroyProgram>;

void check(nvrtcResult result, const char* call) {
    if (result != NVRTC_SUCCESS) throw Error(fmt::format("{} failed: {}.", call, nvrtcGetErrorString(result)));
}

std::string fetch(nvrtcProgram program, nvrtcResult (*size_of)(nvrtcProgram, std::size_t*),
                  nvrtcResult (*get)(nvrtcProgram, char*)) {
    std::size_t size = 0;
    check(size_of(program, &size), "Sizing NVRTC's output");
    std::string bytes(size, '\0');
    check(get(program, bytes.data()), "Reading NVRTC's output");
    return bytes;
}

std::string without_terminator(std::string text) {
    if (text.ends_with('\0')) text.pop_back();
    return text;
}

std::vector<std::string> flags_for(const Options& options, Output target, Builtins builtins) {
    std::vector<std::string> flags{
        fmt::format("--gpu-architecture={}_{}", target == Output::ptx ? "compute" : "sm", options.architecture),
        "--std=c++20", options.debug ? "--device-debug" : "--generate-line-info"};
    if (builtins == Builtins::minimal) flags.emplace_back("--minimal");
    if (options.fast_math) flags.emplace_back("--use_fast_math");
    if (!options.fmad) flags.emplace_back("--fmad=false");
    if (const auto folder = cuda_include_folder(); !folder.empty()) {
        flags.push_back("--include-path=" + folder.string());
        flags.push_back("--include-path=" + (folder / "cccl").string());
    }
    return flags;
}

ProgramHandle run_nvrtc(const Unit& unit, const Options& options, Output target, Builtins builtins,
                        std::vector<Diagnostic>& warnings) {
    const std::string device_header(resource("kernels/warpfield.cuh"));
    std::vector<const char*> names{"warpfield.cuh"};
    std::vector<const char*> texts{device_header.c_str()};
    for (const auto& [name, text] : unit.headers) {
        names.push_back(name.c_str());
        texts.push_back(text.c_str());
    }
    nvrtcProgram created = nullptr;
    check(nvrtcCreateProgram(&created, unit.text.c_str(), std::string(user_file).c_str(),
                             static_cast<int>(names.size()), texts.data(), names.data()),
          "nvrtcCreateProgram");
    ProgramHandle program(created);
    for (const std::string& name : unit.names) {
        check(nvrtcAddNameExpression(created, name.c_str()), "nvrtcAddNameExpression");
    }

    const std::vector<std::string> flags = flags_for(options, target, builtins);
    std::vector<const char*> arguments(flags.size());
    std::ranges::transform(flags, arguments.begin(), &std::string::c_str);
    const nvrtcResult result = nvrtcCompileProgram(created, static_cast<int>(arguments.size()), arguments.data());

    const std::string log = without_terminator(fetch(created, nvrtcGetProgramLogSize, nvrtcGetProgramLog));
    warnings = parse_log(log);
    if (result == NVRTC_SUCCESS) return program;
    if (std::ranges::count(warnings, Severity::error, &Diagnostic::severity) == 0) {
        warnings.push_back({.message = fmt::format("{}: {}", nvrtcGetErrorString(result), trim(log))});
    }
    throw SceneError(SceneError::Kind::compile, warnings);
}

/// Whether leaving declarations out could change what the text means, rather than only make it fail.
bool may_probe_builtins(std::string_view text) {
    const std::vector<Token> all = tokenize(text);
    const Tokens tokens(all);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at] != "#" || !tokens[at].starts_line) continue;
        const Token& word = tokens[at + 1];
        const bool ours =
            tokens[at + 2] == "\"warpfield.cuh\"" || tokens.slice(at + 2, at + 7).spelling() == "<warpfield.cuh>";
        const bool harmless = word.is_any({"define", "undef", "line", "pragma"}) || (word == "include" && ours);
        if (!harmless) return true;
    }
    return false;
}

ProgramHandle compile_to_ptx(const Unit& unit, const Options& options, std::vector<Diagnostic>& warnings) {
    if (!may_probe_builtins(unit.text)) {
        try {
            return run_nvrtc(unit, options, Output::ptx, Builtins::minimal, warnings);
        } catch (const SceneError&) {  // NOLINT(bugprone-empty-catch): only the full compile can say what is wrong.
        }
    }
    return run_nvrtc(unit, options, Output::ptx, Builtins::all, warnings);
}

ProgramHandle compile_with_type_markers(const Unit& unit, const Options& options, std::vector<Diagnostic>& warnings) {
    Unit marked{.text = with_type_markers(unit.text), .names = unit.names};
    for (const auto& [name, text] : unit.headers) marked.headers[name] = with_type_markers(text);
    try {
        return compile_to_ptx(marked, options, warnings);
    } catch (const SceneError&) {
        if (marked.text == unit.text && marked.headers == unit.headers) throw;
    }
    // A macro may hide what a declaration declares, and an error should be about the text as it was written.
    return compile_to_ptx(unit, options, warnings);
}

std::filesystem::path find_cuda_headers() {
    Dl_info library{};
    // The string lies within the library itself, whereas a function's address may be that of our own stub for it.
    if (dladdr(nvrtcGetErrorString(NVRTC_SUCCESS), &library) == 0) return {};
    std::error_code ignored;
    const auto root = std::filesystem::weakly_canonical(library.dli_fname, ignored).parent_path().parent_path();
    for (const auto& folder : {root / "include", std::filesystem::path("/usr/local/cuda/include")}) {
        if (std::filesystem::exists(folder / "cuda_fp16.h", ignored)) return folder;
    }
    return {};
}

}  // namespace

Compiled compile_unit(const Unit& unit, const Options& options) {
    Compiled compiled;
    const ProgramHandle program =
        (options.debug ? compile_with_type_markers : compile_to_ptx)(unit, options, compiled.warnings);
    compiled.ptx = without_terminator(fetch(program.get(), nvrtcGetPTXSize, nvrtcGetPTX));
    for (const std::string& name : unit.names) {
        const char* lowered = nullptr;
        check(nvrtcGetLoweredName(program.get(), name.c_str(), &lowered), "nvrtcGetLoweredName");
        compiled.names.emplace_back(lowered);
    }
    return compiled;
}

std::string compile_cuda(std::string_view text, const Options& options) {
    return compile_unit({.text = std::string(text)}, options).ptx;
}

std::string compile_cubin(std::string_view text, const Options& options) {
    std::vector<Diagnostic> warnings;
    const ProgramHandle program =
        run_nvrtc({.text = std::string(text)}, options, Output::cubin, Builtins::all, warnings);
    return fetch(program.get(), nvrtcGetCUBINSize, nvrtcGetCUBIN);
}

std::string version() {
    int major = 0;
    int minor = 0;
    check(nvrtcVersion(&major, &minor), "nvrtcVersion");
    return fmt::format("{}.{}", major, minor);
}

std::filesystem::path cuda_include_folder() {
    static const std::filesystem::path folder = find_cuda_headers();
    return folder;
}

}  // namespace wf::nvrtc
