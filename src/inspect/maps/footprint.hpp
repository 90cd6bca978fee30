#pragma once

#include <cstdint>
#include <optional>

#include "inspect/maps/write_map.hpp"

namespace wf::inspect {

/// The grid laid over an array, where the threads that write it were seen to tile it regularly. It extends what they
/// did to those that wrote nothing.
struct Footprint {
    enum class Form {
        rows,     ///< x runs across the array and y down it.
        columns,  ///< x runs down and y across.
        line,     ///< x runs through all the elements, row after row.
    };

    Form form = Form::rows;
    std::int64_t cell_width = 1;  ///< The elements of one thread.
    std::int64_t cell_height = 1;
    std::int64_t width = 0;  ///< What the whole grid covers; one long row for a `line`.
    std::int64_t height = 0;
    bool from_origin = false;  ///< It starts at the first element, and its rows are the array's.

    bool overhangs(const WriteMap& map) const;
    /// The thread whose cell holds that place, which may lie past the array; `no_thread` past the grid.
    ThreadId thread_at(Pixel pixel, const WriteMap& map) const;
};

std::optional<Footprint> find_footprint(const WriteMap& map);

}  // namespace wf::inspect
