#include "core/compile_limits.hpp"

#include <utility>

namespace wf {
namespace {

// NOLINTNEXTLINE(cppcoreguidelines-avoid-non-const-global-variables): each thread's scopes set and restore it.
thread_local const CompileLimits* innermost_limits = nullptr;

}  // namespace

CompileScope::CompileScope(CompileLimits limits)
    : limits_(std::move(limits)), outer_(std::exchange(innermost_limits, &limits_)) {}

CompileScope::~CompileScope() { innermost_limits = outer_; }

CompileLimits current_compile_limits() { return innermost_limits != nullptr ? *innermost_limits : CompileLimits{}; }

}  // namespace wf
