#include "studio/worker.hpp"

#include <gtest/gtest.h>

#include <atomic>

#include "core/error.hpp"
#include "support/waiting.hpp"

namespace wf::studio {
namespace {

int run_until_stopped(const std::stop_token& stop, std::atomic<bool>& started) {
    started = true;
    test::wait_until("the job to be stopped", [&] { return stop.stop_requested(); });
    return -1;
}

class WorkerTest : public ::testing::Test {
  protected:
    std::atomic<bool> started = false;
    std::atomic<int> wakes = 0;
    Worker<int> worker{[this] { ++wakes; }};
};

TEST_F(WorkerTest, OnlyTheNewestJobAnswers) {
    worker.submit([&](const std::stop_token& stop) { return run_until_stopped(stop, started); });
    test::wait_until("the job to start", [&] { return started.load(); });
    EXPECT_EQ(worker.take(), std::nullopt);
    worker.submit([](const std::stop_token&) { return 7; });
    test::wait_until("the job to end", [&] { return wakes > 0; });
    EXPECT_TRUE(worker.busy());
    EXPECT_EQ(worker.take(), 7);
    EXPECT_FALSE(worker.busy());
    EXPECT_EQ(worker.take(), std::nullopt);
    EXPECT_EQ(wakes, 1);
}

TEST_F(WorkerTest, HandsBackWhatTheJobThrew) {
    worker.submit([](const std::stop_token&) -> int { throw UsageError("No."); });
    test::wait_until("the job to end", [&] { return wakes > 0; });
    EXPECT_THROW(worker.take(), UsageError);
    EXPECT_FALSE(worker.busy());
}

TEST_F(WorkerTest, StopsItsJobWhenItDies) {
    int outcome = 0;
    {
        Worker<int> brief({});
        brief.submit([&](const std::stop_token& stop) { return outcome = run_until_stopped(stop, started); });
        test::wait_until("the job to start", [&] { return started.load(); });
    }
    EXPECT_EQ(outcome, -1);
}

}  // namespace
}  // namespace wf::studio
