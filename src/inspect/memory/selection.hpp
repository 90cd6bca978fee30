#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "inspect/memory/survey.hpp"

namespace wf::inspect {

/// What the user asks about. It is written as its parts with dots between: `c[3][5]`, `pixel(40,20)`, `block(1,2)`,
/// `block(1,2).warp(3)`, `block(1,2).thread(4,5)`, `block(1,2).tile[3][5]` or `launch(2).c[3][5]`. Only launches count
/// from 1 there.
struct Selection {
    std::optional<std::size_t> launch;
    std::optional<Dim3> block;
    /// With a block, at most one of these three. A cell needs none.
    std::optional<std::uint32_t> warp;
    std::optional<std::uint32_t> thread;  ///< Its number in the block.
    std::optional<Cell> cell;

    bool operator==(const Selection&) const = default;
};

/// Empty text selects nothing. Throws an Error that says what there is to choose from.
Selection parse_selection(std::string_view text, const Survey& survey);
/// With no spaces.
std::string to_string(const Selection& selection, const Survey& survey);

/// In rising order, the launches that the selection can be of. Throws an Error that says why, if there are none.
std::vector<std::size_t> launches_for(const Selection& selection, const Survey& survey);
/// As a selection names it: `c[3][5]`. Even a guessed shape gives it all its indices.
std::string to_string(Cell cell, const Survey& survey);
/// One for each of the array's dimensions.
std::vector<std::size_t> indices_of(const Array& array, std::size_t element);

}  // namespace wf::inspect
