#include <fmt/format.h>
#include <gmock/gmock.h>

#include <csignal>
#include <reproc++/drain.hpp>
#include <reproc++/reproc.hpp>
#include <thread>

#include "core/text.hpp"
#include "end_to_end/decoding.hpp"
#include "picture/plots.hpp"
#include "support/pictures.hpp"
#include "support/scratch.hpp"
#include "support/waiting.hpp"

namespace wf {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

/// Smooth, colourful, and different in every frame.
constexpr const char* drifting_colours = "rgb(0.5 + 0.4*x/1.4, 0.1 + 2*t, 0.5 - 0.4*y)";

class RenderCommand : public ::testing::Test {
  protected:
    test::Outcome attempt(std::vector<std::string> arguments, const test::Environment& environment = {}) {
        arguments.insert(arguments.begin(), "render");
        return test::warpfield(arguments, environment, scratch.path());
    }

    void render(const std::vector<std::string>& arguments) {
        const test::Outcome outcome = attempt(arguments);
        if (outcome.status != 0) throw Error(outcome.err);
    }

    Image still(std::vector<std::string> arguments) {
        arguments.insert(arguments.end(), {"-o", "still.png"});
        render(arguments);
        return read_image(scratch / "still.png");
    }

    std::vector<std::string> files() const {
        std::vector<std::string> names;
        for (const auto& entry : std::filesystem::directory_iterator(scratch.path()))
            names.push_back(entry.path().filename());
        std::ranges::sort(names);
        return names;
    }

    test::Scratch scratch;
};

TEST_F(RenderCommand, AStillIsTheFormulaWithinOneLevelAndNeedsNoGl) {
    const test::Outcome outcome = attempt(
        {"--formula", "amp * sin(20*r - 4*t)", "--set", "amp=0.9", "--time", "0.5", "--size", "257x131", "-o", "a.png"},
        {{"__EGL_VENDOR_LIBRARY_FILENAMES", "none"}});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    Image expected({257, 131});
    for (int y = 0; y < 131; ++y) {
        for (int x = 0; x < 257; ++x) {
            const double value = 0.9 * std::sin(20 * std::hypot(2 * x + 1 - 257, 2 * y + 1 - 131) / 131 - 2);
            expected.at(x, y) = Colormap::named("viridis").exact((value + 1) / 2);
        }
    }
    EXPECT_TRUE(test::same_picture(read_image(scratch / "a.png"), expected, 1));
}

TEST_F(RenderCommand, WithoutEglThe3dViewSaysWhatToInstall) {
    const test::Outcome outcome = attempt({"ripple", "--size", "32x32", "--view", "3d", "-o", "a.png"},
                                          {{"__EGL_VENDOR_LIBRARY_FILENAMES", "none"}});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("libegl-mesa0"));
    EXPECT_THAT(files(), ElementsAre());
}

TEST_F(RenderCommand, FilmsDecodeToTheStills) {
    WF_NEEDS_FFMPEG();
    const Image third = still({"--formula", drifting_colours, "--size", "129x97", "--time", "0.18"});
    for (const std::string extension : {"mp4", "webm", "gif", "y4m"}) {
        SCOPED_TRACE(extension);
        const std::string name = "-it's a \"film\": 100%d é." + extension;
        render({"--formula", drifting_colours, "--size", "129x97", "--time", "0.1", "--duration", "0.2", "--fps", "25",
                "--output=" + name});
        const nlohmann::json stream = test::probe_film(scratch / name);
        const Size size{stream["width"], stream["height"]};
        EXPECT_EQ(size, (extension == "mp4" ? Size{130, 98} : Size{129, 97}));
        EXPECT_EQ(stream["nb_read_frames"], "5");
        EXPECT_EQ(stream["r_frame_rate"], "25/1");
        EXPECT_LT(test::mean_difference(test::decode_film(scratch / name, size).at(2), third),
                  extension == "gif" ? 7 : 1.5);
        if (extension == "gif") {
            EXPECT_THAT(test::read(scratch / name),
                        HasSubstr(std::string("NETSCAPE2.0\3\1\0\0", 15)));  // Loops for ever.
        } else if (extension != "y4m") {
            EXPECT_EQ(stream["codec_name"], extension == "mp4" ? "h264" : "vp9");
            EXPECT_EQ(stream["pix_fmt"], "yuv420p");
            for (const char* tag : {"color_space", "color_primaries", "color_transfer"})
                EXPECT_EQ(stream[tag], "bt709");
        }
    }
    EXPECT_EQ(files().size(), 5U);
}

TEST_F(RenderCommand, Y4mGoesToTheStandardOutputAlone) {
    scratch.write(
        "talk.cu",
        "__global__ void k(uchar4* out, int width, int height) { printf(\"hello\\n\"); out[0] = {255, 255, 255, 0}; }");
    const test::Outcome outcome =
        attempt({"talk.cu", "--size", "1x1", "--block", "1", "--duration", "0.05", "--fps", "30000/1001", "-o", "-"});
    EXPECT_EQ(outcome.out,
              "YUV4MPEG2 W1 H1 F30000:1001 Ip A1:1 C420jpeg XCOLORRANGE=LIMITED\nFRAME\n\xEB\x80\x80"
              "FRAME\n\xEB\x80\x80");
    EXPECT_THAT(outcome.err, HasSubstr("hello\nhello\n"));
}

TEST_F(RenderCommand, APngWithItsSceneOpensAsTheSamePicture) {
    scratch.write("src/shape.h", "#pragma once\n__device__ float shape(float v) { return sinf(v); }\n");
    scratch.write("src/wave.cu",
                  "// θ\r\n#include \"shape.h\"\r\n__constant__ float k = 3.0f;\r\n"
                  "__device__ float field(float x, float y, float t) { return shape(k * x + t) * y; }\r\n");
    render({"src/wave.cu", "--size", "50x30", "--set", "k=7", "--time", "1/3", "--colormap", "magma", "--flip",
            "--embed-scene", "-o", "kept.png"});
    std::filesystem::remove_all(scratch / "src");
    const Image kept = read_image(scratch / "kept.png");
    EXPECT_TRUE(test::same_picture(still({"kept.png"}), kept));
    EXPECT_FALSE(test::same_picture(still({"kept.png", "--time", "2"}), kept, 20));
    EXPECT_THAT(attempt({"still.png", "-o", "b.png"}).err, HasSubstr("no scene inside"));
}

TEST_F(RenderCommand, TheSlowMotionFillsThePictureAndAnOverlayMarksItsBlocks) {
    const std::vector<std::string> scene{"--formula", "1", "--colormap", "gray", "--size", "64x32", "--no-legend"};
    const auto with = [&](std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), scene.begin(), scene.end());
        return arguments;
    };
    render(with({"--slow-motion", "--duration", "3", "--fps", "1", "-o", "f%d.png"}));
    const auto white = [&](const char* name) {
        return std::ranges::count(read_image(scratch / name).pixels, Rgba{255, 255, 255});
    };
    EXPECT_EQ(white("f0.png"), 0);
    EXPECT_THAT(white("f1.png"), ::testing::AllOf(::testing::Gt(0), ::testing::Lt(2048)));
    EXPECT_EQ(white("f2.png"), 2048);
    EXPECT_TRUE(test::same_picture(still(with({"--slow-motion", "0.5"})), read_image(scratch / "f1.png")));
    const Image blocks = still(with({"--overlay", "blocks", "--range", "1..2"}));
    EXPECT_EQ(blocks.at(4, 8), blocks.at(12, 8));
    EXPECT_NE(blocks.at(4, 8), blocks.at(15, 8));
}

TEST_F(RenderCommand, TheBackgroundIsTheThemesOrTheChosenOne) {
    const auto margin = [&](std::vector<std::string> arguments) {
        arguments.insert(arguments.end(), {"--formula", "x", "--size", "8x8", "--output-size", "32x16"});
        return still(arguments).at(0, 0);
    };
    EXPECT_EQ(margin({}), Backdrop{}.colour);
    EXPECT_EQ(margin({"--theme", "light"}), Backdrop::of(Theme::light).colour);
    EXPECT_EQ(margin({"--background", "white", "--view", "3d"}), white_background);
    EXPECT_EQ(margin({"--background", "#203040", "--theme", "light"}), (Rgba{0x20, 0x30, 0x40}));
    EXPECT_THAT(attempt({"ripple", "--background", "pink", "-o", "a.png"}).err,
                HasSubstr("'pink' is not a background"));
}

TEST_F(RenderCommand, ATransparentBackgroundIsKeptOrRefused) {
    WF_NEEDS_FFMPEG();
    const auto write = [&](const char* name) {
        return attempt({"--formula", "x", "--size", "8x8", "--output-size", "32x16", "--background", "transparent",
                        "--duration", "0.1", "-o", name});
    };
    for (const auto& [name, written] : {std::pair{"a.png", "a-0001.png"}, std::pair{"a.gif", "a.gif"}}) {
        ASSERT_EQ(write(name).status, 0);
        const Image last = test::decode_film(scratch / written, {32, 16}).back();
        EXPECT_EQ(last.at(2, 8).a, 0) << name;
        EXPECT_EQ(last.at(16, 8).a, 255) << name;
    }
    ASSERT_EQ(write("a.webm").status, 0);
    EXPECT_THAT(lowercase(test::probe_film(scratch / "a.webm").dump()), HasSubstr(R"("alpha_mode":"1")"));
    EXPECT_THAT(write("a.mp4").err, HasSubstr("cannot be transparent"));
    EXPECT_FALSE(std::filesystem::exists(scratch / "a.mp4"));
}

TEST_F(RenderCommand, PlotsAndContoursAreDrawnAndKeptByAnEmbeddedScene) {
    const std::vector<std::string> scene{"--formula", "0.9 * sin(3*x + t)", "--size", "320x200", "--time", "0.5"};
    const auto with = [&](std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), scene.begin(), scene.end());
        return arguments;
    };
    const auto curve_pixels = [](const Image& image) {
        return std::ranges::count(image.pixels, curve_colour(0, 1, {}));
    };
    EXPECT_GT(curve_pixels(still(with({"--section", "0,0.5,1,0.5"}))), 20);
    EXPECT_GT(curve_pixels(still(with({"--watch", "0.5,0.5"}))), 10);
    EXPECT_EQ(still({"--formula", "x", "--size", "8x8", "--section", "0,0,1,1"}).size, (Size{1280, 720}));
    EXPECT_FALSE(test::same_picture(still(with({"--contours"})), still(scene), 20));
    render(with({"--contours", "--section", "0,0,1,1", "--watch", "0.2,0.2", "--embed-scene", "-o", "kept.png"}));
    EXPECT_TRUE(test::same_picture(still({"kept.png"}), read_image(scratch / "kept.png")));
}

TEST_F(RenderCommand, BadAccessesAreNamedAndFail) {
    const test::Outcome outcome =
        attempt({std::filesystem::absolute("tests/data/cases/no_edge_guard.cu"), "-o", "a.png"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, ::testing::ContainsRegex("thread .* of block .*, line [0-9]+: "));
    EXPECT_THAT(files(), ElementsAre("a.png"));
}

TEST_F(RenderCommand, ABadAccessThatRestsOnAGuessIsAWarningThatNamesIt) {
    scratch.write("shift.cu",
                  "__global__ void k(float* out, int width, int height, int shift) {\n"
                  "    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;\n"
                  "    if (x < width && y < height) out[y * width + x + shift] = x;\n}\n");
    const test::Outcome guessed = attempt({"shift.cu", "--size", "32x32", "-o", "a.png"});
    EXPECT_EQ(guessed.status, 0);
    EXPECT_THAT(guessed.err, ::testing::ContainsRegex("warning: thread .*Settle it with --set shift="));
    EXPECT_EQ(attempt({"shift.cu", "--size", "32x32", "--set", "shift=1", "-o", "a.png"}).status, 1);
}

TEST_F(RenderCommand, WrongUsageIsNamed) {
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{"-o", "a.jpg"}, ".png, .mp4"},
        {{"-o", "a.png", "--fps", "30"}, "--duration"},
        {{"-o", "a.y4m", "--fps", "0"}, "not a frame rate"},
        {{"-o", "a.y4m", "--duration", "0"}, "more than 0"},
        {{"-o", "a.gif", "--fps", "60"}, "more than 50"},
        {{"-o", "a.y4m", "--embed-scene"}, "single PNG"},
        {{"-o", "a.y4m", "--sweep", "speed=0..1"}, "wavelength"},
        {{"-o", "a.png", "--output-size", "16385x2"}, "16384"},
    };
    for (auto [arguments, words] : cases) {
        arguments.insert(arguments.begin(), {"ripple", "--size", "8x8"});
        const test::Outcome outcome = attempt(arguments);
        EXPECT_EQ(outcome.status, 2) << words;
        EXPECT_THAT(outcome.err, HasSubstr(words));
    }
    EXPECT_THAT(files(), ElementsAre());
}

TEST_F(RenderCommand, AMissingFfmpegOrFolderHarmsNothing) {
    scratch.write("a.mp4", "older");
    test::Outcome outcome =
        attempt({"ripple", "--size", "8x8", "-o", "a.mp4"}, {{"WARPFIELD_FFMPEG", scratch / "none"}});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("Cannot find ffmpeg"));
    outcome = attempt({"ripple", "--size", "8x8", "-o", "none/a.mp4"});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("none/a.mp4: No such file or directory"));
    EXPECT_EQ(test::read(scratch / "a.mp4"), "older");
    EXPECT_THAT(files(), ElementsAre("a.mp4"));
}

TEST_F(RenderCommand, RunningOutOfRoomHarmsNothing) {
    WF_NEEDS_FFMPEG();
    for (const std::string name : {"a.mp4", "a.gif", "a.y4m", "a.npy", "a-0000.png"}) {
        scratch.write(name, "older");
        const test::Outcome outcome =
            test::run({"prlimit", "--fsize=2000", test::warpfield_path(), "render", "ripple", "--backend", "sim",
                       "--size", "160x120", "--duration", "0.2", "-o", name.ends_with("png") ? "a.png" : name},
                      {}, scratch.path());
        EXPECT_EQ(outcome.status, 1) << name;
        EXPECT_THAT(outcome.err, HasSubstr(name + ": File too large"));
        EXPECT_EQ(test::read(scratch / name), "older");
    }
    EXPECT_EQ(files().size(), 5U);
}

TEST_F(RenderCommand, CtrlCHarmsNothing) {
    WF_NEEDS_FFMPEG();
    scratch.write("a.mp4", "older");
    reproc::process process;
    reproc::options options;
    options.redirect.err.type = reproc::redirect::pipe;
    options.stop.first = {reproc::stop::kill, reproc::infinite};
    options.deadline = std::chrono::minutes(2);
    const std::vector<std::string> line{test::warpfield_path(), "render", "ripple", "--size",         "64x64",
                                        "--duration",           "9000",   "-o",     scratch / "a.mp4"};
    ASSERT_FALSE(process.start(line, options));
    test::wait_until("the film's hidden file", [&] { return files().size() >= 2; });
    ::kill(process.pid().first, SIGINT);
    std::string err;
    ASSERT_FALSE(reproc::drain(process, reproc::sink::null, reproc::sink::string(err)));
    EXPECT_EQ(process.wait(reproc::deadline).first, 1);
    EXPECT_THAT(err, HasSubstr("a.mp4 was not written"));
    EXPECT_EQ(test::read(scratch / "a.mp4"), "older");
    EXPECT_THAT(files(), ElementsAre("a.mp4"));
}

}  // namespace
}  // namespace wf
