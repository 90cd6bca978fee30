#include "gpu/stream.hpp"

namespace wf::gpu {

Stream::Stream(const Device& device)
    : device_(device), handle_(device, "create a stream", &Driver::cuStreamCreate, CU_STREAM_NON_BLOCKING) {}

void Stream::fill(std::uint64_t address, std::size_t bytes, std::byte value) {
    if (bytes == 0) return;
    call(device_, "fill a buffer", &Driver::cuMemsetD8Async, address, std::to_integer<unsigned char>(value), bytes,
         get());
}

void Stream::upload(std::uint64_t address, std::span<const std::byte> bytes) {
    if (bytes.empty()) return;
    call(device_, "copy to the card", &Driver::cuMemcpyHtoDAsync, address, bytes.data(), bytes.size(), get());
}

void Stream::download(std::span<std::byte> bytes, std::uint64_t address) {
    if (bytes.empty()) return;
    call(device_, "copy from the card", &Driver::cuMemcpyDtoHAsync, bytes.data(), address, bytes.size(), get());
}

void Stream::copy(const Buffer& from, Buffer& to) {
    if (from.size() != to.size()) throw Error("A buffer was copied to one of another size.");
    call(device_, "copy on the card", &Driver::cuMemcpyDtoDAsync, to.address(), from.address(), to.size(), get());
}

bool Stream::busy() const {
    const Driver& driver = device_.enter();
    const CUresult result = driver.cuStreamQuery(get());
    if (result == CUDA_ERROR_NOT_READY) return true;
    driver.check(result, "run the kernel");
    return false;
}

void Stream::wait() const { call(device_, "run the kernel", &Driver::cuStreamSynchronize, get()); }

void Stream::drain() const noexcept { device_.enter().cuStreamSynchronize(get()); }

EventTimer::EventTimer(Stream& stream)
    : stream_(stream),
      start_(stream.device(), "create an event", &Driver::cuEventCreate, CU_EVENT_DEFAULT),
      end_(stream.device(), "create an event", &Driver::cuEventCreate, CU_EVENT_DEFAULT) {}

void EventTimer::begin() {
    if (!begun_) call(stream_.device(), "record an event", &Driver::cuEventRecord, start_.get(), stream_.get());
    begun_ = true;
}

void EventTimer::extend() {
    call(stream_.device(), "record an event", &Driver::cuEventRecord, end_.get(), stream_.get());
    ended_ = true;
}

double EventTimer::take() {
    begun_ = false;
    if (!std::exchange(ended_, false)) return 0;
    float milliseconds = 0;
    call(stream_.device(), "time the kernel", &Driver::elapsed_time, &milliseconds, start_.get(), end_.get());
    return milliseconds / 1000.0;
}

}  // namespace wf::gpu
