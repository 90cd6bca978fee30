#pragma once

#include <span>

#include "core/geometry.hpp"
#include "picture/colormap.hpp"

namespace wf::bench {

/// The baselines: two of the gallery's scenes, with their initial controls, as one would write them for a CPU. They are
/// plain scalar loops, and the project's -O2 compiles them.
using NativePainter = void (*)(std::span<Rgba> picture, Size size, float t, const Colormap::Table& colours);

void paint_ripple(std::span<Rgba> picture, Size size, float t, const Colormap::Table& colours);
void paint_mandelbrot(std::span<Rgba> picture, Size size, float t, const Colormap::Table& colours);

}  // namespace wf::bench
