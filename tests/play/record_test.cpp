#include "play/record.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "launch/replay.hpp"
#include "play/faults.hpp"
#include "play/offscreen_player.hpp"
#include "support/backends.hpp"

namespace wf::test {
namespace {

class Recording : public OnBackends {
  protected:
    std::shared_ptr<const compile::Program> build(const scene::Source& source, const scene::Settings& settings = {}) {
        return compile::build(source, settings, {.architecture = executor().ptx_architecture()});
    }

    /// Replaying the frame's sequence must leave what playing the scene does.
    void expect_same_as_played(const scene::Source& source, const scene::Settings& settings, Time time) {
        const play::FrameRequest request{build(source, settings), settings, {}, {time}};
        play::OffscreenPlayer player(executor(), request.program);
        player.configure(settings, {});
        const std::vector<std::byte> played = player.paint(request.moment).picture;

        const play::RecordedFrame frame = play::record(request);
        Replay replay(executor(), *frame.sequence);
        EXPECT_THAT(replay.run().faults, ::testing::IsEmpty());
        EXPECT_TRUE(replay.read(frame.shown.value()) == played) << source.name;
    }

    std::string first_fault(const std::string& text) {
        play::OffscreenPlayer player(executor(), build({.name = "test.cu", .text = text}));
        player.paint({});
        return player.report().faults.at(0).message;
    }
};
WF_ON_BACKENDS(Recording);

TEST_P(Recording, ReplaysAFieldAFilterASimulationAndArrays) {
    for (const char* name : {"ripple", "gaussian", "life"})
        expect_same_as_played(scene::built_in_source(name), {.size = Size{48, 32}}, Time(1, 6));
    expect_same_as_played(scene::read_source("tests/data/arrays/tiled_product.cu"), {}, {});
}

TEST_P(Recording, KeepsWhatEarlierTicksLeftInDeviceVariables) {
    expect_same_as_played({.name = "ticks.cu", .text = R"(// @launch size=1x1 block=1
static __device__ int runs = 3;
__global__ void step(uchar4* out, const int* previous, int* next) {
    next[0] = previous[0] + 2;
    out[0] = make_uchar4(++runs, next[0], 0, 255);
})"},
                          {}, Time(1, 6));
}

TEST_P(Recording, FaultsNameElementsAsTheSourceDoes) {
    const std::string head =
        "// @launch block=8 grid=1\n// @buffer c[2][4] output\n// @set far=1\n__global__ void work(int* c, int far) "
        "{\n int i = threadIdx.x;";
    EXPECT_EQ(first_fault(head + "c[i + far] = 1; }"), "It writes c[2][0], but 'c' runs from c[0][0] to c[1][3].");
    EXPECT_EQ(first_fault(
                  head +
                  "__shared__ short tile[4][2]; tile[i / 2 + far][i % 2] = i; __syncthreads(); c[i] = tile[3][far]; }"),
              "It writes tile[4][0], but the shared array 'tile' runs from tile[0][0] to tile[3][1].");
}

}  // namespace
}  // namespace wf::test
