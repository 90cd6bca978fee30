#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <fstream>
#include <random>

#include "core/files.hpp"
#include "support/gpu_probe.hpp"
#include "support/soak.hpp"
#include "support/window.hpp"

namespace wf::test {
namespace {

/// A field, a kernel that writes past its picture, and a scene with state.
constexpr std::array soak_scenes{
    "__device__ float field(float x, float y, float t) { return sinf(9 * x * y - t); }\n",
    "__global__ void paint(uchar4* out, int width) {\n"
    "    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;\n"
    "    out[y * width + x] = make_uchar4(x, y, 0, 255);\n"
    "}\n",
    "__global__ void grow(float* out, const float* previous, float* next, int width, int height) {\n"
    "    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;\n"
    "    if (x < width && y < height) out[y * width + x] = next[y * width + x] = previous[y * width + x] + x * 1e-3f;\n"
    "}\n"};

double resident_megabytes(int process) {
    std::ifstream status(fmt::format("/proc/{}/status", process));
    std::string word;
    while (status >> word && word != "RssAnon:") {
    }
    double kibibytes = 0;
    status >> kibibytes;
    return kibibytes * 1024 / 1e6;
}

double card_megabytes() {
    return std::stod(run({"nvidia-smi", "--query-gpu=memory.used", "--format=csv,noheader,nounits"}).out) * 1.048576;
}

/// What `Soak` does to the studio alone, through the real window with its editor, panels, views and overlays.
class WindowSoak : public ::testing::TestWithParam<std::string> {
  protected:
    void SetUp() override {
        WF_NEEDS_WINDOW();
        if (on_gpu() && !warpfield_has_gpu()) GTEST_SKIP() << "There is no GPU.";
        window.emplace(std::vector<std::string>{"--size", "64x64", "--paused", "--backend", GetParam()}, Environment{},
                       Size{1024, 576});
    }

    static bool on_gpu() { return GetParam() == "gpu"; }

    /// Four changes a round: another scene, a typed edit, a broken save from outside, and a resize.
    void disturb(int changes) {
        for (const int last = round_ + changes / 4; round_ < last; ++round_) {
            const std::string text = fmt::format("// @title Round {}\n// @launch size={}x{}\n{}", round_,
                                                 between(40, 200), between(40, 120), soak_scenes[round_ % 3]);
            const auto path = files_.write(fmt::format("{}.cu", round_ % 3), text);
            window->key("ctrl+o");
            window->type(path);
            window->key("Return");
            window->wait_for("title", fmt::format("Round {}", round_));
            window->key(fmt::format("{} o", between(1, 3)));

            window->key("ctrl+e ctrl+End");
            window->type("__constant__ float typed = 1;");
            window->key("ctrl+s Escape");
            window->wait_for("typed");

            write_file(path, text + "+");
            window->wait_for("failure");

            window->resize({between(800, 1024), between(500, 576)});
        }
    }

    std::optional<Window> window;

  private:
    int between(int least, int most) { return std::uniform_int_distribution(least, most)(random_); }

    Scratch files_;
    std::mt19937 random_{11};
    int round_ = 0;
};

INSTANTIATE_TEST_SUITE_P(On, WindowSoak, ::testing::Values("sim", "gpu"), [](const auto& test) { return test.param; });

// WARPFIELD_SOAK=1000 makes it a real soak. Only then is memory judged, because at first every cache is still filling.
TEST_P(WindowSoak, OutlastsEditsResizesAndSwitches) {
    const int changes = long_soak_changes().value_or(0);
    disturb(changes > 0 ? 100 : 12);

    constexpr int stages = 5;
    std::vector<double> host;
    std::vector<double> card;
    for (int stage = 0; changes > 0 && stage <= stages; ++stage) {
        if (stage > 0) disturb(changes / stages);
        host.push_back(resident_megabytes(window->process()));
        card.push_back(on_gpu() ? card_megabytes() : 0);
        fmt::print("{} changes: host {:.0f} MB, card {:.0f} MB\n", stage * changes / stages, host.back(), card.back());
        EXPECT_LT(host.back() - host.front(), 48);
        EXPECT_LT(card.back() - card.front(), 48);
    }
    window->wait_for("backend", on_gpu() ? "GPU" : "Simulator");
    EXPECT_EQ(window->quit(), 0);
}

}  // namespace
}  // namespace wf::test
