#include "play/shown_picture.hpp"

#include <cstring>

namespace wf::play {

Arrangement Arrangement::of(const scene::Scene& scene, const scene::Settings& settings, PixelFormat painted) {
    // One channel has a range of its own.
    const bool to_255 = scene.floats_to_255 && painted.element == Scalar::f32 && painted.channels > 1;
    if (!settings.format) return {scene.column_major, scene.planar, to_255, scene.vertex_height};
    return {.column_major = scene.column_major, .planar = scene.planar && settings.format->channels == 3};
}

PixelFormat Arrangement::shown_format(PixelFormat painted) const {
    if (vertex_height) return {Scalar::f32, 1};
    // Whole numbers are colours from 0 to 255.
    if (floats_to_255) painted.element = Scalar::i32;
    return painted;
}

std::vector<std::byte> Arrangement::shown_pixels(std::span<const std::byte> picture, Size size,
                                                 PixelFormat painted) const {
    const PixelFormat format = shown_format(painted);
    const auto width = static_cast<std::size_t>(size.width);
    const auto height = static_cast<std::size_t>(size.height);
    const std::size_t each = painted.element_bytes();
    const std::size_t pixel_step = planar ? each : painted.bytes();
    const std::size_t channel_step = planar ? size.area() * each : each;
    std::vector<std::byte> shown(size.area() * format.bytes());
    std::byte* to = shown.data();
    for (std::size_t index = 0; index < size.area(); ++index) {
        const std::size_t stored = column_major ? index % width * height + index / width : index;
        const std::byte* from =
            &picture[stored * pixel_step + static_cast<std::size_t>(vertex_height.value_or(0)) * each];
        for (int channel = 0; channel < format.channels; ++channel, to += each) {
            const std::byte* number = from + static_cast<std::size_t>(channel) * channel_step;
            if (floats_to_255) {
                store(format.element, load(painted.element, number), to);
            } else {
                std::memcpy(to, number, each);
            }
        }
    }
    return shown;
}

std::vector<std::byte> as_planes(std::span<const std::byte> pixels, std::size_t channel_bytes) {
    std::vector<std::byte> planes(pixels.size());
    const std::size_t plane = pixels.size() / 3;
    for (std::size_t number = 0; number < pixels.size() / channel_bytes; ++number)
        std::memcpy(&planes[number % 3 * plane + number / 3 * channel_bytes], &pixels[number * channel_bytes],
                    channel_bytes);
    return planes;
}

}  // namespace wf::play
