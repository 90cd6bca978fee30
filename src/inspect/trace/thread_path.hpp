#pragma once

#include <optional>
#include <string>
#include <vector>

#include "inspect/trace/warp_trace.hpp"

namespace wf::inspect {

/// One line as one thread ran it.
struct PathLine {
    std::size_t step = 0;  ///< Into the trace.
    int line = 0;          ///< In the main source; 0 for a header or the generated kernel.
    int depth = 0;
    std::string code;
    std::vector<std::string> results;  ///< `x = 53`, `writes pixel (53, 20)`.
};

/// One step from the thread's place in the grid to its place in an array.
struct IndexStep {
    int line = 0;         ///< As in `PathLine`.
    std::string formula;  ///< `x = blockIdx.x * blockDim.x + threadIdx.x`
    std::string numbers;  ///< `3 * 16 + 5`
    std::string result;   ///< `53`; empty for a pointer.
};

struct ThreadPath {
    std::vector<PathLine> lines;
    std::vector<IndexStep> index;        ///< Empty if the thread did not store to the array.
    std::optional<std::size_t> element;  ///< Where that store starts, unless it was dropped.
};

/// What one lane of a trace did. The index arithmetic is that of its store to `element` of the sequence's `array`, or
/// else of its first store there.
ThreadPath follow_thread(const WarpTrace& trace, int lane, std::optional<std::size_t> array,
                         std::optional<std::size_t> element = {});

}  // namespace wf::inspect
