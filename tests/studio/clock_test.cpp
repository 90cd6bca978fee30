#include "studio/live/clock.hpp"

#include <gtest/gtest.h>

namespace wf::studio {
namespace {

TEST(Clock, RunsAtItsSpeedOnlyWhilePlaying) {
    Clock clock;
    clock.set_speed(0.5);
    clock.advance(3);
    EXPECT_EQ(clock.now(), Time(3, 2));
    clock.set_playing(false);
    clock.advance(3);
    EXPECT_EQ(clock.now(), Time(3, 2));
}

TEST(Clock, LoopsAtItsPeriod) {
    Clock clock;
    clock.advance(7.25);
    clock.set_period({2, 1});
    EXPECT_EQ(clock.now(), Time(5, 4));
    clock.advance(0.75);
    EXPECT_EQ(clock.now(), Time{});
}

TEST(Clock, StepsPauseOnWholeTicksAndStopAtZero) {
    Clock clock;
    clock.advance(0.02);
    clock.step(1);
    EXPECT_FALSE(clock.playing());
    EXPECT_EQ(clock.now(), Time::from_ticks(2));
    clock.step(-5);
    EXPECT_EQ(clock.now(), Time{});
}

TEST(Clock, DoesNotDriftOverAnHourOfFrames) {
    Clock clock;
    for (int frame = 0; frame < 3599 * 60; ++frame) clock.advance(1.0 / 60);
    EXPECT_EQ(clock.now(), Time(3599, 1));
}

}  // namespace
}  // namespace wf::studio
