#include <chrono>

#include "compile/program.hpp"
#include "core/compile_limits.hpp"
#include "ptx/debug/declared_arrays.hpp"

namespace wf::compile {

const DebugCode& Program::debug_code() const {
    // Another thread may be in this very compile, and cancelling this one must not wait for that.
    std::unique_lock lock(debug_mutex_, std::try_to_lock);
    while (!lock && !lock.try_lock_until(std::chrono::system_clock::now() + std::chrono::milliseconds(10))) {
        if (current_compile_limits().stop.stop_requested()) throw Cancelled();
    }
    if (!debug_code_) debug_code_ = make_debug_code(*this);
    return *debug_code_;
}

const DeclaredArrays& Program::declared_arrays() const {
    const DebugCode& code = debug_code();
    const std::scoped_lock lock(debug_mutex_);
    if (!declared_arrays_) declared_arrays_ = ptx::declared_arrays(ptx::parse(code.ptx));
    return *declared_arrays_;
}

}  // namespace wf::compile
