#include "check/deadline.hpp"

#include <condition_variable>
#include <mutex>

namespace wf::check {
namespace {

CompileLimits limits_under(std::stop_token stop, std::optional<std::chrono::milliseconds> limit) {
    CompileLimits limits = current_compile_limits();
    limits.stop = std::move(stop);
    limits.time = limit.value_or(limits.time);
    return limits;
}

}  // namespace

Deadline::Deadline(const std::stop_token& outer, std::optional<std::chrono::milliseconds> limit)
    : passing_on_(outer, [this] { source_.request_stop(); }), compiles_(limits_under(token(), limit)) {
    if (!limit) return;
    timer_ = std::jthread([this, time = *limit](const std::stop_token& done) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_for(lock, done, time, [] { return false; });
        if (!done.stop_requested()) source_.request_stop();
    });
}

}  // namespace wf::check
