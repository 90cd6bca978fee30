#include <fmt/format.h>
#include <gmock/gmock.h>

#include <tuple>

#include "picture/placement.hpp"
#include "play/offscreen_player.hpp"
#include "render/context.hpp"
#include "studio/studio.hpp"
#include "studio/thumbnail.hpp"
#include "support/backends.hpp"
#include "support/pictures.hpp"
#include "support/waiting.hpp"

namespace wf::studio {
namespace {

using ::testing::HasSubstr;

/// A kernel that paints every pixel's red channel with `red`, after running `first`.
std::string flat_kernel(std::string_view red, std::string_view first = "", int level = 10) {
    return fmt::format(R"(// @launch size=40x24
__constant__ int level = {};
__global__ void paint(uchar4* out, int width, int height, float t) {{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;
    {}
    out[y * width + x] = make_uchar4({}, 0, 0, 255);
}})",
                       level, first, red);
}

constexpr const char* tick_counter = R"(// @launch size=16x16
__global__ void count(uchar4* out, const int* previous, int* next, int width) {
    int i = threadIdx.y * width + threadIdx.x;
    next[i] = previous[i] + 1;
    out[i] = make_uchar4(next[i] & 255, next[i] >> 8, 0, 255);
})";

class LiveStudio : public test::OnBackends {
  protected:
    void SetUp() override {
        OnBackends::SetUp();
        if (IsSkipped()) return;
        context_.emplace();
        studio.emplace(GetParam(), Wake{});
        studio->clock.set_playing(false);
    }

    void update_until(const std::function<bool()>& done) {
        test::wait_until("the studio", [&] {
            studio->update(0);
            return done();
        });
    }
    void settle() {
        update_until([&] { return live().settled(); });
    }
    void open(std::string text) {
        document().open({.source = {.name = "test.cu", .text = std::move(text)}});
        settle();
    }
    void edit(std::string text) {
        document().set_text(std::move(text));
        settle();
    }

    LiveScene& live() { return studio->live; }
    Document& document() { return studio->document; }
    Image picture() { return to_image(live().shown().picture->download(), document().view); }
    int red() { return picture().pixels.back().r; }

  private:
    std::optional<render::HeadlessContext> context_;

  protected:
    std::optional<Studio> studio;
};

WF_ON_BACKENDS(LiveStudio);

TEST_P(LiveStudio, ShowsWhatAnExportWouldAtEverySizeAndOnEitherPath) {
    const scene::Source ripple = scene::built_in_source("ripple");
    document().open({.source = ripple, .settings = {.size = Size{8, 8}}, .time = Time(3, 2)});
    for (const bool interop : {true, false}) {
        studio->backend_choice.interop = interop;
        for (const Size size : {Size{257, 131}, Size{1, 1}, Size{131, 257}}) {
            document().settings.size = size;
            settle();
            EXPECT_TRUE(
                test::same_picture(picture(), play::paint_image(executor(), ripple, {.size = size}, {Time(3, 2)})));
        }
    }
    EXPECT_EQ(live().shown().backend, GetParam());
    EXPECT_EQ(live().shown().path, GetParam() == Backend::gpu ? std::optional(gpu::Path::copy) : std::nullopt);
}

/// Doubles the 70 elements of the array with that name.
std::string doubling_kernel(std::string_view input) {
    return fmt::format(R"(// @launch block=70 grid=1
// @buffer {0}[70] init=index
// @buffer twice[70] output
__global__ void scale(const short* {0}, double* twice) {{ twice[threadIdx.x] = 2.0 * {0}[threadIdx.x]; }})",
                       input);
}

TEST_P(LiveStudio, ShowsTheArrayThatTheViewNamesOnEitherPath) {
    open(doubling_kernel("in"));
    const ShownFrame& shown = live().shown();
    for (const bool interop : {true, false}) {
        studio->backend_choice.interop = interop;
        for (const auto& [wanted, name, last] : {std::tuple("in", "in", 69), std::tuple("", "twice", 138)}) {
            document().view.buffer = wanted;
            settle();
            ASSERT_TRUE(shown.array && shown.picture);
            EXPECT_EQ(shown.array->name, name);
            EXPECT_EQ(shown.arrays.size(), 2U);
            EXPECT_EQ(shown.picture->layout().length, 70U);
            EXPECT_EQ(shown.picture->read_pixel(5, 2).channels[0], last);
        }
    }
}

TEST_P(LiveStudio, AnArrayThatIsGoneGivesWayToTheDefault) {
    open(doubling_kernel("in"));
    document().view.buffer = "in";
    edit(doubling_kernel("in") + "\n");
    EXPECT_EQ(live().shown().array.value().name, "in");
    edit(doubling_kernel("source"));
    EXPECT_EQ(live().failure(), nullptr);
    EXPECT_EQ(live().shown().array.value().name, "twice");
    EXPECT_EQ(document().view.buffer, "");
    document().view.buffer = "source";
    open(flat_kernel("level"));
    EXPECT_EQ(red(), 10);
}

TEST_P(LiveStudio, ASceneWithNoArrayHasItsOutputAndNoPicture) {
    open(flat_kernel("level"));
    edit("// @launch block=1 grid=1\n__global__ void hello() { printf(\"Hello\"); }");
    EXPECT_EQ(live().failure(), nullptr);
    EXPECT_EQ(live().shown().report.printed, "Hello");
    EXPECT_FALSE(live().shown().picture || live().shown().array);
    edit(flat_kernel("level"));
    EXPECT_EQ(red(), 10);
}

TEST_P(LiveStudio, AControlActsWithNoRecompile) {
    open(flat_kernel("level"));
    const auto program = live().program();
    EXPECT_EQ(red(), 10);
    document().settings.values["level"] = "77";
    settle();
    EXPECT_EQ(red(), 77);
    EXPECT_EQ(live().program(), program);
}

TEST_P(LiveStudio, TheLastGoodProgramRunsOnThroughABrokenEdit) {
    open(flat_kernel("level + t"));
    document().settings.values["level"] = "50";
    edit(flat_kernel("level +"));
    ASSERT_NE(live().failure(), nullptr);
    EXPECT_EQ(live().failure()->diagnostics.front().line, 7);
    studio->clock.seek({4, 1});
    settle();
    EXPECT_EQ(red(), 54);
    edit(flat_kernel("2 * level + t"));
    EXPECT_EQ(live().failure(), nullptr);
    EXPECT_EQ(red(), 104);
}

TEST_P(LiveStudio, ANewValueInTheTextWinsOverTheSlider) {
    open(flat_kernel("level"));
    document().settings.values["level"] = "50";
    document().view.mode = ViewMode::surface;
    edit("// @view colormap=magma\n" + flat_kernel("level", "", 20));
    EXPECT_EQ(red(), 20);
    EXPECT_EQ(document().view.colormap, "magma");
    EXPECT_EQ(document().view.mode, ViewMode::surface);
}

TEST_P(LiveStudio, TheNewestEditWins) {
    open(flat_kernel("0"));
    for (int value = 1; value <= 30; ++value) {
        document().set_text(flat_kernel(std::to_string(value)));
        studio->update(0);
    }
    settle();
    EXPECT_EQ(red(), 30);
}

TEST_P(LiveStudio, ABrokenSceneDoesNotShowTheOneBeforeIt) {
    open(flat_kernel("1"));
    open(flat_kernel("DIM"));
    EXPECT_EQ(live().shown().picture, nullptr);
    ASSERT_NE(live().failure(), nullptr);
    ASSERT_EQ(live().failure()->missing.size(), 1);
    document().settings.constants["DIM"] = "33";
    settle();
    EXPECT_EQ(red(), 33);
}

TEST_P(LiveStudio, AnIllegalBlockIsRefusedAndMended) {
    open(flat_kernel("9"));
    document().settings.block = Dim3{64, 64};
    settle();
    ASSERT_NE(live().failure(), nullptr);
    EXPECT_THAT(live().failure()->diagnostics.front().message, HasSubstr("1024"));
    EXPECT_EQ(red(), 9);
    document().settings.block = Dim3{8, 8};
    settle();
    EXPECT_EQ(live().failure(), nullptr);
    EXPECT_EQ(live().shown().plan.main_launch().shape.grid, (Dim3{5, 3}));
}

TEST_P(LiveStudio, ASceneThatIgnoresTimeIsPaintedOnce) {
    document().open({.source = scene::formula_source("x * y"), .settings = {.size = Size{32, 32}}});
    studio->clock.set_playing(true);
    settle();
    const std::uint64_t painted = live().shown().serial;
    document().view.camera.yaw += 10;
    for (int frame = 0; frame < 5; ++frame) studio->update(0.1);
    settle();
    EXPECT_EQ(live().shown().serial, painted);
    EXPECT_FALSE(live().wants_update());
}

TEST_P(LiveStudio, ReportsFaultsAndOutputAndRecovers) {
    open(flat_kernel("5", R"(if (x + y == 0) { printf("hello %d\n", level); out[width * height] = uchar4{}; })"));
    const RunReport& report = live().shown().report;
    ASSERT_EQ(report.faults.size(), 1);
    EXPECT_EQ(report.faults[0].kind, Fault::Kind::out_of_bounds);
    EXPECT_EQ(report.faults[0].line, 6);
    EXPECT_EQ(report.printed, "hello 10\n");
    edit(flat_kernel("6"));
    EXPECT_TRUE(live().shown().report.faults.empty());
    EXPECT_EQ(red(), 6);
}

// Far past either time limit, yet bounded, so that a broken guard cannot hang the card.
constexpr const char* endless_at_ten =
    "volatile int turns = 0; while (level == 10 && turns < 1000000000) turns = turns + 1;";

TEST_P(LiveStudio, AnEditCancelsAFrameThatNeverEnds) {
    document().open({.source = {.name = "test.cu", .text = flat_kernel("t", endless_at_ten)}});
    update_until([&] { return live().program() != nullptr; });
    edit(flat_kernel("8"));
    EXPECT_EQ(red(), 8);
}

TEST_P(LiveStudio, AKernelThatTimedOutRestsUntilSomethingChanges) {
    open(flat_kernel("level + t", endless_at_ten));
    ASSERT_TRUE(live().stalled());
    const std::uint64_t painted = live().shown().serial;
    studio->clock.set_playing(true);
    for (int frame = 0; frame < 5; ++frame) studio->update(1);
    EXPECT_TRUE(live().settled());
    EXPECT_EQ(live().shown().serial, painted);
    studio->clock.set_playing(false);
    document().settings.values["level"] = "11";
    settle();
    EXPECT_FALSE(live().stalled());
    EXPECT_EQ(red(), 11);
}

TEST_P(LiveStudio, UpdatesComeBackWithTheOldPictureWhileASlowKernelRuns) {
    for (const bool interop : {true, false}) {
        studio->backend_choice.interop = interop;
        open(flat_kernel("level", endless_at_ten, 9));
        document().settings.values["level"] = "10";
        studio->update(0);
        // Reading the picture would wait for a kernel that was writing it.
        EXPECT_EQ(red(), 9);
        document().open({.source = {.name = "next.cu", .text = flat_kernel("8")}});
        studio->update(0);
        EXPECT_EQ(live().program(), nullptr);
        EXPECT_FALSE(live().settled());
        EXPECT_EQ(red(), 9);
        settle();
        EXPECT_EQ(red(), 8);
    }
}

class LiveStudioOnACard : public LiveStudio {};
INSTANTIATE_TEST_SUITE_P(On, LiveStudioOnACard, ::testing::Values(Backend::gpu), test::backend_name);

TEST_P(LiveStudioOnACard, LeavesItAloneWhileAnotherThreadsKernelRuns) {
    open(flat_kernel("level"));
    std::optional<gpu::Turns::Launches> running(std::in_place, studio->backend_choice.device()->turns());
    document().settings.values["level"] = "20";
    studio->update(0);
    EXPECT_FALSE(live().settled());
    EXPECT_TRUE(live().wants_update());
    EXPECT_EQ(red(), 10);
    running.reset();
    settle();
    EXPECT_EQ(red(), 20);
}

TEST_P(LiveStudio, APictureKeepsWhatEarlierFramesLeftInIt) {
    // On the GPU the first frame and that after a new colour map are painted by the worker, and the rest in place.
    open(flat_kernel("out[y * width + x].x + 1 + 0 * t"));
    for (int frame = 2; frame <= 9; ++frame) {
        if (frame % 3 == 0) document().view.colormap = frame == 6 ? "magma" : "gray";
        studio->clock.step(1);
        settle();
        EXPECT_EQ(red(), frame);
    }
}

TEST_P(LiveStudio, ADraggedSliderOfASlowSceneGetsPreviewsInTheSimulatorAndTheExactFrameOnRelease) {
    open(flat_kernel("x + (v > 2)", "float v = y; for (int i = 0; i < level; ++i) v = sinf(v);"));
    const auto set_level = [&](int level) {
        document().settings.values["level"] = std::to_string(level);
        settle();
    };
    int level = 1000;
    while (live().shown().report.seconds < 0.1) set_level(level *= 2);
    const Image exact = picture();
    const double exact_seconds = live().shown().report.seconds;
    live().dragging = true;
    studio->update(0);
    EXPECT_TRUE(live().settled()) << "A drag that changes nothing, as of the camera, paints nothing.";

    set_level(level + 1);
    ASSERT_EQ(live().shown().preview, GetParam() == Backend::sim);
    if (GetParam() == Backend::gpu) return;
    EXPECT_FALSE(test::same_picture(picture(), exact));
    EXPECT_EQ(live().shown().report.seconds, exact_seconds);
    const std::uint64_t painted = live().shown().serial;
    settle();
    EXPECT_EQ(live().shown().serial, painted);

    live().dragging = false;
    settle();
    EXPECT_FALSE(live().shown().preview);
    EXPECT_TRUE(test::same_picture(picture(), exact));
}

TEST_P(LiveStudio, StateCatchesUpWithTheClockInEitherDirection) {
    open(tick_counter);
    for (const int tick : {700, 3}) {
        studio->clock.seek(Time::from_ticks(tick));
        settle();
        const Rgba count = picture().at(0, 0);
        EXPECT_EQ(count.r + 256 * count.g, tick + 1);
    }
}

TEST_P(LiveStudio, TheClockWaitsForStateThatCannotKeepUp) {
    open(tick_counter);
    studio->clock.set_playing(true);
    studio->update(0);
    studio->update(100);
    EXPECT_GT(studio->clock.now(), Time{});
    EXPECT_LT(studio->clock.now(), Time(1, 1));
}

TEST_P(LiveStudio, ANarrowRangeFarFromZeroCanBeTyped) {
    open(flat_kernel("4"));
    edit("// @view range=100000000..100000001\n" + flat_kernel("4"));
    EXPECT_EQ(document().view.range, (Range{100000000, 100000001}));
}

TEST_P(LiveStudio, AHeldSceneWaitsToBeReleased) {
    document().open({.source = {.name = "test.cu", .text = flat_kernel("4")}});
    document().held = true;
    settle();
    EXPECT_EQ(live().program(), nullptr);
    document().held = false;
    settle();
    EXPECT_EQ(red(), 4);
}

TEST_P(LiveStudio, AHeldSceneAsksForNoFramesAfterOneThatPlayed) {
    open(flat_kernel("t"));
    studio->clock.set_playing(true);
    settle();
    ASSERT_TRUE(live().wants_update());
    document().open({.source = {.name = "held.cu", .text = flat_kernel("4")}});
    document().held = true;
    settle();
    EXPECT_FALSE(live().wants_update());
}

TEST_P(LiveStudio, MovesToTheSimulatorEvenWhileTheTextIsBroken) {
    open(flat_kernel("level"));
    edit(flat_kernel("level +"));
    studio->backend_choice.lose_gpu("CUDA was lost.");
    document().settings.values["level"] = "12";
    settle();
    EXPECT_EQ(live().shown().backend, Backend::sim);
    EXPECT_EQ(red(), 12);
    EXPECT_NE(live().failure(), nullptr);
    EXPECT_THAT(studio->backend_choice.target().reason, HasSubstr("simulator has taken over"));
}

TEST(Thumbnail, HasTheWidthAskedForAndTheScenesShape) {
    const Image field = paint_thumbnail({}, scene::formula_source("rgb(1, 0, t)"), {32, 18});
    EXPECT_EQ(field.size, (Size{32, 18}));
    EXPECT_EQ(field.at(5, 5), (Rgba{255, 0, 221}));
}

TEST(RunTarget, SaysWhyItIsNotTheGpu) {
    EXPECT_EQ(choose_target(parse_backend("sim")).make_executor()->backend(), Backend::sim);
    EXPECT_THROW(parse_backend("cpu"), UsageError);
    const RunTarget automatic = choose_target(parse_backend("auto"));
    EXPECT_EQ(automatic.backend() == Backend::gpu, test::gpu_device() != nullptr);
    EXPECT_EQ(automatic.reason.empty(), test::gpu_device() != nullptr);
    if (!test::gpu_device()) {
        EXPECT_THROW(choose_target(Backend::gpu), gpu::Unavailable);
    }
}

}  // namespace
}  // namespace wf::studio
