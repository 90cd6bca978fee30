#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "launch/element_type.hpp"

namespace wf::reader {

inline constexpr std::size_t max_npy_bytes = std::size_t{256} << 20U;

struct NpyElements {
    std::vector<std::size_t> shape;  ///< Without the last axis, if that held the numbers of one element.
    std::vector<std::byte> bytes;    ///< In C's order.
};

/// Reads a NumPy file as elements of that type. Throws an Error that names the file and the cause.
NpyElements read_npy(const std::filesystem::path& path, const ElementType& element);

}  // namespace wf::reader
