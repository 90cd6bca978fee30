#include "diagram/cells.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/text.hpp"

namespace wf::diagram {
namespace {

void for_each_visible(const Sheet& sheet, const std::function<void(Spot, std::size_t)>& visit) {
    const Spot first = sheet.first_visible();
    const Spot end = sheet.end_visible();
    for (std::int64_t y = first.y; y < end.y; ++y)
        for (std::int64_t x = first.x; x < end.x; ++x)
            if (const std::optional<std::size_t> number = sheet.shape.number_at({x, y})) visit({x, y}, *number);
}

void draw_boxes(Drawing& drawing, const Sheet& sheet, const CellLook& look, const Style& style) {
    const float gap = sheet.cell_width > 2 * style.em ? style.bold() / 2 : 0.5F;
    for_each_visible(sheet, [&](Spot spot, std::size_t number) {
        const Area cell = sheet.area_at(spot);
        // From whole pixels, so that every gap is as wide as the next.
        const Area box{std::round(cell.left) + std::floor(gap), std::round(cell.top) + std::floor(gap),
                       std::round(cell.right) - std::ceil(gap), std::round(cell.bottom) - std::ceil(gap)};
        if (const Rgba colour = look.colour(number); colour.a != 0)
            drawing.fill(box, colour);
        else
            drawing.outline(box, style.em / 24, style.grey(0.25F));
    });
}

/// All at one size, or none.
bool write_texts(Drawing& drawing, const Sheet& sheet, const CellLook& look, const Style& style, int digits) {
    struct Text {
        Area cell;
        Rgba ink;
        std::string words;
    };
    std::vector<Text> texts;
    auto em = static_cast<float>(std::min(0.64 * std::min(sheet.cell_height, 1.3 * sheet.cell_width), 1.15 * style.em));
    if (em < style.least_em()) return true;
    for_each_visible(sheet, [&](Spot spot, std::size_t number) {
        if (em < style.least_em()) return;
        std::string words = look.text(number, digits);
        if (words.empty()) return;
        const auto lines = split(words, "\n");
        em = std::min(em, static_cast<float>(0.8 * sheet.cell_height / static_cast<double>(lines.size())));
        for (const std::string_view line : lines)
            em = std::min(em, static_cast<float>(0.84 * sheet.cell_width) / text_width(line));
        const Rgba colour = look.colour(number);
        texts.push_back({sheet.area_at(spot), colour.a == 0 ? style.grey(0.5F) : ink_on(colour), std::move(words)});
    });
    if (em < style.least_em()) return false;
    em = std::floor(em);
    for (const Text& text : texts) {
        const auto lines = split(text.words, "\n");
        Point place = text.cell.centre();
        place.y -= 0.55F * em * static_cast<float>(lines.size() - 1);
        for (const std::string_view line : lines) {
            drawing.write(std::string(line), place, {em, text.ink, Face::regular, 0.5F});
            place.y += 1.1F * em;
        }
    }
    return true;
}

/// Small cells as one image, in which a sample stands for one or more pixels.
class Raster {
  public:
    Raster(const Sheet& sheet, const Style& style)
        : sheet_(sheet),
          pitch_(std::max(std::floor(style.em / 20), 1.0F)),
          image_(
              {samples(sheet.frame.width()), sheet.cells == Sheet::Cells::one_row ? 1 : samples(sheet.frame.height())}),
          step_{sheet.frame.width() / static_cast<float>(image_.size.width),
                sheet.frame.height() / static_cast<float>(image_.size.height)} {}

    void sample(const CellLook& look, const Style& style) {
        const auto width = static_cast<std::size_t>(image_.size.width);
        const bool borders = look.group && std::sqrt(look.cells_in_group * sheet_.cell_width * sheet_.cell_height) >=
                                               (look.cells_in_group > 1 ? 0.55F * style.em : 3 * pitch_);
        const Rgba empty = style.grey(0.05F);
        std::vector<std::int64_t> columns(width);
        for (std::size_t x = 0; x < width; ++x) columns[x] = spot_of(static_cast<int>(x), 0).x;
        std::vector<Rgba> colours(width);
        std::vector<std::uint32_t> groups(width);
        std::vector<std::uint32_t> groups_above(width);
        std::int64_t last_row = -1;
        for (int y = 0; y < image_.size.height; ++y) {
            if (borders) groups_above = groups;
            const std::int64_t row = spot_of(0, y).y;
            for (std::size_t x = 0; x < width && row != last_row; ++x) {
                const bool repeats = x > 0 && columns[x] == columns[x - 1];
                const std::optional<std::size_t> number =
                    repeats ? std::nullopt : sheet_.shape.number_at({columns[x], row});
                colours[x] = repeats ? colours[x - 1] : number ? look.colour(*number) : Rgba{0, 0, 0, 0};
                if (number && colours[x].a == 0) colours[x] = empty;
                if (borders) groups[x] = repeats ? groups[x - 1] : number ? look.group(*number) : 0;
            }
            last_row = row;
            const std::span<Rgba> pixels = image_.row(y);
            std::ranges::copy(colours, pixels.begin());
            for (std::size_t x = 0; x < width && borders; ++x) {
                if (pixels[x].a != 0 &&
                    ((x > 0 && groups[x] != groups[x - 1]) || (y > 0 && groups[x] != groups_above[x])))
                    pixels[x] = blended(pixels[x], style.paper, 0.7F);
            }
        }
    }

    /// A cell that lies between the samples would not be seen.
    void enlarge_marked(const CellLook& look) {
        constexpr std::size_t so_many_that_samples_show_them = 100'000;
        constexpr int least = 2;
        if (sheet_.cell_width >= least * pitch_ || look.marked.size() > so_many_that_samples_show_them) return;
        for (const std::uint32_t number : look.marked) {
            const Point middle = sheet_.area_of(number).centre();
            if (!sheet_.frame.grown(0.5F).contains(middle)) continue;
            const auto first = [](float place, int size) {
                return std::clamp(static_cast<int>(place - 0.5F), 0, std::max(size - least, 0));
            };
            const int left = first((middle.x - sheet_.frame.left) / step_.x, image_.size.width);
            const int top = first((middle.y - sheet_.frame.top) / step_.y, image_.size.height);
            const Rgba colour = look.colour(number);
            for (int y = top; y < std::min(top + least, image_.size.height); ++y)
                for (int x = left; x < std::min(left + least, image_.size.width); ++x) image_.at(x, y) = colour;
        }
    }

    Image take() { return std::move(image_); }

  private:
    int samples(float length) const { return std::max(static_cast<int>(std::lround(length / pitch_)), 1); }
    Spot spot_of(int x, int y) const {
        return sheet_.spot_at({sheet_.frame.left + (static_cast<float>(x) + 0.5F) * step_.x,
                               sheet_.frame.top + (static_cast<float>(y) + 0.5F) * step_.y});
    }

    const Sheet& sheet_;
    float pitch_;
    Image image_;
    Point step_;
};

void draw_borders(Drawing& drawing, const Sheet& sheet, const CellLook& look, const Style& style) {
    const float half = style.bold() / 2;
    for_each_visible(sheet, [&](Spot spot, std::size_t number) {
        const auto parts_from = [&](Spot other) {
            const std::optional<std::size_t> neighbour = sheet.shape.number_at(other);
            return neighbour && look.group(*neighbour) != look.group(number);
        };
        const Area cell = sheet.area_at(spot);
        if (parts_from({spot.x + 1, spot.y}))
            drawing.fill({cell.right - half, cell.top, cell.right + half, cell.bottom}, style.grey(0.62F));
        if (parts_from({spot.x, spot.y + 1}))
            drawing.fill({cell.left, cell.bottom - half, cell.right, cell.bottom + half}, style.grey(0.62F));
    });
}

/// Every how many cells there is room for a label: a power of two, as tiles and warps are.
std::int64_t label_step(double cell, float label) {
    std::int64_t step = 1;
    while (static_cast<double>(step) * cell < label) step *= 2;
    return step;
}

}  // namespace

void draw_cells(Drawing& drawing, const Sheet& sheet, const CellLook& look, const Style& style) {
    if (sheet.frame.empty()) return;
    if (sheet.cell_width < std::max(0.35F * style.em, 6.0F)) {
        Raster raster(sheet, style);
        raster.sample(look, style);
        raster.enlarge_marked(look);
        return drawing.stretch(raster.take(), sheet.frame);
    }
    drawing.clip(sheet.frame);
    draw_boxes(drawing, sheet, look, style);
    if (look.group && look.cells_in_group > 1) draw_borders(drawing, sheet, look, style);
    for (int digits = std::clamp(static_cast<int>(sheet.cell_width / (0.7F * style.em)), 3, 7);
         digits >= 2 && look.text; --digits)
        if (write_texts(drawing, sheet, look, style, digits)) break;
    drawing.unclip();
}

void ring_cell(Drawing& drawing, const Sheet& sheet, std::size_t number, const Style& style) {
    Area cell = sheet.area_of(number);
    if (cell.grown(0.5F).within(sheet.frame).empty()) return;
    cell = cell.grown(std::max(0.35F * style.em - cell.width() / 2, style.bold() / 2));
    drawing.clip(sheet.frame.grown(0.5F * style.em));
    drawing.outline(cell.grown(1), style.bold() + 2, style.paper);
    drawing.outline(cell, style.bold(), style.ink.title);
    drawing.unclip();
}

void label_columns(Drawing& drawing, const Sheet& sheet, float y, const Style& style) {
    const Lettering lettering = style.small(0.5F);
    const SheetShape& shape = sheet.shape;
    if (shape.slices > 1 && sheet.cell_height < lettering.em) return;
    const std::int64_t step =
        label_step(sheet.cell_width, lettering.width(std::to_string(shape.columns - 1)) + 0.5F * lettering.em);
    const std::int64_t end = sheet.end_visible().x;
    for (std::int64_t x = sheet.first_visible().x; x < end;) {
        const std::int64_t column = x % (shape.columns + 1);
        const float middle = sheet.area_at({x, 0}).centre().x;
        if (column % step == 0 && column < shape.columns && middle >= sheet.frame.left && middle <= sheet.frame.right)
            drawing.write(std::to_string(column), {middle, y}, lettering);
        x += std::min(step - column % step, shape.columns + 1 - column);
    }
}

void label_rows(Drawing& drawing, const Sheet& sheet, const Style& style) {
    const Lettering lettering = style.small(1);
    const SheetShape& shape = sheet.shape;
    if (shape.slices > 1 && sheet.cell_height < lettering.em) return;
    const std::int64_t step =
        label_step(sheet.cell_height, lettering.em * (sheet.cell_height < lettering.em ? 1.6F : 1));
    const Spot first = sheet.first_visible();
    const Spot end = sheet.end_visible();
    const auto label = [&](std::int64_t y, std::int64_t row) {
        const float middle = sheet.area_at({0, y}).centre().y;
        if (row % step == 0 && middle >= sheet.frame.top && middle <= sheet.frame.bottom)
            drawing.write(std::to_string(row), {sheet.frame.left - 0.25F * style.em, middle}, lettering);
    };
    if (shape.slices == 1) {
        const std::int64_t low = shape.flip ? shape.rows - end.y : first.y;
        for (std::int64_t row = low / step * step; row < low + end.y - first.y; row += step)
            label(shape.flip ? shape.rows - 1 - row : row, row);
        return;
    }
    for (std::int64_t y = first.y; y < end.y; ++y)
        if (y % (shape.rows + 1) != 0) label(y, y % (shape.rows + 1) - 1);
}

void label_slices(Drawing& drawing, const Sheet& sheet, const Style& style, std::string_view form) {
    const SheetShape& shape = sheet.shape;
    const Lettering lettering = style.small();
    if (shape.slices == 1 || sheet.cell_height < lettering.em) return;
    const Spot first = sheet.first_visible();
    const Spot end = sheet.end_visible();
    for (std::int64_t down = first.y / (shape.rows + 1); down * (shape.rows + 1) < end.y; ++down) {
        for (std::int64_t across = first.x / (shape.columns + 1); across * (shape.columns + 1) < end.x; ++across) {
            const Area gap = sheet.area_at({across * (shape.columns + 1), down * (shape.rows + 1)});
            const Point at{std::max(gap.left, sheet.frame.left), gap.bottom - 0.6F * lettering.em};
            if (const std::int64_t slice = down * shape.across + across;
                slice < shape.slices && sheet.frame.grown(1).contains(at))
                drawing.write(with_replaced(form, "{}", std::to_string(slice)), at, lettering);
        }
    }
}

float row_labels_width(const SheetShape& shape, const Style& style) {
    return style.small().width(std::to_string(shape.rows - 1)) + 0.35F * style.em;
}

}  // namespace wf::diagram
