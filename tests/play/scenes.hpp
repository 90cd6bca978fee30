#pragma once

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "play/offscreen_player.hpp"
#include "support/backends.hpp"
#include "support/pictures.hpp"

namespace wf::test {

inline scene::Source cuda(std::string text) { return {.name = "test.cu", .text = std::move(text)}; }

/// A kernel whose body runs once for each pixel `x`, `y`, at index `i`.
inline std::string per_pixel(std::string_view parameters, std::string_view body, std::string_view name = "paint") {
    return fmt::format(
        "__global__ void {}({}, int width, int height) {{\n"
        "    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;\n"
        "    int i = y * width + x;\n"
        "    if (x < width && y < height) {{ {} }}\n}}\n",
        name, parameters, body);
}

/// The picture in which red is the column, green the row, and blue as given.
inline Image ramps(Size size, int blue) {
    Image image(size);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            image.at(x, y) = {static_cast<std::uint8_t>(x), static_cast<std::uint8_t>(y),
                              static_cast<std::uint8_t>(blue)};
        }
    }
    return image;
}

class SceneTest : public OnBackends {
  protected:
    static constexpr Size small{37, 21};

    Image paint(const std::string& text, const scene::Settings& settings = {.size = small},
                const play::Moment& moment = {}) {
        return play::paint_image(executor(), cuda(text), settings, moment);
    }

    play::OffscreenPlayer open(const scene::Source& source, const scene::Settings& settings = {.size = small}) {
        const auto program = compile::build(source, settings, {.architecture = executor().ptx_architecture()});
        play::OffscreenPlayer offscreen(executor(), program, play::Heights::keep);
        offscreen.configure(settings, program->scene.view);
        return offscreen;
    }
};

}  // namespace wf::test
