#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "launch/array.hpp"

namespace wf::scene {

/// Holds every double and every 64-bit integer exactly.
using ExactNumber = long double;

/// A number, or a pair of braces with what is between them.
struct ListItem {
    ExactNumber number = 0;
    bool braces = false;
    std::vector<ListItem> items;
};

/// The whole numbers from `low` to `high`, both included.
struct WholeRange {
    std::int32_t low = 0;
    std::int32_t high = 0;
};

/// What an array holds before the first launch.
struct Contents {
    enum class Kind { zeros, random, index, list, table };

    Kind kind = Kind::zeros;
    std::uint64_t seed = 0;
    std::optional<WholeRange> drawn_from;  ///< Unset: random numbers span what suits their type.
    ListItem list;
    std::vector<std::byte> table;         ///< Whole elements: what the host copies in, or what `file` holds.
    std::filesystem::path file;           ///< A .npy file.
    std::vector<std::size_t> file_shape;  ///< In elements.
};

/// One number of an element.
struct NumberSlot {
    Scalar scalar;
    std::size_t offset;
};

/// The numbers of an element, in the order in which a list gives them.
std::vector<NumberSlot> number_slots(const ElementType& element);

/// Writes the number as the device holds it. A real is rounded, and anything else that does not fit throws an Error.
void store_exactly(Scalar scalar, ExactNumber number, std::byte* place);
ExactNumber load_exactly(Scalar scalar, const std::byte* place);

/// Throws an Error if a list, a file or a range does not fit the array.
void check_contents(const Contents& contents, const Array& array);

/// The array's first bytes. Those after them are zero.
std::vector<std::byte> first_bytes(const Contents& contents, const Array& array);

}  // namespace wf::scene
