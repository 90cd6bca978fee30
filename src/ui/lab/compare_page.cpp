#include "ui/lab/compare_page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lab/comparison_text.hpp"
#include "studio/export/embedded_scene.hpp"
#include "ui/lab/plots.hpp"
#include "ui/lab/totals_table.hpp"
#include "widgets/combo.hpp"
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

std::string version_title(const play::FrameRequest& request, const scene::Plan& plan) {
    const scene::Scene& scene = request.program->scene;
    const LaunchShape& shape = plan.main_launch().shape;
    std::string title = std::filesystem::path(scene.source.name).filename().string();
    if (scene.kernels.size() > 1) title += ", " + plan.main_launch().kernel;
    title += ", blocks of " + to_string(shape.block);
    if (scene.pixels_per_thread > 1) title += fmt::format(", {} pixels each", scene.pixels_per_thread);
    if (scene.fast_math) title += ", fast maths";
    if (plan.shuffle) title += ", shuffle " + to_string(plan.shuffle);
    return title;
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

void draw_agreement(const lab::Comparison& comparison) {
    const bool compared = comparison.uncompared.empty();
    const std::string words = lab::agreement_text(comparison);
    paragraph(words, !compared ? colour::muted : comparison.difference.pixels == 0 ? colour::good : colour::warning);
    landmark("agreement", words);
    for (const auto& [letter, caution] :
         {std::pair("A ", comparison.a.caution()), std::pair("B ", comparison.b.caution())})
        if (!caution.empty()) notice(Severity::warning, letter + caution);
}

}  // namespace

void ComparePage::update() {
    try {
        if (const auto file = dialog_.draw()) load(file->string());
        if (auto request = loader_.take()) pin(std::move(*request));
        if (auto outcome = worker_.take()) take(std::move(*outcome));
    } catch (const std::exception& failure) {
        problem_ = failure.what();
    }
}

/// The results and the times are shown while the totals are still being counted.
void ComparePage::take(Outcome outcome) {
    outcome_ = outcome;
    if (outcome.has_totals) return;
    worker_.submit([first = std::move(outcome)](const std::stop_token& stop) {
        Outcome whole = first;
        lab::add_totals(whole.comparison, whole.a, whole.b, stop);
        whole.has_totals = true;
        return whole;
    });
}

void ComparePage::pin(play::FrameRequest request) {
    loader_.cancel();
    worker_.cancel();
    pinned_title_ = version_title(request, scene::make_plan(request.program->scene, request.settings));
    pinned_ = std::move(request);
    compared_.reset();
}

void ComparePage::load(const std::string& scene) {
    worker_.cancel();
    pinned_.reset();
    problem_.clear();
    loader_.submit([scene, architecture = architecture_](const std::stop_token& /*stop*/) {
        const bool is_file = std::filesystem::path(scene).is_absolute();
        const scene::Source source = is_file ? studio::open_scene(scene).source : scene::built_in_source(scene);
        const auto program = compile::build(source, {}, {.architecture = architecture});
        return play::FrameRequest{.program = program, .view = program->scene.view};
    });
}

void ComparePage::choose_a(const LabSetup& setup) {
    // A is compiled as B was, so that only their sources differ.
    architecture_ = setup.request.program->options.architecture;
    if (button("Pin this version as A", {}, pinned_ ? Look::plain : Look::primary, -1)) pin(setup.request);
    if (gallery_.empty()) gallery_ = scene::gallery_topics();
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (begin_combo("##other scene", "Or take another scene as A")) {
        if (menu_item("A file…")) dialog_.open({FileDialogOptions::Purpose::open, "Compare with", {".cu", ".png"}});
        for (const scene::GalleryTopic& topic : gallery_) {
            ImGui::SeparatorText(topic.title.c_str());
            for (const scene::BuiltIn& scene : topic.scenes)
                if (menu_item(scene.title.c_str())) load(scene.name);
        }
        ImGui::EndCombo();
    }
    landmark("other scene");
}

void ComparePage::start(const LabSetup& setup) {
    compared_ = setup;
    outcome_.reset();
    problem_.clear();
    // At one size and one moment, so that only the versions differ.
    play::FrameRequest a = pinned_.value();
    a.moment = setup.request.moment;
    const scene::Scene& scene = a.program->scene;
    if (scene.sizing != scene::Sizing::fixed && scene.has_picture == setup.request.program->scene.has_picture)
        a.settings.size = setup.plan.size;
    worker_.submit([a, setup](const std::stop_token& stop) {
        Outcome outcome{
            .comparison = lab::compare(setup.device, setup.guards, a, setup.request, stop), .a = a, .b = setup.request};
        if (outcome.comparison.uncompared.empty()) outcome.map = shrunk_difference(outcome.comparison.difference);
        return outcome;
    });
}

void ComparePage::draw_versions(const LabSetup& setup) {
    choose_a(setup);
    if (pinned_) {
        caption("A: " + pinned_title_);
        caption("B: " + version_title(setup.request, setup.plan));
    } else if (!loader_.busy() && problem_.empty()) {
        caption(
            "B is the scene as it stands. Edit its code or change a setting, and see what that does to its loads, "
            "its instructions and its result.");
    }
    if (worker_.busy() || loader_.busy()) {
        text(outcome_ && pinned_ ? "Counting the totals…" : "Comparing…", colour::muted);
        landmark("comparing");
    }
    if (!problem_.empty()) notice(Severity::error, problem_);
}

void ComparePage::draw(const LabSetup& setup) {
    // A comparison under way is left to give its results, or a moving slider would restart it for ever.
    if (pinned_ && (outcome_ || !worker_.busy()) && (!compared_ || !same_version(*compared_, setup))) start(setup);
    const bool wide = ImGui::GetContentRegionAvail().x >= em(36);
    ImGui::PushStyleVar(ImGuiStyleVar_CellPadding, {em(0.6F), 0});
    const bool visible = ImGui::BeginTable("versions", wide ? 2 : 1, ImGuiTableFlags_SizingStretchSame);
    ImGui::PopStyleVar();
    if (!visible) return;
    if (wide) {
        ImGui::TableSetupColumn("choice", ImGuiTableColumnFlags_WidthStretch, 2);
        ImGui::TableSetupColumn("totals", ImGuiTableColumnFlags_WidthStretch, 3);
    }
    ImGui::TableNextColumn();
    draw_versions(setup);
    if (pinned_ && compared_ && outcome_) {
        const lab::Comparison& comparison = outcome_->comparison;
        draw_agreement(comparison);
        if (wide) draw_details(*outcome_);
        if (wide) ImGui::TableNextColumn();
        if (comparison.a.report.statistics && comparison.b.report.statistics)
            totals_table(*comparison.a.report.statistics, *comparison.b.report.statistics);
        if (!wide) draw_details(*outcome_);
    }
    ImGui::EndTable();
}

void ComparePage::draw_details(const Outcome& outcome) {
    const lab::Comparison& comparison = outcome.comparison;
    if (heading("Result", "Again##Compare again")) compared_.reset();
    if (comparison.a.time && comparison.b.time) draw_times(*comparison.a.time, *comparison.b.time);
    if (comparison.uncompared.empty()) draw_difference(comparison.difference, outcome.map);
    if (!comparison.a.time) caption("Times need a GPU, and no shuffle.");
}

}  // namespace wf::ui
