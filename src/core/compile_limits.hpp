#pragma once

#include <chrono>
#include <cstddef>
#include <stop_token>

namespace wf {

/// What ends a compile early. The time and the memory are for each compile by itself.
struct CompileLimits {
    std::stop_token stop;
    std::chrono::milliseconds time = std::chrono::seconds(30);
    std::size_t bytes = std::size_t{1} << 30;
};

/// Sets the limits of every compile that this thread makes while the object lives. They are not passed as arguments
/// because a compile may start wherever a type's size or a program's `-G` code is first asked for.
class CompileScope {
  public:
    explicit CompileScope(CompileLimits limits);
    CompileScope(const CompileScope&) = delete;
    CompileScope& operator=(const CompileScope&) = delete;
    ~CompileScope();

  private:
    CompileLimits limits_;
    const CompileLimits* outer_;
};

/// Those of this thread's innermost scope, or else the defaults.
CompileLimits current_compile_limits();

}  // namespace wf
