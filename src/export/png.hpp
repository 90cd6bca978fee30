#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "export/image_view.hpp"

namespace wf::output {

/// Takes a file's bytes in order. Throws to stop the writer.
using ByteSink = std::function<void(std::string_view)>;

struct PngOptions {
    std::string scene;                     ///< UTF-8 text to carry along, unless empty.
    std::function<void(double)> progress;  ///< Hears the fraction done, and may throw to stop.
    bool transparent = false;              ///< Otherwise the file has no alpha.
};

/// 8-bit sRGB.
void encode_png(ImageView image, const ByteSink& sink, const PngOptions& options = {});
/// Replaces the file atomically. Throws Error.
void write_png(const std::filesystem::path& path, ImageView image, const PngOptions& options = {});
/// Writes `STEM.png`, or else `STEM-2.png` and so on, never over another file. Returns the path. Throws Error.
std::filesystem::path save_screenshot(const std::filesystem::path& folder, std::string_view stem, ImageView image,
                                      const PngOptions& options = {});

/// The scene that a PNG carries, if it does. Throws Error if the file is no PNG.
std::optional<std::string> read_png_scene(const std::filesystem::path& path);

}  // namespace wf::output
