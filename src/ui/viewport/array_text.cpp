#include "ui/viewport/array_text.hpp"
#include <fmt/format.h>
#include <algorithm>
#include <cmath>

namespace wf::ui {

namespace {

/// Whether a row of the view is a row of the array as the source declares it.
bool keeps_rows(const Array& array) {
    const Size size = view_size(array);
    if (array.shape.size() < 2 || array.shape_origin == Origin::guessed) return size.height == 1;
    return static_cast<std::size_t>(size.width) == array.shape.back();
}

}  // namespace

std::string shown_part_of(const Array& array, int channels) {
    if (array.element.members.empty()) return array.element.bytes > 1 ? " (first byte)" : "";
    const Member& first = array.element.members.front();
    return channels < first.components ? first.path + ".x" : first.path;
}

ImU32 ink_on(Rgba background) {
    const auto light = [](std::uint8_t level) { return std::pow(level / 255.0, 2.2); };
    const double luminance = 0.2126 * light(background.r) + 0.7152 * light(background.g) + 0.0722 * light(background.b);
    // At this luminance, black and white have the same contrast ratio of 4.6.
    return luminance > 0.179 ? IM_COL32_BLACK : IM_COL32_WHITE;
}

std::string row_label(const Array& array, int row) {
    const auto index = static_cast<std::size_t>(row);
    if (!keeps_rows(array)) return std::to_string(Size{view_size(array).width, row}.area());
    if (array.shape.size() < 2 || array.shape_origin == Origin::guessed) return "";
    if (array.shape.size() == 2) return std::to_string(row);
    return fmt::format("{},{}", index / array.shape[1], index % array.shape[1]);
}

std::string column_label(const Array& array, int column) {
    return fmt::format("{}{}", keeps_rows(array) ? "" : "+", column);
}

}  // namespace wf::ui
