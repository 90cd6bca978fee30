#include "lab/sweep.hpp"

#include <gmock/gmock.h>

#include "lab/compare.hpp"
#include "lab/scenes.hpp"
#include "support/backends.hpp"

namespace wf::lab {
namespace {

using testing::HasSubstr;

class Lab : public test::OnBackends {
  protected:
    std::shared_ptr<gpu::Device> device() const { return GetParam() == Backend::gpu ? test::gpu_device() : nullptr; }
    Sweep swept(const scene::Source& source, const SweepPlan& plan) const {
        return sweep(device(), false, test::lab_subject(source), plan);
    }
};
WF_ON_BACKENDS(Lab);

TEST_P(Lab, SweepsAFieldsShapesAndPixelsPerThread) {
    const Sweep found = swept(scene::built_in_source("ripple"), {{{16, 16}, {32, 1}, {4, 8}}, {1, 8}});
    ASSERT_EQ(found.trials.size(), 6U);
    EXPECT_EQ(found.own().block, (Dim3{16, 16}));
    EXPECT_EQ(found.trials.back().pixels_per_thread, 8);
    for (const SweepEntry& trial : found.trials) {
        EXPECT_EQ(trial.problem, "");
        // The simulator's time is never offered as a GPU's.
        EXPECT_EQ(trial.timing.has_value(), GetParam() == Backend::gpu);
    }
}

TEST_P(Lab, SaysWhichShapesPaintAnotherPicture) {
    const Sweep found = swept(test::red_kernel("threadIdx.x * 8"), {{{16, 4}, {32, 8}}, {1}});
    EXPECT_EQ(found.trials.at(1).problem, "");
    EXPECT_EQ(found.trials.at(2).problem, "It paints another picture: 3072 pixels differ.");
    EXPECT_EQ(found.best().block.x, 16U);
}

TEST_P(Lab, NeverTimesAShapeThatFaults) {
    const std::string tile =
        "__shared__ int s[256]; int i = threadIdx.y * blockDim.x + threadIdx.x; s[i] = x; __syncthreads();";
    const Sweep found = swept(test::red_kernel("s[i]", tile), {{{32, 32}, {8, 8}}, {1}});
    EXPECT_THAT(found.trials.at(1).problem, HasSubstr("s[256], but the shared array 's'"));
    EXPECT_FALSE(found.trials.at(1).timing);
    EXPECT_EQ(found.trials.at(2).problem, "");
    EXPECT_THROW(swept(test::red_kernel("0", "out[-1].x = 1;"), {}), Error);
}

TEST_P(Lab, SweepsASceneWithState) {
    for (const SweepEntry& trial : swept(scene::built_in_source("life"), {{{8, 8}, {32, 4}}, {1}}).trials) {
        EXPECT_EQ(trial.problem, "");
    }
}

TEST_P(Lab, ComparesTwoVersions) {
    const Comparison found = compare(device(), true, test::lab_subject(test::red_kernel("x")),
                                     test::lab_subject(test::red_kernel("x + (y == 0 ? 9 : y == 1)")));
    EXPECT_EQ(found.difference.pixels, 96U);
    EXPECT_EQ(found.difference.largest, 9);
    EXPECT_EQ(found.a.time && found.b.time, GetParam() == Backend::gpu);
}

/// Adds up `in` with a block's threads, and stores `stored` in each of `out`.
scene::Source summing_kernel(const std::string& type, const std::string& stored) {
    return {.name = "sum.cu",
            .text = R"(// @launch block=32 grid=1
// @buffer in[256] init=random
// @buffer scratch[256]
// @buffer out[4] output
// @view buffer=scratch
__global__ void sum(const float* in, float* scratch, )" +
                    type + R"(* out) {
    for (int i = threadIdx.x; i < 256; i += blockDim.x) scratch[threadIdx.x] += in[i];
    __syncthreads();
    float total = 0;
    for (int i = 0; i < 256; ++i) total += scratch[i];
    if (threadIdx.x < 4) out[threadIdx.x] = )" +
                    stored + ";\n}\n"};
}

TEST_P(Lab, SweepsAnArraySceneByItsOutputs) {
    const SweepPlan plan{{{64}, {256}, {2}}, {1}};
    const Sweep found = swept(summing_kernel("float", "total"), plan);
    EXPECT_EQ(found.trials.at(1).problem, "");
    EXPECT_EQ(found.trials.at(2).problem, "");
    EXPECT_EQ(found.trials.at(3).problem, "It gives another result in 2 elements, first in out.");
    EXPECT_EQ(found.own().timing.has_value(), GetParam() == Backend::gpu);
    // No colour, and no double, would tell these apart.
    EXPECT_THAT(swept(summing_kernel("long long", "(1LL << 62) + blockDim.x"), plan).trials.at(1).problem,
                HasSubstr("4 elements"));
    EXPECT_THAT([&] { swept({.name = "hello.cu", .text = "__global__ void hello() {}"}, plan); },
                testing::ThrowsMessage<Error>(HasSubstr("writes no array")));
}

TEST_P(Lab, ComparesArraysAsNumbers) {
    const auto differing = [&](const std::string& type, const std::string& stored) {
        return compare(device(), true, test::lab_subject(summing_kernel("float", "total")),
                       test::lab_subject(summing_kernel(type, stored)))
            .difference;
    };
    EXPECT_EQ(differing("double", "total + 1e-5").pixels, 0U);
    const Difference found = differing("float", "total + (threadIdx.x == 2) * 0.1f");
    EXPECT_EQ(found.array, "out");
    EXPECT_THAT(found.levels, testing::ElementsAre(0, 0, 255, 0));
}

TEST(Speed, OfAnArraySceneCountsItsOutputs) {
    WF_NEEDS_GPU();
    const Speed speed = measure_speed(test::gpu_device(), true, test::lab_subject(summing_kernel("double", "total")));
    EXPECT_EQ(speed.elements, 4U);
    EXPECT_EQ(speed.bytes, 32U);
}

TEST(Difference, CountsPixelsThatOnlyOnePictureHas) {
    EXPECT_EQ(Difference::between(Image({3, 2}), Image({2, 2})).pixels, 2U);
}

TEST(Sweep, PicksTheFastestWithTheSamePictureAndWritesCsv) {
    const Sweep found{.trials = {{{16, 16}, 1, Timing{3e-6, 2e-6, 4e-6}},
                                 {{8, 8}, 4, Timing{1e-6, 1e-6, 1e-6}, "It \"differs\"."},
                                 {{32, 8}, 2, Timing{2e-6, 2e-6, 2e-6}},
                                 {{64, 8}, 1, {}, "No."}}};
    EXPECT_EQ(found.best().block, (Dim3{32, 8}));
    EXPECT_EQ(to_csv(found),
              "block_x,block_y,block_z,pixels_per_thread,median_us,low_us,high_us,same_picture,problem\n"
              "16,16,1,1,3.000,2.000,4.000,true,\n"
              "8,8,1,4,1.000,1.000,1.000,false,\"It \"\"differs\"\".\"\n"
              "32,8,1,2,2.000,2.000,2.000,true,\n"
              "64,8,1,1,,,,false,No.\n");
}

TEST(Timing, LeavesOutliersOutOfItsSpread) {
    const Timing timing = Timing::of({900, 5, 4, 3, 2, 0.001, 6, 7, 8, 9, 10});
    EXPECT_EQ(timing.median, 6);
    EXPECT_EQ(timing.low, 2);
    EXPECT_EQ(timing.high, 10);
}

}  // namespace
}  // namespace wf::lab
