#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>

#include "inspect/maps/costs.hpp"
#include "inspect/maps/write_map.hpp"
#include "inspect/report.hpp"
#include "play/frame_request.hpp"
#include "sim/executor.hpp"

namespace wf::inspect {

/// All that watching one frame reveals.
struct Inspection {
    Report report;
    std::shared_ptr<const WriteMap> writes;  ///< Null, and `costs` incomplete, unless the frame ran to its end.
    Costs costs;
};

struct InspectionOptions {
    std::stop_token stop;
    std::uint64_t instruction_limit = sim::Options().instruction_limit;
    /// The request's program compiled with `-G`, for a caller that has it already.
    std::shared_ptr<const compile::Program> debug_program;
};

/// Whatever is wrong with the request becomes a finding. Throws Cancelled.
Inspection examine(const play::FrameRequest& request, const InspectionOptions& options = {});

}  // namespace wf::inspect
