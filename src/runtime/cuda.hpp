#pragma once

// CUDA's declarations. Whichever of them we define is exported from the library, and nothing else is.

#define CUDA_ENABLE_DEPRECATED
#pragma GCC visibility push(default)
#include <cuda_gl_interop.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime_api.h>
#pragma GCC visibility pop

/// For what a program calls, but those headers do not declare.
#define WF_EXPORT extern "C" [[gnu::visibility("default")]]
