#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <variant>
#include <vector>

#include "inspect/trace/thread_path.hpp"
#include "picture/placement.hpp"
#include "play/frame_request.hpp"

namespace wf::studio {

/// The warp behind a pixel or a finding, one of its lanes, and a place on its way through the source.
struct ChosenThread {
    play::FrameRequest request;
    std::optional<std::size_t> array;  ///< The one that is shown, among the trace's.
    std::optional<Pixel> pixel;        ///< Unset for a finding's thread that wrote none.
    std::string place;                 ///< The pixel in words.
    bool written = true;               ///< If not, the trace is of the thread whose place in the grid it is.
    std::optional<inspect::WarpTrace> trace;
    std::string trouble;        ///< Why there is no trace.
    std::vector<Pixel> pixels;  ///< Some of those that the warp wrote.

    int lane = 0;
    inspect::ThreadPath path;  ///< Of `lane`.
    std::size_t step = 0;

    /// Follows another lane of the warp, and moves to the pixel that it wrote.
    void choose_lane(int number);
    inspect::ThreadId thread() const;
    /// `Pixel (3, 4)`, `c[4][3]`, or that the thread wrote nothing.
    std::string title() const;
};

/// A pixel, whose writer is meant, or a thread.
using TraceStart = std::variant<Pixel, inspect::ThreadId>;

/// Throws Cancelled. Any other reason to fail is the result's `trouble`.
ChosenThread choose_thread(const play::FrameRequest& request, TraceStart start, const std::stop_token& stop = {});

}  // namespace wf::studio
