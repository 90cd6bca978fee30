#include "gpu/texture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace wf::gpu {
namespace {

CUarray_format array_format(Scalar scalar) {
    switch (scalar) {
    case Scalar::i8: return CU_AD_FORMAT_SIGNED_INT8;
    case Scalar::i16: return CU_AD_FORMAT_SIGNED_INT16;
    case Scalar::i32: return CU_AD_FORMAT_SIGNED_INT32;
    case Scalar::u8: return CU_AD_FORMAT_UNSIGNED_INT8;
    case Scalar::u16: return CU_AD_FORMAT_UNSIGNED_INT16;
    case Scalar::u32: return CU_AD_FORMAT_UNSIGNED_INT32;
    case Scalar::f16: return CU_AD_FORMAT_HALF;
    case Scalar::f32: return CU_AD_FORMAT_FLOAT;
    default: throw Error(fmt::format("A texture cannot hold the type {}.", to_string(scalar)));
    }
}

CUDA_TEXTURE_DESC sampling_of(const Texture& texture) {
    CUDA_TEXTURE_DESC how{};
    std::ranges::transform(texture.edges, how.addressMode,
                           [](Texture::Edge edge) { return static_cast<CUaddress_mode>(edge); });
    std::ranges::copy(texture.border, how.borderColor);
    how.filterMode = texture.filters ? CU_TR_FILTER_MODE_LINEAR : CU_TR_FILTER_MODE_POINT;
    if (texture.normalised) how.flags |= CU_TRSF_NORMALIZED_COORDINATES;
    if (!texture.fractions) how.flags |= CU_TRSF_READ_AS_INTEGER;
    return how;
}

}  // namespace

TextureBuffer::TextureBuffer(Stream& stream, std::string_view name, const Texture& texture)
    : stream_(stream), name_(name), texture_(texture) {
    const Device& device = stream.device();
    const unsigned flags = texture.is_surface ? CUDA_ARRAY3D_SURFACE_LDST : 0;
    const auto channels = static_cast<unsigned>(texture.channels);
    CUDA_RESOURCE_DESC resource{};
    if (texture.dimensions == 0) {
        resource.resType = CU_RESOURCE_TYPE_LINEAR;
        resource.res.linear = {plain_.emplace(stream, name, size()).address(), array_format(texture.scalar), channels,
                               size()};
    } else {
        const CUDA_ARRAY3D_DESCRIPTOR shape{texture.size.x,
                                            texture.dimensions > 1 ? texture.size.y : 0,
                                            texture.dimensions > 2 ? texture.size.z : 0,
                                            array_format(texture.scalar),
                                            channels,
                                            flags};
        array_ = {device, fmt::format("make the CUDA array `{}`", name).c_str(), &Driver::cuArray3DCreate, &shape};
        resource.resType = CU_RESOURCE_TYPE_ARRAY;
        resource.res.array.hArray = array_.get();
    }
    const CUDA_TEXTURE_DESC how = sampling_of(texture);
    if (texture.is_surface) {
        surface_ = {device, "make a surface", &Driver::cuSurfObjectCreate, &resource};
    } else {
        sampler_ = {device, "make a texture", &Driver::cuTexObjectCreate, &resource, &how, nullptr};
    }
    fill(std::byte{0});
}

// A kernel that is still running may be using it.
TextureBuffer::~TextureBuffer() { stream_.drain(); }

CUDA_MEMCPY3D TextureBuffer::whole_copy(std::size_t bytes, std::size_t offset) const {
    if (offset != 0 || bytes != size())
        throw Error(fmt::format("`{}` is a CUDA array of {} bytes, which is copied only whole.", name_, size()));
    CUDA_MEMCPY3D copy{.srcMemoryType = CU_MEMORYTYPE_ARRAY, .dstMemoryType = CU_MEMORYTYPE_ARRAY};
    copy.srcPitch = copy.dstPitch = copy.WidthInBytes = texture_.row_bytes();
    copy.srcHeight = copy.dstHeight = copy.Height = texture_.size.y;
    copy.Depth = texture_.size.z;
    return copy;
}

void TextureBuffer::fill(std::byte value) { write(std::vector(size(), value)); }

void TextureBuffer::write(std::span<const std::byte> bytes, std::size_t offset) {
    if (plain_) return plain_->write(bytes, offset);
    CUDA_MEMCPY3D copy = whole_copy(bytes.size(), offset);
    copy.srcMemoryType = CU_MEMORYTYPE_HOST;
    copy.srcHost = bytes.data();

    copy.dstArray = array_.get();
    call(stream_.device(), "copy to a CUDA array", &Driver::cuMemcpy3DAsync, &copy, stream_.get());
    stream_.wait();
}

void TextureBuffer::read(std::span<std::byte> bytes, std::size_t offset) const {
    if (plain_) return plain_->read(bytes, offset);
    CUDA_MEMCPY3D copy = whole_copy(bytes.size(), offset);

    copy.srcArray = array_.get();
    copy.dstMemoryType = CU_MEMORYTYPE_HOST;
    copy.dstHost = bytes.data();
    call(stream_.device(), "copy from a CUDA array", &Driver::cuMemcpy3DAsync, &copy, stream_.get());
    stream_.wait();
}

}  // namespace wf::gpu
