// CUDA arrays, textures and surfaces.

#include <fmt/format.h>

#include <algorithm>

#include "runtime/arrays.hpp"
#include "runtime/card.hpp"

using namespace wf;
using namespace wf::runtime;

namespace {

Texture over_memory(const Runtime& runtime, Texture layout, const void* first) {
    refuse_if_stale(runtime, first, "memory");
    const Allocation* const memory = runtime.memory.find(first);
    if (memory == nullptr)
        refuse(cudaErrorInvalidValue, "its memory is not the device's.", "Pass what cudaMalloc gave.");
    layout.texels = address_of(first);
    if (layout.texels % card::texture_alignment != 0)
        refuse(cudaErrorInvalidValue,
               fmt::format("its memory must start at a multiple of {} bytes.", card::texture_alignment),
               "Pass the start of an allocation.");
    const std::uint64_t room = memory->address() + memory->facts.bytes - layout.texels;
    // A card does not look, and reads whatever follows. Here the texture ends with its memory.
    if (layout.size.y == 1)
        layout.size.x = static_cast<std::uint32_t>(std::min<std::uint64_t>(layout.size.x, room / layout.texel_bytes()));
    if (layout.size.x == 0 || layout.bytes() > room)
        throw Refusal{cudaErrorInvalidValue,
                      {Mistake::Kind::api, "the texture is larger than {memory}.",
                       "Its width counts texels, and its pitch bytes.", memory->facts}};
    return layout;
}

Texture layout_of_resource(const Runtime& runtime, const cudaResourceDesc& resource) {
    if (resource.resType == cudaResourceTypeArray) return array_of(runtime, resource.res.array.array).layout;
    if (resource.resType == cudaResourceTypeLinear) {
        const auto& linear = resource.res.linear;
        const std::size_t texels = linear.sizeInBytes / layout_of(linear.desc, 1).texel_bytes();
        return over_memory(runtime, layout_of(linear.desc, texels), linear.devPtr);
    }
    if (resource.resType != cudaResourceTypePitch2D) refuse_unsupported("mipmaps");
    const auto& pitched = resource.res.pitch2D;
    Texture layout = layout_of(pitched.desc, pitched.width);
    if (pitched.pitchInBytes % card::texture_pitch_alignment != 0 || pitched.pitchInBytes < layout.row_bytes() ||
        pitched.pitchInBytes > INT32_MAX || pitched.height == 0 || pitched.height > 65000)
        refuse(cudaErrorInvalidValue,
               fmt::format("its pitch must hold a row, and be a multiple of {} bytes.", card::texture_pitch_alignment),
               "Allocate the memory with cudaMallocPitch, and pass the pitch that it gives.");
    layout.pitch = pitched.pitchInBytes;
    layout.size.y = static_cast<std::uint32_t>(pitched.height);
    return over_memory(runtime, layout, pitched.devPtr);
}

void set_sampling(Texture& texture, const cudaTextureDesc& how, bool of_linear_memory) {
    if (how.sRGB != 0) refuse_unsupported("sRGB textures");
    const bool whole_numbers = !is_real(texture.scalar);
    texture.fractions = whole_numbers && how.readMode == cudaReadModeNormalizedFloat;
    if (how.readMode == cudaReadModeNormalizedFloat && bytes_of(texture.scalar) == 4)
        refuse(cudaErrorInvalidNormSetting, "only numbers of 8 or 16 bits can be read as fractions.",
               "Use cudaReadModeElementType.");
    texture.filters = how.filterMode == cudaFilterModeLinear && !of_linear_memory;
    if (texture.filters && whole_numbers && !texture.fractions)
        refuse(cudaErrorInvalidFilterSetting, "whole numbers cannot be filtered.",
               "Read them as floats with cudaReadModeNormalizedFloat, or use cudaFilterModePoint.");
    texture.normalised = how.normalizedCoords != 0;
    std::ranges::transform(how.addressMode, texture.edges.begin(),
                           [](cudaTextureAddressMode mode) { return static_cast<Texture::Edge>(mode & 3); });
    std::ranges::copy(how.borderColor, texture.border.begin());
}

/// A handle is the address of a byte of its own.
unsigned long long make_handle(Call& call, const Texture& texture) {
    return call.runtime.memory
        .allocate({.kind = MemoryKind::handle, .placement = {.texture = texture}, .bytes = 1, .made = call.site()})
        .address();
}

cudaError_t destroy_handle(const char* name, unsigned long long handle) {
    return answer(name, [&](Call& call) {
        if (handle == 0) return;
        Allocation* const own = call.runtime.memory.find(std::uint64_t{handle});
        if (own == nullptr || own->facts.kind != MemoryKind::handle)
            refuse(cudaErrorInvalidValue, "its object was never created, or has been destroyed.");
        call.runtime.free(*own, call.site());
    });
}

}  // namespace

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind kind) {
    return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* format, cudaExtent extent,
                              unsigned flags) {
    return answer(extent.depth == 0 ? "cudaMallocArray" : __func__, [&](Call& call) {
        cudaArray_t& result = required(array);
        result = reinterpret_cast<cudaArray_t>(&make_array(call, required(format), extent, flags));
    });
}

cudaError_t cudaMallocArray(cudaArray_t* array, const cudaChannelFormatDesc* format, std::size_t width,
                            std::size_t height, unsigned flags) {
    return cudaMalloc3DArray(array, format, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t handle) {
    return answer(__func__, [&](Call& call) {
        call.runtime.wait();
        if (handle == nullptr) return;
        CudaArray& array = array_of(call.runtime, handle);
        if (array.memory->facts.kind == MemoryKind::graphics)
            refuse(cudaErrorInvalidValue, "its array belongs to OpenGL.", "Unmap the resource instead.");
        destroy_array(call, array);
    });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc* format, cudaExtent* extent, unsigned* flags, cudaArray_t handle) {
    return answer(__func__, [&](Call& call) {
        const CudaArray& array = array_of(call.runtime, handle);
        if (format != nullptr) *format = array.format;
        if (extent != nullptr) *extent = array.extent;
        if (flags != nullptr) *flags = array.flags;
    });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc* format, cudaArray_const_t array) {
    return answer(__func__, [&](Call& call) { required(format) = array_of(call.runtime, array).format; });
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t* handle, const cudaResourceDesc* resource,
                                    const cudaTextureDesc* how, const cudaResourceViewDesc* view) {
    return answer(__func__, [&](Call& call) {
        if (view != nullptr) refuse_unsupported("resource views");
        Texture texture = layout_of_resource(call.runtime, required(resource));
        set_sampling(texture, required(how), resource->resType == cudaResourceTypeLinear);
        required(handle) = make_handle(call, texture);
    });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t* handle, const cudaResourceDesc* resource) {
    return answer(__func__, [&](Call& call) {
        if (required(resource).resType != cudaResourceTypeArray)
            refuse(cudaErrorInvalidValue, "a surface must lie on a CUDA array.", "Make one with cudaMallocArray.");
        Texture surface = layout_of_resource(call.runtime, *resource);
        surface.is_surface = true;
        required(handle) = make_handle(call, surface);
    });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t handle) { return destroy_handle(__func__, handle); }
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t handle) { return destroy_handle(__func__, handle); }
