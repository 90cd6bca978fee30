#include "gpu/turns.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <optional>

#include "support/waiting.hpp"

namespace wf::gpu {
namespace {

using namespace std::chrono_literals;

TEST(Turns, TheWindowIsRefusedWhileAnotherThreadsKernelRuns) {
    Turns turns;
    std::optional<Turns::Launches> running;
    std::async(std::launch::async, [&] { running.emplace(turns); }).wait();
    EXPECT_FALSE(Turns::WindowsTurn(turns, 1ms).granted());
    running.reset();
    EXPECT_TRUE(Turns::WindowsTurn(turns, 0ms).granted());
}

TEST(Turns, TheWindowsOwnLaunchDoesNotKeepItWaiting) {
    Turns turns;
    std::optional<Turns::Launches> own;
    {
        const Turns::WindowsTurn turn(turns, 0ms);
        own.emplace(turns);
    }
    EXPECT_TRUE(Turns::WindowsTurn(turns, 0ms).granted());
}

TEST(Turns, LaunchesThatAreNeverWaitedForArePassedOverInTheEnd) {
    Turns turns;
    const Turns::Launches forgotten(turns);
    test::wait_until("a turn", [&] { return Turns::WindowsTurn(turns, 100ms).granted(); });
    EXPECT_TRUE(Turns::WindowsTurn(turns, 0ms).granted());
}

TEST(Turns, AThreadThatLaunchesWithoutPauseNeitherOverlapsTheWindowNorStarvesIt) {
    Turns turns;
    std::atomic<bool> running = false;
    std::atomic<int> launches = 0;
    const std::jthread worker([&](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            const Turns::Launches launch(turns);
            running = true;
            std::this_thread::sleep_for(3ms);
            running = false;
            ++launches;
        }
    });
    for (int granted = 0; granted < 10 || launches < 10; std::this_thread::sleep_for(1ms)) {
        const Turns::WindowsTurn turn(turns, 0ms);
        if (!turn.granted()) continue;
        ++granted;
        std::this_thread::sleep_for(1ms);
        ASSERT_FALSE(running);
    }
}

}  // namespace
}  // namespace wf::gpu
