#pragma once

#include <vector>

namespace wf::test {

/// A kernel that NVRTC works at for minutes, taking more and more memory.
inline constexpr const char* endless_compile =
    "__global__ void k(float* out) { float a[1920 * 1080] = {1}; out[threadIdx.x] = a[threadIdx.x]; }";

/// The ids of the living compiler processes that this process has started.
std::vector<int> compilers_of(int parent);
/// Waits until one of them is well into a long compile, and returns its id.
int wait_for_busy_compiler(int parent);
bool is_running(int process);

}  // namespace wf::test
