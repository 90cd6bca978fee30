#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cstring>

#include "play/player.hpp"
#include "sim/executor.hpp"

namespace wf::play {
namespace {

constexpr Size previewed_size{100, 60};
constexpr int preview_spacing = 4;

/// One player, with the buffers that it paints both kinds of frame into.
struct Previewed {
    explicit Previewed(const scene::Source& source, scene::Settings settings = {})
        : player(*executor, compile::build(source, settings)) {
        settings.size = previewed_size;
        const Layout& layout = player.configure(settings, {});
        picture = executor->allocate(player.shown_name(), layout.picture_bytes());
        if (layout.has_heights) heights = executor->allocate("heights", layout.height_bytes());
    }

    bool preview(Time time = {}) {
        const bool painted = player.paint_preview({time}, preview_spacing, *picture, heights.get());
        report = executor->finish();
        return painted;
    }
    void exact(Time time = {}) {
        player.paint({time}, *picture, heights.get());
        report = executor->finish();
    }
    /// A field's values, or else the pixels.
    std::vector<std::uint32_t> words() const {
        std::vector<std::uint32_t> all(previewed_size.area());
        (heights ? heights : picture)->read(std::as_writable_bytes(std::span(all)));
        return all;
    }

    std::unique_ptr<Executor> executor = sim::make_executor();
    Player player;
    std::unique_ptr<Buffer> picture;
    std::unique_ptr<Buffer> heights;
    RunReport report;
};

/// Each pixel of the preview must be one of the exact frame's, from no further away than that.
void expect_coarse_copy(Previewed scene, int across = preview_spacing, int down = preview_spacing) {
    scene.exact();
    const std::vector<std::uint32_t> exact = scene.words();
    const std::uint64_t exact_work = scene.report.work;
    SCOPED_TRACE(scene.player.scene().text);
    ASSERT_TRUE(scene.preview());
    EXPECT_TRUE(scene.report.faults.empty());
    EXPECT_LT(scene.report.work, exact_work);
    const std::vector<std::uint32_t> coarse = scene.words();
    EXPECT_NE(coarse, exact);
    const auto [width, height] = previewed_size;
    for (int i = 0; i < width * height; ++i) {
        bool found = false;
        for (int y = std::max(i / width - down, 0); y <= std::min(i / width + down, height - 1); ++y) {
            for (int x = std::max(i % width - across, 0); x <= std::min(i % width + across, width - 1); ++x)
                found |= exact[y * width + x] == coarse[i];
        }
        ASSERT_TRUE(found) << "pixel " << i % width << ", " << i / width;
    }
    scene.exact();
    EXPECT_EQ(scene.words(), exact);
}

constexpr const char* usual_place =
    "int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;";
constexpr const char* usual_store = "out[y * width + x] = colour(x, y);";

/// Every pixel has a colour of its own, which takes a while to work out.
scene::Source kernel_source(std::string_view place, std::string_view store, std::string_view launch = "block=16x16",
                            std::string_view more_parameters = "") {
    return {.name = "test.cu",
            .text = fmt::format(R"(// @launch {}
__constant__ int turns = 50;
__device__ uchar4 colour(int x, int y) {{
    unsigned mixed = x + threadIdx.x * blockDim.y + gridDim.x * blockIdx.y;
    for (int i = 0; i < turns; ++i) mixed = mixed * mixed + y;
    return make_uchar4(x, y, mixed, 255);
}}
__global__ void paint(uchar4* out, int width, int height{}) {{
    {}
    if (x >= width || y >= height) return;
    {}
}})",
                                launch, more_parameters, place, store)};
}

TEST(Preview, OfAFormulaHasTheRealLaunchsPixelsAndThreads) {
    const scene::Source source =
        scene::formula_source("px + width py + threadIdx.x / 32 + blockIdx.y / 512 + sum(n, 1, 30, sin(n x) / 99)");
    expect_coarse_copy(Previewed(source));
    expect_coarse_copy(Previewed(source, {.block = Dim3{8, 16}, .pixels_per_thread = 16}), 4, 8);
}

TEST(Preview, FollowsTheUsualWaysOfSharingOutPixels) {
    expect_coarse_copy(Previewed(kernel_source(usual_place, usual_store)));
    expect_coarse_copy(Previewed(kernel_source(usual_place, "out[(height - 1 - y) * width + x] = colour(x, y);")));
    expect_coarse_copy(
        Previewed(kernel_source("int x = blockIdx.x, y = blockIdx.y;", usual_store, "block=1 grid=(width,height)")));
    expect_coarse_copy(
        Previewed(kernel_source("int i = blockIdx.x * blockDim.x + threadIdx.x, x = i % width, y = i / width;",
                                usual_store, "block=256 grid=24")));
    expect_coarse_copy(
        Previewed(kernel_source(usual_place,
                                "for (int v = y; v < height; v += 32) for (int u = x; u < width; u += 32) "
                                "out[v * width + u] = colour(u, v);",
                                "block=16x16 grid=2x2")));
}

TEST(Preview, LeavesBlankWhatTheKernelDoesNotPaint) {
    expect_coarse_copy(Previewed(kernel_source(usual_place, usual_store, "block=16x16 grid=4x3")));
    expect_coarse_copy(Previewed(kernel_source(
        usual_place, "uchar4 c = colour(x, y); uchar4& p = out[y * width + x]; p.x = c.x; p.y = c.y; p.z = c.z;")));
}

TEST(Preview, KeepsAFlatColourOfOneByte) {
    for (const int level : {0, 0xA5}) {
        Previewed scene(
            {.name = "test.cu",
             .text = fmt::format("// @launch format=gray8\n__global__ void paint(unsigned char* out, int width, "
                                 "int height) {{ {} if (x < width && y < height) out[y * width + x] = {}; }}",
                                 usual_place, level)});
        ASSERT_TRUE(scene.preview());
        EXPECT_EQ(std::ranges::count(sim::host_bytes(*scene.picture), static_cast<std::byte>(level)), 6000);
    }
}

TEST(Preview, IsRefusedWhereAFewThreadsWouldPaintSomethingElse) {
    for (const char* store : {
             "__shared__ uchar4 s; s = colour(0, 0); __syncthreads(); out[y * width + x].x = s.x + 9;",
             "out[y * width + x] = colour(__shfl_xor_sync(__activemask(), x, 1), y);",
             "atomicAdd((unsigned*)out + y * width, 1);",
             "out[y * width + x] = colour(out[y * width + x].x + 1, y);",
             "if (y == x / 2) out[y * width + x] = colour(x, y);",
             "((unsigned char*)out)[4 * (y * width + x) + x % 3] = 200;",
         }) {
        Previewed scene(kernel_source(usual_place, store));
        scene.exact();
        const std::vector<std::uint32_t> first = scene.words();
        EXPECT_FALSE(scene.preview()) << store;
        scene.exact();
        EXPECT_EQ(scene.words(), first) << store;
    }
}

TEST(Preview, LeavesASceneWithStateAsItWas) {
    Previewed scene(kernel_source(usual_place, "int i = y * width + x; next[i] = previous[i] + 1; out[i].x += next[i];",
                                  "block=16x16", ", const int* previous, int* next"));
    scene.exact(Time::from_ticks(2));
    EXPECT_FALSE(scene.preview(Time::from_ticks(3)));
    EXPECT_EQ(scene.player.tick(), 2);
    scene.exact(Time::from_ticks(3));
    EXPECT_EQ(scene.words().back(), 1U + 2 + 3 + 4);
}

}  // namespace
}  // namespace wf::play
