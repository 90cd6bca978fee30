#include "gpu/memory.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace wf::gpu {

std::uint64_t BufferView::address() const {
    if (address_ == 0) throw Error(fmt::format("The buffer `{}` is not mapped.", name_));
    return address_;
}

std::uint64_t BufferView::address_of(std::size_t offset, std::size_t bytes) const {
    if (offset > size_ || bytes > size_ - offset) {
        throw Error(fmt::format("{} bytes at offset {} do not fit `{}`, which has {}.", bytes, offset, name_, size_));
    }
    return address() + offset;
}

void BufferView::fill(std::byte value) { stream_.fill(address(), size_, value); }

void BufferView::write(std::span<const std::byte> bytes, std::size_t offset) {
    stream_.upload(address_of(offset, bytes.size()), bytes);
}

void BufferView::read(std::span<std::byte> bytes, std::size_t offset) const {
    stream_.download(bytes, address_of(offset, bytes.size()));
    stream_.wait();
}

DeviceBuffer::DeviceBuffer(Stream& stream, std::string_view name, std::size_t bytes)
    : BufferView(stream, name, bytes),
      memory_(stream.device(), fmt::format("allocate {} bytes for `{}`", bytes, name).c_str(), &Driver::cuMemAlloc,
              std::max<std::size_t>(bytes, 1)) {
    point_at(memory_.get());
    stream.fill(memory_.get(), bytes, std::byte{0});
}

// A kernel that is still running may be using it.
DeviceBuffer::~DeviceBuffer() { stream().drain(); }

PinnedMemory::PinnedMemory(const Device& device, std::size_t bytes)
    : memory_(device, "pin host memory", &Driver::cuMemAllocHost, std::max<std::size_t>(bytes, 1)), size_(bytes) {}

}  // namespace wf::gpu
