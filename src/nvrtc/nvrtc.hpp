#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/error.hpp"

namespace wf::nvrtc {

/// What the PTX's `.file` table calls the user's text, whatever its real name. The path there ends with this.
inline constexpr std::string_view user_file = "scene.cu";

struct Options {
    int architecture = 75;  ///< `Executor::ptx_architecture()`.
    bool debug = false;     ///< `-G`: unoptimised, for observed runs. There is line information either way.
    bool fast_math = false;
    bool fmad = true;

    bool operator==(const Options&) const = default;
};

/// The compiler passed a limit, or crashed. That says nothing of whether the code is right, and a retry is no use.
class CompileStopped : public SceneError {
  public:
    explicit CompileStopped(Diagnostic diagnostic) : SceneError(Kind::unsupported, {std::move(diagnostic)}) {}

    /// The same, with the source's real name.
    CompileStopped in_file(const std::string& name) const;
};

// Every compile is thread-safe and obeys the thread's `CompileScope`, so it may throw Cancelled or CompileStopped.

/// Plain CUDA to PTX. Throws SceneError.
std::string compile_cuda(std::string_view text, const Options& options = {});
/// Plain CUDA to machine code for `sm_ARCHITECTURE`, in one NVRTC call. Throws SceneError.
std::string compile_cubin(std::string_view text, const Options& options = {});

struct Unit {
    std::string text;
    std::map<std::string, std::string> headers;  ///< By the name that includes them.
    std::vector<std::string> names;              ///< Kernels and variables whose PTX names are wanted.
};

struct Compiled {
    std::string ptx;
    std::vector<std::string> names;  ///< In the order of `Unit::names`.
    std::vector<Diagnostic> warnings;
};

Compiled compile_unit(const Unit& unit, const Options& options);

/// Such as `13.0`.
std::string version();
/// Where CUDA's own headers are, beside the NVRTC library. Empty if they are not installed.
std::filesystem::path cuda_include_folder();

}  // namespace wf::nvrtc
