#pragma once

#include "inspect/report.hpp"
#include "play/subject.hpp"

namespace wf::inspect {

/// Ends the finding with the guesses about the scene that can bear on it, unless it has them already.
void add_assumptions(const play::Subject& subject, Finding& finding);

}  // namespace wf::inspect
