#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "inspect/kernels.hpp"

namespace wf::test {
namespace {

using ::testing::HasSubstr;

struct Fix {
    std::string name;
    scene::Source source;
    std::string cause;  ///< In the first finding's message.
    std::string code;   ///< In the source after its edit, which then has no finding.
};

std::ostream& operator<<(std::ostream& stream, const Fix& fix) { return stream << fix.name; }

std::vector<Fix> launch_fixes() {
    const std::string store = "out[row * width + col] = make_uchar4(col, row, 0, 255);";
    const std::string guarded = "if (col < width && row < height) " + store;
    const std::string tiles =
        "col = blockIdx.x * 14 + threadIdx.x - 1, row = blockIdx.y * 14 + threadIdx.y - 1;\n"
        "if (threadIdx.x % 15 == 0 || threadIdx.y % 15 == 0) return;\n" +
        guarded;
    return {
        {"GridInADirective",
         painter("if (x < width && y < height) out[y * width + x] = make_uchar4(x, y, 0, 0);",
                 "size=70x40 grid=(width/16, height/16) block=16x16"),
         "rounded down", "grid=((width + 15) / 16, (height + 15) / 16) block"},
        {"GridInHostCode",
         program_of(guarded,
                    "dim3 block(16, 16), grid(W / block.x, H / block.y);\n paint<<<grid, block>>>(pixels, W, H);"),
         "rounded down", "grid((W + block.x - 1) / block.x, (H + block.y - 1) / block.y);"},
        {"GridThatThenNeedsAGuard", program_of(store, "paint<<<dim3(W / 16, H / 16), dim3(16, 16)>>>(pixels, W, H);"),
         "rounded down", "threadIdx.y;\n    if (col >= width || row >= height) return;\n    out["},
        {"GridAxes", program_of(guarded, "paint<<<dim3((H + 15) / 16, (W + 15) / 16), dim3(16, 16)>>>(pixels, W, H);"),
         "axes are swapped", "dim3((W + 15) / 16, (H + 15) / 16)"},
        {"OverlappingTiles", program_of(tiles, "paint<<<dim3((W + 15) / 16, H / 16), dim3(16, 16)>>>(pixels, W, H);"),
         "writes a tile of only 14 x 14", "dim3((W + 13) / 14, (H + 13) / 14)"},
        {"BlockBeforeGrid",
         program_of(guarded, "dim3 threads(8, 4), blocks(W, H);\n paint<<<threads, blocks>>>(pixels, W, H);"),
         "The block and the grid are swapped", "<<<blocks, threads>>>"},
        {"SmallBlockBeforeGrid",
         program_of(guarded, "dim3 threads(1, 2), blocks(W, H / 2);\n paint<<<threads, blocks>>>(pixels, W, H);"),
         "The block and the grid are swapped", "<<<blocks, threads>>>"},
    };
}

std::vector<Fix> kernel_fixes() {
    const std::string store = "\n    out[y * width + x] = make_uchar4(v, y, 0, 255);";
    const std::string tile = "__shared__ int tile[256]; int i = threadIdx.y * 16 + threadIdx.x;\n    ";
    return {
        {"GuardInTheKernelsOwnNames",
         program_of("out[row * width + col] = make_uchar4(col, row, 0, 255);",
                    "paint<<<dim3(5, 3), dim3(16, 16)>>>(pixels, W, H);"),
         "spare threads", "if (col >= width || row >= height) return;"},
        {"GuardThatKeepsTheBarrier",
         painter(tile + "tile[i] = x;\n __syncthreads();\n int v = tile[255 - i];" + store, "size=40x20 block=16x16"),
         "spare threads", "if (x < width && y < height) out["},
        {"CrossedGuard", painter("int v = x;\n if (x < height && y < width)" + store),
         "the width and the height swapped", "if (x < width && y < height)"},
        {"SumInADeclaration",
         painter("unsigned char a = x, b = 200;\n unsigned char total = a + b;\n int v = total / 2;" + store),
         "kept in 8 bits", "int total = a + b;"},
        {"SumBesideADouble",
         painter("unsigned char a = x, b = 200;\n double half = 0.25 + x / 256.0;\n unsigned char total = a + b;\n"
                 " int v = total / 2 * half;" +
                 store),
         "kept in 8 bits", "double half = 0.25 + x / 256.0;\n int total = a + b;"},
        {"SumUnderATestInTwoLoops",
         painter("unsigned char total = 0, a = x;\n for (int j = -1; j <= 1; ++j)\n for (int i = -1; i <= 1; ++i)\n"
                 " if (x + i >= 0 && y + j >= 0 && x + i < width && y + j < height) total += a;\n int v = total / 9;" +
                 store),
         "kept in 8 bits", "int total = 0"},
        {"UnsignedGuard",
         painter("unsigned left = x - 1, v = 0;\n if (left >= 0) v = input[y * width + left].x;" + store,
                 "size=64x32 block=16x16", ", const uchar4* input"),
         "On line 6, left is unsigned", "if ((int)left >= 0)"},
        {"UnsignedCountdown",
         painter("int v = 0;\n for (unsigned k = 3; k >= 0; --k) v += x;" + store, "size=32x2 block=32x2"),
         "k is unsigned", "(int)k >= 0"},
        {"CpuLoops",
         painter("for (int j = 0; j < height; ++j)\n for (int i = 0; i < width; i++)\n"
                 " out[j * width + i] = make_uchar4(i, j, 0, 255);",
                 "size=32x16 block=16x16"),
         "The CPU's loops are still there",
         "int j = blockIdx.y * blockDim.y + threadIdx.y; j < height; j += gridDim.y"},
        {"OneCpuLoop",
         painter("for (int j = 0; j < height; ++j) out[j * width + x] = make_uchar4(x, j, 0, 255);",
                 "size=32x32 block=16x16"),
         "The CPU's loops are still there", "j += gridDim.y * blockDim.y"},
        {"BlockOffset", case_named("no_block_offset"), "blockIdx", "int y = blockIdx.y * blockDim.y + threadIdx.y;"},
        {"Channels", case_named("index_lacks_channels"), "a pixel takes 4", "int i = 4 * (y * width + x);"},
        {"RowLength", painter("out[y * height + x] = make_uchar4(x, y, 0, 0);"), "height", "out[y * width + x]"},
        {"Barrier", case_named("missing_barrier"), "No barrier", "    __syncthreads();\n    int mirrored"},
        {"BarrierInALoop",
         painter(tile +
                 "int v = 0;\n for (int k = 0; k < 2; ++k) {\n tile[i] = k + x;\n __syncthreads();\n"
                 " v += tile[255 - i]; // mirrored\n }" +
                 store),
         "No barrier", "// mirrored\n __syncthreads();\n }"},
        {"Atomic", painter("int v = x;\n if (x > 3) counts[y]++;" + store, "size=64x32 block=16x16", ", int* counts"),
         "either may come first", "if (x > 3) atomicAdd(&counts[y], 1);"},
        {"FirstValue", painter("float v;\n for (int k = 0; k < x; ++k) v += 2;" + store), "'v'", "float v = 0;"},
        {"Clamp", case_named("highlight_wraps"), "Red passes 255",
         "(unsigned char)fminf(fmaxf(glow, 0.0f), 255.0f), 200"},
        {"RealDivision", painter("float v = 255 * (x / width);" + store), "drops the fraction", "(x / (float)width)"},
        {"RealTime", case_named("time_divided_away"), "divides whole numbers", "ticks / 1000.0f;"},
    };
}

class TriedFix : public ::testing::TestWithParam<Fix> {};

TEST_P(TriedFix, NamesTheCauseAndLeavesNoFinding) {
    const check::CheckOptions options{.instruction_limit = 5'000'000};
    const inspect::Report report = check::check_scene(GetParam().source, {}, options);
    SCOPED_TRACE(check::to_text(report, check::Graded::no));
    EXPECT_THAT(report.findings.at(0).message, HasSubstr(GetParam().cause));
    const scene::Source mended = with_edit(GetParam().source, report.findings[0]);
    EXPECT_THAT(mended.text, HasSubstr(GetParam().code));
    for (const inspect::EditedLine& line : report.findings[0].edit.value().lines)
        EXPECT_EQ(trim(split(mended.text, "\n").at(line.number - 1)), line.text);
    EXPECT_TRUE(finds(check::check_scene(mended, {}, options), {}));
}

const auto fix_name = [](const auto& test) { return test.param.name; };
INSTANTIATE_TEST_SUITE_P(Launch, TriedFix, ::testing::ValuesIn(launch_fixes()), fix_name);
INSTANTIATE_TEST_SUITE_P(Kernel, TriedFix, ::testing::ValuesIn(kernel_fixes()), fix_name);

TEST(Fixes, AreNotOfferedWhereTheyChangeNothing) {
    // The option overrules whatever the line is made to say.
    EXPECT_FALSE(check::check_scene(case_named("grid_rounded_down"), {.grid = "12x9"}).findings.at(0).edit);
}

TEST(Fixes, DoNotCallABlockThatIsTooLargeSwapped) {
    const inspect::Report report =
        check::check_scene(program_of("if (col < width && row < height) out[row * width + col].x = col;",
                                      "paint<<<dim3(1024 / 64, 1024 / 64), dim3(64, 64)>>>(pixels, W, H);"));
    ASSERT_TRUE(finds(report, {{"launch", 0}}));
    EXPECT_FALSE(report.findings[0].edit);
}

TEST(Fixes, ShareOutLoopsThatLeaveABorder) {
    const scene::Source source =
        painter("for (y = 1; y < height - 1; y++)\n for (x = 1; x < width - 1; x += 1)\n out[y * width + x].x = x;",
                "size=256x128");
    const scene::Source mended = with_edit(source, check::check_scene(source).findings.at(0));
    EXPECT_THAT(mended.text, HasSubstr("for (x = 1 + blockIdx.x * blockDim.x + threadIdx.x;"));
    EXPECT_FALSE(check::check_scene(mended).has_error());
}

TEST(Fixes, AreNotOfferedWhereTheyDoNotCompile) {
    const inspect::Report report =
        check::check_scene(painter("counts[0] += 1;\n out[y * width + x] = make_uchar4(x, y, 0, 0);",
                                   "size=32x16 block=16x16", ", short* counts"));
    ASSERT_TRUE(finds(report, {{"race", any_count}}));
    EXPECT_FALSE(report.findings[0].edit);
}

TEST(Fixes, KeepCrlfAndAByteOrderMarkAndAreInTheJson) {
    scene::Source source = painter("out[y * width + x] = make_uchar4(x, y, 0, 0);", "size=20x20 block=16x16");
    source.text = fmt::format("\uFEFF{}", fmt::join(split(source.text, "\n"), "\r\n"));
    const auto edit = nlohmann::json::parse(check::to_json(check::check_scene(source), check::Graded::no))
                          .at("findings")
                          .at(0)
                          .at("edit")
                          .at(0);
    source.text.replace(edit.at("offset").get<std::size_t>(), edit.at("length").get<std::size_t>(),
                        edit.at("text").get<std::string>());
    EXPECT_THAT(source.text, HasSubstr("threadIdx.y;\r\n    if (x >= width || y >= height) return;\r\n    out["));
}

}  // namespace
}  // namespace wf::test
