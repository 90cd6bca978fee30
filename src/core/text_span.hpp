#pragma once

#include <cstddef>

namespace wf {

/// Bytes `begin` up to `end` of a text.
struct TextSpan {
    std::size_t begin = 0;
    std::size_t end = 0;

    std::size_t size() const { return end - begin; }
    bool empty() const { return begin == end; }
    bool operator==(const TextSpan&) const = default;
};

}  // namespace wf
