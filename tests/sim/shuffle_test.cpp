#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "sim/observer.hpp"
#include "sim/run/turns.hpp"
#include "sim/trial.hpp"

namespace wf::sim {
namespace {

class Shuffled : public BothBuilds {
  protected:
    static std::vector<int> with_seed(const std::string& ptx, Trial trial, std::optional<std::uint32_t> seed) {
        trial.options.shuffle = {seed};
        TrialResult result = run_ptx(ptx, trial);
        for (const Fault& fault : result.report.faults) ADD_FAILURE() << to_string(fault);
        return std::move(result.out);
    }

    static void expect_in_any_order(std::string_view source, const Trial& trial, const std::vector<int>& expected) {
        const std::string ptx = trial_ptx(source, GetParam());
        for (std::uint32_t seed = 0; seed < 8; ++seed) EXPECT_EQ(with_seed(ptx, trial, seed), expected) << seed;
    }
};
WF_ON_BOTH_BUILDS(Shuffled);

/// The product of two matrices of 32x32, whose elements are worked out from their indices.
std::string tiled_product(bool first_barrier, bool second_barrier) {
    return fmt::format(R"(KERNEL {{
        __shared__ int a[16][16], b[16][16];
        int tx = threadIdx.x, ty = threadIdx.y, col = blockIdx.x * 16 + tx, row = blockIdx.y * 16 + ty, sum = 0;
        for (int start = 0; start < 32; start += 16) {{
            a[ty][tx] = 3 * row + start + tx;
            b[ty][tx] = start + ty + 5 * col;
            {}
            for (int k = 0; k < 16; ++k) sum += a[ty][k] * b[k][tx];
            {}
        }}
        out[row * 32 + col] = sum;
    }})",
                       first_barrier ? "__syncthreads();" : "", second_barrier ? "__syncthreads();" : "");
}

const Trial product_launch{.shape = {{2, 2}, {16, 16}}};

std::vector<int> right_product() {
    return tabulate(32 * 32, [](int element) {
        int sum = 0;
        for (int k = 0; k < 32; ++k) sum += (3 * (element / 32) + k) * (k + 5 * (element % 32));
        return sum;
    });
}

/// Each warp takes a ticket before a barrier and after it.
constexpr std::string_view ticket_kernel = R"(KERNEL {
    __shared__ int next;
    if (threadIdx.x == 0) next = 0;
    __syncthreads();
    if (threadIdx.x % 32 == 0) out[TID] = atomicAdd(&next, 1);
    __syncthreads();
    if (threadIdx.x % 32 == 1) out[TID] = atomicAdd(&next, 1) - blockDim.x / 32;
})";

TEST(Permutation, HasEveryNumberOnceAndKnowsItsPlace) {
    for (const std::uint64_t count : {1, 2, 3, 8, 32, 33, 1000}) {
        const Permutation order(count, count * 7);
        for (std::uint64_t place = 0; place < count; ++place) {
            EXPECT_LT(order.at(place), count);
            EXPECT_EQ(order.place_of(order.at(place)), place);
        }
    }
}

TEST(Permutation, CanGiveEveryOrderOfAFew) {
    std::set<std::vector<int>> orders;
    for (std::uint64_t key = 0; key < 500; ++key)
        orders.insert(tabulate(4, [&](int place) { return Permutation(4, key).at(place); }));
    EXPECT_EQ(orders.size(), 24U);
}

TEST_P(Shuffled, ATiledProductWithBothBarriersIsRight) {
    expect_in_any_order(tiled_product(true, true), product_launch, right_product());
}

TEST_P(Shuffled, ATiledProductWithoutEitherBarrierIsWrong) {
    for (const bool first : {false, true}) {
        const std::string ptx = trial_ptx(tiled_product(first, !first), GetParam());
        EXPECT_EQ(with_seed(ptx, product_launch, std::nullopt), right_product());
        std::set<std::vector<int>> results{right_product()};
        for (std::uint32_t seed = 0; seed < 8; ++seed) {
            const std::vector<int> result = with_seed(ptx, product_launch, seed);
            EXPECT_TRUE(results.insert(result).second) << seed;
            EXPECT_EQ(with_seed(ptx, product_launch, seed), result);
        }
    }
}

TEST_P(Shuffled, TheLanesOfABlockOfOneWarpRaceToo) {
    const auto reversal = [](std::string_view between) {
        return fmt::format(
            "KERNEL {{ __shared__ int tile[16]; tile[threadIdx.x] = TID + 1; {} out[TID] = tile[15 - threadIdx.x]; }}",
            between);
    };
    const Trial trial{.shape = {{3}, {16}}};
    const std::vector<int> reversed = tabulate(48, [](int thread) { return (thread ^ 15) + 1; });
    expect_in_any_order(reversal("__syncthreads();"), trial, reversed);
    expect_in_any_order(reversal("__syncwarp(0xffff);"), trial, reversed);
    // Of each two threads that swap, the first finds nothing there yet.
    EXPECT_EQ(std::ranges::count(with_seed(trial_ptx(reversal(""), GetParam()), trial, 1), 0), 24);
}

TEST_P(Shuffled, BlocksThatRaceGiveOneResultOnAnyNumberOfCores) {
    const std::string ptx = trial_ptx("KERNEL { out[1 + blockIdx.x] = out[0]++; }", GetParam());
    Trial trial{.shape = {{300}, {1}}, .words = 301, .options = {.threads = 1}};
    const std::vector<int> places = with_seed(ptx, trial, 5);
    trial.options.threads = 8;
    EXPECT_EQ(with_seed(ptx, trial, 5), places);
    EXPECT_NE(with_seed(ptx, trial, 6), places);
    EXPECT_FALSE(std::is_sorted(places.begin() + 1, places.end()));
    EXPECT_EQ(std::set(places.begin(), places.end()).size(), 301U);
}

TEST_P(Shuffled, EachBlockAndEachBarrierHasItsOwnOrderInEitherBuild) {
    const Trial trial{.shape = {{2}, {512}}};
    const std::vector<int> tickets = with_seed(trial_ptx(ticket_kernel, GetParam()), trial, 3);
    std::set<std::vector<int>> orders;
    for (const int first : {0, 1, 512, 513})
        orders.insert(tabulate(16, [&](int warp) { return tickets[first + 32 * warp]; }));
    EXPECT_EQ(orders.size(), 4U);
    EXPECT_EQ(with_seed(trial_ptx(ticket_kernel, !GetParam()), trial, 3), tickets);
}

TEST_P(Shuffled, ABlockWatchedAloneDoesWhatItDidAmongTheRest) {
    struct OneBlock : Observer {
        bool run_others = false;
        std::set<std::uint32_t> seen;

        Interest begin_launch(const LaunchInfo& /*launch*/) override {
            return {.accesses = true, .only_block = Dim3{2, 0, 0}, .run_others = run_others};
        }
        void on_access(const Step& step, const Access& /*access*/) override { seen.insert(step.block.x); }
    } observer;
    const std::string ptx = trial_ptx(ticket_kernel, GetParam());
    Trial trial{.shape = {{4}, {256}}};
    const std::vector<int> all = with_seed(ptx, trial, 9);
    trial.options.observer = &observer;
    EXPECT_EQ(with_seed(ptx, trial, 9),
              tabulate(1024, [&](int thread) { return thread / 256 == 2 ? all[thread] : 0; }));
    observer.run_others = true;
    EXPECT_EQ(with_seed(ptx, trial, 9), all);
    EXPECT_EQ(observer.seen, std::set<std::uint32_t>{2});
}

TEST_P(Shuffled, BlocksMayStillWaitForEarlierOnes) {
    expect_in_any_order(R"(KERNEL {
        volatile int* done = out;
        __shared__ int before;
        do {
            __syncthreads();
            if (threadIdx.x == 40) before = blockIdx.x == 0 ? 1 : done[blockIdx.x - 1];
            __syncthreads();
        } while (before == 0);
        if (threadIdx.x == 0) done[blockIdx.x] = before + 1;
    })",
                        {.shape = {{200}, {64}}, .words = 200}, tabulate(200, [](int block) { return block + 2; }));
}

TEST_P(Shuffled, ALockIsPassedAmongAllThreads) {
    expect_in_any_order(R"(KERNEL {
        while (atomicCAS(&out[0], 0, 1) != 0) {}
        for (int i = 0; i < 10; ++i) ++((volatile int*)out)[1];
        __threadfence();
        atomicExch(&out[0], 0);
    })",
                        {.shape = {{5}, {80}}, .words = 2}, {0, 4000});
}

TEST_P(Shuffled, AWarpThatCountsItsTriesGivesWay) {
    expect_in_any_order(R"(KERNEL {
        __shared__ int tries;
        volatile int* turn = out;
        if (threadIdx.x % 32 != 0) return;
        while (*turn != threadIdx.x / 32) atomicAdd(&tries, 1);
        *turn = threadIdx.x / 32 + 1;
    })",
                        {.shape = {{1}, {256}}, .words = 1}, {8});
}

TEST_P(Shuffled, NamedBarriersPassValuesFromWarpToWarp) {
    expect_in_any_order(R"(KERNEL {
        __shared__ int box[32];
        int lane = threadIdx.x % 32, sum = 0;
        for (int step = 1; step <= 4; ++step) {
            if (threadIdx.x < 32) {
                box[lane] = step * lane;
                asm volatile("bar.arrive 1, 64;" ::: "memory");
                asm volatile("bar.sync 2, 64;" ::: "memory");
            } else if (threadIdx.x < 64) {
                asm volatile("bar.sync 1, 64;" ::: "memory");
                sum += box[lane];
                asm volatile("bar.arrive 2, 64;" ::: "memory");
            }
        }
        out[TID] = sum + __syncthreads_count(sum > 0);
    })",
                        {.shape = {{1}, {128}}},
                        tabulate(128, [](int thread) { return 31 + (thread / 32 == 1 ? 10 * (thread % 32) : 0); }));
}

TEST_P(Shuffled, LanesStillMeetAtAWarpsSyncFromTwoBranches) {
    expect_in_any_order(R"(KERNEL {
        int value = TID;
        if (value % 2 == 0) value = __shfl_xor_sync(~0u, value * 2, 1);
        else value = __shfl_xor_sync(~0u, value * 3, 1);
        out[TID] = value;
    })",
                        {.shape = {{2}, {96}}},
                        tabulate(192, [](int thread) { return (thread ^ 1) * (thread % 2 == 0 ? 3 : 2); }));
}

TEST_P(Shuffled, WaitsThatCannotEndAreFaults) {
    const Trial trial{.shape = {{6}, {64}}, .options = {.instruction_limit = 100'000, .shuffle = {1}}};
    const RunReport spun = run("KERNEL { while (((volatile int*)out)[0] == 0) {} }", trial).report;
    ASSERT_EQ(spun.faults.size(), 1U);
    EXPECT_EQ(spun.faults[0].kind, Fault::Kind::timeout);
    const RunReport stuck =
        run(R"(KERNEL { if (threadIdx.x < 32) asm volatile("bar.sync 1;"); else asm volatile("bar.sync 2;"); })", trial)
            .report;
    ASSERT_EQ(stuck.faults.size(), 1U);
    EXPECT_EQ(stuck.faults[0].kind, Fault::Kind::deadlock);
}

TEST_P(Shuffled, BlocksPrintInTheOrderInWhichTheyRan) {
    const TrialResult result = run(R"(KERNEL { printf("%d", blockIdx.x); out[1 + out[0]++] = blockIdx.x; })",
                                   {.shape = {{10}, {1}}, .words = 11, .options = {.shuffle = {2}}});
    std::string expected;
    for (const int block : std::span(result.out).subspan(1)) expected += std::to_string(block);
    EXPECT_EQ(result.report.printed, expected);
    EXPECT_NE(expected, "0123456789");
}

}  // namespace
}  // namespace wf::sim
