#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "core/error.hpp"

namespace wf::studio {

/// Starts a `Worker`'s job that should run only once changes have paused. Throws Cancelled as soon as a newer comes.
inline void debounce(int milliseconds, const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, stop, std::chrono::milliseconds(milliseconds), [] { return false; });
    if (stop.stop_requested()) throw Cancelled();
}

}  // namespace wf::studio
