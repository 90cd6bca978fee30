#include "support/window.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/resources.hpp"
#include "core/text.hpp"
#include "support/gpu_probe.hpp"
#include "support/pictures.hpp"

namespace wf::test {
namespace {

using ::testing::HasSubstr;

struct Route {
    const char* name;
    const char* backend;
    const char* interop;  ///< WARPFIELD_INTEROP
    const char* path;     ///< As the status bar names it.

    friend std::ostream& operator<<(std::ostream& out, const Route& route) { return out << route.name; }
};

/// The same use of the window in the simulator, through interop and through the host.
class WindowRoute : public ::testing::TestWithParam<Route> {
  protected:
    void SetUp() override {
        WF_NEEDS_WINDOW();
        if (on_gpu() && !warpfield_has_gpu()) GTEST_SKIP() << "There is no GPU.";
    }

    static bool on_gpu() { return std::string_view(GetParam().backend) == "gpu"; }

    Window& start(std::vector<std::string> arguments) {
        arguments.insert(arguments.end(), {"--backend", GetParam().backend});
        window_.emplace(arguments, Environment{{"WARPFIELD_INTEROP", GetParam().interop}});
        window_->wait_for("launch");
        window_->wait_for("backend", on_gpu() ? "GPU" : "Simulator");
        if (on_gpu()) window_->wait_for("path", GetParam().path);
        return *window_;
    }

  private:
    std::optional<Window> window_;
};

INSTANTIATE_TEST_SUITE_P(On, WindowRoute,
                         ::testing::Values(Route{"sim", "sim", "1", ""}, Route{"gpu", "gpu", "1", "Interop"},
                                           Route{"gpu_copy", "gpu", "0", "Host copy"}),
                         ::testing::PrintToStringParamName());

double changed_share(const Image& before, const Image& after) {
    std::size_t changed = 0;
    for (std::size_t i = 0; i < before.pixels.size(); ++i) changed += before.pixels[i] != after.pixels.at(i) ? 1 : 0;
    return static_cast<double>(changed) / static_cast<double>(before.pixels.size());
}

void expect_motion(Window& window, const std::string& view) {
    window.wait_pictures(2);
    const Image before = window.pixels(view);
    window.wait_until(view + " to move", [&] { return changed_share(before, window.pixels(view)) > 0.05; });
}

/// Waits until the screen shows `expected`, magnified, judging by the middle of each of its pixels.
void expect_on_screen(Window& window, const Image& expected) {
    window.wait_for("picture", to_string(expected.size));
    window.wait_until("the expected picture", [&] {
        const Image screen = window.pixels("picture");
        Image sampled(expected.size);
        for (int y = 0; y < expected.size.height; ++y) {
            for (int x = 0; x < expected.size.width; ++x) {
                sampled.at(x, y) = screen.at((2 * x + 1) * screen.size.width / (2 * expected.size.width),
                                             (2 * y + 1) * screen.size.height / (2 * expected.size.height));
            }
        }
        return static_cast<bool>(same_picture(sampled, expected, 1));
    });
}

constexpr const char* wave_formula = "amp * sin(5*r - 4*t)";

Image wave_picture(Size size, double amp, double t) {
    Image image(size);
    const double side = std::min(size.width, size.height);
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const double r = std::hypot(2 * x + 1 - size.width, 2 * y + 1 - size.height) / side;
            image.at(x, y) = Colormap::named("gray").exact((amp * std::sin(5 * r - 4 * t) + 1) / 2);
        }
    }
    return image;
}

TEST_P(WindowRoute, TheRippleMovesIn2dAnd3dAndRestsWhenPaused) {
    Window& window = start({"--size", "160x90"});
    window.wait_for("title", "Ripple");
    expect_motion(window, "2D view");
    window.click("3D");
    expect_motion(window, "3D view");

    window.key("space");
    window.wait_for("playing", "off");
    window.settle();
    const std::string painted = window.value("painted");
    const Image paused = window.pixels("3D view");
    window.hover("3D view");
    window.drag(120, 30);
    window.wait_until("the camera to orbit", [&] { return changed_share(paused, window.pixels("3D view")) > 0.05; });
    window.key("0");
    window.wait_until("the camera to return", [&] { return changed_share(paused, window.pixels("3D view")) < 0.5; });
    EXPECT_EQ(window.value("painted"), painted);

    window.click("Both");
    window.wait_for("2D view");
    window.wait_for("3D view");
    EXPECT_EQ(window.quit(), 0);
}

TEST_P(WindowRoute, ControlsGiveTheFormulasOwnPixels) {
    Window& window =
        start({"--formula", wave_formula, "--size", "64x36", "--colormap", "gray", "--paused", "--time", "2"});
    expect_on_screen(window, wave_picture({64, 36}, 1, 2));

    window.hover("amp", 0.2);
    window.drag(-12, 0);
    const double amp = *to_number<double>(window.value("amp"));
    ASSERT_LT(std::abs(amp), 1) << "The drag is meant to end left of the start.";
    expect_on_screen(window, wave_picture({64, 36}, amp, 2));

    window.key("period period period");
    expect_on_screen(window, wave_picture({64, 36}, amp, 2.05));

    window.enter("Size", "37x53");
    window.choose("Block", "32x8");
    window.wait_for("launch", "blocks of 32x8 threads");
    window.resize({1000, 600});
    const Image expected = wave_picture({37, 53}, amp, 2.05);
    expect_on_screen(window, expected);

    window.hover_pixel(18, 26);
    const std::string readout = window.wait_for("pixel", "(18, 26) = ").value;
    EXPECT_NEAR(*to_number<double>(split(readout, "=")[1]), amp * std::sin(-4 * 2.05), 1e-3);

    window.key("F12 F12");
    window.wait_for("toast", "formula-2.png");
    EXPECT_TRUE(same_picture(read_image(window.folder() / "formula.png"), expected, 1));
}

TEST_P(WindowRoute, AnEightKPictureIsRightToItsLastPixel) {
    Window& window = start({"--formula", "(px + 2 py) % 256", "--size", "7680x4320", "--block", "21x13", "--colormap",
                            "gray", "--range", "0..255", "--paused"});
    window.settle();
    window.key("F12");
    window.wait_for("toast", "formula.png");
    const Image image = read_image(window.folder() / "formula.png");
    ASSERT_EQ(image.size, (Size{7680, 4320}));
    std::size_t wrong = 0;
    for (int y = 0; y < 4320; ++y) {
        for (int x = 0; x < 7680; ++x) wrong += image.at(x, y).g == (x + 2 * y) % 256 ? 0 : 1;
    }
    EXPECT_EQ(wrong, 0U);
}

TEST(Window, OpensAPngWithItsSceneLive) {
    WF_NEEDS_WINDOW();
    const Scratch scratch;
    ASSERT_EQ(warpfield({"render", "--formula", wave_formula, "--size", "64x36", "--colormap", "gray", "--set",
                         "amp=0.5", "--time", "2", "--embed-scene", "-o", scratch / "kept.png"})
                  .status,
              0);
    Window window({scratch / "kept.png"});
    expect_on_screen(window, wave_picture({64, 36}, 0.5, 2));
    window.key("period period period");
    expect_on_screen(window, wave_picture({64, 36}, 0.5, 2.05));
}

TEST(Window, CarriesOnInTheSimulatorWhenCudaIsLost) {
    WF_NEEDS_WINDOW();
    // Windows opened on the same display just after this real fault can take seconds over their first frame.
    if (std::getenv("WARPFIELD_TEST_FAULT") == nullptr) GTEST_SKIP() << "Set WARPFIELD_TEST_FAULT=1, and run it alone.";
    if (!warpfield_has_gpu()) GTEST_SKIP() << "There is no GPU.";
    const Scratch scratch;
    const auto file = scratch.write("stray.cu", R"(// @launch size=16x16
__constant__ bool stray = false;
__global__ void paint(uchar4* out, int width) {
    out[threadIdx.y * width + threadIdx.x] = make_uchar4(200, 0, 0, 255);
    if (stray) out[1ULL << 38] = make_uchar4(0, 0, 0, 0);
})");
    Window window({file, "--backend", "gpu"});
    window.click("stray");
    window.wait_for("fault", "line 5");
    window.wait_for("backend", "GPU");
    window.click("Run");
    window.click("Guards");
    window.wait_for("reason", "CUDA was lost");
    window.wait_for("backend", "Simulator");
    window.click("stray");
    window.wait_gone("fault");
    EXPECT_EQ(window.quit(), 0);
}

TEST(Window, ExplainsAnIllegalBlockAndOffersTheBackEnds) {
    WF_NEEDS_WINDOW();
    Window window({"--size", "64x36", "--paused"});
    window.wait_for("picture");
    window.enter("Block", "64x64");
    window.wait_for("failure", "1024");
    EXPECT_TRUE(window.has("picture"));
    window.click("Reset launch");
    window.wait_gone("failure");

    window.click("backend");
    window.wait_for("In the simulator");
    window.key("Escape");
    window.wait_gone("In the simulator");
}

TEST(Window, ZoomsAboutThePointerAndFitsAgain) {
    WF_NEEDS_WINDOW();
    Window window({"--formula", "px", "--size", "64x36"});
    const Size fitted = window.wait_for("picture").size;
    window.hover_pixel(50, 9);
    window.wheel(4);
    EXPECT_GT(window.wait_for("picture").size.width, 2 * fitted.width);
    window.wait_for("pixel", "(50, 9) = 50");
    window.click("Reset view");
    EXPECT_EQ(window.wait_for("picture").size, fitted);
}

TEST(Window, OpensASceneFromTheGallery) {
    WF_NEEDS_WINDOW();
    Window window({"--size", "64x36", "--paused"});
    window.key("g");
    window.wait_for("Gallery/vector_sum", "painted");
    window.click("Gallery/mandelbrot");
    window.wait_for("title", "Mandelbrot");
    EXPECT_FALSE(window.has("dialog"));
}

TEST(Window, PresentsAFolderWithEachScenesOwnView) {
    WF_NEEDS_WINDOW();
    const Scratch talk;
    const auto slide = [](std::string_view title, std::string_view mode) {
        return fmt::format(
            "// @title {}\n// @launch size=32x18\n// @view mode={}\n"
            "__device__ float field(float x, float y, float t) {{ return x * y; }}\n",
            title, mode);
    };
    talk.write("2 saddle.cu", slide("Flat", "2d"));
    talk.write("10 saddle.cu", slide("Raised", "3d"));
    Window window({"--present", talk.path()});
    window.wait_for("title", "Flat");
    window.wait_for("2D view");
    EXPECT_FALSE(window.has("status bar"));
    window.key("Right");
    window.wait_for("slide", "2 / 2");
    window.wait_for("3D view");
    window.key("Escape");
    window.wait_for("status bar");
    EXPECT_EQ(window.value("title"), "Raised");
}

TEST(Window, SurvivesDamagedSettingsAndSavesNewOnes) {
    WF_NEEDS_WINDOW();
    const Scratch config;
    const auto file = config.write("warpfield/window.json", "{\"zoom\": [");
    Window window({"--formula", "x", "--size", "8x8"}, {{"XDG_CONFIG_HOME", config.path()}});
    const int before = window.wait_for("status bar").size.height;
    window.key("ctrl+equal ctrl+equal");
    EXPECT_GT(window.wait_for("status bar").size.height, before);
    EXPECT_EQ(window.quit(), 0);
    EXPECT_THAT(read(file), HasSubstr("\"zoom\": 1.25"));
}

TEST(Window, HasTheDesktopEntrysClassAndIcon) {
    WF_NEEDS_WINDOW();
    const Window window({"--formula", "x", "--size", "8x8"}, {}, {640, 400});
    const std::string entry(resource("assets/warpfield.desktop"));
    EXPECT_THAT(entry, HasSubstr("\nStartupWMClass=" + window.desktop_class() + "\n"));
    const Image icon = window.icon();
    ASSERT_EQ(icon.size, (Size{128, 128}));
    EXPECT_EQ(icon.at(0, 0).a, 0);
    const Rgba middle = icon.at(64, 64);
    EXPECT_THAT(std::string(resource("assets/warpfield.svg")),
                HasSubstr(fmt::format(R"(x="27.5" y="27.5" width="9" height="9" rx="2" fill="#{:02x}{:02x}{:02x}")",
                                      middle.r, middle.g, middle.b)));
}

}  // namespace
}  // namespace wf::test
