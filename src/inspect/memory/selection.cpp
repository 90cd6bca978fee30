#include "inspect/memory/selection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"

namespace wf::inspect {
namespace {

/// `block(1,2)`, `c[3][5]` or `total`.
struct SelectionPart {
    std::string_view text;
    std::string_view name;
    bool is_call = false;
    std::vector<std::int64_t> numbers;
};

[[noreturn]] void refuse_form(std::string_view text) {
    throw Error(
        fmt::format("'{}' is not a selection. Write one such as c[3][5], pixel(40,20), block(1,2), "
                    "block(1,2).warp(3), block(1,2).thread(4,5), block(1,2).tile[3][5] or launch(2).c[3][5].",
                    text));
}

SelectionPart read_selection_part(std::string_view text, std::string_view whole) {
    const std::size_t open = std::min(text.find_first_of("(["), text.size());
    SelectionPart part{text, trim(text.substr(0, open)), text.substr(open).starts_with('(')};
    if (part.name.empty()) refuse_form(whole);
    for (std::string_view rest = text.substr(open); !rest.empty();) {
        const std::size_t close = rest.find(part.is_call ? ')' : ']');
        if (close == std::string_view::npos || (!part.is_call && rest[0] != '[') ||
            (part.is_call && close + 1 != rest.size()))
            refuse_form(whole);
        for (const std::string_view number : split(rest.substr(1, close - 1), ",")) {
            const std::optional<std::int64_t> value = to_number<std::int64_t>(number);
            if (!value) refuse_form(whole);
            part.numbers.push_back(*value);
        }
        rest = trim(rest.substr(close + 1));
    }
    return part;
}

std::string short_coordinates(Dim3 index, Dim3 shape) {
    const std::array all{index.x, index.y, index.z};
    return fmt::format("({})", fmt::join(std::span(all).first(shape.z > 1 ? 3 : shape.y > 1 ? 2 : 1), ","));
}

bool lies_in(Dim3 index, Dim3 shape) { return index.x < shape.x && index.y < shape.y && index.z < shape.z; }

/// `block(0,0) to block(3,2)`
std::string choices_in(std::string_view word, Dim3 shape) {
    const std::string first = fmt::format("{}{}", word, short_coordinates({0, 0, 0}, shape));
    if (shape.count() == 1) return fmt::format("There is only {}.", first);
    return fmt::format("Choose from {} to {}{}.", first, word,
                       short_coordinates({shape.x - 1, shape.y - 1, shape.z - 1}, shape));
}

/// Numbers that no index can be become one that no shape has.
Dim3 index_from(const SelectionPart& part, std::size_t most) {
    if (part.numbers.size() > most)
        throw Error(fmt::format("'{}' has too many numbers: {} takes at most {}.", part.text, part.name, most));
    std::array<std::uint32_t, 3> index{};
    for (std::size_t axis = 0; axis < part.numbers.size(); ++axis)
        index[axis] =
            std::in_range<std::uint32_t>(part.numbers[axis]) ? static_cast<std::uint32_t>(part.numbers[axis]) : ~0U;
    return {index[0], index[1], index[2]};
}

bool is_used(const Survey& survey, std::size_t launch, std::uint32_t array) {
    return std::ranges::count(survey.uses(launch), array, &ArrayUse::array) > 0;
}

std::vector<std::uint32_t> arrays_in_use(const Survey& survey) {
    std::vector<std::uint32_t> arrays;
    for (std::size_t launch = 0; launch < survey.sequence().launches.size(); ++launch)
        for (const ArrayUse& use : survey.uses(launch))
            if (std::ranges::count(arrays, use.array) == 0) arrays.push_back(use.array);
    return arrays;
}

std::string array_choices(const Survey& survey) {
    std::vector<std::string> names;
    for (const std::uint32_t index : arrays_in_use(survey)) {
        const Array& array = survey.arrays()[index];
        std::string& name = names.emplace_back(array.name);
        for (const std::size_t extent : array.shape) name += fmt::format("[{}]", extent);
    }
    return names.empty() ? "The kernel uses none." : fmt::format("Choose from {}.", fmt::join(names, ", "));
}

Cell element_named(const SelectionPart& part, const Survey& survey) {
    const std::vector<std::uint32_t> used = arrays_in_use(survey);
    const auto found = std::ranges::find(
        used, part.name, [&](std::uint32_t array) { return std::string_view(survey.arrays()[array].name); });
    if (found == used.end())
        throw Error(fmt::format("No launch uses an array '{}'. {}", part.name, array_choices(survey)));
    const Array& array = survey.arrays()[*found];
    // A single index counts through all the elements, as the kernel's own pointer does.
    const std::vector<std::size_t> shape =
        part.numbers.size() == 1 && !array.shape.empty() ? std::vector{array.count()} : array.shape;
    bool inside = part.numbers.size() == shape.size();
    std::size_t element = 0;
    for (std::size_t axis = 0; inside && axis < shape.size(); ++axis) {
        inside = part.numbers[axis] >= 0 && std::cmp_less(part.numbers[axis], shape[axis]);
        element = element * shape[axis] + static_cast<std::size_t>(part.numbers[axis]);
    }
    if (inside) return {*found, static_cast<std::uint32_t>(element)};
    if (array.shape.empty()) throw Error(fmt::format("'{0}' is no array. Write only {0}.", array.name));
    throw Error(fmt::format("'{}' is not an element. Choose from {} to {}.{}", part.text,
                            to_string({*found, 0}, survey),
                            to_string({*found, static_cast<std::uint32_t>(array.count() - 1)}, survey),
                            array.shape_origin == Origin::guessed ? " That shape is a guess." : ""));
}

/// The picture is the last array of pixels that is an output, or else the last that is written.
Cell pixel_named(const SelectionPart& part, const Survey& survey) {
    std::optional<std::uint32_t> picture;
    for (std::size_t launch = 0; launch < survey.sequence().launches.size(); ++launch) {
        for (const ArrayUse& use : survey.uses(launch)) {
            const Array& array = survey.arrays()[use.array];
            if (array.pixels && (array.output || (use.written && !(picture && survey.arrays()[*picture].output))))
                picture = use.array;
        }
    }
    if (!picture) throw Error(fmt::format("There is no picture, so name an element. {}", array_choices(survey)));
    const std::vector<std::size_t>& shape = survey.arrays()[*picture].shape;
    const Dim3 size{static_cast<std::uint32_t>(shape.back()), static_cast<std::uint32_t>(shape.front())};
    const Dim3 at = index_from(part, 2);
    if (part.numbers.size() != 2 || !lies_in(at, size))
        throw Error(fmt::format("'{}' is not in the picture. Choose from pixel(0,0) to pixel({},{}).", part.text,
                                size.x - 1, size.y - 1));
    return {*picture, flatten(at, size)};
}

void select_in_block(const SelectionPart& part, Selection& selection, const Survey& survey) {
    if (!selection.block) throw Error(fmt::format("Name the block first, as in block(0).{}.", part.text));
    const Grid& grid = survey.numbering().grids()[launches_for(selection, survey).back()];
    const bool is_warp = part.name == "warp";
    const Dim3 shape = is_warp ? Dim3{grid.block_warps} : grid.shape.block;
    const Dim3 index = index_from(part, is_warp ? 1 : 3);
    if (!lies_in(index, shape))
        throw Error(fmt::format("A block has no {}. {}", part.text, choices_in(part.name, shape)));
    (is_warp ? selection.warp : selection.thread) = flatten(index, shape);
}

}  // namespace

Selection parse_selection(std::string_view text, const Survey& survey) {
    Selection selection;
    if (trim(text).empty()) return selection;
    for (const std::string_view piece : split(text, ".")) {
        const SelectionPart part = read_selection_part(trim(piece), text);
        if (selection.warp || selection.thread || selection.cell) refuse_form(text);
        if (!part.is_call) {
            selection.cell = element_named(part, survey);
        } else if (part.name == "pixel") {
            selection.cell = pixel_named(part, survey);
        } else if (part.name == "launch" && !selection.launch && !selection.block) {
            selection.launch = std::size_t{index_from(part, 1).x} - 1;
        } else if (part.name == "block" && !selection.block) {
            selection.block = index_from(part, 3);
        } else if (part.name == "warp" || part.name == "thread") {
            select_in_block(part, selection, survey);
        } else {
            refuse_form(text);
        }
    }
    launches_for(selection, survey);
    return selection;
}

std::vector<std::size_t> launches_for(const Selection& selection, const Survey& survey) {
    const std::vector<Grid>& grids = survey.numbering().grids();
    if (grids.empty()) throw Error("Nothing is launched, so there is nothing to select.");
    if (selection.launch >= grids.size())
        throw Error(grids.size() == 1
                        ? "There is only launch(1)."
                        : fmt::format("There is no such launch. Choose from launch(1) to launch({}).", grids.size()));
    const std::optional<Cell> cell = selection.cell;
    if (cell && (cell->array >= survey.arrays().size() || cell->element >= survey.arrays()[cell->array].count()))
        throw Error(fmt::format("There is no such element. {}", array_choices(survey)));

    std::vector<std::size_t> launches;
    for (const Grid& grid : grids) {
        // A global array holds a value even in a launch that is not given it.
        const bool has_cell = !cell || is_used(survey, grid.launch, cell->array) ||
                              (selection.launch && survey.arrays()[cell->array].space != ptx::Space::shared);
        if (selection.launch.value_or(grid.launch) == grid.launch && has_cell) launches.push_back(grid.launch);
    }
    if (launches.empty() && cell)
        throw Error(fmt::format("{} '{}'.", selection.launch ? "That launch does not use" : "No launch uses",
                                survey.arrays()[cell->array].name));
    const Grid& last = grids[launches.back()];
    std::erase_if(launches, [&](std::size_t launch) {
        return !lies_in(selection.block.value_or(Dim3{0, 0, 0}), grids[launch].shape.grid);
    });
    if (launches.empty())
        throw Error(fmt::format("The grid has no such block. {}", choices_in("block", last.shape.grid)));
    const Grid& chosen = grids[launches.back()];
    if (selection.warp >= chosen.block_warps || selection.thread >= chosen.block_threads)
        throw Error(fmt::format("A block has only {}, in {}.", counted(chosen.block_threads, "thread"),
                                counted(chosen.block_warps, "warp")));
    return launches;
}

std::vector<std::size_t> indices_of(const Array& array, std::size_t element) {
    std::vector<std::size_t> indices(array.shape.size());
    for (std::size_t axis = indices.size(); axis-- > 0; element /= array.shape[axis])
        indices[axis] = element % array.shape[axis];
    return indices;
}

std::string to_string(Cell cell, const Survey& survey) {
    const Array& array = survey.arrays()[cell.array];
    std::string text = array.name;
    for (const std::size_t index : indices_of(array, cell.element)) text += fmt::format("[{}]", index);
    return text;
}

std::string to_string(const Selection& selection, const Survey& survey) {
    std::vector<std::string> parts;
    if (selection.launch) parts.push_back(fmt::format("launch({})", *selection.launch + 1));
    if (selection.block) {
        const LaunchShape& shape = survey.numbering().grids()[launches_for(selection, survey).back()].shape;
        parts.push_back("block" + short_coordinates(*selection.block, shape.grid));
        if (selection.warp) parts.push_back(fmt::format("warp({})", *selection.warp));
        if (selection.thread)
            parts.push_back("thread" + short_coordinates(index_in(shape.block, *selection.thread), shape.block));
    }
    if (selection.cell) parts.push_back(to_string(*selection.cell, survey));
    return fmt::format("{}", fmt::join(parts, "."));
}

}  // namespace wf::inspect
