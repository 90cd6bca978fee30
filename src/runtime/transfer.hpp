#pragma once

#include <optional>

#include "runtime/runtime.hpp"

// What every copy and every memset comes to.

namespace wf::runtime {

/// Where the rows of a copy's source or destination start. The pitches matter only if there are several.
struct Rows {
    const void* first = nullptr;
    std::size_t pitch = 0;
    std::size_t slice_pitch = 0;
};

/// The stream of an asynchronous call; unset for one that waits.
using Queue = std::optional<cudaStream_t>;

// The extent's width is in bytes. Both throw a Refusal.
void copy(Call& call, Rows to, Rows from, cudaExtent extent, cudaMemcpyKind direction, Queue queue);
void fill(Call& call, Rows to, int value, cudaExtent extent, Queue queue);

}  // namespace wf::runtime
