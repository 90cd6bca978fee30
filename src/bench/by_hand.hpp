#pragma once

#include <span>

#include "bench/simulator_native.hpp"
#include "core/geometry.hpp"
#include "picture/colormap.hpp"

namespace wf::bench {

/// Scenes as one would write them by hand in SIMD, with their initial controls. Each has its kernel's algorithm, arrays
/// and precision, and checks no bounds. Widths are multiples of 64.
struct HandWritten {
    const char* instruction_set = nullptr;
    NativePainter ripple = nullptr;
    NativePainter mandelbrot = nullptr;
    /// `rows` has four floats for each pixel.
    void (*gaussian)(std::span<const Rgba> input, std::span<float> rows, std::span<Rgba> picture, Size size) = nullptr;
    void (*tiled_product)(std::span<const float> a, std::span<const float> b, std::span<float> c,
                          std::size_t n) = nullptr;
};

/// For the widest vectors that this processor has.
const HandWritten& hand_written();

}  // namespace wf::bench
