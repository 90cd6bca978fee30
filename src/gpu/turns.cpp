#include "gpu/turns.hpp"

namespace wf::gpu {
namespace {

/// A few of the window's frames.
constexpr std::chrono::milliseconds time_to_ask_again(50);
constexpr std::chrono::seconds longest_launches(3);

}  // namespace

Turns::Launches::Launches(Turns& turns) : turns_(turns) {
    std::unique_lock lock(turns.mutex_);
    if (turns.window_ == std::this_thread::get_id()) return;
    while (turns.window_ != std::thread::id() || Clock::now() < turns.held_back_until_)
        turns.changed_.wait_for(lock, time_to_ask_again);
    entry_ = turns.launching_since_.insert(turns.launching_since_.end(), Clock::now());
}

Turns::Launches::~Launches() {
    if (!entry_) return;
    const std::scoped_lock lock(turns_.mutex_);
    turns_.launching_since_.erase(*entry_);
    turns_.changed_.notify_all();
}

Turns::WindowsTurn::WindowsTurn(Turns& turns, Clock::duration patience) : turns_(turns) {
    std::unique_lock lock(turns.mutex_);
    turns.window_ = std::this_thread::get_id();
    granted_ = turns.changed_.wait_for(lock, patience, [&] {
        return turns.launching_since_.empty() || Clock::now() - turns.launching_since_.back() > longest_launches;
    });
    turns.held_back_until_ = granted_ ? Clock::time_point() : Clock::now() + time_to_ask_again;
}

Turns::WindowsTurn::~WindowsTurn() {
    const std::scoped_lock lock(turns_.mutex_);
    turns_.window_ = {};
    turns_.changed_.notify_all();
}

}  // namespace wf::gpu
