#pragma once

#include "picture/frame.hpp"
#include "picture/overlay_layer.hpp"
#include "web/archive.hpp"

// How pictures and views go into an archive.

namespace wf::web {

template <>
inline constexpr bool is_portable<Rgba> = true;

WF_TRANSFER(Size, width, height)
WF_TRANSFER(Dim3, x, y, z)
WF_TRANSFER(Point, x, y)
WF_TRANSFER(Range, low, high)
WF_TRANSFER(Rgba, r, g, b, a)
WF_TRANSFER(Image, size, pixels)
WF_TRANSFER(PixelFormat, element, channels, bgr)
WF_TRANSFER(Layout, size, format, has_heights, range, length, of_array)
WF_TRANSFER(OverlayBorders, regions, colour, width)
WF_TRANSFER(OverlayLayer, size, tint, borders, hatched)
WF_TRANSFER(Camera, yaw, pitch, distance)
WF_TRANSFER(Section, from, to)
WF_TRANSFER(Zoom, name, scale, x, y)
WF_TRANSFER(MemoryView, select, step, line, source, grid, zooms)
WF_TRANSFER(View, mode, colormap, range, camera, overlay, flip, height, channel, wireframe, axes, buffer, contours,
            contour_step, section, watch, memory, time)

}  // namespace wf::web
