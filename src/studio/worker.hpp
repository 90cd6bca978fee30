#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>
#include <utility>

#include "core/compile_limits.hpp"

namespace wf::studio {

/// Tells the window that a worker has something for it. Any thread may call it.
using Wake = std::function<void()>;

/// A thread for work of which only the newest matters, so that a frame never waits. Declare it after what its jobs
/// use: it stops and joins when it dies.
template <typename Result>
class Worker {
  public:
    using Job = std::function<Result(const std::stop_token&)>;

    explicit Worker(Wake wake) : wake_(std::move(wake)), thread_([this](const std::stop_token& end) { serve(end); }) {}
    ~Worker() { cancel(); }

    /// Cancels the job before it, and any compile that it is in. Its result is never seen. The new one
    /// starts when that has returned.
    void submit(Job job) {
        const std::scoped_lock lock(mutex_);
        stop_.request_stop();
        stop_ = {};
        waiting_ = std::move(job);
        busy_ = static_cast<bool>(waiting_);
        result_.reset();
        failure_ = nullptr;
        changed_.notify_one();
    }

    void cancel() { submit(nullptr); }
    /// Whether a job was submitted whose result has not been taken.
    bool busy() const { return busy_; }

    /// Whether the newest job has yet to end.
    bool running() const {
        const std::scoped_lock lock(mutex_);
        return busy_ && !result_ && !failure_;
    }

    /// The newest job's result, once. Throws what the job threw.
    std::optional<Result> take() {
        const std::scoped_lock lock(mutex_);
        if (result_ || failure_) busy_ = false;
        if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
        return std::exchange(result_, std::nullopt);
    }

  private:
    void serve(const std::stop_token& end) {
        std::unique_lock lock(mutex_);
        while (changed_.wait(lock, end, [this] { return static_cast<bool>(waiting_); })) {
            const Job job = std::exchange(waiting_, nullptr);
            const std::stop_token stop = stop_.get_token();
            lock.unlock();
            std::optional<Result> result;
            std::exception_ptr failure;
            try {
                const CompileScope compiles({.stop = stop});
                result.emplace(job(stop));
            } catch (...) {
                failure = std::current_exception();
            }
            lock.lock();
            if (stop.stop_requested()) continue;
            result_ = std::move(result);
            failure_ = failure;
            if (wake_) wake_();
        }
    }

    Wake wake_;
    bool busy_ = false;  ///< Only the owner's thread touches it.
    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    Job waiting_;
    std::stop_source stop_;
    std::optional<Result> result_;
    std::exception_ptr failure_;
    std::jthread thread_;
};

}  // namespace wf::studio
