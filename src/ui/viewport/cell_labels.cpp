#include "ui/viewport/cell_labels.hpp"
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>
#include "ui/viewport/array_text.hpp"
#include "widgets/labels.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {

namespace {

// Sizes of type, relative to the body text.
constexpr float least_cell_font = 0.62F;
constexpr float roomy_cell_font = 0.85F;
constexpr float largest_cell_font = 1.75F;
constexpr float index_font = 0.8F;

ImVec2 cell_centre(const PictureArea& area, int x, int y) {
    return area.to_screen(static_cast<float>(x) + 0.5F, static_cast<float>(y) + 0.5F);
}

Rgba cell_colour(const render::PixelValue& value, const Layout& layout, const View& view) {
    if (layout.colour_mapped()) {
        return Colormap::named(view.colormap).lookup(value.channels[0], view.range.value_or(layout.range));
    }
    const auto level = [&](std::size_t channel) {
        const double share = value.channels.at(channel) / full_scale(layout.format.element);
        return static_cast<std::uint8_t>(share > 0 ? 255 * std::min(share, 1.0) : 0);
    };
    return {level(layout.format.bgr ? 2 : 0), level(1), level(layout.format.bgr ? 0 : 2)};
}

/// Without them, equal neighbours would run together.
void draw_cell_borders(const PictureArea& area, CellRange range) {
    const ImVec2 one = area.to_screen(static_cast<float>(range.left), static_cast<float>(range.top));
    const ImVec2 other = area.to_screen(static_cast<float>(range.right), static_cast<float>(range.bottom));
    const ImU32 ink = colour::faded(colour::picture_shade, 0.35F);
    for (int x = range.left + 1; x < range.right; ++x) {
        const float at = std::round(area.to_screen(static_cast<float>(x), 0).x);
        area.draw.AddLine({at, one.y}, {at, other.y}, ink);
    }
    for (int y = range.top + 1; y < range.bottom; ++y) {
        const float at = std::round(area.to_screen(0, static_cast<float>(y)).y);
        area.draw.AddLine({one.x, at}, {other.x, at}, ink);
    }
}

/// How many cells lie between labels that each need `room`: a power of two, as the sides of blocks are.
int label_step(float room, float zoom) {
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(room / zoom))));
}

void draw_slice_borders(const PictureArea& area, const Array& array) {
    if (array.shape.size() != 3 || std::cmp_not_equal(area.size.width, array.shape[2])) return;
    const auto rows = static_cast<int>(array.shape[1]);
    if (static_cast<float>(rows) * area.zoom < em(1)) return;
    const CellRange range = area.visible();
    for (int y = (range.top / rows + 1) * rows; y < range.bottom; y += rows) {
        const auto row = static_cast<float>(y);
        area.draw.AddLine(area.to_screen(0, row), area.to_screen(static_cast<float>(area.size.width), row),
                          colour::canvas, em(0.2F));
    }
}

}  // namespace

void CellLabels::read(const render::Picture& picture) {
    cells_.clear();
    const auto [left, top, right, bottom] = source_.visible;
    for (int y = top; y < bottom && left < right; ++y) {
        int x = left;
        for (render::PixelValue& value : picture.read_pixels(left, y, right - left)) {
            if (picture.layout().holds(x, y)) cells_.push_back({{x, y}, std::move(value)});
            ++x;
        }
    }
}

/// Takes the most digits that can still be read. Integers are written whole or not at all.
void CellLabels::fit(PixelFormat format) {
    const bool small = std::ranges::all_of(cells_, [](const Cell& cell) {
        return std::ranges::none_of(cell.value.channels, [](double number) { return std::abs(number) >= 0.1; });
    });
    const Font font(Face::regular);
    const float by_height = source_.zoom / em() * std::min(0.5F, 0.8F / static_cast<float>(format.channels));
    for (int digits = 4; digits >= 2; --digits) {
        float widest = 1;
        for (Cell& cell : cells_) {
            cell.lines = cell.value.texts;
            for (std::size_t channel = 0; channel < cell.lines.size(); ++channel) {
                std::string& line = cell.lines[channel];
                if (is_real(format.element)) line = cell_text(cell.value.channels.at(channel), digits, small);
                widest = std::max(widest, width_of(line));
            }
        }
        const float scale = std::min({by_height, 0.84F * source_.zoom / widest, largest_cell_font});
        if (scale < (digits == 4 ? roomy_cell_font : least_cell_font)) continue;
        // An overlay may have labels of its own above and below the values.
        const float beside_labels =
            std::max(0.36F * source_.zoom / em() / static_cast<float>(format.channels), least_cell_font);
        // Whole pixels, since each new size adds to the font atlas.
        font_scale_ = std::floor((source_.tinted ? std::min(scale, beside_labels) : scale) * em()) / em();
        return;
    }
    font_scale_.reset();
}

float CellLabels::draw(const PictureArea& area, const studio::ShownFrame& shown, const View& view, bool tinted) {
    if (area.zoom < em(0.6F)) return 0;
    draw_cell_borders(area, area.visible());
    if (area.zoom < em(2 * least_cell_font)) return 0;
    const Layout& layout = shown.picture->layout();
    if (const Source now{shown.serial, area.visible(), area.zoom, em(), tinted}; std::exchange(source_, now) != now) {
        read(*shown.picture);
        fit(layout.format);
    }
    if (!font_scale_ || cells_.empty()) return 0;

    const Font font(Face::regular, *font_scale_);
    const float height = ImGui::GetTextLineHeight();
    for (const Cell& cell : cells_) {
        const ImVec2 centre = cell_centre(area, cell.place.x, cell.place.y);
        const ImU32 ink = tinted ? IM_COL32_WHITE : ink_on(cell_colour(cell.value, layout, view));
        float top = std::round(centre.y - height * static_cast<float>(cell.lines.size()) / 2);
        for (const std::string& line : cell.lines) {
            const float width = width_of(line);
            const float left = std::round(centre.x - width / 2);
            // The colour under an overlay is not known here, so the text brings its own.
            if (tinted) {
                area.draw.AddRectFilled({left - 1, top}, {left + width + 1, top + height},
                                        colour::faded(colour::picture_shade, 0.6F), height / 5);
            }
            area.draw.AddText({left, top}, ink, line.c_str());
            top += height;
        }
    }
    landmark_at("cell values", area.min, {area.max.x - area.min.x, area.max.y - area.min.y},
                fmt::format("{} to {} in {} cells", fmt::join(cells_.front().lines, " "),
                            fmt::join(cells_.back().lines, " "), cells_.size()));
    return height * static_cast<float>(cells_.front().lines.size());
}

ImVec2 index_margins(const Array& array) {
    const Font font(Face::regular, index_font);
    const std::string last = row_label(array, view_size(array).height - 1);
    return {last.empty() ? 0 : width_of(last) + em(0.7F), ImGui::GetTextLineHeight() + em(0.45F)};
}

void draw_indices(const PictureArea& area, const Array& array) {
    draw_slice_borders(area, array);
    const ImVec2 margins = index_margins(array);
    const Font font(Face::regular, index_font);
    const CellRange range = area.visible();
    const float height = ImGui::GetTextLineHeight();
    // Where the cells start, or the labels would have left the view with them.
    const ImVec2 corner(std::max(area.origin.x - 1, area.min.x + margins.x),
                        std::max(area.origin.y - 1, area.min.y + margins.y));
    area.draw.AddRectFilled(area.min, {area.max.x, corner.y}, colour::canvas);
    area.draw.AddRectFilled(area.min, {corner.x, area.max.y}, colour::canvas);

    const int across = label_step(width_of(column_label(array, area.size.width - 1)) + em(0.4F), area.zoom);
    for (int x = divide_up(range.left, across) * across; x < range.right; x += across) {
        const std::string label = column_label(array, x);
        const float centre = cell_centre(area, x, 0).x;
        if (centre < corner.x) continue;
        area.draw.AddText({std::round(centre - width_of(label) / 2), std::round(corner.y - height - em(0.15F))},
                          colour::muted, label.c_str());
    }
    const int down = label_step(1.2F * height, area.zoom);
    for (int y = divide_up(range.top, down) * down; y < range.bottom; y += down) {
        const std::string label = row_label(array, y);
        const float centre = cell_centre(area, 0, y).y;
        if (centre < corner.y) continue;
        area.draw.AddText({std::round(corner.x - width_of(label) - em(0.35F)), std::round(centre - height / 2)},
                          colour::muted, label.c_str());
    }
}

}  // namespace wf::ui
