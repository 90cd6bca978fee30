#include "bench/simulator_native.hpp"

#include <algorithm>
#include <cmath>

namespace wf::bench {
namespace {

/// `fraction(x, y)` is a pixel's place along the colour map.
template <typename Fraction>
void paint_natively(std::span<Rgba> picture, Size size, const Colormap::Table& colours, Fraction fraction) {
    const float scale = 1.0F / static_cast<float>(std::min(size.width, size.height));
    Rgba* pixel = picture.data();
    for (int py = 0; py < size.height; ++py) {
        const float y = static_cast<float>(size.height - 1 - 2 * py) * scale;
        for (int px = 0; px < size.width; ++px) {
            const float x = static_cast<float>(2 * px + 1 - size.width) * scale;
            // Counting in half entries rounds to the nearest without a library call.
            const auto halves =
                static_cast<int>(std::clamp(fraction(x, y), 0.0F, 1.0F) * 2 * (Colormap::table_size - 1));
            *pixel++ = colours[(halves + 1) / 2];
        }
    }
}

}  // namespace

void paint_ripple(std::span<Rgba> picture, Size size, float t, const Colormap::Table& colours) {
    constexpr float turn = 6.2831853F;
    const float phase = 0.75F * t - std::floor(0.75F * t);
    paint_natively(picture, size, colours, [phase](float x, float y) {
        const float r = std::sqrt(x * x + y * y);
        return 0.5F + 0.5F * std::exp(-0.9F * r) * std::cos(r * (turn / 0.25F) - turn * phase);
    });
}

void paint_mandelbrot(std::span<Rgba> picture, Size size, float t, const Colormap::Table& colours) {
    constexpr int iterations = 150;
    const float zoom = 1.2F * std::exp(-7.0F * (0.5F - 0.5F * std::cos(0.2F * t)));
    paint_natively(picture, size, colours, [zoom, t](float x, float y) {
        const float cx = -0.101096F + zoom * (x - 0.35F * zoom);
        const float cy = 0.956287F + zoom * (y - 0.66F * zoom);
        float zx = 0;
        float zy = 0;
        int n = 0;
        for (; n < iterations && zx * zx + zy * zy < 64; ++n) {
            const float next = zx * zx - zy * zy + cx;
            zy = 2 * zx * zy + cy;
            zx = next;
        }
        if (n == iterations) return 0.0F;
        const float smooth = static_cast<float>(n) + 3 - std::log2(std::log2(zx * zx + zy * zy));
        return 0.55F - 0.45F * std::cos(0.9F * std::sqrt(std::max(smooth, 0.0F)) - 0.8F - 0.3F * t);
    });
}

}  // namespace wf::bench
