#include "studio/worker.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "core/error.hpp"

namespace wf::studio {
namespace {

int spin_until_stopped(const std::stop_token& stop, std::atomic<bool>& started) {
    started = true;
    started.notify_all();
    while (!stop.stop_requested()) std::this_thread::yield();
    return -1;
}

class WorkerTest : public ::testing::Test {
  protected:
    std::atomic<bool> started = false;
    std::atomic<int> wakes = 0;
    Worker<int> worker{[this] {
        ++wakes;
        wakes.notify_all();
    }};
};

TEST_F(WorkerTest, OnlyTheNewestJobAnswers) {
    worker.submit([&](const std::stop_token& stop) { return spin_until_stopped(stop, started); });
    started.wait(false);
    EXPECT_EQ(worker.take(), std::nullopt);
    worker.submit([](const std::stop_token&) { return 7; });
    wakes.wait(0);
    EXPECT_TRUE(worker.busy());
    EXPECT_EQ(worker.take(), 7);
    EXPECT_FALSE(worker.busy());
    EXPECT_EQ(worker.take(), std::nullopt);
    EXPECT_EQ(wakes, 1);
}

TEST_F(WorkerTest, HandsBackWhatTheJobThrew) {
    worker.submit([](const std::stop_token&) -> int { throw UsageError("No."); });
    wakes.wait(0);
    EXPECT_THROW(worker.take(), UsageError);
    EXPECT_FALSE(worker.busy());
}

TEST_F(WorkerTest, StopsItsJobWhenItDies) {
    int outcome = 0;
    {
        Worker<int> brief({});
        brief.submit([&](const std::stop_token& stop) { return outcome = spin_until_stopped(stop, started); });
        started.wait(false);
    }
    EXPECT_EQ(outcome, -1);
}

}  // namespace
}  // namespace wf::studio
