#pragma once

#include <optional>
#include <string>
#include <variant>

#include "inspect/trace/thread_path.hpp"
#include "picture/placement.hpp"
#include "studio/inspect/live_frame.hpp"
#include "studio/worker.hpp"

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

/// Follows the chosen thread in the background, and again after each change.
class BackgroundTrace {
  public:
    explicit BackgroundTrace(const Wake& wake) : worker_(wake) {}

    void choose(std::optional<TraceStart> start);
    void update(const LiveFrame& live_frame);

    /// Null until something has been chosen and traced.
    ChosenThread* chosen() { return chosen_ ? &*chosen_ : nullptr; }
    bool busy() const { return worker_.busy(); }

  private:
    std::optional<TraceStart> start_;
    play::FrameRequest asked_;
    std::optional<ChosenThread> chosen_;
    Worker<ChosenThread> worker_;
};

}  // namespace wf::studio
