#pragma once

#include <cstdint>
#include <optional>
#include <stop_token>
#include <vector>

#include "inspect/report.hpp"
#include "inspect/run/numbering.hpp"
#include "picture/frame.hpp"
#include "picture/placement.hpp"
#include "play/frame_request.hpp"

namespace wf::inspect {

/// How far apart, in bytes, neighbouring threads along one axis were seen to start writing.
struct Stride {
    std::optional<std::int64_t> thread;  ///< Within a block. Unset if it varies, or if no two such threads wrote.
    std::optional<std::int64_t> block;   ///< Between the same thread of neighbouring blocks.
    /// Between neighbours anywhere in the grid, if that is one constant.
    std::optional<std::int64_t> overall;
};

/// What the launch that did most of the pattern was seen to do.
struct WritePattern {
    std::size_t launch = 0;
    std::uint32_t writers = 0;           ///< Threads that stored to the picture, or tried to.
    std::uint64_t bytes = 0;             ///< That they stored.
    int line = 0;                        ///< Of the first store.
    std::optional<std::int64_t> origin;  ///< Where the launch's first thread starts writing.
    Stride x;
    Stride y;
};

/// Which thread wrote each pixel.
struct WriteMap {
    Layout layout;
    Numbering numbering;
    std::vector<ThreadId> writers;  ///< `no_thread` where none did; of several, the highest.
    WritePattern pattern;

    const Grid& grid() const { return numbering.grids()[pattern.launch]; }
    /// `no_thread` outside the picture too.
    ThreadId writer(Pixel pixel) const;
    Pixel pixel(std::size_t index) const;
    PixelSet written_by(const IndexSet& threads) const;
};

/// The cheapest observed run: only the accesses of the optimised program, on every core. Throws as `ObservedRun` does.
WriteMap map_writes(const play::FrameRequest& request, const std::stop_token& stop = {});

/// `(3, 4)`
std::string to_string(Pixel pixel);

}  // namespace wf::inspect
