#include "nvrtc/nvrtc.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <nvrtc.h>

#include <algorithm>

#include "core/compile_limits.hpp"
#include "core/resources.hpp"
#include "core/text.hpp"
#include "lexer/tokens.hpp"
#include "nvrtc/log.hpp"
#include "nvrtc/processes.hpp"
#include "nvrtc/type_markers.hpp"

namespace wf::nvrtc {
namespace {

enum class Language {
    /// Most kernels use neither textures nor the runtime API, and reading their declarations is a sixth of a compile.
    minimal,
    full,
    /// What nvcc takes by default, of which C++20 refuses a little.
    cpp17
};

std::vector<std::string> flags_for(const Options& options, Output target, Language language) {
    // Host functions have been left out by now, but for `constexpr` ones, which may give a constant its value.
    std::vector<std::string> flags{
        fmt::format("--gpu-architecture={}_{}", target == Output::ptx ? "compute" : "sm", options.architecture),
        language == Language::cpp17 ? "--std=c++17" : "--std=c++20",
        language == Language::minimal ? "--minimal" : "--pre-include=warpfield/nvcc_dialect.cuh",
        options.debug ? "--device-debug" : "--generate-line-info",
        "--device-as-default-execution-space",
        "--device-int128"};
    if (options.fast_math) flags.emplace_back("--use_fast_math");
    if (!options.fmad) flags.emplace_back("--fmad=false");
    if (const auto folder = cuda_include_folder(); !folder.empty()) {
        flags.push_back("--include-path=" + folder.string());
        flags.push_back("--include-path=" + (folder / "cccl").string());
    }
    return flags;
}

[[noreturn]] void throw_stopped(const std::optional<Reply>& reply, const CompileLimits& limits) {
    std::string message = "The compiler crashed on this code, or the system ended it.";
    if (reply && reply->outcome == Reply::Outcome::out_of_time) {
        message = fmt::format("The compiler was stopped at its time limit of {:g} s.",
                              std::chrono::duration<double>(limits.time).count());
    } else if (reply) {
        message = fmt::format("The compiler was stopped at its memory limit of {} MB.", limits.bytes >> 20);
    }
    throw CompileStopped(
        {.message = std::move(message),
         .fix = "Look for a very large array with an initialiser, a very long unrolled loop, or runaway templates."});
}

Compiled run_nvrtc(const Unit& unit, const Options& options, Output target, Language language) {
    const CompileLimits limits = current_compile_limits();
    Request request{.output = target,
                    .file = std::string(user_file),
                    .text = unit.text,
                    .header_names = {"warpfield.cuh"},
                    .header_texts = {std::string(resource("kernels/warpfield.cuh"))},
                    .names = unit.names,
                    .flags = flags_for(options, target, language),
                    .most_milliseconds = limits.time.count(),
                    .most_bytes = limits.bytes};
    constexpr std::string_view stand_ins = "kernels/stand_ins/";
    for (const Resource& header : resources_under(stand_ins)) {
        request.header_names.push_back(fmt::format("warpfield/{}", header.path.substr(stand_ins.size())));
        request.header_texts.emplace_back(header.content);
    }
    for (const auto& [name, text] : unit.headers) {
        request.header_names.push_back(name);
        request.header_texts.push_back(text);
    }
    std::optional<Reply> reply = ask_compiler(request, limits.stop);
    if (reply && reply->outcome == Reply::Outcome::compiled)
        return {std::move(reply->code), std::move(reply->names), parse_log(reply->log)};
    if (!reply || reply->outcome != Reply::Outcome::refused) throw_stopped(reply, limits);

    std::vector<Diagnostic> diagnostics = parse_log(reply->log);
    if (std::ranges::count(diagnostics, Severity::error, &Diagnostic::severity) == 0)
        diagnostics.push_back({.message = fmt::format("{}: {}", reply->status, trim(reply->log))});
    throw SceneError(SceneError::Kind::compile, std::move(diagnostics));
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

/// Nothing is returned if the compiler finds an error.
std::optional<Compiled> try_language(const Unit& unit, const Options& options, Language language) {
    try {
        return run_nvrtc(unit, options, Output::ptx, language);
    } catch (const CompileStopped&) {
        throw;
    } catch (const SceneError&) {
        return std::nullopt;
    }
}

Compiled compile_to_ptx(const Unit& unit, const Options& options) {
    if (!may_probe_builtins(unit.text)) {
        if (auto compiled = try_language(unit, options, Language::minimal)) return std::move(*compiled);
    }
    try {
        return run_nvrtc(unit, options, Output::ptx, Language::full);
    } catch (const CompileStopped&) {
        throw;
    } catch (const SceneError& error) {
        // Most errors are slips in typing, which no other language would mend.
        const auto is_slip = [](const Diagnostic& it) {
            return it.cause == Diagnostic::Cause::undefined_name || it.cause == Diagnostic::Cause::stray_character;
        };
        if (std::ranges::any_of(error.diagnostics(), is_slip)) throw;
        if (auto compiled = try_language(unit, options, Language::cpp17)) return std::move(*compiled);
        throw;
    }
}

Compiled compile_with_type_markers(const Unit& unit, const Options& options) {
    Unit marked{.text = with_type_markers(unit.text), .names = unit.names};
    for (const auto& [name, text] : unit.headers) marked.headers[name] = with_type_markers(text);
    try {
        return compile_to_ptx(marked, options);
    } catch (const CompileStopped&) {
        throw;
    } catch (const SceneError&) {
        if (marked.text == unit.text && marked.headers == unit.headers) throw;
    }
    // A macro may hide what a declaration declares, and an error should be about the text as it was written.
    return compile_to_ptx(unit, options);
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

CompileStopped CompileStopped::in_file(const std::string& name) const {
    Diagnostic diagnostic = diagnostics().front();
    diagnostic.file = name;
    return CompileStopped(std::move(diagnostic));
}

Compiled compile_unit(const Unit& unit, const Options& options) {
    return options.debug ? compile_with_type_markers(unit, options) : compile_to_ptx(unit, options);
}

std::string compile_cuda(std::string_view text, const Options& options) {
    return compile_unit({.text = std::string(text)}, options).ptx;
}

std::string compile_cubin(std::string_view text, const Options& options) {
    return run_nvrtc({.text = std::string(text)}, options, Output::cubin, Language::full).ptx;
}

std::string version() {
    int major = 0;
    int minor = 0;
    nvrtcVersion(&major, &minor);
    return fmt::format("{}.{}", major, minor);
}

std::filesystem::path cuda_include_folder() {
    static const std::filesystem::path folder = find_cuda_headers();
    return folder;
}

}  // namespace wf::nvrtc
