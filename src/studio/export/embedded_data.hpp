#pragma once

#include <string_view>

#include "scene/scene.hpp"

namespace wf::studio {

/// The same scene with each `init=FILE.npy` written out as a list, so that it needs no file beside it. Throws an Error
/// if the lists would not fit a source, or could not hold the numbers.
scene::Scene with_data_written_out(const scene::Scene& scene, const scene::Settings& settings);

/// Throws an Error if the text is too long to be opened again.
void check_embedded_size(std::string_view text);

}  // namespace wf::studio
