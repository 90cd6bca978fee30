#pragma once

#include <functional>
#include <stop_token>

#include "studio/export/job.hpp"

namespace wf::studio {

/// `run_export` for the memory view, which is always made in the simulator. A film plays the snapshot's tour while the
/// scene's time stands still. If the view names a step, or a control is swept, the time runs instead. `reach` hears the
/// fraction done.
ExportResult export_memory(const ExportRequest& request, const std::stop_token& stop,
                           const std::function<void(double)>& reach);

}  // namespace wf::studio
