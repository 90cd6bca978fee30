#pragma once

#include <string>
#include <vector>

#include "diagram/snapshot.hpp"

namespace wf::diagram {

/// What a snapshot shows, in words.
struct Caption {
    std::string headline;
    std::string detail;  ///< Empty if nothing is selected.
};

Caption caption_of(const Snapshot& snapshot);

struct KeyEntry {
    Mark mark = Mark::none;
    std::string meaning;
};

/// What the colours mean for this selection.
std::vector<KeyEntry> key_of(const Snapshot& snapshot);

/// The element's numbers in about that many digits each, with `separator` between. Empty if it holds nothing yet.
std::string numbers_of(const ArrayState& state, std::size_t element, int digits, std::string_view separator);

/// `c[3][5] = 42`, or `pixel (3, 4) = {255, 0, 0}`.
std::string element_with_value(const ArrayState& state, std::size_t element);

/// `block (1, 0)`
std::string block_in_words(const inspect::Grid& grid, std::uint32_t number);

}  // namespace wf::diagram
