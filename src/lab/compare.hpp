#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "inspect/report.hpp"
#include "lab/outputs.hpp"
#include "lab/timing.hpp"
#include "play/frame_request.hpp"

namespace wf::lab {

/// What was measured of one of the two versions.
struct Version {
    std::optional<Timing> time;  ///< Only on a GPU.
    /// From `add_totals`. Its statistics are never of a sample. If there are none, the first finding says why.
    inspect::Report report;

    /// A sentence for whoever reads its figures: that it has an error, or why it has no totals. Empty if all is well.
    std::string caution() const;
};

struct Comparison {
    Version a;
    Version b;
    Difference difference;
    std::string uncompared;  ///< Why the results could not be compared, if they could not.
};

/// Runs two versions for their results and times, in the simulator if `device` is null or one of them is shuffled.
/// Throws an Error if one of them faults.
Comparison compare(const std::shared_ptr<gpu::Device>& device, bool guards, const play::FrameRequest& a,
                   const play::FrameRequest& b, const std::stop_token& stop = {});

/// Adds their reports, by watching every block in the simulator, in order. That can take far longer than `compare`.
void add_totals(Comparison& comparison, const play::FrameRequest& a, const play::FrameRequest& b,
                const std::stop_token& stop = {});

}  // namespace wf::lab
