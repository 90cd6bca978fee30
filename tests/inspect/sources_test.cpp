#include <random>

#include "core/resources.hpp"
#include "inspect/surveyed.hpp"

namespace wf::test {
namespace {

scene::Settings with_setting(std::string_view assignment) {
    scene::Settings settings;
    scene::assign(settings, assignment);
    return settings;
}

/// One block of 32 threads, with `x` and three arrays of 64 `int`s.
scene::Source in_one_warp(std::string_view body, std::string_view before = "") {
    return source_of(fmt::format(R"(// @launch block=32 grid=1
// @buffer a[64] init=index
// @buffer b[64] init=random
// @buffer c[64] output
{}
__global__ void work(const int* a, const int* b, int* c) {{
    int x = threadIdx.x;
    {}
}})",
                                 before, body));
}

TEST(Sources, OfAPlainProductAreARowAndAColumn) {
    const Surveyed product(R"(// @launch block=8x8 grid=4x3
// @buffer a[20][12] init=random
// @buffer b[12][28] init=random
// @buffer c[20][28] output
// @set rows=20 inner=12 cols=28
__global__ void product(const float* a, const float* b, float* c, int rows, int inner, int cols) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= rows || col >= cols) return;
    c[row * cols + col] = 0;
    for (int k = 0; k < inner; ++k) c[row * cols + col] += a[row * inner + k] * b[k * cols + col];
})");
    EXPECT_EQ(product.sources("c[3][5]"), (Elements{{"a", numbers(36, 12)}, {"b", numbers(5, 12, 28)}}));
    const inspect::Trace corner = product.ask("c[19][27]");
    EXPECT_EQ(product.numbering().name(corner.writer.value()), "thread (3, 3) of block (3, 2)");
    EXPECT_EQ(corner.line, 10);
    EXPECT_EQ(product.ask("a[3][5]").readers.size(), 28U);
    EXPECT_EQ(product.ask("b[11][27]").readers.size(), 20U);
}

TEST(Sources, OfATiledProductAreFollowedThroughItsTiles) {
    for (const std::uint32_t n : {32, 37}) {
        const Surveyed product(source_of(std::string(resource("assets/bench/tiled_product.cu"))),
                               with_setting(fmt::format("n={}", n)));
        for (const auto& [row, col] : {std::pair(3U, 5U), {n - 1, n - 2}})
            EXPECT_EQ(product.sources(fmt::format("c[{}][{}]", row, col)),
                      (Elements{{"a", numbers(row * n, n)}, {"b", numbers(col, n, n)}}));
        EXPECT_EQ(product.sources("c[19][21]", ptx::Space::shared),
                  (Elements{{"tile_a", numbers(48, 16)}, {"tile_b", numbers(5, 16, 16)}}));
        // Each round has a phase that fills the tiles, and one that reads them.
        for (const auto& [cell, phase] : product.ask("c[3][5]").sources) {
            if (cell.array == product.index("a")) {
                EXPECT_EQ(phase, cell.element % n / 16 * 2);
            }
            if (cell.array == product.index("tile_a")) {
                EXPECT_EQ(phase.value() % 2, 1U);
            }
        }
        EXPECT_EQ(product.ask("b[20][7]").readers.size(), (n + 15) / 16);
    }
}

TEST(Sources, OfAConvolutionAreItsWindowAndItsMask) {
    const Surveyed convolution(scene::built_in_source("convolution"));
    EXPECT_EQ(convolution.sources("b[8]"), (Elements{{"a", numbers(6, 5)}}));
    EXPECT_EQ(convolution.sources("b[0]"), (Elements{{"a", numbers(0, 3)}}));
    EXPECT_EQ(convolution.sources("b[23]", ptx::Space::constant), (Elements{{"mask", numbers(0, 5)}}));
}

TEST(Sources, OfAReductionAndAScanAreRanges) {
    EXPECT_EQ(Surveyed(scene::built_in_source("reduction")).sources("totals[1]"), (Elements{{"a", numbers(16, 16)}}));
    const Surveyed scan(scene::built_in_source("scan"));
    for (std::uint32_t last = 0; last < 16; ++last)
        EXPECT_EQ(scan.sources(fmt::format("totals[{}]", last)), (Elements{{"a", numbers(0, last + 1)}}));
}

TEST(Sources, OfAMaximumIncludeTheValuesThatLost) {
    const Surveyed maximum(in_one_warp(R"(__shared__ int s[32];
    s[x] = b[x];
    for (int half = 16; half > 0; half /= 2) {
        __syncthreads();
        if (x < half && s[x + half] > s[x]) s[x] = s[x + half];
    }
    if (x == 0) c[0] = s[0];)"));
    EXPECT_EQ(maximum.sources("c[0]"), (Elements{{"b", numbers(0, 32)}}));
}

TEST(Sources, OfABinAreTheInputsThatFellInIt) {
    const Surveyed histogram(scene::built_in_source("histogram"));
    const std::vector<int> values = histogram.ints("values");
    for (std::uint32_t bin = 0; bin < 6; ++bin) {
        std::set<std::uint32_t> fell;
        for (std::uint32_t at = 0; at < values.size(); ++at)
            if (std::cmp_equal(values[at], bin)) fell.insert(at);
        EXPECT_EQ(histogram.sources(fmt::format("bins[{}]", bin)), (Elements{{"values", fell}}));
    }
}

TEST(Sources, OfATotalComeFromEveryBlock) {
    const Surveyed sum(R"(// @launch block=64 grid=40
// @buffer a[2500] init=index
// @buffer total[1] output
__global__ void sum(const int* a, int* total) {
    int i = blockIdx.x * 64 + threadIdx.x, value = i < 2500 ? a[i] : 0;
    for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(~0u, value, step);
    if (threadIdx.x % 32 == 0) atomicAdd(total, value);
})");
    EXPECT_EQ(sum.sources("total[0]"), (Elements{{"a", numbers(0, 2500)}}));
    const inspect::Trace total = sum.ask("total[0]");
    EXPECT_EQ(total.writers.size(), 80U);
    EXPECT_EQ(total.writer, 39 * 64 + 32);
    for (const auto& [cell, phase] : total.sources) EXPECT_EQ(phase.has_value(), cell.element >= 39 * 64);
    for (const auto& [cell, phase] : sum.ask("block(2).total[0]").sources)
        EXPECT_EQ(phase.has_value(), cell.element / 64 == 2);
}

TEST(Sources, IncludeWhatDecidedAnAddress) {
    const Surveyed moves(in_one_warp("c[x] = b[a[x] * 2]; c[63 - a[x + 1] + 1] = b[x];"));
    EXPECT_EQ(moves.sources("c[4]"), (Elements{{"a", {4}}, {"b", {8}}}));
    EXPECT_EQ(moves.sources("c[60]"), (Elements{{"a", {4}}, {"b", {3}}}));
}

TEST(Sources, IncludeTheConditionAndOnlyTheSideThatItChose) {
    const Surveyed choice(in_one_warp(R"(int one = b[x], other = b[x + 32];
    c[x] = a[x] % 2 ? one + 1 : other * 3;
    int count = 0;
    if (a[x + 1] > 10) for (int k = 0; k < a[2]; ++k) count += b[k];
    c[x + 32] = count;)"));
    EXPECT_EQ(choice.sources("c[3]"), (Elements{{"a", {3}}, {"b", {3}}}));
    EXPECT_EQ(choice.sources("c[4]"), (Elements{{"a", {4}}, {"b", {36}}}));
    EXPECT_EQ(choice.sources("c[37]"), (Elements{{"a", {6}}}));
    EXPECT_EQ(choice.sources("c[52]"), (Elements{{"a", {2, 21}}, {"b", {0, 1}}}));
}

TEST(Sources, LeaveOutAConditionOnceItsSidesHaveMet) {
    const Surveyed flags(in_one_warp("if (a[x] > 3) c[x] = 1; c[x + 32] = b[x];"));
    EXPECT_EQ(flags.sources("c[5]"), (Elements{{"a", {5}}}));
    EXPECT_EQ(flags.sources("c[37]"), (Elements{{"b", {5}}}));
    EXPECT_FALSE(flags.ask("c[2]").writer);
}

TEST(Sources, OfACellOfLifeAreItsNineNeighbours) {
    const Surveyed life(R"(// @launch block=4x4 grid=2x2
// @buffer now[8][8] init=random
// @buffer next[8][8] output
__global__ void life(const int* now, int* next) {
    int x = blockIdx.x * 4 + threadIdx.x, y = blockIdx.y * 4 + threadIdx.y, alive = 0;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
            if ((dx || dy) && now[(y + dy + 8) % 8 * 8 + (x + dx + 8) % 8] % 2) ++alive;
    bool was = now[y * 8 + x] % 2;
    if (was ? alive == 2 || alive == 3 : alive == 3) next[y * 8 + x] = 1; else next[y * 8 + x] = 0;
})");
    for (const std::uint32_t x : {1, 2, 3, 4, 5, 6})
        EXPECT_EQ(life.sources(fmt::format("next[0][{}]", x)),
                  (Elements{{"now", {x - 1, x, x + 1, x + 7, x + 8, x + 9, x + 55, x + 56, x + 57}}}));
}

TEST(Sources, AreFollowedThroughCallsAndTheStack) {
    const Surveyed calls(in_one_warp(R"(int own[8];
    for (int k = 0; k < 8; ++k) own[k] = b[x + k];
    Pair pair = swapped({own[a[x] % 8], b[0]}, b[1]);
    c[x] = pair.second;
    c[x + 32] = sum_to(b, x % 4);)",
                                     R"(struct Pair { int first, second; };
__device__ __noinline__ Pair swapped(Pair pair, int unused) { return {pair.second + unused, pair.first}; }
__device__ __noinline__ int sum_to(const int* b, int n) { return n < 0 ? 0 : b[n] ^ 3 * sum_to(b, n - 1) / 2; })"));
    EXPECT_EQ(calls.sources("c[11]"), (Elements{{"a", {11}}, {"b", {14}}}));
    EXPECT_EQ(calls.sources("c[34]"), (Elements{{"b", {0, 1, 2}}}));
}

TEST(Sources, AreFollowedThroughShufflesAndVotes) {
    const Surveyed exchanges(in_one_warp(R"(c[x] = __shfl_xor_sync(~0u, b[x], 5) + __shfl_up_sync(~0u, a[x], 2, 8);
    int all = __syncthreads_count(b[x + 32] > 3);
    if (x < 4) c[x + 32] = __ballot_sync(0xf, a[x] > 1);
    if (x == 9) c[40] = all;)"));
    EXPECT_EQ(exchanges.sources("c[12]"), (Elements{{"a", {10}}, {"b", {9}}}));
    EXPECT_EQ(exchanges.sources("c[9]"), (Elements{{"a", {9}}, {"b", {12}}}));
    EXPECT_EQ(exchanges.sources("c[33]"), (Elements{{"a", numbers(0, 4)}}));
    EXPECT_EQ(exchanges.sources("c[40]"), (Elements{{"b", numbers(32, 32)}}));
}

TEST(Sources, KeepThePartsOfAWideAccessApart) {
    const Surveyed wide(
        in_one_warp("if (x < 16) { int4 v = ((const int4*)b)[x]; ((int4*)c)[x] = {v.w, v.z, 0, v.x}; }"));
    EXPECT_EQ(wide.sources("c[5]"), (Elements{{"b", {6}}}));
    EXPECT_EQ(wide.sources("c[6]"), Elements());
    EXPECT_THAT(wide.ask("b[7]").readers, ::testing::ElementsAre(1));
}

TEST(Sources, OfAFetchAreTheTexelsThatItBlends) {
    const Surveyed texture(scene::built_in_source("texture"));
    EXPECT_EQ(texture.sources("smooth[4]"), (Elements{{"table", {1}}}));
    EXPECT_EQ(texture.sources("smooth[5]"), (Elements{{"table", {1, 2}}}));
    EXPECT_THAT(texture.ask("table[2]").readers, ::testing::ElementsAre(5, 6, 7, 8, 9, 10, 11));
}

TEST(Sources, OfACompactedElementAreTheInputThatGotItsPlace) {
    const Surveyed compaction(R"(// @launch block=32 grid=64
// @buffer a[2048] init=index
// @buffer count[1]
// @buffer kept[683] output
__global__ void compact(const int* a, int* count, int* kept) {
    int value = a[blockIdx.x * 32 + threadIdx.x];
    if (value % 3 == 0) kept[atomicAdd(count, 1)] = value;
})");
    const std::vector<int> kept = compaction.ints("kept", 1);
    for (const int place : {0, 300, 682}) {
        const std::string selection = fmt::format("kept[{}]", place);
        EXPECT_EQ(compaction.ask(selection).writer, kept[place]);
        EXPECT_THAT(compaction.sources(selection)["a"], ::testing::Contains(kept[place]));
    }
}

/// Random programs of shared-memory rounds and shuffles, beside a model that carries sets in place of numbers.
class RandomProgram {
  public:
    static constexpr std::uint32_t threads = 64;

    explicit RandomProgram(unsigned seed) : random_(seed) {
        for (std::uint32_t x = 0; x < threads; ++x) own_[x] = shared_[x] = {x};
        for (int round = 0; round < 8; ++round) add_round();
    }

    scene::Source source() const {
        return source_of(fmt::format(R"(// @launch block=64 grid=3
// @buffer all[192] init=index
// @buffer c[192] output
__global__ void mix(const unsigned* all, unsigned* c) {{
    __shared__ float s[64];
    const unsigned x = threadIdx.x, *a = all + blockIdx.x * 64;
    float v = s[x] = a[x];
    __syncthreads();
    {}
    c[blockIdx.x * 64 + x] = v;
}})",
                                     body_));
    }

    const std::set<std::uint32_t>& sources(std::uint32_t x) const { return own_[x]; }

  private:
    using Sets = std::array<std::set<std::uint32_t>, threads>;

    void add_round() {
        const std::uint32_t times = random_() % 32 * 2 + 1, plus = random_() % threads, every = random_() % 3 + 2;
        const auto place = [&](std::uint32_t x) { return (x * times + plus) % threads; };
        const std::string index = fmt::format("(x * {} + {}) % 64", times, plus);
        const Sets before = own_;
        const auto each = [](auto change) {
            for (std::uint32_t x = 0; x < threads; ++x) change(x);
        };
        const auto add = [&](std::uint32_t x, const std::set<std::uint32_t>& more) {
            own_[x].insert(more.begin(), more.end());
        };
        switch (random_() % 5) {
        case 0:
            body_ += fmt::format("v += s[{}];", index);
            each([&](std::uint32_t x) { add(x, shared_[place(x)]); });
            break;
        case 1:
            body_ += fmt::format("if (x % {} == 0) s[{}] = v;", every, index);
            each([&](std::uint32_t x) { shared_[place(x)] = x % every == 0 ? own_[x] : shared_[place(x)]; });
            break;
        case 2:
            body_ += fmt::format("v *= __shfl_xor_sync(~0u, v, {});", plus % 32);
            each([&](std::uint32_t x) { add(x, before[x ^ plus % 32]); });
            break;
        case 3:
            body_ += fmt::format("v -= s[a[{}] % 64];", index);
            each([&](std::uint32_t x) { add(x, shared_[place(x)]), add(x, {place(x)}); });
            break;
        default:
            body_ += fmt::format("if (a[{}] % 2 == 0) v = s[x];", index);
            each([&](std::uint32_t x) { own_[x] = place(x) % 2 == 0 ? shared_[x] : own_[x], add(x, {place(x)}); });
        }
        body_ += " __syncthreads();\n";
    }

    std::mt19937 random_;
    std::string body_;
    Sets own_;
    Sets shared_;
};

TEST(Sources, AgreeWithAModelOfRandomPrograms) {
    for (unsigned seed = 0; seed < 12; ++seed) {
        const RandomProgram program(seed);
        const Surveyed surveyed(program.source());
        const std::uint32_t first = seed % 3 * RandomProgram::threads;
        for (std::uint32_t x = 0; x < RandomProgram::threads; ++x) {
            Elements expected;
            for (const std::uint32_t source : program.sources(x)) expected["all"].insert(first + source);
            ASSERT_EQ(surveyed.sources(fmt::format("c[{}]", first + x)), expected) << x << "\n"
                                                                                   << program.source().text;
        }
    }
}

}  // namespace
}  // namespace wf::test
