#pragma once

#include <cstdint>
#include <vector>

#include "core/geometry.hpp"

namespace wf {

/// Where and when one block ran, in seconds since the launch's first block started.
struct BlockRun {
    std::uint32_t multiprocessor = 0;
    double start = 0;
    double end = 0;
};

/// How a GPU really ran one launch.
struct Schedule {
    Dim3 grid;
    std::vector<BlockRun> blocks;  ///< In the grid's order, x first.
    double seconds = 0;            ///< When the last block ended.
};

}  // namespace wf
