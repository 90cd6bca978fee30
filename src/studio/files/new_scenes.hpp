#pragma once

#include <string>
#include <string_view>

#include "reader/formula/formula_file.hpp"
#include "scene/scene.hpp"

namespace wf::studio {

/// A small working scene of that kind, to start from.
scene::Source starter_source(scene::Kind kind);

/// Whether the text defines device code, and so is no formula.
bool looks_like_cuda(std::string_view text);
/// What the clipboard's text is as a scene: CUDA, or a formula. Throws Error if it is neither.
scene::Source pasted_source(std::string_view text);

/// The formula that a file was saved from. Empty if there is none, or if its code has been changed since.
std::string formula_in_file(const scene::Source& source);
using reader::with_formula;

}  // namespace wf::studio
