#include <random>

#include "core/resources.hpp"
#include "inspect/kernels.hpp"

namespace wf::test {
namespace {

using inspect::Doubt;

/// Checks the frame with the screens and without, expects the same of both, and gives the first.
inspect::Inspection examine_both_ways(const play::FrameRequest& request) {
    inspect::Inspection quick = check::examine_frame(request, {.cost_maps = true});
    const inspect::Inspection slow = check::examine_frame(request, {.cost_maps = true, .screens = false});
    EXPECT_EQ(check::to_text(quick.report, check::Graded::no), check::to_text(slow.report, check::Graded::no));
    EXPECT_TRUE(std::ranges::equal(quick.costs.warp_splits, slow.costs.warp_splits));
    EXPECT_TRUE(std::ranges::equal(quick.costs.thread_instructions, slow.costs.thread_instructions));
    EXPECT_EQ(quick.writes.size(), slow.writes.size());
    for (std::size_t index = 0; index < std::min(quick.writes.size(), slow.writes.size()); ++index)
        EXPECT_TRUE(std::ranges::equal(quick.writes[index]->writers, slow.writes[index]->writers));
    return quick;
}

std::optional<Doubt> doubt_about(const scene::Source& source) { return examine_both_ways(request_of(source)).doubt; }

/// `body` has `i`, `t`, two arrays of 256 numbers, and 16 counters.
scene::Source over_arrays(std::string_view body) {
    return source_of(fmt::format(R"(// @launch block=64 grid=4
// @buffer data[256] init=index
// @buffer out[256] output
// @buffer counts[16]
__global__ void work(int* data, int* out, int* counts) {{
    int t = threadIdx.x, i = blockIdx.x * 64 + t;
    {}
}})",
                                 body));
}

TEST(Screens, PassTheUsualCorrectKernels) {
    for (const std::string_view body : {
             "out[i] = data[255 - i];",
             "data[i] *= 2; out[i] = data[i];",
             "out[i] = 0; for (int k = 0; k < 3; ++k) out[i] += data[k];",
             "out[i] = (t % 2 ? data : counts)[t / 4];",
             "atomicAdd(&counts[data[i] % 16], 1); out[i] = 1;",
             "out[atomicAdd(counts, 1)] = i;",
             "__shared__ int s[65]; s[t] = i; __syncthreads(); out[i] = s[63 - t];",
             "__shared__ char s[64]; s[t] = t; __syncthreads(); out[i] = s[63 - t];",
             ("__shared__ int s[4]; if (t < 4) s[t] = 0; __syncthreads(); atomicAdd(&s[t % 4], 1); __syncthreads(); "
              "out[i] = s[0];"),
             ("__shared__ int s[64]; s[t] = i; __syncthreads();"
              "for (int k = 32; k > 0; k /= 2) { if (t < k) s[t] += s[t + k]; __syncthreads(); } out[i] = s[0];"),
             "for (int k = 0; k < blockIdx.x; ++k) __syncthreads(); out[i] = __shfl_xor_sync(~0u, i, 1);",
             "int own[4]; for (int k = 0; k <= t % 4; ++k) own[k] = k; out[i] = own[t % 4];",
         })
        EXPECT_EQ(doubt_about(over_arrays(body)), std::nullopt) << body;
    EXPECT_EQ(doubt_about(painter("out[y * width + x] = make_uchar4(x * 9, x * 255 / width, y * 8.0f, 255);")),
              std::nullopt);
}

TEST(Screens, DoubtEachKindOfMistake) {
    const std::vector<std::pair<std::string_view, Doubt>> bodies{
        {"out[i] = i; out[i == 200 ? 3 : i] = i;", Doubt::race},
        {"out[i] = data[i == 200 ? 3 : i]; data[i] = 1;", Doubt::race},
        {"atomicAdd(counts, 1); out[i] = counts[0];", Doubt::race},
        {"__shared__ int s[64]; s[t] = i; out[i] = s[63 - t];", Doubt::race},
        {"__shared__ int s[64]; s[t] = i; __syncthreads(); out[i] = s[63 - t]; s[t] = 0;", Doubt::race},
        {"__shared__ char s[64]; s[i == 200 ? 0 : t] = t; __syncthreads(); out[i] = s[0];", Doubt::race},
        {"if (i != 200) __syncthreads(); out[i] = 1;", Doubt::barrier},
        {"__shared__ int s[64]; if (i != 200) s[t] = 1; __syncthreads(); out[i] = s[t] + 1;", Doubt::unset},
        {"int v; if (i != 200) v = i; out[i] = v + 1;", Doubt::unset},
        {"int own[4]; if (i != 200) own[t % 4] = 1; out[i] = own[t % 4] + 1;", Doubt::unset},
        {"int one[2] = {1, 2}, two[2] = {3, 4}; out[i] = one[i == 200 ? 2 : 0] + two[t % 2];", Doubt::bad_access},
        {"out[i] = 1.0f / (i - 200);", Doubt::not_finite},
        {"unsigned char sum = 55; sum += data[i] == 201 ? 201 : 0; out[i] = sum;", Doubt::narrowing},
    };
    for (const auto& [body, doubt] : bodies) {
        const inspect::Inspection found = examine_both_ways(request_of(over_arrays(body)));
        EXPECT_FALSE(found.report.findings.empty()) << body;
        // What the optimised code already shows needs no screen.
        EXPECT_EQ(found.doubt.value_or(Doubt::bad_access), doubt) << body;
    }
    EXPECT_EQ(doubt_about(painter("out[y * width + x] = make_uchar4(x * 4.07f, y, 0, 255);")), Doubt::narrowing);
    EXPECT_EQ(doubt_about(painter("out[y * width + x] = make_uchar4(x / width, y, 0, 255);")), Doubt::division);
}

/// 1,024 blocks, so that every core gets some.
TEST(Screens, LetBlocksThatKeepApartBeWatchedOnEveryCore) {
    const std::string ending = "out[y * width + x] = make_uchar4(v, x, y, 255);";
    const std::vector<std::pair<std::string, Counts>> bodies{
        {"float v = x * 2.0f + y;", {{"wraps", any_count}}},
        {"float v = sqrtf(x + y - 100.0f);", {{"not-finite", 5050}}},
        {"int v = x / width;", {{"truncated", 0}}},
        {"int v = (y < 100 ? x : x * 2 - y) / width;", {}},
        {"int u;\nif (y % 40 != 39) u = 1;\nint v = u + 1;", {{"uninitialised", 3 * 128}}},
        {"unsigned char v = 200; v += y;", {{"overflow", any_count}}},
        {"__shared__ int s[4]; if (y < 60 || x % 4) s[x % 4] = 1; __syncthreads(); int v = s[0] + 1;",
         {{"uninitialised", any_count}}},
        {"__shared__ int s[16]; int t = threadIdx.y * 4 + threadIdx.x; s[t] = 1; __syncthreads();\nif (y > 70) s[0] += "
         "x;\nint v = 1;",
         {{"race", any_count}}},
        {"if (y < 50 || x % 2) __syncthreads();\nint v = 1;", {{"barrier", any_count}}},
        {"int one[2] = {1, 2}, two[2] = {3, 4}; int v = one[y > 90 ? 2 : 0] + two[x % 2];",
         {{"out-of-bounds", 37 * 128}}},
    };
    for (const auto& [body, counts] : bodies) {
        const inspect::Inspection found =
            examine_both_ways(request_of(painter(body + "\n" + ending, "size=128x128 block=4x4")));
        EXPECT_TRUE(finds(found.report, counts)) << body;
        EXPECT_EQ(found.block_order == inspect::BlockOrder::any, found.doubt.has_value()) << body;
    }
}

TEST(Screens, KeepBlocksInOrderIfTheyMeet) {
    for (const std::string_view body :
         {"out[i] = 1.0f / (i - 9); out[i == 200 ? 3 : i] = i;", "out[atomicAdd(counts, 1)] = 1.0f / (i - 9);"}) {
        const inspect::Inspection found = examine_both_ways(request_of(over_arrays(body)));
        EXPECT_NE(found.doubt, std::nullopt) << body;
        EXPECT_EQ(found.block_order, inspect::BlockOrder::in_order) << body;
    }
}

TEST(Screens, LetAValueBeFollowedIntoAnotherCoresBlockOfALaterLaunch) {
    const inspect::Inspection found = examine_both_ways(request_of(source_of(R"(// @buffer roots[4096]
// @buffer out[4096] output
// @launch kernel=root block=8 grid=512
// @launch kernel=mirror block=8 grid=512
__global__ void root(int* roots) { int i = blockIdx.x * 8 + threadIdx.x; roots[i] = sqrtf(i % 64 - 1.0f); }
__global__ void mirror(const int* roots, int* out) { int i = blockIdx.x * 8 + threadIdx.x; out[i] = roots[4095 - i]; })")));
    EXPECT_EQ(found.block_order, inspect::BlockOrder::any);
    EXPECT_TRUE(finds(found.report, {{"not-finite", 64}}));
}

TEST(Screens, FollowAFloatThroughCallsAndMemory) {
    const scene::Source source = source_of(R"(// @launch size=64x32
struct Level { int value; };
__device__ Level level(float x) { Level made; made.value = x; return made; }
__device__ unsigned char cut(const Level& level) {
    return level.value + 1;
}
__global__ void paint(uchar4* out, int width, int height) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    out[y * width + x] = make_uchar4(cut(level(x * 4.05f)), y, 0, 255);
})");
    EXPECT_TRUE(finds(examine_both_ways(request_of(source)).report, {{"wraps", 32}}));
}

TEST(Screens, ExplainGapsAsTheProbesDo) {
    for (const std::string_view body : {"if (i < 250) out[i] = data[i + 1];", "if (i % 3) out[i] = 1;"})
        EXPECT_EQ(doubt_about(over_arrays(body)), std::nullopt) << body;
    const scene::Source in_place = source_of(R"(// @launch block=64 grid=4
// @buffer data[256] init=index output
__global__ void clip(int* data) {
    int i = blockIdx.x * 64 + threadIdx.x;
    if (i != 7 && data[i] > 100) data[i] = 100;
})");
    EXPECT_TRUE(finds(examine_both_ways(request_of(in_place)).report, {{"unwritten", 1}}));
}

TEST(Screens, PassTheGallery) {
    for (const Resource& file : resources_under("kernels/gallery/")) {
        const play::FrameRequest request =
            request_of(scene::built_in_source(std::string(file.stem())), {.size = Size{72, 40}});
        EXPECT_EQ(examine_both_ways(request).doubt, std::nullopt) << file.path;
    }
}

/// Each bit of `slips` makes one thread do one thing a little differently, which may or may not be a mistake.
constexpr std::string_view slippery = R"(// @launch block=32 grid=12
// @buffer data[2048] init=index
// @buffer out[2048]
// @set slips=0 who=0 by=1
__global__ void work(int* data, int* out, int slips, int who, int by) {
    __shared__ int words[200];
    __shared__ unsigned char bytes[200];
    int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
    auto slip = [&](int bit) { return i == who && (slips >> bit & 1) ? by : 0; };
    int own[8];
    own[(t + slip(0)) % 8] = data[i + slip(1)];
    words[t + slip(2)] = own[t % 8];
    bytes[t + slip(3)] = t;
    if ((slips & 16) == 0) __syncthreads();
    int sum = words[(t + 1) % blockDim.x + slip(5)] + bytes[blockDim.x - 1 - t + slip(6)];
    if ((slips & 128) == 0 && !slip(8)) __syncthreads();
    words[t] = sum + words[t + slip(9)];
    if (slips & 1024) data[i + slip(11)] = sum;
    if (i % 3 == 0) sum += (unsigned char)(t + 100.0f * slip(12));
    out[i + slip(13)] = sum + words[t];
})";

TEST(Screens, NeverChangeWhatIsFound) {
    play::FrameRequest request = request_of(source_of(std::string(slippery)));
    std::mt19937 random(5);
    int passed = 0;
    int faulty = 0;
    for (int round = 0; round < 200; ++round) {
        const std::uint32_t block = std::array{1U, 2U, 3U, 8U, 20U, 32U, 33U, 64U, 100U}.at(random() % 9);
        request.settings.block = Dim3{block, 1, 1};
        request.settings.values = {{"slips", std::to_string(1U << random() % 16 | 1U << random() % 24)},
                                   {"who", std::to_string(random() % (12 * block))},
                                   {"by", std::to_string(1 + random() % 3)}};
        SCOPED_TRACE(fmt::format("block {}, {}", block, request.settings.values));
        const inspect::Inspection found = examine_both_ways(request);
        passed += found.doubt ? 0 : 1;
        faulty += found.report.has_error() ? 1 : 0;
    }
    EXPECT_GT(passed, 30);
    EXPECT_GT(faulty, 30);
}

}  // namespace
}  // namespace wf::test
