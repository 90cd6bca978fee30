#include <fmt/format.h>
#include <gmock/gmock.h>
#include <malloc.h>

#include <cstring>

#include "render/frames.hpp"
#include "studio/export/job.hpp"
#include "studio/export/recording.hpp"
#include "support/backends.hpp"
#include "support/pictures.hpp"
#include "support/scratch.hpp"

namespace wf::studio {
namespace {

class Export : public test::OnBackends {
  protected:
    ExportRequest request_for(const scene::Source& source, Size size, const std::string& name) {
        ExportRequest request{scratch / name, output::format_of(name), nullptr, {.size = size}};
        request.program = compile::build(source, request.settings, {.architecture = executor().ptx_architecture()});
        request.view = request.program->scene.view;
        return request;
    }

    ExportResult run(const ExportRequest& request, const std::function<void(double)>& progress = {}) {
        return run_export(request, {GetParam() == Backend::gpu ? test::gpu_device() : nullptr}, {}, progress);
    }

    Image frame(const std::string& stem, int number) {
        return read_image(scratch / fmt::format("{}-{:04}.png", stem, number));
    }

    std::vector<float> floats(const std::string& name) {
        const std::string bytes = test::read(scratch / name).substr(128);
        std::vector<float> values(bytes.size() / 4);
        std::memcpy(values.data(), bytes.data(), bytes.size());
        return values;
    }

    test::Scratch scratch;
};
WF_ON_BACKENDS(Export);

TEST_P(Export, FrameNIsAtStartPlusNOverTheRate) {
    ExportRequest request = request_for(scene::formula_source("t + 100*px"), {2, 1}, "t.npy");
    request.start.time = Time(3, 2);
    request.duration = Time(3, 4);
    request.rate = {4};
    EXPECT_EQ(run(request).frames, 3);
    EXPECT_THAT(floats("t.npy"), ::testing::ElementsAre(1.5, 101.5, 1.75, 101.75, 2, 102));
}

TEST_P(Export, ASweepReachesBothEnds) {
    ExportRequest request = request_for(scene::formula_source("a + t"), {1, 1}, "a.npy");
    request.duration = Time(5, 30);
    request.sweep = parse_control_sweep("a=3..-1");
    request.hold_time = true;
    run(request);
    EXPECT_THAT(floats("a.npy"), ::testing::ElementsAre(3, 2, 1, 0, -1));
}

TEST_P(Export, ASceneWithStateGivesTheSameFilmAtAnyRate) {
    ExportRequest request = request_for(scene::built_in_source("life"), {40, 24}, "still.png");
    request.start.time = Time(2, 5);
    run(request);
    request.start.time = {};
    request.duration = Time(1, 2);
    for (const int rate : {5, 25}) {
        request.path = scratch / fmt::format("at{}.png", rate);
        request.rate = {rate};
        run(request);
    }
    EXPECT_NE(frame("at5", 1), frame("at5", 2));
    EXPECT_TRUE(test::same_picture(frame("at5", 1), frame("at25", 5)));
    EXPECT_TRUE(test::same_picture(frame("at25", 10), read_image(scratch / "still.png")));
}

TEST_P(Export, ATurntablesFrameIsTheStillFromThatSideAndTime) {
    ExportRequest request = request_for(scene::formula_source("5 * x * exp(-t)"), {48, 32}, "turn.png");
    request.view.mode = ViewMode::surface;
    request.output_size = {120, 90};
    ExportRequest still = request;
    request.turntable = true;
    request.duration = Time(4, 1);
    request.rate = {1};
    run(request);
    still.path = scratch / "still.png";
    still.view.camera.yaw += 270;
    still.start.time = Time(3, 1);
    run(still);
    EXPECT_TRUE(test::same_picture(frame("turn", 3), read_image(still.path)));
    EXPECT_FALSE(test::same_picture(frame("turn", 3), frame("turn", 2), 50));
}

TEST_P(Export, SupersamplingAveragesAnEdge) {
    ExportRequest request = request_for(scene::formula_source("1e6 * x"), {3, 3}, "edge.png");
    request.view.colormap = "gray";
    request.supersampling = 2;
    run(request);
    Image image = read_image(request.path);
    EXPECT_THAT(image.row(1), ::testing::ElementsAre(Rgba{0, 0, 0}, Rgba{180, 180, 180}, Rgba{255, 255, 255}));
}

TEST_P(Export, AKernelThatFailsWritesNothing) {
    const scene::Source source{
        "stop.cu", {}, "__global__ void k(uchar4* out, int width, int height, float t) { assert(t < 0.1f); }"};
    ExportRequest request = request_for(source, {4, 4}, "a.png");
    request.duration = Time(1, 1);
    EXPECT_THAT([&] { run(request); }, ::testing::ThrowsMessage<Error>(::testing::HasSubstr("line 1")));
    EXPECT_TRUE(std::filesystem::is_empty(scratch.path()));
}

TEST_P(Export, AFilmTenTimesAsLongNeedsNoMoreMemory) {
    ExportRequest request = request_for(scene::formula_source("x + t"), {128, 128}, "a.y4m");
    const auto peak_bytes = [&](int seconds) {
        request.duration = Time(seconds, 1);
        std::size_t peak = 0;
        run(request, [&](double) { peak = std::max(peak, mallinfo2().uordblks + mallinfo2().hblkhd); });
        return peak;
    };
    const std::size_t short_film = peak_bytes(1);
    EXPECT_LT(peak_bytes(10), short_film + (1 << 20));  // The extra frames come to 24 MB.
}

TEST(Recording, HoldsEachPictureUntilTheNextAndNeverPilesUp) {
    const test::Scratch scratch;
    Recording recording({scratch / "live.png", output::Format::png, {2, 2}, {10}});
    const auto add = [&](double seconds, std::uint8_t level) {
        ASSERT_TRUE(recording.wants(seconds));
        recording.add(seconds, 1, {test::colour_frame({1, 1}, [level](int, int) { return Rgba{level}; })});
    };
    add(0.02, 1);
    EXPECT_FALSE(recording.wants(0.09));
    add(0.11, 2);
    add(0.45, 3);
    add(0.55, 4);
    EXPECT_FALSE(recording.wants(0.65));
    recording.end(0.71);
    ASSERT_EQ(recording.run({}).frames, 7);
    std::string levels;
    for (int i = 0; i < 7; ++i)
        levels += std::to_string(read_image(output::numbered_path(scratch / "live.png", i)).at(1, 1).r);
    EXPECT_EQ(levels, "1222344");
}

TEST(ExportProgress, SaysTheTimeLeft) {
    EXPECT_EQ(describe_progress(0.25, 30), "25%, about 1 min 30 s left");
    EXPECT_EQ(describe_progress(0, 30), "0%");
}

}  // namespace
}  // namespace wf::studio
