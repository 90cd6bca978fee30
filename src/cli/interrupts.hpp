#pragma once

#include <stop_token>
#include <thread>

#include "core/compile_limits.hpp"

namespace wf::cli {

/// Turns Ctrl-C and other requests to end into a stop request, so that work can clean up after itself. Asking again
/// two seconds later ends the program at once. Make it before any other thread starts. It stops the compiles of the
/// thread that made it, too.
class Interrupts {
  public:
    Interrupts();

    std::stop_token token() const { return source_.get_token(); }

  private:
    std::stop_source source_;
    CompileScope compiles_{{.stop = source_.get_token()}};
    std::jthread listener_;
};

}  // namespace wf::cli
