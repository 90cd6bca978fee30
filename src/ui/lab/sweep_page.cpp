#include "ui/lab/sweep_page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/files.hpp"
#include "ui/lab/plots.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

/// The colours span the best time to this many times it, or one slow shape would flatten all the rest.
constexpr double slowest_shade = 3;

/// Whether a sweep of one still speaks for the other.
bool same_work(const LabSetup& a, const LabSetup& b) {
    scene::Settings settings = a.request.settings;
    settings.block = b.request.settings.block;
    settings.pixels_per_thread = b.request.settings.pixels_per_thread;
    settings.values = b.request.settings.values;
    return settings == b.request.settings && a.device == b.device && a.guards == b.guards &&
           a.request.program->scene.source == b.request.program->scene.source;
}

std::string trial_title(const lab::SweepEntry& trial) {
    return to_string(trial.block) +
           (trial.pixels_per_thread > 1 ? fmt::format(", {} pixels each", trial.pixels_per_thread) : "");
}

void draw_trial(const lab::SweepEntry& trial, const lab::Sweep& sweep, ImVec2 min, ImVec2 max) {
    ImU32 fill = colour::raised;
    ImU32 ink = trial.problem.empty() ? colour::good : colour::warning;
    std::string label = trial.problem.empty() ? "✔" : "▲";
    if (trial.usable()) {
        const double best = sweep.best().timing->median;
        const double shade = 1 - std::log(trial.timing->median / best) / std::log(slowest_shade);
        fill = to_colour(Colormap::named("viridis").lookup(shade, {0, 1}));
        ink = shade > 0.55 ? colour::on_accent : colour::text;
        const double number = trial.timing->median * (best < 1e-3 ? 1e6 : 1e3);
        label = fmt::format("{:.{}f}", number, number < 99.95 ? 1 : 0);
    }
    ImDrawList& draw = *ImPlot::GetPlotDrawList();
    draw.AddRectFilled({min.x + 1, min.y + 1}, {max.x - 1, max.y - 1}, fill, em(0.15F));
    const ImVec2 extent = ImGui::CalcTextSize(label.c_str());
    draw.AddText({std::round((min.x + max.x - extent.x) / 2), std::round((min.y + max.y - extent.y) / 2)}, ink,
                 label.c_str());
}

/// The values that one side of the blocks takes, in order.
std::vector<std::uint32_t> sides_of(const lab::Sweep& sweep, std::uint32_t Dim3::* side) {
    std::set<std::uint32_t> sides;
    for (const lab::SweepEntry& trial : sweep.trials) sides.insert(trial.block.*side);
    return {sides.begin(), sides.end()};
}

void label_sides(ImAxis axis, const std::vector<std::uint32_t>& sides) {
    const auto count = static_cast<int>(sides.size());
    std::vector<double> centres;
    std::vector<std::string> names;
    for (int i = 0; i < count; ++i) {
        centres.push_back(i + 0.5);
        names.push_back(std::to_string(sides[i]));
    }
    std::vector<const char*> labels(names.size());
    std::ranges::transform(names, labels.begin(), &std::string::c_str);
    ImPlot::SetupAxisTicks(axis, centres.data(), count, labels.data());
    ImPlot::SetupAxisLimits(axis, 0, count, ImPlotCond_Always);
}

/// Returns the trial under the pointer.
const lab::SweepEntry* draw_sweep_map(const lab::Sweep& sweep, int pixels, const LabSetup& now) {
    const std::vector<std::uint32_t> widths = sides_of(sweep, &Dim3::x);
    const std::vector<std::uint32_t> heights = sides_of(sweep, &Dim3::y);
    const Font font(Face::regular, 0.8F);
    if (!begin_still_plot("##sweep", em(3 + 1.7F * static_cast<float>(heights.size())), "blockDim.x", "blockDim.y",
                          ImPlotAxisFlags_NoGridLines | ImPlotAxisFlags_NoTickMarks, PlotRows::down)) {
        return nullptr;
    }
    label_sides(ImAxis_X1, widths);
    label_sides(ImAxis_Y1, heights);
    const lab::SweepEntry* hovered = nullptr;
    for (const lab::SweepEntry& trial : sweep.trials) {
        if (trial.pixels_per_thread != pixels) continue;
        const auto x = static_cast<double>(std::ranges::find(widths, trial.block.x) - widths.begin());
        const auto y = static_cast<double>(std::ranges::find(heights, trial.block.y) - heights.begin());
        const ImVec2 min = ImPlot::PlotToPixels(x, y);
        const ImVec2 max = ImPlot::PlotToPixels(x + 1, y + 1);
        draw_trial(trial, sweep, min, max);
        if (trial.block == now.plan.main_launch().shape.block &&
            pixels == now.request.program->scene.pixels_per_thread) {
            ImPlot::GetPlotDrawList()->AddRect(min, max, colour::text, em(0.15F), 0, em(0.125F));
        }
        if (ImPlot::IsPlotHovered() && ImGui::IsMouseHoveringRect(min, max)) hovered = &trial;
    }
    ImPlot::EndPlot();
    landmark("sweep", fmt::format("{} launches", sweep.trials.size()));
    return hovered;
}

void choose_pixels(const lab::Sweep& sweep, int& shown) {
    std::set<int> counts;
    for (const lab::SweepEntry& trial : sweep.trials) counts.insert(trial.pixels_per_thread);
    if (counts.size() < 2) return;
    caption("Pixels per thread");
    const float gap = em(0.2F);
    const float width = (ImGui::GetContentRegionAvail().x + gap) / static_cast<float>(counts.size()) - gap;
    for (const int count : counts) {
        if (count != *counts.begin()) ImGui::SameLine(0, gap);
        const Look look = count == shown ? Look::selected : Look::plain;
        if (button(fmt::format("{0}##sweep/{0}", count).c_str(), {}, look, width)) shown = count;
    }
}

}  // namespace

void SweepPage::update() {
    if (auto sweep = worker_.take()) {
        sweep_ = std::move(sweep);
        pixels_shown_ = sweep_->best().pixels_per_thread;
    }
    if (const auto path = csv_dialog_.draw(); path && sweep_) {
        write_file(*path, lab::to_csv(*sweep_));
        toast("Saved " + path->filename().string());
    }
}

void SweepPage::draw(const LabSetup& setup, scene::Settings& settings) {
    if (swept_ && !same_work(*swept_, setup)) {
        worker_.cancel();
        swept_.reset();
        sweep_.reset();
    }
    if (worker_.busy()) {
        if (button("Stop##Stop sweep", {}, Look::plain, -1)) worker_.cancel();
        ImGui::ProgressBar(progress_, {-1, em(0.4F)}, "");
    } else if (button("Sweep block shapes", {}, sweep_ ? Look::plain : Look::primary, -1)) {
        swept_ = setup;
        progress_ = 0;
        worker_.submit([this, setup](const std::stop_token& stop) {
            return lab::sweep(setup.device, setup.guards, setup.request,
                              lab::SweepPlan::usual(setup.request.program->scene), stop,
                              [this](double fraction) { progress_ = static_cast<float>(fraction); });
        });
    }
    if (sweep_) return draw_result(setup, settings);
    caption(setup.device ? "Times the scene with each block shape, and checks that each paints the same picture."
                         : "Checks which block shapes paint the same picture. Timing them needs a GPU.");
}

void SweepPage::draw_result(const LabSetup& setup, scene::Settings& settings) {
    const lab::Sweep& sweep = *sweep_;
    const scene::Scene& scene = setup.request.program->scene;
    choose_pixels(sweep, pixels_shown_);
    if (const lab::SweepEntry* trial = draw_sweep_map(sweep, pixels_shown_, setup)) {
        const std::string time = trial->timing ? ": " + format_timing(*trial->timing) : "";
        tooltip(fmt::format("{}{}\n{}", trial_title(*trial), time,
                            trial->problem.empty() ? "Click to use it." : trial->problem));
        if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) settings = trial->applied_to(settings, scene);
    }
    if (const lab::SweepEntry& best = sweep.best(); best.timing) {
        table_legend(format_seconds(slowest_shade * best.timing->median), format_seconds(best.timing->median), {});
        caption(fmt::format("At {}, {} guards. The fastest, {}, is {:.2f} times as fast as {}.", to_string(sweep.size),
                            sweep.guards ? "with" : "without", trial_title(best),
                            sweep.own().timing->median / best.timing->median, trial_title(sweep.own())));
        if (button("Use the fastest", {}, Look::primary)) {
            settings = best.applied_to(settings, scene);
            pixels_shown_ = best.pixels_per_thread;
        }
        ImGui::SameLine();
    }
    if (button("Save CSV…"))
        csv_dialog_.open({FileDialogOptions::Purpose::save, "Save the sweep", {".csv"}, "sweep.csv"});
    if (const auto others =
            std::ranges::count_if(sweep.trials, [](const lab::SweepEntry& t) { return !t.problem.empty(); })) {
        const std::string warning =
            fmt::format("{} of them fail or paint another picture. Point at one to see why.", others);
        notice(Severity::warning, warning);
        landmark("sweep warning", warning);
    }
}

}  // namespace wf::ui
