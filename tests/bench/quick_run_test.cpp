#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>

#include <thread>
#include "bench/report.hpp"
#include "support/process.hpp"

namespace wf::bench {
namespace {

using Rows = std::map<std::string, nlohmann::json>;

/// What a ratio is said to be: one row over the sum of others.
struct Ratio {
    std::string id;
    std::string numerator;
    std::vector<std::string> denominator;
    std::optional<SpeedGoal> goal;
};

std::vector<Ratio> stated_ratios(const Rows& rows) {
    std::vector<Ratio> ratios{
        {"ripple_over_floor", "ripple_tuned", {"store_floor"}, at_most(1.1)},
        {"guarded_over_floor", "ripple_tuned_guarded", {"store_floor"}, at_most(1.1)},
        {"guarded_over_tuned", "ripple_tuned_guarded", {"ripple_tuned"}, at_most(1.5)},
        {"default_over_floor", "ripple_default", {"store_floor"}},
        {"ripple_over_textbook", "ripple_tuned", {"textbook_kernel"}, at_most(0.5)},
        {"default_over_textbook", "ripple_default", {"textbook_kernel"}, at_most(1)},
        {"preview_over_exact", "preview_frame", {"exact_frame"}, at_most(0.1)},
        {"step_over_kernel", "longest_step", {"slow_kernel"}, at_most(0.05)},
        {"read_long_over_short", "read_long", {"read_short"}, at_most(13)},
        {"cupy_over_ripple", "cupy", {"ripple_tuned"}, at_least(3)},
        {"textbook_over_frame", "textbook_loop", {"frame_tuned"}, at_least(20)},
        {"textbook_over_default", "textbook_loop", {"frame_default"}},
        {"frame_over_map_and_draw", "frame_tuned", {"map_unmap", "full_screen_draw"}, at_most(1.1)},
        {"frame_over_glsl", "frame_tuned", {"glsl_ripple"}},
        {"ripple_over_native", "ripple_one_core", {"ripple_native"}, at_most(1)},
        {"ripple_two_core_speedup", "ripple_one_core", {"ripple_two_cores"}, at_least(1.7)},
        {"mandelbrot_over_native", "mandelbrot_one_core", {"mandelbrot_native"}, at_most(2)},
        {"mandelbrot_two_core_speedup", "mandelbrot_one_core", {"mandelbrot_two_cores"}, at_least(1.7)},
        {"check_over_frame", "check", {"plain_frame"}, at_most(100)},
        {"run_over_nvcc", "run_edited", {"nvcc_build"}, at_most(1.5)},
        {"late_over_early_memory", "late_memory", {"early_memory"}, at_most(1.05)},
    };
    for (const std::string scene : {"ripple", "mandelbrot", "gaussian", "tiled_product"})
        ratios.push_back({scene + "_over_simd", scene + "_one_core", {scene + "_simd"}, at_most(2)});
    for (const std::string scene :
         {"ripple", "mandelbrot", "gaussian", "tiled_product", "single_threads", "large", "dome"}) {
        ratios.push_back({scene + "_check_over_frame",
                          scene + "_check",
                          {scene + "_frame"},
                          scene == "dome" ? std::nullopt : std::optional(at_most(10))});
        ratios.push_back({scene + "_check_speedup",
                          scene + "_check",
                          {scene + "_check_every_core"},
                          at_least(10.0 / 16 * std::thread::hardware_concurrency())});
    }
    for (const std::string edit : {"gpu_formula", "gpu_kernel", "sim_formula", "sim_kernel"}) {
        ratios.push_back(
            {edit + "_edit_over_baseline", edit + "_edit", {edit + "_cubin", edit + "_frame"}, at_most(1.3)});
    }
    if (rows.contains("mp4_export")) {
        const bool painting_is_slower = rows.at("render_alone").at("value") < rows.at("encode_alone").at("value");
        ratios.push_back(
            {"mp4_over_slower", "mp4_export", {painting_is_slower ? "render_alone" : "encode_alone"}, at_least(0.9)});
    }
    return ratios;
}

void expect_goal(const nlohmann::json& row, std::optional<SpeedGoal> goal) {
    ASSERT_EQ(row.contains("met"), goal.has_value()) << row;
    if (!goal) return;
    const double value = row.at("value");
    const bool upper = goal->bound == SpeedGoal::Bound::at_most;
    EXPECT_EQ(row.at(upper ? "at_most" : "at_least"), goal->limit) << row;
    EXPECT_EQ(row.at("met"), upper ? value <= goal->limit : value >= goal->limit) << row;
}

void expect_quotient(const Rows& rows, const Ratio& ratio) {
    const nlohmann::json& numerator = rows.at(ratio.numerator);
    double denominator = 0;
    for (const std::string& id : ratio.denominator) {
        EXPECT_EQ(rows.at(id).at("unit"), numerator.at("unit")) << id;
        denominator += rows.at(id).at("value").get<double>();
    }
    const double quotient = numerator.at("value").get<double>() / denominator;
    EXPECT_NEAR(rows.at(ratio.id).at("value").get<double>(), quotient, 1e-9 * quotient) << ratio.id;
    expect_goal(rows.at(ratio.id), ratio.goal);
}

// No time is judged here: only how the figures of one run bear on each other.
TEST(BenchQuickRun, EveryRatioIsTheQuotientOfItsRowsAndEveryVerdictFollows) {
    const test::Outcome outcome = test::warpfield({"bench", "--quick", "--json"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const auto report = nlohmann::json::parse(outcome.out);
    Rows rows;
    std::set<std::string> measured;
    for (const auto& section : report.at("sections")) {
        EXPECT_EQ(section.at("rows").empty(), section.contains("skipped")) << section;
        for (const auto& row : section.at("rows")) {
            EXPECT_TRUE(rows.emplace(row.at("id").get<std::string>(), row).second) << "A second " << row;
            measured.insert(section.at("name").get<std::string>());
        }
    }
    ASSERT_THAT(measured, ::testing::IsSupersetOf({"sim", "edit", "export", "check"}));

    const std::vector<Ratio> ratios = stated_ratios(rows);
    for (const auto& [id, row] : rows) {
        if (id.starts_with("guards_")) {  // Its baseline has no row.
            expect_goal(row, at_most(1.5));
        } else if (const auto ratio = std::ranges::find(ratios, id, &Ratio::id); ratio != ratios.end()) {
            EXPECT_EQ(row.at("unit"), "x") << id;
            expect_quotient(rows, *ratio);
        } else {
            EXPECT_THAT(row.at("unit").get<std::string>(), ::testing::AnyOf("us", "ms", "fps", "MB"))
                << id << " is a ratio that this test does not know, or has a new unit.";
        }
    }
    expect_goal(rows.at("peak_memory"), at_most(500));
    expect_goal(rows.at("check_memory"), at_most(1000));
    for (const char* id : {"trace_output", "trace_input_row", "trace_input_column"})
        expect_goal(rows.at(id), at_most(200));
    expect_goal(rows.at("y4m_export"), measured.contains("gpu") ? std::optional(at_least(1000)) : std::nullopt);
}

}  // namespace
}  // namespace wf::bench
