#include "sim/batch_observer.hpp"

#include <gmock/gmock.h>

#include <bit>
#include <map>
#include <set>

#include "sim/trial.hpp"

namespace wf::sim {
namespace {

/// What both kinds of observer can tell, by each thread's number in the grid.
struct Seen {
    std::map<std::uint64_t, std::uint64_t> instructions;
    std::multiset<std::tuple<std::uint64_t, std::string, std::int64_t, int>>
        accesses;  ///< With region, offset and line.
    std::uint64_t releases = 0;
};

class ByWarps final : public Observer {
  public:
    Interest begin_launch(const LaunchInfo& launch) override {
        regions_ = launch.regions;
        threads_ = launch.shape.block.count();
        return {.lines = true, .accesses = true, .syncs = true};
    }
    void on_line(const Step& step, std::uint32_t count) override {
        for (const std::uint32_t lane : SetBits{step.lanes}) seen.instructions[thread(step, lane)] += count;
    }
    void on_access(const Step& step, const Access& access) override {
        for (const std::uint32_t lane : SetBits{step.lanes})
            if (const Region& region = regions_[access.region[lane]]; region.space != ptx::Space::local)
                seen.accesses.emplace(thread(step, lane), region.name, access.offset[lane], step.user_line);
    }
    void on_barrier_release(int, Dim3, std::uint32_t) override { ++seen.releases; }

    Seen seen;

  private:
    std::uint64_t thread(const Step& step, std::uint32_t lane) const {
        return step.block.x * threads_ + std::uint64_t{step.warp} * warp_lanes + lane;
    }

    std::span<const Region> regions_;
    std::uint64_t threads_ = 0;
};

class ByBatches final : public Observer, public BatchObserver {
  public:
    Interest begin_launch(const LaunchInfo& launch) override {
        regions_ = launch.regions;
        threads_ = launch.shape.block.count();
        return {.accesses = true, .batches = {this}};
    }
    bool wants_counts() override { return true; }
    void on_counts(const BatchStep& step, const Row& counts) override {
        step.lanes.for_each([&](std::uint32_t lane) { seen.instructions[thread(step, lane)] += counts[lane]; });
    }
    void on_accesses(const BatchStep& step, const BatchAccess& access) override {
        step.lanes.for_each([&](std::uint32_t lane) {
            if (const Region& region = regions_[access.regions[lane]]; region.space != ptx::Space::local)
                seen.accesses.emplace(thread(step, lane), region.name, access.offset(lane), step.user_line);
        });
    }
    void on_releases(const WatchedBatch&, std::uint32_t blocks) override { seen.releases += blocks; }

    Seen seen;

  private:
    std::uint64_t thread(const BatchStep& step, std::uint32_t lane) const {
        return (step.batch.first_block + lane / step.batch.stride) * threads_ + lane % step.batch.stride;
    }

    std::span<const Region> regions_;
    std::uint64_t threads_ = 0;
};

/// Structs, bytes, references, recursion, a table and a barrier: all that watching by batches may reshape.
constexpr std::string_view mixture = R"(__device__ int table[8] = {3, 1, 4, 1, 5, 9, 2, 6};
struct Pair {
    float a; short b; unsigned char c, d;
    __device__ Pair operator+(const Pair& other) const { return {a + other.a, short(b - other.b), other.d, c}; }
};
__device__ void grow(int& value, int by) { if (by % 3 == 0) return; value += min(by, 9); }
__device__ int depth(int n) { return n < 2 ? table[n] : depth(n / 2) + 1; }
__device__ int pick(int n) { int own[3] = {n, n * 2, 7}; return own[n % 3]; }
__device__ int bytes(int n) { union { int word; unsigned char part[4]; } both; both.word = n * 77777; both.part[2] = n; return both.word; }
KERNEL {
    __shared__ int tile[128];
    tile[threadIdx.x] = table[TID % 8];
    for (int k = 0; k <= blockIdx.x % 2; ++k) __syncthreads();
    Pair sum{1, 2, 3, 4};
    int total = bytes(TID);
    for (int k = 0; k < TID % 7; ++k) {
        sum = sum + Pair{sqrtf(k), short(TID), (unsigned char)k, 200};
        grow(total, k + (k % 2 ? tile : table)[k % blockDim.x]);
    }
    if (TID % 5 == 4) return;
    out[TID] = total + sum.a + sum.b + sum.c * 3 + sum.d + depth(TID % 50) + pick(TID);
})";

class Batches : public BothBuilds {};

TEST_P(Batches, SeeWhatWarpsDoAndComputeTheSame) {
    const std::string ptx = trial_ptx(mixture, GetParam());
    for (const std::uint32_t block : {1U, 3U, 8U, 20U, 32U, 100U}) {
        for (const std::uint64_t runs_before_generating : {0, 1'000'000}) {
            SCOPED_TRACE(testing::Message() << block << " threads, generating after " << runs_before_generating);
            ByWarps warps;
            ByBatches batches;
            const LaunchShape shape{.grid = {2000 / block}, .block = {block}};
            const TrialResult slow = run_ptx(ptx, {.shape = shape, .options = {.observer = &warps}});
            const TrialResult quick = run_ptx(
                ptx,
                {.shape = shape, .options = {.observer = &batches, .runs_before_generating = runs_before_generating}});
            ASSERT_THAT(quick.report.faults, testing::IsEmpty());
            EXPECT_EQ(quick.out, slow.out);
            EXPECT_EQ(batches.seen.instructions, warps.seen.instructions);
            EXPECT_EQ(batches.seen.accesses, warps.seen.accesses);
            EXPECT_EQ(batches.seen.releases, warps.seen.releases);
        }
    }
}

WF_ON_BOTH_BUILDS(Batches);

}  // namespace
}  // namespace wf::sim
