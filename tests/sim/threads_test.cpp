#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "sim/trial.hpp"

namespace wf::sim {
namespace {

using testing::Each;

class Threads : public BothBuilds {};
WF_ON_BOTH_BUILDS(Threads);

TEST_P(Threads, KnowTheirPlaceHoweverBlocksAreBatched) {
    const std::string ptx = trial_ptx(R"(KERNEL {
        int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
        int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
        int number = block * (blockDim.x * blockDim.y * blockDim.z) + thread;
        out[number] += number + 1;
    })",
                                      GetParam());
    const std::vector<LaunchShape> shapes{{{1}, {1}},          {{97, 61, 3}, {1}},      {{7, 5, 3}, {3, 2, 2}},
                                          {{40, 3}, {16, 16}}, {{3, 2}, {32, 32}},      {{2, 1, 2}, {9, 11, 7}},
                                          {{1, 300}, {1, 33}}, {{1, 1, 70}, {1, 1, 64}}};
    for (const LaunchShape& shape : shapes) {
        const std::vector<int> out = run_ptx(ptx, {.shape = shape}).out;
        EXPECT_EQ(out, tabulate(static_cast<int>(out.size()), [](int i) { return i + 1; })) << to_string(shape.block);
    }
}

TEST_P(Threads, LoopForDifferentTimes) {
    const auto steps = [](int n) {
        int count = 0;
        for (; n > 1; ++count) n = n % 2 != 0 ? 3 * n + 1 : n / 2;
        return count;
    };
    EXPECT_EQ(output(R"(KERNEL {
        int count = 0;
        for (int n = TID; n > 1; ++count) {
            if (n % 2) { n = 3 * n + 1; continue; }
            n /= 2;
        }
        out[TID] = count;
    })",
                     {.shape = {{40}, {50}}}),
              tabulate(2000, steps));
}

TEST_P(Threads, MeetAgainAfterABranch) {
    EXPECT_THAT(output(R"(KERNEL {
        float x = TID;
        for (int i = 0; i < TID % 5; ++i) {
            if (i == TID % 3) continue;
            x = sinf(x * 1e9f);
        }
        out[TID] = x == 0.5f ? 0 : __activemask();
    })",
                       {.shape = {{1}, {64}}}),
                Each(-1));
}

TEST_P(Threads, ShareMemoryWithinTheirOwnBlockOnly) {
    EXPECT_EQ(output(R"(KERNEL {
        extern __shared__ int sums[];
        __shared__ int first;
        if (threadIdx.x == 0) first = TID;
        sums[threadIdx.x] = TID;
        for (int step = 4; step > 0; step /= 2) {
            __syncthreads();
            if (threadIdx.x < step) sums[threadIdx.x] += sums[threadIdx.x + step];
        }
        int odd = __syncthreads_count(threadIdx.x < blockIdx.x % 8);
        out[TID] = sums[0] - 8 * first + odd;
    })",
                     {.shape = {{300}, {8}, 32}}),
              tabulate(2400, [](int i) { return 28 + i / 8 % 8; }));
}

TEST_P(Threads, ThatExitDoNotHoldUpABarrier) {
    EXPECT_EQ(output(R"(KERNEL {
        __shared__ int tile[64];
        if (TID >= 40) return;
        tile[TID] = TID;
        __syncthreads();
        out[TID] = tile[39 - TID];
    })",
                     {.shape = {{1}, {64}}}),
              tabulate(64, [](int i) { return i < 40 ? 39 - i : 0; }));
}

TEST_P(Threads, ShuffleBetweenTheTwoSidesOfABranch) {
    EXPECT_EQ(output(R"(
    __device__ __noinline__ int left(int v) { return __shfl_xor_sync(~0u, v, 1) + 1000; }
    KERNEL {
        if (TID % 2) out[TID] = left(TID);
        else out[TID] = __shfl_xor_sync(~0u, -TID, 1);
    })",
                     {.shape = {{2}, {64}}}),
              tabulate(128, [](int i) { return i % 2 != 0 ? 1001 - i : i + 1; }));
}

TEST_P(Threads, VoteInPartsOfAWarp) {
    EXPECT_EQ(output(R"(KERNEL {
        unsigned half = TID < 16 ? 0xffff : 0xffff0000;
        out[TID] = __ballot_sync(half, TID % 4 == 0) ^ __match_any_sync(half, TID / 8);
    })"),
              tabulate(32, [](int i) { return (i < 16 ? 0x1111U : 0x11110000U) ^ 0xffU << (i / 8 * 8); }));
}

TEST_P(Threads, TakeTurnsAtASpinLock) {
    EXPECT_EQ(output(R"(KERNEL {
        while (atomicCAS(out, 0, 1) != 0) {}
        __threadfence();
        *(volatile int*)(out + 1) += 1;
        __threadfence();
        atomicExch(out, 0);
    })",
                     {.shape = {{4}, {96}}, .words = 2}),
              (std::vector{0, 384}));
}

TEST_P(Threads, WaitForAFlagThatALaterLaneSets) {
    EXPECT_THAT(output(R"(KERNEL {
        __shared__ volatile int turn;
        turn = 63;
        __syncthreads();
        while (turn != TID) {}
        out[TID] = 1;
        turn = TID - 1;
    })",
                       {.shape = {{1}, {64}}}),
                Each(1));
}

TEST_P(Threads, RecurseAndCallThroughPointers) {
    const std::vector<int> fibonacci{0, 1, 1, 2, 3, 5, 8, 13, 21, 34, 55};
    EXPECT_EQ(output(R"(
    struct Three { int at[3]; char tag; };
    __device__ __noinline__ int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
    __device__ __noinline__ int pick(Three three, int i) { return three.at[i] + three.tag; }
    __device__ int negate(int n) { return -n; }
    __device__ int (*table[2])(int) = {fib, negate};
    KERNEL { out[TID] = table[TID % 2](TID % 11) + pick({{100, 200, 300}, 7}, TID % 3); })",
                     {.shape = {{1}, {70}}}),
              tabulate(70, [&](int i) { return (i % 2 != 0 ? -(i % 11) : fibonacci[i % 11]) + 107 + 100 * (i % 3); }));
}

TEST_P(Threads, IndexTheirOwnArrays) {
    EXPECT_EQ(output(R"(KERNEL {
        short squares[19];
        for (int i = 0; i < 19; ++i) squares[(i + TID) % 19] = -i * i;
        out[TID] = squares[TID * 7 % 19];
    })"),
              tabulate(32, [](int i) { return -(i * 6 % 19) * (i * 6 % 19); }));
}

TEST_P(Threads, ComputeWithTheMathsLibrary) {
    const std::vector<int> out = output(R"(KERNEL {
        float x = fmaf(TID, 0.37f, 0.1f);
        out[TID] = __float_as_int(sinf(x) + expf(-x) + logf(x) + powf(x, 0.7f) + atan2f(x, 3.0f) + __cosf(x) + float(cos(x * 1e12)));
    })",
                                        {.shape = {{1}, {64}}});
    for (int i = 0; i < 64; ++i) {
        const double x = std::fma(static_cast<float>(i), 0.37F, 0.1F);
        const double expected = std::sin(x) + std::exp(-x) + std::log(x) + std::pow(x, 0.7) + std::atan2(x, 3) +
                                std::cos(x) + std::cos(x * 1e12);
        EXPECT_NEAR(std::bit_cast<float>(out[i]), expected, 1e-5) << i;
    }
}

TEST_P(Threads, PrintInTheOrderOfTheirBlocks) {
    EXPECT_EQ(run(R"(KERNEL { printf("%s %d %.1f %llx|", "at", TID, TID * 0.5, 1ull << 40); })", {.shape = {{2}, {1}}})
                  .report.printed,
              "at 0 0.0 10000000000|at 1 0.5 10000000000|");
}

}  // namespace
}  // namespace wf::sim
