#pragma once

#include "studio/export/job.hpp"

namespace wf::studio {

/// `run_export` for a web page. Each scene's first frame is run here as the page will run it, so that one which cannot
/// run there is refused now. `reach` hears the fraction done.
ExportResult export_web_page(const ExportRequest& request, const std::stop_token& stop,
                             const std::function<void(double)>& reach);

}  // namespace wf::studio
