#include "studio/array_thumbnail.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "core/text.hpp"
#include "picture/backdrop.hpp"
#include "picture/palette.hpp"

namespace wf::studio {
namespace {

using inspect::Cell;
using LitCells = std::map<Cell, Rgba>;

constexpr Rgba low_shade{38, 45, 62};
constexpr Rgba high_shade{104, 118, 148};

/// One array, with a number from 0 to 1 for each element.
struct SmallArray {
    std::uint32_t index = 0;
    std::size_t rows = 1;
    std::size_t columns = 1;
    std::vector<float> levels;
};

LitCells lit_cells(const inspect::Survey& survey, const inspect::Trace& trace) {
    const inspect::Selection& selection = trace.selection;
    LitCells lit;
    if (selection.cell) {
        for (const inspect::Source& source : trace.sources) lit[source.cell] = palette::sky;
        lit[*selection.cell] = palette::orange;
    }
    if (selection.cell || !selection.block) return lit;
    const auto is_selected = [&](std::uint32_t thread) {
        return selection.thread.value_or(thread) == thread &&
               selection.warp.value_or(thread / warp_size) == thread / warp_size;
    };
    for (const inspect::Phase& phase : trace.history->phases) {
        for (const inspect::WarpAccess& access : phase.accesses) {
            for (std::uint32_t lane = 0; lane < warp_size; ++lane) {
                if ((access.lanes >> lane & 1U) == 0 || !is_selected(access.warp * warp_size + lane)) continue;
                const auto element = survey.arrays()[access.array].element_at(access.offsets[lane]);
                if (!element) continue;
                lit[{access.array, static_cast<std::uint32_t>(*element)}] =
                    access.kind == AccessKind::load ? palette::sky : palette::orange;
            }
        }
    }
    return lit;
}

/// The first number of each element when the launch, or for shared memory the traced block, has ended.
std::vector<double> last_numbers(const inspect::Survey& survey, const inspect::Trace& trace, std::uint32_t index) {
    const inspect::SurveyedArray& array = survey.arrays()[index];
    std::vector<double> numbers(array.count());
    if (array.element.members.empty()) return numbers;
    if (array.space == ptx::Space::shared) {
        for (const inspect::Phase& phase : trace.history->phases)
            for (const inspect::Change& change : phase.changes)
                if (change.cell.array == index)
                    numbers.at(change.cell.element) = array.element.numbers(change.value.data()).front();
        return numbers;
    }
    const std::span<const std::byte> bytes = survey.before(trace.launch + 1, index);
    for (std::size_t i = 0; i < numbers.size() && array.offset_of(i) + array.element.bytes <= bytes.size(); ++i)
        numbers[i] = array.element.numbers(&bytes[array.offset_of(i)]).front();
    return numbers;
}

SmallArray small_array(const inspect::Survey& survey, const inspect::Trace& trace, std::uint32_t index) {
    const inspect::SurveyedArray& array = survey.arrays()[index];
    const std::size_t columns = array.shape.empty() ? 1 : array.shape.back();
    SmallArray small{index, array.count() / columns, columns, {}};
    std::vector<double> numbers = last_numbers(survey, trace, index);
    // Its banks are what tells a padded tile from a plain one.
    if (array.space == ptx::Space::shared && small.rows > 1) {
        for (std::size_t i = 0; i < numbers.size(); ++i)
            numbers[i] = static_cast<double>((array.shared_offset + array.offset_of(i)) / 4 % warp_size);
    }
    for (double& number : numbers) number = std::isfinite(number) ? std::abs(number) : 0;
    const double largest = std::ranges::max(numbers);
    for (const double number : numbers) small.levels.push_back(largest > 0 ? static_cast<float>(number / largest) : 0);
    return small;
}

/// What is only read comes first, then shared memory, and then what is written.
std::vector<SmallArray> small_arrays(const inspect::Survey& survey, const inspect::Trace& trace) {
    const auto launch_uses = survey.uses(trace.launch);
    std::vector<inspect::ArrayUse> uses(launch_uses.begin(), launch_uses.end());
    std::ranges::stable_sort(uses, {}, [&](const inspect::ArrayUse& use) {
        return survey.arrays()[use.array].space == ptx::Space::shared ? 1 : use.written ? 2 : 0;
    });
    std::vector<SmallArray> arrays;
    for (const inspect::ArrayUse& use : uses)
        if (survey.arrays()[use.array].count() > 0) arrays.push_back(small_array(survey, trace, use.array));
    return arrays;
}

Rgba colour_or_lit(const LitCells& lit, const SmallArray& array, std::size_t element, Rgba usual) {
    const auto found = lit.find({array.index, static_cast<std::uint32_t>(element)});
    return found == lit.end() ? usual : found->second;
}

/// Each row is centred, and lies below the one before.
void draw_small_rows(Drawing& drawing, Area room, const std::vector<SmallArray>& arrays, const LitCells& lit) {
    const auto longest = static_cast<float>(std::ranges::max(arrays, {}, &SmallArray::columns).columns);
    const float pitch = std::max(std::floor(room.width() / longest), 1.0F);
    const float gap = room.height() / 16;
    const float height = (room.height() + gap) / static_cast<float>(arrays.size()) - gap;
    for (const SmallArray& array : arrays) {
        const Area strip = room.cut_top(height);
        room.cut_top(gap);
        float left = std::round(strip.centre().x - pitch * static_cast<float>(array.columns) / 2);
        for (std::size_t i = 0; i < array.columns; ++i, left += pitch) {
            const float top = strip.bottom - height * (0.08F + 0.92F * array.levels[i]);
            drawing.fill({left, top, left + pitch - std::floor(pitch / 5), strip.bottom},
                         colour_or_lit(lit, array, i, blended(low_shade, high_shade, 0.6F)));
        }
    }
}

/// Side by side, all with cells of one size.
void draw_small_matrices(Drawing& drawing, Area room, const std::vector<SmallArray>& arrays, const LitCells& lit) {
    const float gap = std::round(room.width() / 36);
    const float gaps = gap * static_cast<float>(arrays.size() - 1);
    float columns = 0;
    for (const SmallArray& array : arrays) columns += static_cast<float>(array.columns);
    const auto tallest = static_cast<float>(std::ranges::max(arrays, {}, &SmallArray::rows).rows);
    const float fitting = std::min((room.width() - gaps) / columns, room.height() / tallest);
    const bool has_lines = fitting >= 4;
    const float pitch = has_lines ? std::floor(fitting) : fitting;
    const float side = has_lines ? pitch - 1 : pitch;
    float left = std::round(room.centre().x - (pitch * columns + gaps) / 2);
    for (const SmallArray& array : arrays) {
        const float top = std::round(room.centre().y - pitch * static_cast<float>(array.rows) / 2);
        for (std::size_t i = 0; i < array.levels.size(); ++i) {
            const std::size_t row = i / array.columns;
            const float x = left + pitch * static_cast<float>(i % array.columns);
            const float y = top + pitch * static_cast<float>(row);
            drawing.fill({x, y, x + side, y + side},
                         colour_or_lit(lit, array, i, blended(low_shade, high_shade, array.levels[i])));
        }
        left += pitch * static_cast<float>(array.columns) + gap;
    }
}

Area inside_margins(const Drawing& drawing) { return drawing.whole().grown(-drawing.whole().height() / 12); }

}  // namespace

Drawing draw_array_thumbnail(const inspect::Survey& survey, const inspect::Trace& trace, Size size) {
    Drawing drawing(size);
    const std::vector<SmallArray> arrays = small_arrays(survey, trace);
    if (arrays.empty()) return drawing;
    if (std::ranges::max(arrays, {}, &SmallArray::rows).rows == 1) {
        draw_small_rows(drawing, inside_margins(drawing), arrays, lit_cells(survey, trace));
    } else {
        draw_small_matrices(drawing, inside_margins(drawing), arrays, lit_cells(survey, trace));
    }
    return drawing;
}

Drawing draw_printed_thumbnail(std::string_view printed, Size size) {
    constexpr std::size_t most_lines = 6;
    Drawing drawing(size);
    Area room = inside_margins(drawing);
    const float height = room.height() / most_lines;
    const Lettering lettering{0.72F * height, palette::sky, Face::mono};
    std::vector<std::string_view> lines = split(printed, "\n");
    lines.resize(std::min(lines.size(), most_lines));
    for (const std::string_view line : lines) {
        const Area strip = room.cut_top(height);
        drawing.write(lettering.shortened(std::string(line), strip.width()), {strip.left, strip.centre().y}, lettering);
    }
    return drawing;
}

}  // namespace wf::studio
