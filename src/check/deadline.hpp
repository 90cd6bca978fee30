#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <stop_token>
#include <thread>

#include "core/compile_limits.hpp"

namespace wf::check {

/// Stops the work of this thread, its compiles included, once the time is up or `outer` asks.
class Deadline {
  public:
    Deadline(const std::stop_token& outer, std::optional<std::chrono::milliseconds> limit);

    std::stop_token token() const { return source_.get_token(); }

  private:
    std::stop_source source_;
    std::stop_callback<std::function<void()>> passing_on_;
    CompileScope compiles_;
    std::jthread timer_;
};

}  // namespace wf::check
