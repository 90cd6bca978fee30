#include "studio/inspect/background_check.hpp"

#include "check/fixes/try_fixes.hpp"
#include "check/frame.hpp"
#include "studio/debounce.hpp"

namespace wf::studio {
namespace {

/// Of a launch that takes longer than this, a sample is shown first.
constexpr std::chrono::seconds first_answer(2);

}  // namespace

void BackgroundCheck::update(const LiveFrame& live_frame) {
    if (!live_frame.request.program) {
        worker_.cancel();
        fixer_.cancel();
        asked_ = {};
        inspection_.reset();
        return;
    }
    if (live_frame.outdates(asked_)) {
        asked_ = live_frame.request;
        fixer_.cancel();
        worker_.submit([request = asked_](const std::stop_token& stop) -> inspect::Inspection {
            // While a slider is dragged or a word is typed, the cores belong to the picture.
            debounce(250, stop);
            inspect::Inspection first = check::examine_frame(
                request,
                {.stop = stop, .watch_until = std::chrono::steady_clock::now() + first_answer, .cost_maps = true});
            if (first.report.is_sampled()) first.report.findings.back().fix = "Wait: the others are being watched now.";
            return first;
        });
    }
    if (std::optional<inspect::Inspection> inspection = worker_.take()) {
        inspection_ = std::make_shared<const inspect::Inspection>(std::move(*inspection));
        inspected_ = asked_;
        if (inspected_.program && inspection_->report.is_sampled())
            worker_.submit([request = asked_](const std::stop_token& stop) {
                return check::examine_frame(request, {.stop = stop, .cost_maps = true});
            });
        else if (inspected_.program && check::may_have_fixes(inspection_->report))
            fixer_.submit([request = inspected_, found = inspection_](const std::stop_token& stop) {
                inspect::Inspection fixed = *found;
                check::try_fixes(request, {.stop = stop}, fixed.report);
                return fixed;
            });
    }
    if (std::optional<inspect::Inspection> fixed = fixer_.take())
        inspection_ = std::make_shared<const inspect::Inspection>(std::move(*fixed));
}

}  // namespace wf::studio
