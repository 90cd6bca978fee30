#pragma once

#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <optional>
#include <thread>

namespace wf::gpu {

/// Lets the window use the card between other threads' kernels. Mapping a buffer, freeing one or loading code waits for
/// whichever kernel is running, even one of another stream, and a lab's or an export's may run for a second.
class Turns {
  public:
    using Clock = std::chrono::steady_clock;

    /// An executor holds one from a launch until it has waited for that launch. It first waits for the window's turn to
    /// end, unless this is the window's own thread.
    class Launches {
      public:
        explicit Launches(Turns& turns);
        Launches(const Launches&) = delete;
        Launches& operator=(const Launches&) = delete;
        ~Launches();

      private:
        Turns& turns_;
        std::optional<std::list<Clock::time_point>::iterator> entry_;
    };

    /// While it is granted, no other thread's kernel runs. Launches that have outlasted the guards' deadline by far are
    /// passed over, so that an executor which never waits for its own cannot stop the picture for good.
    class WindowsTurn {
      public:
        /// Waits that long at most. If that is in vain, new launches are held back for a little while, so that the
        /// window finds the card free when it asks again.
        WindowsTurn(Turns& turns, Clock::duration patience);
        WindowsTurn(const WindowsTurn&) = delete;
        WindowsTurn& operator=(const WindowsTurn&) = delete;
        ~WindowsTurn();

        bool granted() const { return granted_; }

      private:
        Turns& turns_;
        bool granted_ = false;
    };

  private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::list<Clock::time_point> launching_since_;  ///< The newest last.
    std::thread::id window_;                        ///< While it has its turn, or waits for it.
    Clock::time_point held_back_until_;
};

}  // namespace wf::gpu
