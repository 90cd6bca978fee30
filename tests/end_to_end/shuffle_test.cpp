#include <gmock/gmock.h>

#include "support/window.hpp"

namespace wf::test {
namespace {

using ::testing::HasSubstr;

constexpr const char* racing_case = "tests/data/cases/missing_barrier.cu";

TEST(ShuffleOption, RendersAsTheDirectiveDoesAndRefusesTheGpu) {
    const Scratch folder;
    const std::string stated = folder.write("stated.cu", read(racing_case) + "// @shuffle 4\n");
    const auto rendered = [&](std::vector<std::string> words) {
        words.insert(words.begin(), {"render", "--backend", "sim", "-o", folder / "out.npy"});
        EXPECT_EQ(warpfield(words).status, 0);
        return read(folder / "out.npy");
    };
    EXPECT_TRUE(rendered({stated}) == rendered({racing_case, "--shuffle", "4"}));
    EXPECT_TRUE(rendered({stated}) != rendered({racing_case}));
    EXPECT_TRUE(rendered({stated, "--shuffle", "off"}) == rendered({racing_case}));
    const Outcome refused = warpfield({"render", stated, "-o", folder / "out.png", "--backend", "gpu"});
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("runs in the simulator"));
    EXPECT_EQ(warpfield({"check", racing_case, "--shuffle", "many"}).status, 2);
}

TEST(ShuffleInTheWindow, TakesNewSeedsIsSavedAndStops) {
    WF_NEEDS_WINDOW();
    const Scratch folder;
    const auto file = folder.write("race.cu", read(racing_case));
    Window window({file});
    window.settle();
    window.click("Shuffle");
    window.wait_for("shuffle", "seed 1");
    EXPECT_THAT(window.value("backend"), HasSubstr("Simulator"));
    window.click("Shuffle again");
    window.wait_for("shuffle", "seed 2");
    window.key("r");
    window.wait_for("shuffle", "seed 3");
    window.key("ctrl+s");
    window.wait_until("the seed in the file", [&] { return read(file).find("// @shuffle 3\n") != std::string::npos; });
    window.settle();
    window.key("shift+r");
    window.wait_gone("shuffle");
}

TEST(IndexLabelsInTheWindow, ThreadsGetTheirsOnceZoomedIn) {
    WF_NEEDS_WINDOW();
    Window window({"ripple_kernel", "--paused", "--size", "96x64", "--overlay", "threads"});
    window.wait_for("block labels", "24 from");
    EXPECT_FALSE(window.has("thread labels"));
    window.hover("picture");
    window.wheel(9);
    window.wait_for("thread labels");
    window.key("shift+o");
    window.wait_gone("block labels");
}

}  // namespace
}  // namespace wf::test
