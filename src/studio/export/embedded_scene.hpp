#pragma once

#include <string>
#include <string_view>

#include "play/player.hpp"
#include "studio/document.hpp"

namespace wf::studio {

/// What `--embed-scene` stores in a PNG (`PngOptions::scene`): the scene as it now looks, with its own headers and the
/// numbers of its .npy files. Throws an Error if that would not open again.
std::string embed_scene(const scene::Scene& scene, const scene::Settings& settings, const View& view,
                        const play::Moment& moment);

/// A built-in name, a CUDA file, or a PNG with a scene inside. A PNG's source has no path, so that saving never writes
/// over the picture, and it brings its time and pointer along. Throws Error.
Opening open_scene(std::string_view name_or_path);

}  // namespace wf::studio
