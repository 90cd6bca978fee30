#include "ui/lab/compare_page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ui/lab/plots.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

/// Each cell keeps the largest difference under it, so that a single pixel still shows.
lab::Table shrunk_difference(const lab::Difference& difference) {
    constexpr int most_cells = 128;
    const Size size = difference.size;
    const int step = divide_up(std::max(size.width, size.height), most_cells);
    lab::Table table{divide_up(size.height, step), divide_up(size.width, step)};
    table.values.resize(static_cast<std::size_t>(table.rows) * table.columns);
    auto level = difference.levels.begin();
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            double& cell = table.values[y / step * table.columns + x / step];
            cell = std::max<double>(cell, *level++);
        }
    }
    return table;
}

std::string version_title(const LabSetup& setup) {
    const scene::Scene& scene = setup.request.program->scene;
    return fmt::format("{}, blocks of {}{}, {} maths", scene.source.name,
                       to_string(setup.plan.main_launch().shape.block),
                       scene.pixels_per_thread > 1 ? fmt::format(", {} pixels each", scene.pixels_per_thread) : "",
                       scene.fast_math ? "fast" : "precise");
}

bool same_version(const LabSetup& left, const LabSetup& right) {
    const View& one = left.request.view;
    const View& other = right.request.view;
    return left.same_launch(right) && one.colormap == other.colormap && one.range == other.range &&
           one.flip == other.flip;
}

void draw_times(const lab::Timing& a, const lab::Timing& b) {
    value_row("A, pinned", format_timing(a));
    value_row("B, now", format_timing(b));
    const bool overlap = a.low <= b.high && b.low <= a.high;
    const double ratio = std::max(a.median, b.median) / std::min(a.median, b.median);
    value_row("Faster", overlap ? "neither" : fmt::format("{}, {:.2f} times", a.median < b.median ? "A" : "B", ratio),
              "Neither is, if their spreads overlap.");
}

void draw_difference(const lab::Difference& difference, const lab::Table& map) {
    const bool arrays = !difference.array.empty();
    if (arrays) {
        value_row("Elements differ", format_count(difference.pixels), "By more than rounding explains.");
    } else {
        value_row("Pixels differ", format_count(difference.pixels),
                  "By more than 1 level of 255, which rounding explains.");
        value_row("At most by", fmt::format("{} of 255", difference.largest));
    }
    if (difference.largest == 0) return;
    const auto [width, height] = difference.size;
    const float tall = std::clamp(
        ImGui::GetContentRegionAvail().x * static_cast<float>(height) / static_cast<float>(width), em(2), em(14));
    if (begin_still_plot("##difference", tall, nullptr, nullptr, ImPlotAxisFlags_NoDecorations, PlotRows::down)) {
        plot_table(map, difference.largest, {1, 1});
        ImPlot::EndPlot();
    }
    if (arrays) return table_legend("same", "differs", difference.array);
    table_legend("0", std::to_string(difference.largest), "Levels");
}

}  // namespace

void ComparePage::update() {
    try {
        if (auto outcome = worker_.take()) outcome_ = std::move(outcome);
    } catch (const std::exception& failure) {
        problem_ = failure.what();
    }
}

void ComparePage::draw(const LabSetup& setup) {
    if (button("Pin this version as A", {}, pinned_ ? Look::plain : Look::primary, -1)) {
        worker_.cancel();
        pinned_ = setup.request;
        pinned_title_ = version_title(setup);
        compared_.reset();
    }
    if (!pinned_)
        return caption("Then edit the code or change a setting, and see what it does to the time and the pixels.");
    // A comparison under way is left to end, or a moving slider would restart it for ever.
    if (!worker_.busy() && (!compared_ || !same_version(*compared_, setup))) {
        compared_ = setup;
        outcome_.reset();
        problem_.clear();
        // At one size and one moment, so that only the versions differ.
        play::FrameRequest a = *pinned_;
        a.moment = setup.request.moment;
        if (a.program->scene.sizing != scene::Sizing::fixed) a.settings.size = setup.plan.size;
        worker_.submit([a, setup](const std::stop_token& stop) {
            Outcome outcome{lab::compare(setup.device, setup.guards, a, setup.request, stop)};
            outcome.map = shrunk_difference(outcome.comparison.difference);
            return outcome;
        });
    }
    caption("A: " + pinned_title_);
    caption("B: " + version_title(setup));
    if (worker_.busy()) {
        text("Comparing…", colour::muted);
        return landmark("comparing");
    }
    if (!problem_.empty()) notice(Severity::error, problem_);
    if (!outcome_) return;
    const auto& [a, b, difference] = outcome_->comparison;
    if (heading("Result", "Again##Compare again")) compared_.reset();
    if (a && b) draw_times(*a, *b);
    draw_difference(difference, outcome_->map);
    if (!a) caption("Times need a GPU.");
}

}  // namespace wf::ui
