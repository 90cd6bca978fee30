#pragma once

#include <vector>

#include "core/error.hpp"
#include "scene/scene.hpp"

namespace wf::compile {

/// NVRTC's diagnostics at lines of the scene's own text, without the warnings about code that they did not write.
std::vector<Diagnostic> in_users_terms(std::vector<Diagnostic> diagnostics, const scene::Scene& scene);

/// Throws the error again with a fix wherever we know one, as MissingConstants if that is what it comes to.
[[noreturn]] void throw_explained(const SceneError& error, const scene::Scene& scene);

}  // namespace wf::compile
