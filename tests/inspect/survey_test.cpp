#include <thread>

#include "inspect/memory/boxes.hpp"
#include "inspect/memory/summary.hpp"
#include "inspect/memory/surveyed_launch.hpp"
#include "inspect/surveyed.hpp"

namespace wf::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

/// Such as `a int[4] r`.
std::vector<std::string> uses_of(const Surveyed& survey, std::size_t launch = 0) {
    std::vector<std::string> uses;
    for (const inspect::ArrayUse& use : survey.uses(launch)) {
        const Array& array = survey.arrays()[use.array];
        uses.push_back(
            fmt::format("{} {} {}{}", array.name, type_and_shape(array), use.read ? "r" : "", use.written ? "w" : ""));
    }
    return uses;
}

constexpr const char* two_launches = R"(// @buffer a[64] init=index
// @buffer b[64]
// @buffer c[2] output
__global__ void twice(const int* a, int* b) { b[threadIdx.x] = 2 * a[63 - threadIdx.x]; }
__global__ void ends(const int* b, int* c) { if (threadIdx.x == 3) c[blockIdx.x] = b[blockIdx.x * 63]; }
int main() {
    int *a, *b, *c;
    twice<<<1, 64>>>(a, b);
    ends<<<2, 8>>>(b, c);
})";

TEST(Survey, ListsPointersAndThenVariablesAsTheyAreDeclared) {
    const Surveyed survey(R"(// @launch block=8 grid=2 shared=48
// @buffer idle[3]
// @buffer out[16] output
__constant__ float weights[2][3] = {{1, 2, 3}, {4, 5, 6}};
__device__ int calls, unused[4];
__global__ void work(float* out, const int* idle) {
    __shared__ short tile[2][4];
    extern __shared__ float rest[];
    int x = threadIdx.x;
    rest[x] = sinf(1e9f * weights[x % 2][x % 3]);
    tile[x / 4][x % 4] = x;
    __syncthreads();
    atomicAdd(&calls, 1);
    if (x == 99) printf("never");
    out[blockIdx.x * 8 + x] = rest[7 - x] + tile[x % 2][x / 2];
})");
    EXPECT_THAT(uses_of(survey), ElementsAre("out float[16] w", "idle int[3] ", "weights float[2][3] r", "calls int w",
                                             "tile short[2][4] rw", "rest float[12] rw"));
    EXPECT_THAT(survey.ints("calls", 0), ElementsAre(0));
    EXPECT_THAT(survey.ints("calls", 1), ElementsAre(16));
    EXPECT_EQ(survey.arrays()[survey.index("rest")].shared_offset, 16U);
    EXPECT_EQ(survey.ask("calls").writers.size(), 16U);
    EXPECT_EQ(survey.sources("out[0]", ptx::Space::constant), (Elements{{"weights", {4}}}));
}

TEST(Survey, KeepsMemoryAsEachLaunchFindsIt) {
    const Surveyed survey(two_launches);
    EXPECT_EQ(survey.ints("b", 0)[0], 0);
    EXPECT_EQ(survey.ints("b", 1)[0], 126);
    EXPECT_THAT(survey.ints("c", 2), ElementsAre(126, 0));
    EXPECT_EQ(survey.before(0, survey.index("a")).data(), survey.before(2, survey.index("a")).data());
    EXPECT_THAT(survey.writers(1, survey.index("c")), ElementsAre(67, 75));
    EXPECT_THAT(survey.writers(1, survey.index("b")), IsEmpty());
    EXPECT_TRUE(survey.touches_memory(75));
    EXPECT_FALSE(survey.touches_memory(76));

    EXPECT_EQ(survey.sources("c[1]"), (Elements{{"b", {63}}}));
    EXPECT_EQ(survey.sources("b[63]"), (Elements{{"a", {0}}}));
    EXPECT_EQ(survey.ask("a[5]").launch, 0U);
    EXPECT_THAT(survey.ask("launch(2).b[63]").readers, ElementsAre(75));
    EXPECT_EQ(survey.ask("").launch, 1U);
}

TEST(Survey, RerunsABlockFromMemoryAsItsLaunchFoundIt) {
    const Surveyed survey(R"(// @launch block=4 grid=8
// @buffer a[32] init=index output
__global__ void step(int* a) { a[blockIdx.x * 4 + threadIdx.x] += 100; })");
    // There are more blocks than histories are kept.
    for (int round = 0; round < 16; ++round) {
        const inspect::Change change = survey.ask(fmt::format("a[{}]", round % 8 * 4)).history->phases[0].changes[0];
        EXPECT_EQ(load(Scalar::i32, change.value.data()), 100 + round % 8 * 4);
    }
    EXPECT_EQ(survey.sources("a[9]"), (Elements{{"a", {9}}}));
}

TEST(Survey, FindsFewBlocksForAColumnOrAGridStride) {
    const Surveyed survey(R"(// @launch block=64 grid=10
// @buffer a[30][640]
// @buffer flat[19200]
// @buffer c[640] output
__global__ void columns(const float* a, const float* flat, float* c) {
    int x = blockIdx.x * 64 + threadIdx.x;
    for (int i = x; i < 19200; i += 640) c[x] += a[i] + flat[i];
})");
    for (const char* name : {"a", "flat"}) {
        const inspect::Cell cell{survey.index(name), 17 * 640 + 220};
        EXPECT_THAT(
            survey.launch(0).blocks_near(cell, false, survey.arrays()[cell.array], survey.numbering().grids()[0]),
            ElementsAre(3));
    }
    for (const std::uint32_t element : {0, 63, 64, 639, 640, 19199})
        EXPECT_THAT(survey.ask(fmt::format("a[{}]", element)).readers, ElementsAre(element % 640));
}

TEST(Survey, ShowsPicturesAndSlidersButNoneOfOurOwnMemory) {
    const Surveyed formula(scene::formula_source("k = 3 [0..9]; sin(k x)"), {.size = Size{40, 20}});
    const inspect::Trace pixel = formula.ask("pixel(35,18)");
    EXPECT_EQ(formula.numbering().name(pixel.writer.value()), "thread (3, 2) of block (2, 1)");
    EXPECT_EQ(formula.sources("pixel(35,18)", ptx::Space::constant), (Elements{{"k", {0}}}));
    for (const inspect::ArrayUse& use : formula.uses(0))
        EXPECT_TRUE(use.array >= formula.sequence().arrays.size() ||
                    !formula.sequence().arrays[use.array].numbers_behind);

    const Surveyed blur(painter(R"(int sum = 0;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx)
            sum += in[min(max(y + dy, 0), height - 1) * width + min(max(x + dx, 0), width - 1)].y;
    out[y * width + x] = make_uchar4(sum / 9, 0, 0, 255);)",
                                "size=64x32 block=16x16", ", const uchar4* in"));
    EXPECT_THAT(uses_of(blur), ElementsAre("out uchar4[32][64] w", "in uchar4[32][64] r"));
    EXPECT_TRUE(blur.arrays()[blur.index("in")].pixels);
    EXPECT_EQ(blur.sources("pixel(16,0)"), (Elements{{"in", {15, 16, 17, 79, 80, 81}}}));
    EXPECT_EQ(blur.ask("in[15][16]").readers.size(), 9U);
}

TEST(Survey, NamesTheHalvesOfAStateAfterTheirParameters) {
    const Surveyed life(scene::built_in_source("life"), {.size = Size{16, 16}}, Time(1, 1));
    EXPECT_EQ(life.sources("next[1][1]"), (Elements{{"previous", {0, 1, 2, 16, 17, 18, 32, 33, 34}}}));
}

TEST(Survey, ReportsDroppedAccessesAndEndlessLoops) {
    const Surveyed stray(R"(// @launch block=8 grid=1
// @buffer a[8] init=index
// @buffer c[8] output
__global__ void next(const int* a, int* c) { c[threadIdx.x] = a[threadIdx.x + 1]; })");
    ASSERT_EQ(stray.report().faults.size(), 1U);
    EXPECT_EQ(stray.sources("c[7]"), Elements());
    const inspect::WarpAccess load = stray.ask("c[7]").history->phases[0].accesses[0];
    EXPECT_EQ(load.dropped, 0x80U);
    EXPECT_EQ(load.offsets[7], 32);

    const Surveyed endless(R"(// @launch block=32 grid=1
// @buffer c[32] output
__global__ void wait(volatile int* c) { while (c[threadIdx.x] == 0) {} })");
    EXPECT_EQ(endless.report().faults.at(0).kind, Fault::Kind::timeout);
    EXPECT_TRUE(endless.ask("block(0)").history->truncated);
}

TEST(Survey, RefusesArraysThatItCannotKeep) {
    auto sequence = std::make_shared<LaunchSequence>();
    sequence->arrays.push_back({{.name = "huge", .shape = {std::size_t{3} << 30}}});
    EXPECT_THAT([&] { const inspect::Survey survey(sequence); },
                ThrowsMessage<SceneError>(HasSubstr("more than 2 GiB")));
}

TEST(Survey, NamesTheWriterWhoseValueStayed) {
    constexpr const char* race = R"(// @launch block=64 grid=40
// @buffer c[3] output
__global__ void race(int* c) {
    int i = blockIdx.x * 64 + threadIdx.x;
    c[0] = i;
    c[1 + i % 2] = i;
})";
    for (const Shuffle shuffle : {Shuffle{}, Shuffle{1}, Shuffle{2}}) {
        const Surveyed survey(source_of(race), {.shuffle = shuffle});
        for (const std::size_t element : {0, 1, 2}) {
            const auto stayed = static_cast<inspect::ThreadId>(survey.ints("c", 1)[element]);
            EXPECT_EQ(survey.writers(0, 0)[element], stayed);
            EXPECT_EQ(survey.ask(fmt::format("c[{}]", element)).writer, stayed);
        }
    }
}

TEST(Survey, RerunsABlockAfterThoseWhoseWritesItReads) {
    const Surveyed survey(R"(// @launch block=1 grid=6
// @buffer links[7] output
// @buffer a[7] init=index
// @buffer c[6] output
__global__ void chain(volatile int* links, const int* a, int* c) {
    while (links[blockIdx.x] != blockIdx.x) {}
    c[blockIdx.x] = a[links[blockIdx.x]];
    links[blockIdx.x + 1] = blockIdx.x + 1;
})");
    EXPECT_EQ(survey.sources("c[4]"), (Elements{{"links", {4}}, {"a", {4}}}));
}

TEST(Survey, AndItsRerunsFollowOneShuffle) {
    constexpr const char* no_barrier = R"(// @launch block=128 grid=3
// @buffer a[384] init=index
// @buffer c[384] output
__global__ void mirror(const int* a, int* c) {
    __shared__ int tile[128];
    int i = blockIdx.x * 128 + threadIdx.x;
    tile[threadIdx.x] = a[i] + 1;
    c[i] = tile[127 - threadIdx.x];
})";
    const Surveyed survey(source_of(no_barrier), {.shuffle = Shuffle{7}});
    const std::vector<int> results = survey.ints("c", 1);
    EXPECT_EQ(std::ranges::count(results, 0), 192);
    for (std::uint32_t at = 0; at < 384; at += 32) {
        const Elements mirrored{{"a", {at / 128 * 128 + 127 - at % 128}}};
        EXPECT_EQ(survey.sources(fmt::format("c[{}]", at)), results[at] == 0 ? Elements() : mirrored);
    }
}

TEST(History, TellsEachPhaseOfAReduction) {
    const Surveyed survey(R"(// @launch block=64 grid=2
// @buffer a[128] init=index
// @buffer totals[2] output
__global__ void reduce(const int* a, int* totals) {
    __shared__ int sums[128];
    int x = threadIdx.x;
    sums[2 * x] = a[blockIdx.x * 64 + x];
    for (int pairs = 32; pairs > 0; pairs /= 2) {
        __syncthreads();
        if (x < pairs) sums[2 * x] += sums[2 * (x + pairs)];
    }
    if (x == 0) totals[blockIdx.x] = sums[0];
})");
    const std::uint32_t sums = survey.index("sums");
    const inspect::Trace block = survey.ask("block(1)");
    const std::vector<inspect::Phase>& phases = block.history->phases;
    ASSERT_EQ(phases.size(), 7U);
    EXPECT_EQ(phases[0].barrier_line, 9);
    EXPECT_EQ(phases[6].barrier_line, 0);
    EXPECT_THAT(phases[1].lines, ::testing::AllOf(::testing::Contains(10), ::testing::Not(::testing::Contains(7))));
    ASSERT_EQ(phases[0].accesses.size(), 4U);
    EXPECT_EQ(phases[0].accesses[1].offsets[0], 96 * 4);
    EXPECT_EQ(phases[0].accesses[1].units, 4U);
    EXPECT_EQ(phases[0].accesses[2].units, 2U);
    ASSERT_EQ(phases[2].changes.size(), 16U);
    const inspect::Change& change = phases[2].changes[1];
    EXPECT_EQ(change.thread, 1U);
    EXPECT_EQ(load(Scalar::i32, change.value.data()), 65 + 81 + 97 + 113);
    EXPECT_THAT(change.from, ElementsAre(inspect::Cell{sums, 2}, inspect::Cell{sums, 34}));

    EXPECT_FALSE(survey.ask("block(1).sums[34]", 0).writer);
    const inspect::Trace cell = survey.ask("block(1).sums[34]", 2);
    EXPECT_EQ(cell.writer, 64 + 17);
    EXPECT_THAT(cell.readers, ElementsAre(64 + 1));
    EXPECT_EQ(source_cells(cell), (inspect::CellSets{{survey.index("a"), {81, 113}}, {sums, {34, 98}}}));
    EXPECT_EQ(load(Scalar::i32, value_of(survey, cell, 2).value().data()), 81 + 113);

    const inspect::Touches touches = touches_of(survey, survey.ask("block(1).thread(17)"), 7);
    EXPECT_EQ(touches.read, (inspect::CellSets{{survey.index("a"), {81}}, {sums, {34, 98}}}));
    EXPECT_EQ(touches.written, (inspect::CellSets{{sums, {34}}}));
}

TEST(MemoryTrace, CanBeCancelledAndAskedFromSeveralThreads) {
    const Surveyed survey(two_launches);
    std::stop_source stopped;
    stopped.request_stop();
    EXPECT_THROW(inspect::trace(survey, parse_selection("c[1]", survey), {}, stopped.get_token()), Cancelled);
    const auto ask = [&](const char* selection, const Elements& expected) {
        for (int round = 0; round < 20; ++round) EXPECT_EQ(survey.sources(selection), expected);
    };
    const std::jthread other(ask, "c[1]", Elements{{"b", {63}}});
    ask("b[1]", {{"a", {62}}});
}

TEST(Selection, IsWrittenAsItIsRead) {
    const Surveyed survey(R"(// @launch block=8x8 grid=4x3
// @buffer c[24][32] output
__global__ void fill(int* c) { c[(blockIdx.y * 8 + threadIdx.y) * 32 + blockIdx.x * 8 + threadIdx.x] = 1; })");
    const auto again = [&](const char* text) { return to_string(parse_selection(text, survey), survey); };
    for (const char* text : {"", "c[3][5]", "block(1,2)", "block(1,2).warp(1)", "block(3,0).thread(4,5)",
                             "launch(1).block(0,0).c[23][31]"})
        EXPECT_EQ(again(text), text);
    EXPECT_EQ(again(" block( 1 ) . c[ 33 ] "), "block(1,0).c[1][1]");

    const std::map<std::string, std::string> refusals{{"d[0]", "Choose from c[24][32]."},
                                                      {"c[24][0]", "Choose from c[0][0] to c[23][31]."},
                                                      {"c[-1][0]", "Choose from c[0][0]"},
                                                      {"c", "Choose from c[0][0]"},
                                                      {"block(4,0)", "Choose from block(0,0) to block(3,2)."},
                                                      {"block(0).warp(2)", "Choose from warp(0) to warp(1)."},
                                                      {"block(0).thread(8)", "Choose from thread(0,0) to thread(7,7)."},
                                                      {"warp(0)", "Name the block first"},
                                                      {"launch(0)", "only launch(1)"},
                                                      {"launch(2)", "only launch(1)"},
                                                      {"pixel(1,1)", "There is no picture"},
                                                      {"c[3", "is not a selection"},
                                                      {"c[1][1].block(0)", "is not a selection"},
                                                      {"block()", "is not a selection"}};
    for (const auto& [text, words] : refusals)
        EXPECT_THAT([&] { parse_selection(text, survey); }, ThrowsMessage<Error>(HasSubstr(words))) << text;
}

TEST(Boxes, JoinRowsColumnsAndStrides) {
    const auto boxes = [](const std::vector<std::uint32_t>& elements, const std::vector<std::size_t>& shape) {
        std::string text;
        for (const inspect::IndexBox& box : inspect::boxes_of(elements, shape)) {
            for (const inspect::IndexRun& run : box) text += "[" + to_string(run) + "]";
            text += ";";
        }
        return text;
    };
    EXPECT_EQ(boxes({11, 12, 21, 22, 39}, {4, 10}), "[1..2][1..2];[3][9];");
    EXPECT_EQ(boxes({5, 33, 61, 70, 72}, {100}), "[5..61 step 28];[70];[72];");
    EXPECT_EQ(boxes({1, 3, 5, 7}, {2, 2, 2}), "[0..1][0..1][1];");
    EXPECT_EQ(boxes({0}, {}), ";");
}

}  // namespace
}  // namespace wf::test
