#pragma once

#include "inspect/inspection.hpp"
#include "play/frame_request.hpp"

namespace wf::check {

/// Whether `try_fixes` may find anything to try.
bool may_have_fixes(const inspect::Report& report);

/// Makes each finding's proposals on a copy of the source, and checks the copy. The first that compiles, removes the
/// finding and makes nothing worse becomes its `edit`. `report` is that of the request. Throws Cancelled.
void try_fixes(const play::FrameRequest& request, const inspect::InspectionOptions& options, inspect::Report& report);

}  // namespace wf::check
