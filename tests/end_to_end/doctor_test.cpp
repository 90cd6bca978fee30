#include <gmock/gmock.h>

#include <algorithm>

#include "support/display.hpp"
#include "support/gpu_probe.hpp"
#include "support/process.hpp"
#include "support/scratch.hpp"

namespace wf {
namespace {

using testing::HasSubstr;

TEST(Doctor, GivesARemedyForEachThingMissing) {
    const test::Outcome outcome = test::warpfield(
        {"doctor"},
        {{"DISPLAY", ""}, {"WAYLAND_DISPLAY", ""}, {"CUDA_VISIBLE_DEVICES", ""}, {"WARPFIELD_FFMPEG", "/absent"}});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_THAT(outcome.out, testing::ContainsRegex("Window +missing: There is no display"));
    EXPECT_THAT(outcome.out, testing::ContainsRegex("Driver +missing: [^\n]*(install NVIDIA's driver|nvidia-smi)"));
    EXPECT_THAT(outcome.out, testing::ContainsRegex("Path +simulator"));
    EXPECT_THAT(outcome.out, testing::ContainsRegex("ffmpeg +missing: [^\n]*unset it"));
}

TEST(Doctor, SaysWhyItCopies) {
    if (!test::warpfield_has_gpu()) GTEST_SKIP() << "There is no GPU.";
    EXPECT_THAT(test::warpfield({"doctor"}, {{"WARPFIELD_INTEROP", "0"}}).out,
                HasSubstr("pinned host memory. WARPFIELD_INTEROP=0"));
}

/// `doctor` must tell the sentence in that part's row, and the window must end with it alone.
void expect_one_sentence(const std::vector<std::string>& launcher, const std::string& part, const std::string& words,
                         const std::vector<std::string>& window_options = {}) {
    const test::Scratch home;
    const auto run = [&](const std::vector<std::string>& arguments) {
        std::vector<std::string> command = launcher;
        command.push_back(test::warpfield_path());
        command.insert(command.end(), arguments.begin(), arguments.end());
        return test::run(command, {{"XDG_CONFIG_HOME", home.path()}, {"XDG_STATE_HOME", home.path()}});
    };
    const test::Outcome doctor = run({"doctor"});
    EXPECT_THAT(doctor.out, testing::ContainsRegex(part + " +missing: " + words));
    EXPECT_EQ(doctor.err, "");
    const test::Outcome window = run(window_options);
    EXPECT_EQ(window.status, 1);
    EXPECT_THAT(window.err, testing::ContainsRegex("^warpfield: " + words));
    EXPECT_EQ(std::ranges::count(window.err, '\n'), 1) << window.err;
}

std::vector<std::string> on_display(const test::VirtualDisplay& display, const std::string& variable) {
    return {"env", "-u", "WAYLAND_DISPLAY", "DISPLAY=" + display.name(), variable};
}

bool has_mesa_alone() { return test::VirtualDisplay::available() && !test::warpfield_has_gpu(); }

TEST(Doctor, AndTheWindowSayThatThereIsNoDisplay) {
    const std::string words = "There is no display[^\n]*warpfield render";
    expect_one_sentence({"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-u", "XDG_RUNTIME_DIR"}, "Window", words);
    expect_one_sentence({"env", "-u", "XDG_RUNTIME_DIR", "DISPLAY=", "WAYLAND_DISPLAY="}, "Window", words);
}

TEST(Doctor, AndTheWindowSayThatOpenGlIsTooOld) {
    if (!has_mesa_alone()) GTEST_SKIP() << "It needs Xvfb, and no GPU.";
    const test::VirtualDisplay display;
    expect_one_sentence(on_display(display, "MESA_GL_VERSION_OVERRIDE=2.1"), "Window",
                        "The window needs OpenGL 3.3[^\n]*graphics driver");
}

TEST(Doctor, AndTheWindowSayThatTheDriverIsMissingOrOld) {
    if (!has_mesa_alone() || test::run({"cc", "--version"}).status != 0)
        GTEST_SKIP() << "It needs Xvfb, cc and no GPU.";
    const test::VirtualDisplay display;
    const test::Scratch folder;
    const std::vector<std::string> launcher = on_display(display, "LD_LIBRARY_PATH=" + folder.path().string());
    // A file that cannot be loaded hides any real driver.
    folder.write("libcuda.so.1", "");
    expect_one_sentence(launcher, "Driver", "No NVIDIA driver was found[^\n]*install", {"--backend", "gpu"});

    folder.write("old.c", "int cuDriverGetVersion(int* version) { *version = 11040; return 0; }");
    ASSERT_EQ(test::run({"cc", "-shared", "-fPIC", "old.c", "-o", "libcuda.so.1"}, {}, folder.path()).status, 0);
    expect_one_sentence(launcher, "Driver", "The NVIDIA driver runs CUDA up to 11.4[^\n]*Update it",
                        {"--backend", "gpu"});
}

}  // namespace
}  // namespace wf
