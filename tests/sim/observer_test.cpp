#include "sim/observer.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <bit>
#include <map>
#include <stdexcept>

#include "sim/trial.hpp"

namespace wf::sim {
namespace {

using testing::ElementsAre;

/// Writes down what it is told, as text that a test can compare.
class Recorder final : public Observer {
  public:
    explicit Recorder(Interest wanted, std::string watched = {})
        : wanted_(std::move(wanted)), watched_(std::move(watched)) {}

    Interest begin_launch(const LaunchInfo& launch) override {
        regions_ = launch.regions;
        return wanted_;
    }
    bool watches(const ptx::Function&, const ptx::Instruction& instruction) override {
        return watched_ == "*" || instruction.spelling() == watched_;
    }
    void begin_block(int, Dim3 block) override { blocks.push_back(block.x); }
    void on_line(const Step& step, std::uint32_t count) override {
        lanes_at_line[step.user_line] |= step.lanes;
        counted += count;
    }
    void before(const Step& step) override {
        if (!step.instruction->guard) ++unguarded;
    }
    void after(const Step& step) override {
        if (watched_ != "*")
            note(step, fmt::format("lane 3 has {}", step.state->read(step.instruction->operands[0])[3]));
    }
    void on_branch(const Step& step, LaneMask taken) override {
        ++branches;
        if (taken != 0 && taken != step.lanes)
            note(step, fmt::format("splits off {:x}", std::min(taken, step.lanes ^ taken)));
    }
    void on_call(const Step& step, const ptx::Function& callee) override {
        note(step, "calls " + ptx::source_name(callee.name));
    }
    void on_return(const Step& step) override { note(step, fmt::format("returns from depth {}", step.depth)); }
    void on_access(const Step& step, const Access& access) override {
        const int last = std::bit_width(step.lanes) - 1;
        note(step, fmt::format("{} {} to {}+{}, bad {:x}",
                               std::array{"loads", "stores", "updates"}.at(static_cast<int>(access.kind)), access.size,
                               regions_[access.region[last]].name, access.offset[last], access.out_of_bounds));
    }
    void on_sync(const Step& step, const Sync& sync) override {
        note(step, sync.kind == Sync::Kind::block ? "arrives" : fmt::format("syncs with {:x}", sync.members));
    }
    void on_barrier_release(int, Dim3, std::uint32_t) override { events.emplace_back("release"); }

    std::vector<std::string> events;
    std::vector<std::uint32_t> blocks;
    std::map<int, LaneMask> lanes_at_line;
    std::uint64_t counted = 0;
    std::uint64_t unguarded = 0;
    std::uint64_t branches = 0;

  private:
    void note(const Step& step, const std::string& what) {
        events.push_back(fmt::format("line {} warp {} lanes {:x} {}", step.user_line, step.warp, step.lanes, what));
    }

    Interest wanted_;
    std::string watched_;
    std::span<const Region> regions_;
};

TrialResult observe(Observer& observer, std::string_view source, Trial trial = {}) {
    trial.debug = true;
    trial.options.observer = &observer;
    return run_cuda(source, trial);
}

constexpr std::string_view two_ways = R"(KERNEL { int v;
    if (TID < 4)
        v = 1;
    else
        v = sinf(TID) * 0;
    out[TID] = v; })";

TEST(Observing, ShowsWhichLanesRanEachLine) {
    Recorder recorder({.lines = true});
    observe(recorder, two_ways);
    EXPECT_EQ(recorder.lanes_at_line[3], 0xfU);
    EXPECT_EQ(recorder.lanes_at_line[5], 0xfffffff0U);
    EXPECT_EQ(recorder.lanes_at_line[6], 0xffffffffU);
}

TEST(Observing, CountsEveryInstructionOnce) {
    Recorder recorder({.lines = true, .branches = true}, "*");
    observe(recorder, two_ways, {.shape = {{2}, {40}}});
    EXPECT_EQ(recorder.counted, recorder.unguarded + recorder.branches);
    EXPECT_EQ(recorder.events.at(0), "line 2 warp 0 lanes ffffffff splits off f");
}

TEST(Observing, FollowsCallsIntoTheLibrary) {
    Recorder recorder({.calls = true});
    observe(recorder, two_ways);
    EXPECT_THAT(recorder.events, ElementsAre("line 5 warp 0 lanes fffffff0 calls sinf",
                                             "line 5 warp 0 lanes fffffff0 returns from depth 1",
                                             "line 6 warp 0 lanes ffffffff returns from depth 0"));
}

TEST(Observing, PlacesAccessesBetweenBarriers) {
    Recorder recorder({.accesses = true, .syncs = true});
    observe(recorder, R"(KERNEL { __shared__ short tile[34];
        tile[TID] = 1;
        __syncthreads();
        if (TID < 2) { __syncwarp(3); atomicAdd(out + TID, 1); } })",
            {.shape = {{1}, {35}}});
    EXPECT_THAT(recorder.events,
                ElementsAre("line 2 warp 0 lanes ffffffff stores 2 to tile+62, bad 0",
                            "line 2 warp 1 lanes 7 stores 2 to tile+68, bad 4", "line 3 warp 0 lanes ffffffff arrives",
                            "line 3 warp 1 lanes 7 arrives", "release", "line 4 warp 0 lanes 3 syncs with 3",
                            "line 4 warp 0 lanes 3 updates 4 to out+4, bad 0"));
}

TEST(Observing, ReadsRegisters) {
    Recorder recorder({}, "xor.b32");
    observe(recorder, "KERNEL { out[TID] = TID ^ 100; }");
    EXPECT_THAT(recorder.events, ElementsAre("line 1 warp 0 lanes ffffffff lane 3 has 103"));
}

TEST(Observing, CanKeepToOneBlock) {
    constexpr std::string_view numbering = "KERNEL { out[TID + 1] = atomicAdd(out, 1) + 1; }";
    const Trial trial{.shape = {{3}, {1}}, .words = 4};
    Recorder alone({.only_block = Dim3{1, 0, 0}});
    EXPECT_THAT(observe(alone, numbering, trial).out, ElementsAre(1, 0, 1, 0));
    Recorder among_others({.only_block = Dim3{1, 0, 0}, .run_others = true});
    EXPECT_THAT(observe(among_others, numbering, trial).out, ElementsAre(3, 1, 2, 3));
    EXPECT_THAT(among_others.blocks, ElementsAre(1));
}

TEST(Observing, HandsAnObserversExceptionToTheCaller) {
    struct Thrower final : Observer {
        Interest begin_launch(const LaunchInfo&) override { return {.accesses = true, .parallel = true}; }
        void on_access(const Step&, const Access&) override { throw std::length_error("Enough."); }
    } thrower;
    EXPECT_THROW(observe(thrower, two_ways, {.shape = {{50}, {32}}}), std::length_error);
}

}  // namespace
}  // namespace wf::sim
