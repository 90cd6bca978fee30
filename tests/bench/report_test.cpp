#include "bench/report.hpp"

#include <gmock/gmock.h>
#include <sys/mman.h>

#include <nlohmann/json.hpp>

#include "bench/simulator_native.hpp"

namespace wf::bench {
namespace {

BenchSection known_section() {
    return {.name = "sim",
            .title = "Known values",
            .rows = {{"time", "a time", 12.34, "ms"},
                     {"ratio", "a ratio", 1.5, "x", at_most(1.3)},
                     {"rate", "a rate", 2400.4, "fps", at_least(1000)}}};
}

TEST(BenchReport, AGoalIncludesItsLimit) {
    EXPECT_TRUE(at_most(2).met_by(2));
    EXPECT_TRUE(at_most(2).met_by(1.99));
    EXPECT_FALSE(at_most(2).met_by(2.01));
    EXPECT_TRUE(at_least(2).met_by(2));
    EXPECT_TRUE(at_least(2).met_by(2.01));
    EXPECT_FALSE(at_least(2).met_by(1.99));
}

TEST(BenchReport, TheTextGivesEachValueItsUnitGoalAndVerdict) {
    EXPECT_EQ(to_text(known_section()),
              "Known values\n"
              "  a time       12.3 ms\n"
              "  a ratio      1.50 x     goal <= 1.3: MISSED\n"
              "  a rate       2400 fps   goal >= 1000: met\n");
    EXPECT_EQ(to_text({.name = "gpu", .skipped = "No card."}), "gpu\n  skipped: No card.\n");
}

TEST(BenchReport, TheJsonGivesTheSameUnrounded) {
    const std::string json = to_json({known_section(), {.name = "gpu", .title = "The GPU", .skipped = "No card."}});
    EXPECT_EQ(nlohmann::json::parse(json), nlohmann::json::parse(R"({"sections": [
        {"name": "sim", "title": "Known values", "rows": [
            {"id": "time", "label": "a time", "value": 12.34, "unit": "ms"},
            {"id": "ratio", "label": "a ratio", "value": 1.5, "unit": "x", "at_most": 1.3, "met": false},
            {"id": "rate", "label": "a rate", "value": 2400.4, "unit": "fps", "at_least": 1000, "met": true}]},
        {"name": "gpu", "title": "The GPU", "rows": [], "skipped": "No card."}]})"));
}

TEST(BenchMeasuring, TheMedianIgnoresAnOutlier) {
    EXPECT_EQ(median({3, 900, 1, 2, 4}), 3);
    EXPECT_EQ(median({4, 1, 3, 2}), 3);
    EXPECT_EQ(median({7}), 7);
}

TEST(BenchMeasuring, ThePiecesOfWorkTakeTurnsAfterOneWarmUp) {
    std::string order;
    EXPECT_EQ(median_seconds({[&] { order += 'a'; }, [&] { order += 'b'; }}, 3).size(), 2U);
    EXPECT_EQ(order, "abababab");
}

TEST(BenchMeasuring, ThePeakCountsMemoryThatWasFreedButNotAnEarlierPeak) {
    const auto touch = [](std::size_t megabytes) {
        return peak_megabytes_added([megabytes] {
            const std::size_t bytes = megabytes * 1'000'000;
            void* pages = ::mmap(nullptr, bytes, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
            ASSERT_NE(pages, MAP_FAILED);
            ::munmap(pages, bytes);
        });
    };
    EXPECT_NEAR(touch(120), 120, 15);
    EXPECT_NEAR(touch(40), 40, 15);
}

TEST(BenchBaselines, TheNativeRipplePaintsItsFormula) {
    const Colormap::Table& grey = Colormap::named("gray").table();
    std::vector<Rgba> picture(Size{9, 9}.area());
    paint_ripple(picture, {9, 9}, 0, grey);
    // 255 * (0.5 + 0.5 * exp(-0.9 r) * cos(8 pi r)), at r = 0, 2/9 and 4/9.
    EXPECT_EQ(picture[40].r, 255);
    EXPECT_NEAR(picture[41].r, 207.5, 1);
    EXPECT_NEAR(picture[42].r, 142.3, 1);
    paint_ripple(picture, {9, 9}, 2.0F / 3, grey);  // Half a period later.
    EXPECT_EQ(picture[40].r, 0);
}

}  // namespace
}  // namespace wf::bench
