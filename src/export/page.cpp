#include "export/page.hpp"

#include <algorithm>
#include <cmath>

#include "picture/placement.hpp"

namespace wf::output {
namespace {

Box cut_bottom(Box& room, int height) {
    room.size.height -= height;
    return {room.left, room.bottom(), {room.size.width, height}};
}

Box cut_left(Box& room, int width) {
    room.size.width -= width;
    room.left += width;
    return {room.left - width, room.top, {width, room.size.height}};
}

}  // namespace

Page::Page(Size output, Size picture, const View& view, const Legend& legend)
    : em(std::max(static_cast<float>(output.height) / 42, 12.0F)) {
    Box room{0, 0, output};
    const int count = (view.section ? 1 : 0) + (view.watch ? 1 : 0);
    const auto plot_height = static_cast<int>(std::max(0.28F * static_cast<float>(output.height), 7 * em));
    if (count > 0 && 2 * plot_height <= output.height &&
        static_cast<float>(output.width) >= 12 * em * static_cast<float>(count)) {
        Box strip = cut_bottom(room, plot_height);
        for (int left = count; left > 0; --left) plots.push_back(cut_left(strip, strip.size.width / left));
    }

    const bool only_flat = view.mode == ViewMode::flat;
    const Size rows = legend_size(legend, LegendShape::rows, em, room.size.width);
    const Size column = legend_size(legend, LegendShape::column, em, room.size.width);
    if (!legend.empty() && 3 * rows.height <= room.size.height) {
        const auto zoom_without = [&](int width, int height) {
            return Placement::fit(picture, {room.size.width - width, room.size.height - height}).zoom;
        };
        key_over_picture = only_flat && picture == room.size;
        if (key_over_picture) {
            key = {0, room.bottom() - rows.height, {room.size.width, rows.height}};
        } else if (only_flat && column.height <= room.size.height && 2 * column.width <= room.size.width &&
                   zoom_without(column.width, 0) > zoom_without(0, rows.height)) {
            // All of the empty margin, since a film's legend may grow.
            const auto spare = static_cast<int>(std::floor((room.size.width - picture.width * zoom_without(0, 0)) / 2));
            const int width = std::max(column.width, spare);
            key = cut_left(room, width);
            key_shape = LegendShape::column;
            if (width == spare) room.size.width -= spare;
        } else {
            key = cut_bottom(room, rows.height);
        }
    }

    if (view.mode != ViewMode::surface) flat = cut_left(room, only_flat ? room.size.width : room.size.width / 2);
    if (!only_flat) surface = room;
}

}  // namespace wf::output
