#pragma once

#include <span>
#include <string_view>

// The macros that a file finds defined when nvcc compiles it on Linux. The compiler must take the same branch of each
// `#if` as we do, because host code in a branch that we have not read is not left out.

namespace wf::reader {

/// Those with a value, each as it would follow `#define`.
std::span<const std::string_view> predefined_macros();
/// Whether it is one of the others, which only `#ifdef` asks after, such as the guard of one of CUDA's headers.
bool is_predefined_flag(std::string_view name);
/// Whether NVRTC would answer otherwise than nvcc, so that it must be told how a condition with this name came out.
bool differs_in_nvrtc(std::string_view name);

}  // namespace wf::reader
