#include "runtime/arrays.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace wf::runtime {

Texture layout_of(const cudaChannelFormatDesc& format, std::size_t width) {
    using enum Scalar;
    const std::array bits{format.x, format.y, format.z, format.w};
    const auto channels =
        static_cast<int>(std::ranges::find_if(bits, [&](int it) { return it != format.x; }) - bits.begin());
    if (format.f > cudaChannelFormatKindNone) refuse_unsupported("compressed, packed and planar formats");
    const bool real = format.f == cudaChannelFormatKindFloat;
    if (channels == 3 || std::ranges::count(bits, 0) != 4 - channels || format.f == cudaChannelFormatKindNone ||
        (format.x != 32 && format.x != 16 && (format.x != 8 || real)))
        refuse(cudaErrorInvalidChannelDescriptor, "a texel must have 1, 2 or 4 equal channels of 8, 16 or 32 bits.",
               "For three channels, use a type of four, such as uchar4 or float4.");
    if (width == 0 || width > 1 << 28) refuse(cudaErrorInvalidValue, "its width is 0, or more than a card allows.");
    constexpr Scalar scalars[3][3] = {{i8, i16, i32}, {u8, u16, u32}, {f16, f16, f32}};
    Texture layout{.scalar = scalars[format.f][std::countr_zero(static_cast<unsigned>(format.x / 8))],
                   .channels = channels,
                   .size = {static_cast<std::uint32_t>(width)}};
    layout.pitch = layout.row_bytes();
    return layout;
}

CudaArray& make_array(Call& call, const cudaChannelFormatDesc& format, cudaExtent extent, unsigned flags,
                      MemoryKind kind) {
    Texture layout = layout_of(format, extent.width);
    if (extent.width > 131072 || extent.height > 65536 || extent.depth > 16384)
        refuse(cudaErrorInvalidValue, "it is larger than a card allows.", "An array's sides count texels, not bytes.");
    layout.size.y = static_cast<std::uint32_t>(std::max<std::size_t>(extent.height, 1));
    layout.size.z = static_cast<std::uint32_t>(std::max<std::size_t>(extent.depth, 1));
    Allocation& memory = call.runtime.memory.allocate(
        {.kind = kind, .bytes = layout.bytes(), .pitch = layout.pitch, .row_bytes = layout.pitch, .made = call.site()});
    call.add_step({.kind = recording::Step::Kind::allocate, .bytes = layout.bytes(), .made = memory.facts});
    layout.texels = memory.address();
    return call.runtime.arrays.add({&memory, layout, format, extent, flags});
}

void destroy_array(Call& call, CudaArray& array) {
    call.add_step({.kind = recording::Step::Kind::free, .bytes = array.layout.bytes(), .from = array.memory->facts.id});
    call.runtime.free(*array.memory, call.site());
    call.runtime.arrays.remove(&array);
}

CudaArray& array_of(const Runtime& runtime, cudaArray_const_t handle) {
    if (CudaArray* const array = runtime.arrays.find(handle)) return *array;
    refuse(cudaErrorInvalidResourceHandle, "its array did not come from cudaMallocArray, or has been freed.");
}

}  // namespace wf::runtime
