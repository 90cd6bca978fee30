#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>

#include "inspect/costs.hpp"
#include "inspect/report.hpp"
#include "inspect/write_map.hpp"
#include "play/subject.hpp"
#include "sim/executor.hpp"

namespace wf::inspect {

/// All that watching one frame reveals.
struct Survey {
    Report report;
    std::shared_ptr<const WriteMap> writes;  ///< Null, and `costs` incomplete, unless the frame ran to its end.
    Costs costs;
};

struct SurveyOptions {
    std::stop_token stop;
    std::uint64_t instruction_limit = sim::Options().instruction_limit;
    /// The subject's program compiled with `-G`, for a caller that has it already.
    std::shared_ptr<const compile::Program> debug_program;
};

/// Whatever is wrong with the subject becomes a finding. Throws Cancelled.
Survey survey(const play::Subject& subject, const SurveyOptions& options = {});

}  // namespace wf::inspect
