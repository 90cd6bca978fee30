#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/window.hpp"

namespace wf::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;

constexpr const char* two_copies = R"(// @launch block=32 grid=2
// @buffer in[2048] init=index
// @buffer out[64] output
__global__ void near(const int* in, int* out) { int i = blockIdx.x * 32 + threadIdx.x; out[i] = in[i]; }
__global__ void apart(const int* in, int* out) { int i = blockIdx.x * 32 + threadIdx.x; out[i] = in[32 * i]; }
)";

TEST(CompareCommand, TilesCutTheLoadsAndKeepTheResult) {
    const Outcome outcome = warpfield({"compare", "product", "tiled_product", "--json"});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const auto json = nlohmann::json::parse(outcome.out);
    // Each of 8 x 8 threads loads 12 pairs, or one pair for each of 3 tiles.
    EXPECT_EQ(json["totals"]["global_loads"], nlohmann::json::parse(R"({"a": 1536, "b": 384, "ratio": 0.25})"));
    EXPECT_EQ(json["totals"]["global_stores"]["b"], 64);
    EXPECT_EQ(json["totals"]["barriers"], nlohmann::json::parse(R"({"a": 0, "b": 24, "ratio": null})"));
    EXPECT_EQ(json["agree"], true);
    EXPECT_THAT(warpfield({"compare", "product", "tiled_product"}).out,
                ContainsRegex("Global loads +1,536 +384 +4x fewer"));
    EXPECT_THAT(warpfield({"check", "tiled_product"}).out, HasSubstr("In all: 384 global loads"));
}

TEST(CompareCommand, TakesTwoKernelsOfOneFile) {
    const Scratch folder;
    const std::string file = folder.write("copies.cu", two_copies);
    const Outcome outcome = warpfield({"compare", file, "--kernel-a", "near", "--kernel-b", "apart"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, ContainsRegex("Sectors loaded +8 +64 +8x more"));
    EXPECT_THAT(outcome.out, ContainsRegex("Sectors stored +8 +8 +same"));
    EXPECT_THAT(outcome.out, HasSubstr("differ in 63 elements"));
    EXPECT_EQ(warpfield({"compare", file}).status, 2);
    EXPECT_EQ(warpfield({"compare", "product", "tiled_product", "--set", "nothing=1"}).status, 2);
}

TEST(CompareCommand, SaysWhatItCannotVouchFor) {
    const Outcome raced = warpfield({"compare", "product", "tests/data/cases/missing_barrier.cu"});
    EXPECT_EQ(raced.status, 1);
    EXPECT_THAT(raced.out, HasSubstr("The results were not compared"));
    EXPECT_THAT(raced.out, HasSubstr("B has an error"));
    EXPECT_THAT(warpfield({"compare", "tests/data/cases/no_edge_guard.cu", "product"}).err,
                HasSubstr("A cannot be compared"));
}

TEST(LabPanel, ComparesTotalsWithASceneOfTheGallery) {
    WF_NEEDS_WINDOW();
    Window window({"tiled_product", "--backend", "sim"});
    window.click("tab/Lab");
    window.click("A/B");
    window.click("other scene");
    window.click("Matrix product");
    window.wait_for("total/Global loads", "1536 384 4x fewer");
    EXPECT_EQ(window.value("agreement"), "The results agree.");
}

}  // namespace
}  // namespace wf::test
