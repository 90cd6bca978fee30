#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/geometry.hpp"
#include "core/pages.hpp"
#include "picture/colormap.hpp"

namespace wf {

/// sRGB pixels, row 0 on top.
struct Image {
    Size size;
    std::vector<Rgba> pixels;

    Image() = default;
    explicit Image(Size extent) : size(extent), pixels(room_for<Rgba>(extent.area())) { pixels.resize(extent.area()); }

    std::span<Rgba> row(int y) { return {&pixels[index(0, y)], static_cast<std::size_t>(size.width)}; }
    Rgba& at(int x, int y) { return pixels[index(x, y)]; }
    const Rgba& at(int x, int y) const { return pixels[index(x, y)]; }
    bool operator==(const Image&) const = default;

  private:
    std::size_t index(int x, int y) const {
        return static_cast<std::size_t>(y) * static_cast<std::size_t>(size.width) + static_cast<std::size_t>(x);
    }
};

/// Reads a PNG, JPEG, BMP, PPM or PGM, turned upright if it says how its camera was held. Throws Error.
Image read_image(const std::filesystem::path& path);
/// The size that `read_image` gives, from the header alone where the format allows. Throws Error.
Size image_size(const std::filesystem::path& path);
/// What the names of such files end in, in lower case, such as `.png`.
std::vector<std::string> image_extensions();
/// From a file's bytes. Throws Error.
Image decode_png(std::string_view bytes);
/// Stretches to `size` with a tent filter, which averages when it shrinks.
Image resized(const Image& image, Size size);

enum class Joining { across, down };

/// `second` to the right of `first`, or below it. What neither covers is black.
Image joined(const Image& first, const Image& second, Joining joining);

}  // namespace wf
