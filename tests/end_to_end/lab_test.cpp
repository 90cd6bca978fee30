#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/gpu_probe.hpp"
#include "support/window.hpp"

namespace wf {
namespace {

using testing::HasSubstr;

TEST(Tune, CalculatesForACardThatIsNotThereAndTimesNothing) {
    const test::Outcome outcome = test::warpfield({"tune", "ripple", "--card", "RTX 30", "--block", "32x1", "--json"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const auto json = nlohmann::json::parse(outcome.out);
    EXPECT_EQ(json["calculated"], true);
    EXPECT_EQ(json["occupancy"]["warps"], 16);
    EXPECT_EQ(json["occupancy"]["limited_by"], "block slots");
    EXPECT_FALSE(json.contains("kernel"));
    EXPECT_EQ(test::warpfield({"tune", "ripple", "--card", "Voodoo"}).status, 2);
    EXPECT_EQ(test::warpfield({"tune", "ripple", "--backend", "sim", "--csv"}).status, 2);
}

TEST(Tune, SweepsOnTheGpu) {
    if (!test::warpfield_has_gpu()) GTEST_SKIP() << "There is no GPU.";
    const test::Outcome outcome = test::warpfield({"tune", "ripple_kernel", "--json"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const auto json = nlohmann::json::parse(outcome.out);
    EXPECT_GT(json["sweep"].size(), 20U);
    EXPECT_LE(json["best"]["time"]["median_us"], json["sweep"][0]["time"]["median_us"]);
    EXPECT_THAT(test::warpfield({"tune", std::filesystem::absolute("tests/data/cases/no_edge_guard.cu")}).err,
                HasSubstr("faults"));
}

TEST(LabPanel, CalculatesSweepsAndCompares) {
    WF_NEEDS_WINDOW();
    test::Window window({"ripple_kernel", "--size", "96x64", "--backend", "sim"});
    window.key("space");
    window.click("tab/Lab");
    window.choose("Card", "A100");
    window.wait_for("calculated", "A100");
    window.wait_for("Limited by", "warp slots");

    window.click("A/B");
    window.click("Pin this version as A");
    window.wait_for("At most by", "0 of 255");
    window.click("tab/Scene");
    window.enter("wavelength", "20");
    window.settle();
    window.click("tab/Lab");
    EXPECT_NE(window.value("At most by"), "0 of 255") << "The result for the version before is still shown.";

    window.click("Sweep");
    window.click("Sweep block shapes");
    window.click("sweep", 0.6, 0.04);
    window.wait_for("launch", "of 32x1 threads");
    EXPECT_FALSE(window.has("sweep warning"));
}

TEST(LabPanel, TheRecordedScheduleDrivesTheSlowMotion) {
    WF_NEEDS_WINDOW();
    if (!test::warpfield_has_gpu()) GTEST_SKIP() << "There is no GPU.";
    test::Window window({"ripple_kernel", "--paused"});
    window.settle();
    window.click_pixel(35, 20);
    window.wait_for("traced block", "(2, 1)");
    window.click("tab/Lab");
    window.click("SMs");
    window.click("Record a launch");
    window.click("Replay schedule");
    window.wait_for("overlay legend", "order recorded on the GPU");
}

TEST(LabPanel, MeasuresOnTheGpu) {
    WF_NEEDS_WINDOW();
    if (!test::warpfield_has_gpu()) GTEST_SKIP() << "There is no GPU.";
    test::Window window({"ripple", "--size", "3840x2160"});
    window.click("tab/Lab");
    window.wait_for("Store floor", "s ±");
    window.wait_pictures(30);
    window.click("Interop");
    window.wait_for("path", "Host copy");
    window.click("Interop");
    window.wait_for("path", "Interop");
    window.click("Occupancy");
    window.wait_for("Limited by");

    window.click("SMs");
    window.click("Record a launch");
    window.wait_for("schedule", "32,400 blocks");
    window.click("Start");

    window.click("A/B");
    window.click("Pin this version as A");
    window.click("Sweep");
    window.click("Sweep block shapes");
    window.click("Use the fastest");
    window.wait_pictures(30);
    window.click("A/B");
    window.wait_for("Faster", "B");

    EXPECT_EQ(window.value("Pixels differ"), "0");
}

}  // namespace
}  // namespace wf
