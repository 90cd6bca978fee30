#include "sim/batch_observer.hpp"

#include <gmock/gmock.h>

#include <hwy/targets.h>
#include <bit>
#include <map>
#include <random>
#include <set>

#include "sim/math/vector_kernels.hpp"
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

/// Boils each event down to a number that depends on all that it tells.
class Diary final : public Observer, public BatchObserver {
  public:
    Interest begin_launch(const LaunchInfo& /*launch*/) override { return {.accesses = true, .batches = {this}}; }
    bool wants_run(const ptx::Function&, std::span<const ptx::Instruction>) override { return true; }
    bool wants_counts() override { return true; }
    std::vector<const ptx::Operand*> wants_operands(const ptx::Function&, const ptx::Instruction& it) override {
        if (it.opcode != "xor" || it.type() != ptx::Type::b32) return {};
        return {&it.operands[1], &it.operands[2]};
    }

    void on_run(const BatchStep& step) override {
        add('r', step, [](std::uint32_t) { return 0; });
    }
    void on_counts(const BatchStep& step, const Row& counts) override {
        add('c', step, [&](std::uint32_t lane) { return counts[lane]; });
    }
    void on_operands(const BatchStep& step, std::span<const Row> words) override {
        add('o', step, [&](std::uint32_t lane) { return words[0][lane] + 3 * words[2][lane]; });
    }
    void on_barrier(const BatchStep& step, bool plain) override {
        add('b', step, [=](std::uint32_t) { return plain; });
    }
    void on_releases(const WatchedBatch&, std::uint32_t blocks) override { entries.emplace_back('f', 0, blocks); }
    void on_accesses(const BatchStep& step, const BatchAccess& access) override {
        add(access.kind == AccessKind::load ? 'l' : 's', step, [&](std::uint32_t lane) {
            return access.offset(lane) + 3 * access.lowest + 5 * access.highest + access.regions[lane] + access.size;
        });
        std::vector<Word> words;
        step.lanes.for_each([&](std::uint32_t lane) { words.push_back(access.words[lane]); });
        std::vector<Word>& last = last_words_[access.words.words];
        false_repeats += access.repeats_words && words != last ? 1 : 0;
        last = words;
    }

    std::vector<std::tuple<char, int, std::uint64_t>> entries;  ///< With the kind and the line.
    int false_repeats = 0;

  private:
    template <typename Value>
    void add(char kind, const BatchStep& step, Value value) {
        std::uint64_t sum = 0;
        step.lanes.for_each([&](std::uint32_t lane) { sum = sum * 1'000'003 + lane + value(lane); });
        entries.emplace_back(kind, step.user_line, sum);
    }

    std::map<const Word*, std::vector<Word>> last_words_;
};

/// Tiles in a loop, a pointer into the middle of a table, bytes that fill a word, and loads with and without a pattern.
constexpr std::string_view tiles = R"(__device__ int table[4096] = {5, 4, 3};
__constant__ int turns = 3;
KERNEL {
    __shared__ int tile[140];
    const int* middle = table + turns * 500;
    int t = threadIdx.x, sum = 0;
    for (int turn = 0; turn < turns; ++turn) {
        tile[t] = middle[t - 9 + turn] + (TID ^ turn);
        
        __syncthreads();
        for (int k = 0; k < 4; ++k) sum += tile[t + k] ^ tile[k] ^ table[blockIdx.x % 16 ? t : t * 37 % 4096];
        __syncthreads();
    }
    if (t % 7 == 3) sum ^= table[sum & 255];
    char* bytes = (char*)out + 4 * TID;
    bytes[0] = sum; bytes[1] = sum >> 8; bytes[2] = t; bytes[3] = 1;
})";

TEST_P(Batches, AreToldTheSameInTheSameOrderByGeneratedCode) {
    for (const std::string_view source : {tiles, mixture}) {
        const std::string ptx = trial_ptx(source, GetParam());
        for (const std::uint32_t block : {1U, 20U, 64U, 128U}) {
            const auto run_after = [&](std::uint64_t runs, Diary& diary) {
                return run_ptx(ptx, {.shape = {.grid = {4000 / block}, .block = {block}},
                                     .options = {.observer = &diary, .runs_before_generating = runs}});
            };
            Diary interpreted;
            const TrialResult expected = run_after(UINT64_MAX, interpreted);
            ASSERT_THAT(expected.report.faults, testing::IsEmpty());
            for (const std::int64_t left_out : std::array<std::int64_t, 2>{HWY_AVX2 - 1, 0}) {
                SCOPED_TRACE(testing::Message() << block << " threads, leaving out " << left_out);
                hwy::DisableTargets(left_out);
                Diary generated;
                const TrialResult result = run_after(0, generated);
                EXPECT_TRUE(result.out == expected.out);
                EXPECT_EQ(result.report.work, expected.report.work);
                EXPECT_TRUE(generated.entries == interpreted.entries);
                EXPECT_EQ(generated.false_repeats + interpreted.false_repeats, 0);
            }
        }
    }
}

WF_ON_BOTH_BUILDS(Batches);

TEST(DistinctValues, AreCountedRightlyOrLeftOpen) {
    std::mt19937 random(3);
    for (const std::int64_t left_out : std::array<std::int64_t, 3>{HWY_SSE4 - 1, HWY_AVX2 - 1, 0}) {
        hwy::DisableTargets(left_out);
        for (int round = 0; round < 300; ++round) {
            const Word range = 1U << random() % 16;
            const auto added = static_cast<Word>(random() % 100'000);
            PerLane<Word> words{};
            std::ranges::generate(words, [&] { return static_cast<Word>(random() % range); });
            if (round % 2 == 0) std::ranges::sort(words);
            std::set<Word> values;
            for (const Word word : words) values.insert((word + added) >> 5);
            std::array<std::uint8_t, max_batch_warps> counts{};
            vector_kernels().count_distinct({words.data()}, added, 5, 1, counts);
            const bool may_be_open = round % 2 != 0 && *values.rbegin() - *values.begin() >= 128;
            EXPECT_EQ(counts[0], may_be_open && counts[0] == 0 ? 0 : values.size()) << "round " << round;
        }
    }
}

}  // namespace
}  // namespace wf::sim
