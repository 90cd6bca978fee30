#pragma once

#include <optional>

#include "inspect/evidence.hpp"
#include "inspect/stage.hpp"

namespace wf::inspect {

/// The `not-finite` finding, from the values in `frame` and those that the probes saw turned into colours. To find
/// where the first of them arose, it runs that pixel's block again on `stage`, which has the `-G` program.
std::optional<Finding> find_not_finite(const Evidence& evidence, const Frame& frame, Stage& stage);

}  // namespace wf::inspect
