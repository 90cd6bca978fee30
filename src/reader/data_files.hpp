#pragma once

#include <filesystem>
#include <vector>

#include "scene/source.hpp"

namespace wf::reader {

/// The .npy files that a source's `@buffer` lines name. Unlike `scene::data_files`, it needs no scene, so it also gives
/// those that are missing or broken.
std::vector<std::filesystem::path> named_data_files(const scene::Source& source);

}  // namespace wf::reader
