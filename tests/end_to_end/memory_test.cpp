#include <gmock/gmock.h>

#include "core/files.hpp"
#include "scene/source.hpp"
#include "support/window.hpp"

namespace wf {
namespace {

using testing::HasSubstr;

constexpr const char* moving_stripes = R"(// @launch size=16x8 block=8x4
__global__ void stripes(uchar4* pixels, int width, int height, float t) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height) pixels[y * width + x] = make_uchar4(x, y, int(10 * t), 255);
})";

TEST(MemoryInTheWindow, ClicksSelectAndKeysStep) {
    WF_NEEDS_WINDOW();
    test::Window window({"tiled_product", "--view", "2d", "--select", "off", "--step", "off"});
    window.wait_for("array", "c");
    window.key("4");
    window.wait_for("memory/headline", "tiled_product runs 4 blocks of 16 threads");
    window.click("memory/c", 5.5 / 8, 3.5 / 8);
    window.wait_for("memory/headline", "thread (1, 3) of block (1, 0)");
    window.key("Down Down Down Down Up");
    window.wait_for("memory/headline", "barrier 2 of 6");
    window.key("space");
    window.wait_for("memory/headline", "Block (1, 0) has ended");
    window.key("End");
    window.click("memory/gridDim", 0.25, 0.75);
    window.wait_for("memory/headline", "Block (0, 1)");
    window.click("memory/warp 0");
    window.wait_for("memory/headline", "Warp 0 of block (0, 1)");

    window.hover("memory/a");
    window.wheel(2);
    window.wait_for("memory/a", "1.96");
    window.key("0");
    window.wait_gone("Memory fit");
    window.key("F12");
    window.wait_until("a screenshot", [&] { return std::filesystem::exists(window.folder() / "tiled_product.png"); });
    EXPECT_EQ(read_image(window.folder() / "tiled_product.png").size, window.wait_for("Memory view").size);
}

TEST(MemoryInTheWindow, ASlideKeepsItsSelectionAndItsTime) {
    WF_NEEDS_WINDOW();
    const test::Scratch scratch;
    const std::filesystem::path file = scratch.write("stripes.cu", moving_stripes);
    {
        test::Window window({file.string(), "--paused", "--time", "2.5"});
        window.settle();
        window.click_pixel(9, 5);
        window.key("4");
        window.wait_for("memory/headline", "pixel (9, 5) = {9, 5, 25} is written by thread (1, 1) of block (1, 1)");
        window.key("ctrl+s");
        window.wait_until("the save", [&] { return read_file(file, 1 << 20).find("@view") != std::string::npos; });
    }
    test::Window again({file.string()});
    again.wait_for("memory/headline", "pixel (9, 5) = {9, 5, 25}");
    EXPECT_EQ(again.value("playing"), "off");
}

TEST(MemoryInTheWindow, ARemoteGoesThroughTheStepsAndThenToTheNextSlide) {
    WF_NEEDS_WINDOW();
    const test::Scratch scratch;
    scratch.write("1.cu", scene::built_in_source("reduction").text + "// @view mode=memory step=4\n");
    scratch.write("2.cu", moving_stripes);
    test::Window window({"--present", scratch.path().string()});
    window.wait_for("memory/headline", "barrier 4 of 5");
    window.key("Next");
    window.wait_for("memory/headline", "barrier 5 of 5");
    window.key("Next");
    window.wait_for("memory/headline", "has ended");
    window.key("Next");
    window.wait_for("slide", "2 / 2");
    window.wait_for("picture");
}

TEST(MemoryInTheWindow, ASelectionThatNamesNothingIsExplained) {
    WF_NEEDS_WINDOW();
    test::Window window({"vector_sum", "--select", "d[3]"});
    EXPECT_THAT(window.wait_for("memory trouble").value, HasSubstr("Choose from a[20], b[20], c[20]"));
    window.wait_for("memory/headline", "vector_sum runs");
}

TEST(RenderMemory, AFilmShowsEachStepAsItsStillDoes) {
    const test::Scratch scratch;
    const auto render = [&](const std::string& name, std::vector<std::string> options) {
        options.insert(options.begin(), {"render", "reduction", "--select", "totals[1]", "--output-size", "640x360",
                                         "-o", (scratch.path() / name).string()});
        return test::warpfield(options);
    };
    ASSERT_EQ(render("film.png", {"--duration", "7", "--fps", "1"}).status, 0);
    for (const int step : {0, 3, 6}) {
        ASSERT_EQ(render("still.png", {"--step", std::to_string(step)}).status, 0);
        EXPECT_TRUE(read_image(scratch.path() / "still.png") ==
                    read_image(scratch.path() / fmt::format("film-{:04}.png", step)))
            << step;
    }
    EXPECT_FALSE(read_image(scratch.path() / "film-0002.png") == read_image(scratch.path() / "film-0003.png"));

    const auto refused = render("none.png", {"--step", "7"});
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("steps are 0 to 6"));
    EXPECT_EQ(render("none.png", {"--select", "totals[2]"}).status, 2);
    EXPECT_FALSE(std::filesystem::exists(scratch.path() / "none.png"));
}

TEST(MemoryInTheWindow, AFaultIsShownOnALaterSlide) {
    WF_NEEDS_WINDOW();
    const test::Scratch scratch;
    scratch.write("1.cu", "__device__ float3 field(float x, float y, float t) { return {x, y, 0}; }");
    scratch.write(
        "2.cu", "// @launch block=8 grid=1\n// @buffer c[6] output\n__global__ void k(int* c) { c[threadIdx.x] = 1; }");
    test::Window window({"--present", scratch.path().string(), "--size", "64x36"});
    window.wait_for("picture");
    window.settle();
    window.key("Next");
    window.wait_until("the fault to be in sight", [&] {
        const auto below = window.find("below the picture");
        return window.has("fault") && below && below->size.height > 20;
    });
}

}  // namespace
}  // namespace wf
