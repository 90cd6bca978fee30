#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "launch/declared_arrays.hpp"
#include "launch/sequence.hpp"
#include "nvrtc/nvrtc.hpp"
#include "ptx/generated.hpp"
#include "scene/scene.hpp"

namespace wf::compile {

/// What the PTX's `.file` table calls `Scene::generated`.
using ptx::generated_file;

/// A compiled scene. It never changes, so threads share it freely.
struct Program {
    scene::Scene scene;
    nvrtc::Options options;
    std::string cuda;  ///< For "Show kernel": the device code and any generated kernel, as one file that compiles.
    std::string ptx;
    std::vector<std::string> entries;    ///< PTX names, in the order of `scene.launches`.
    std::vector<std::string> variables;  ///< PTX names, in the order of `scene.variables`.
    std::vector<Diagnostic> warnings;
    scene::Settings settings;  ///< What it was built with.
    /// A web page has no compiler, and brings the answer along.
    std::function<DebugCode(const Program&)> make_debug_code;

    /// The same compiled with `-G`, at the first call from any thread. Throws SceneError.
    const DebugCode& debug_code() const;
    /// The types and shapes of its variables, which only that build knows. Throws SceneError.
    const DeclaredArrays& declared_arrays() const;

  private:
    mutable std::timed_mutex debug_mutex_;
    mutable std::optional<DebugCode> debug_code_;
    mutable std::optional<DeclaredArrays> declared_arrays_;
};

struct MissingConstant {
    std::string name;
    std::string suggestion;  ///< A likely value, for `Settings::constants`.
    int line = 0;
};

/// A compile error in which the code uses constants that it never defines, as a pasted kernel does.
class MissingConstants : public SceneError {
  public:
    MissingConstants(std::vector<Diagnostic> diagnostics, std::vector<MissingConstant> constants);

    const std::vector<MissingConstant>& constants() const { return constants_; }

  private:
    std::vector<MissingConstant> constants_;
};

/// Thread-safe. Throws SceneError, with the user's own line or the formula's column. Fast maths is on if the options,
/// the settings or the file ask for it.
std::shared_ptr<const Program> build(const scene::Source& source, const scene::Settings& settings = {},
                                     const nvrtc::Options& options = {});

/// Whether `settings` changes what is compiled in: the kernel, pixels per thread, fast maths or a constant.
bool needs_rebuild(const Program& program, const scene::Settings& settings);

}  // namespace wf::compile
