#include "ui/lab/schedule_page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ui/lab/plots.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

constexpr int schedule_cells = 120;

void draw_sm_timeline(const lab::Table& timeline, double seconds) {
    heading("Each SM over time");
    const double most = std::ranges::max(timeline.values);
    {
        const Font font(Face::regular, 0.8F);
        const bool brief = seconds < 1e-3;
        if (begin_still_plot("##timeline", em(10), brief ? "µs" : "ms", "SM",
                             ImPlotAxisFlags_NoGridLines | ImPlotAxisFlags_NoTickMarks, PlotRows::down)) {
            plot_table(timeline, most, {seconds * (brief ? 1e6 : 1e3), static_cast<double>(timeline.rows)});
            ImPlot::EndPlot();
        }
    }
    table_legend("0", fmt::format("{:.0f}", most), "Blocks at once");
}

}  // namespace

void SchedulePage::update() {
    if (auto schedule = worker_.take()) {
        timeline_ = lab::timeline(*schedule, schedule_cells);
        schedule_ = std::make_shared<const Schedule>(std::move(*schedule));
    }
}

void SchedulePage::keep_only_for(const compile::Program* program, const scene::Plan& plan) {
    if (!recorded_ || (recorded_->request.program.get() == program && recorded_->plan == plan)) return;
    worker_.cancel();
    recorded_.reset();
    schedule_.reset();
}

void SchedulePage::draw(const LabSetup& setup, CommandQueue& commands) {
    ImGui::BeginDisabled(!setup.device || worker_.busy());
    if (button("Record a launch", {}, schedule_ ? Look::plain : Look::primary, schedule_ ? 0 : -1)) {
        recorded_ = setup;
        worker_.submit([setup](const std::stop_token& stop) {
            return lab::record_schedule(setup.device, setup.guards, setup.request, stop);
        });
    }
    ImGui::EndDisabled();
    if (!schedule_) {
        caption(fmt::format("Each block notes which SM it ran on, and when it started and ended.{}",
                            setup.device ? "" : " That needs a GPU."));
        return;
    }
    if (setup.array) ImGui::SameLine();
    if (setup.array &&
        button("Slow motion##Replay schedule", "Fills the view in the order that was recorded.", Look::plain, -1)) {
        commands.send(command::ReplaySchedule{});
    }
    const std::string summary =
        fmt::format("{} blocks on {} SMs in {}. Recording slows them.", format_count(schedule_->blocks.size()),
                    timeline_.rows, format_seconds(schedule_->seconds));
    caption(summary);
    landmark("schedule", summary);
    draw_blocks();
    draw_sm_timeline(timeline_, schedule_->seconds);
}

void SchedulePage::draw_blocks() {
    heading("Each block of the grid");
    segmented("block fact", fact_, {"SM", "Start", "Duration"});
    const auto fact = static_cast<lab::BlockFact>(fact_);
    const lab::Table map = lab::block_map(*schedule_, fact, schedule_cells);
    const double high = std::ranges::max(map.values);
    if (begin_still_plot("##blocks", em(8), nullptr, nullptr, ImPlotAxisFlags_NoDecorations, PlotRows::down)) {
        plot_table(map, high, {1, 1});
        ImPlot::EndPlot();
    }
    table_legend("0", fact == lab::BlockFact::multiprocessor ? fmt::format("SM {}", high) : format_seconds(high), {});
}

}  // namespace wf::ui
