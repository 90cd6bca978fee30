#pragma once

#include <memory>
#include <stop_token>
#include <vector>

#include "gpu/device.hpp"
#include "launch/schedule.hpp"
#include "play/frame_request.hpp"

namespace wf::lab {

/// How the card runs the main launch. Recording makes each block a little slower.
Schedule record_schedule(const std::shared_ptr<gpu::Device>& device, bool guards, const play::FrameRequest& request,
                         const std::stop_token& stop = {});

/// Numbers in rows, for a heat map.
struct Table {
    int rows = 0;
    int columns = 0;
    std::vector<double> values;
};

/// A row for each multiprocessor, with the mean number of blocks on it in each of `columns` stretches of the launch.
Table timeline(const Schedule& schedule, int columns);

enum class BlockFact { multiprocessor, start, duration };

/// One fact of each block, laid out as the grid is; z follows y. A larger grid than `most` a side is sampled.
Table block_map(const Schedule& schedule, BlockFact fact, int most);

}  // namespace wf::lab
