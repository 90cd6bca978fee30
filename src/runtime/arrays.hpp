#pragma once

#include "runtime/runtime.hpp"

// These all throw a Refusal.

namespace wf::runtime {

/// One row of that many texels.
Texture layout_of(const cudaChannelFormatDesc& format, std::size_t width);

CudaArray& make_array(Call& call, const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags,
                      MemoryKind kind = MemoryKind::array);
void destroy_array(Call& call, CudaArray& array);
CudaArray& array_of(const Runtime& runtime, cudaArray_const_t handle);

}  // namespace wf::runtime
