// Allocating and freeing.

#include <fmt/format.h>

#include "runtime/card.hpp"
#include "runtime/runtime.hpp"

using namespace wf;
using namespace wf::runtime;

namespace {

void* allocate_memory(Call& call, recording::Allocation facts) {
    if (facts.bytes == 0) return nullptr;
    facts.made = call.site();
    const Allocation& made = call.runtime.memory.allocate(std::move(facts));
    call.add_step({.kind = recording::Step::Kind::allocate, .bytes = made.facts.bytes, .made = made.facts});
    return made.pointer();
}

cudaError_t allocate_plain(const char* name, void** pointer, MemoryKind kind, std::size_t bytes) {
    return answer(name, [&](Call& call) {
        void*& result = required(pointer);
        result = allocate_memory(call, {.kind = kind, .bytes = bytes});
    });
}

cudaPitchedPtr allocate_rows(Call& call, cudaExtent extent) {
    const std::size_t pitch = divide_up(extent.width, card::pitch_alignment) * card::pitch_alignment;
    const double wanted =
        static_cast<double>(pitch) * static_cast<double>(extent.height) * static_cast<double>(extent.depth);
    const auto bytes = static_cast<std::uint64_t>(std::min(wanted, 0x1p62));
    return {allocate_memory(call, {.bytes = bytes, .pitch = pitch, .row_bytes = extent.width}), pitch, extent.width,
            extent.height};
}

std::string_view way_to_free(const recording::Allocation& facts) {
    if (!facts.symbol.empty()) return "It is a variable, and needs no freeing.";
    switch (facts.kind) {
    case MemoryKind::device:
    case MemoryKind::managed: return "Use cudaFree.";
    case MemoryKind::pinned: return "Use cudaFreeHost.";
    case MemoryKind::registered: return "Use cudaHostUnregister.";
    default: return "It belongs to OpenGL or to an array. Unmap or destroy that instead.";
    }
}

/// `queue` is the stream of `cudaFreeAsync`. The others wait for the whole device.
void free_memory(Call& call, void* pointer, std::initializer_list<MemoryKind> kinds, Stream* queue = nullptr) {
    Runtime& runtime = call.runtime;
    if (queue == nullptr) runtime.wait();
    if (pointer == nullptr) return;
    refuse_if_stale(runtime, pointer, "pointer");
    Allocation* const allocation = runtime.memory.find(pointer);
    if (allocation == nullptr)
        refuse(cudaErrorInvalidValue, "its pointer did not come from CUDA.",
               runtime.arrays.find(pointer) != nullptr
                   ? "It is a CUDA array: use cudaFreeArray."
                   : "Pass the device's pointer itself, with no &. The host's own memory goes to free or delete.");
    const recording::Allocation& facts = allocation->facts;
    if (std::ranges::count(kinds, facts.kind) == 0 || !facts.symbol.empty())
        throw Refusal{
            cudaErrorInvalidValue,
            {Mistake::Kind::api, "{memory} is another kind of memory.", std::string(way_to_free(facts)), facts}};
    if (pointer != allocation->pointer())
        throw Refusal{cudaErrorInvalidValue,
                      {Mistake::Kind::api, "its pointer is in the middle of {memory}.",
                       "Pass the very pointer that the allocation gave.", facts}};
    call.add_step({.kind = recording::Step::Kind::free, .bytes = facts.bytes, .from = facts.id});
    runtime.free(*allocation, call.site());
}

cudaError_t advise(const char* name, const void* pointer, std::size_t bytes) {
    return answer(name, [&](Call& call) {
        refuse_if_stale(call.runtime, pointer, "pointer");
        const Allocation* const allocation = call.runtime.memory.find(pointer);
        if (allocation == nullptr || allocation->facts.kind != MemoryKind::managed)
            refuse(cudaErrorInvalidValue, "its pointer is not to managed memory.",
                   "Allocate it with cudaMallocManaged.");
        if (bytes > allocation->address() + allocation->facts.bytes - address_of(pointer))
            throw Refusal{cudaErrorInvalidValue,
                          {Mistake::Kind::api, "its bytes run past the end of {memory}.",
                           "Give the size that was allocated.", allocation->facts}};
    });
}

}  // namespace

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
    return allocate_plain(__func__, pointer, MemoryKind::device, bytes);
}

cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t /*stream*/) {
    return allocate_plain(__func__, pointer, MemoryKind::device, bytes);
}

cudaError_t cudaMallocManaged(void** pointer, std::size_t bytes, unsigned /*flags*/) {
    return allocate_plain(__func__, pointer, MemoryKind::managed, bytes);
}

cudaError_t cudaMallocHost(void** pointer, std::size_t bytes) {
    return allocate_plain(__func__, pointer, MemoryKind::pinned, bytes);
}

cudaError_t cudaHostAlloc(void** pointer, std::size_t bytes, unsigned flags) {
    // The C++ form of cudaMallocHost comes here too.
    return allocate_plain(flags == 0 ? "cudaMallocHost" : __func__, pointer, MemoryKind::pinned, bytes);
}

cudaError_t cudaMallocPitch(void** pointer, std::size_t* pitch, std::size_t row_bytes, std::size_t rows) {
    return answer(__func__, [&](Call& call) {
        auto results = std::tie(required(pointer), required(pitch));
        const cudaPitchedPtr made = allocate_rows(call, {row_bytes, rows, 1});
        results = std::pair(made.ptr, made.pitch);
    });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pitched, cudaExtent extent) {
    return answer(__func__, [&](Call& call) {
        cudaPitchedPtr& result = required(pitched);
        result = allocate_rows(call, extent);
    });
}

cudaError_t cudaFree(void* pointer) {
    return answer(__func__, [&](Call& call) { free_memory(call, pointer, {MemoryKind::device, MemoryKind::managed}); });
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t stream) {
    return answer(__func__, [&](Call& call) {
        free_memory(call, pointer, {MemoryKind::device}, &call.runtime.streams.stream(stream));
    });
}

cudaError_t cudaFreeHost(void* pointer) {
    return answer(__func__, [&](Call& call) { free_memory(call, pointer, {MemoryKind::pinned}); });
}

cudaError_t cudaHostRegister(void* pointer, std::size_t bytes, unsigned /*flags*/) {
    return answer(__func__, [&](Call& call) {
        Allocations& memory = call.runtime.memory;
        if (pointer == nullptr || bytes == 0 || Allocations::is_ours(address_of(pointer)))
            refuse(cudaErrorInvalidValue, "it is given none of the host's own memory.");
        const auto next = memory.live().lower_bound(address_of(pointer));
        if (memory.find(pointer) != nullptr ||
            (next != memory.live().end() && next->first < address_of(pointer) + bytes))
            refuse(cudaErrorHostMemoryAlreadyRegistered, "some of that memory is registered already.",
                   "Register it once.");
        const Allocation& made = memory.adopt({static_cast<std::byte*>(pointer), bytes}, call.site());
        call.add_step({.kind = recording::Step::Kind::allocate, .bytes = bytes, .made = made.facts});
    });
}

cudaError_t cudaHostUnregister(void* pointer) {
    return answer(__func__, [&](Call& call) {
        if (call.runtime.memory.find(pointer) == nullptr)
            refuse(cudaErrorHostMemoryNotRegistered, "that memory is not registered.",
                   "Pass what cudaHostRegister was given.");
        free_memory(call, pointer, {MemoryKind::registered});
    });
}

cudaError_t cudaHostGetDevicePointer(void** device, void* host, unsigned /*flags*/) {
    return answer(__func__, [&](Call& call) {
        const Allocation* const allocation = call.runtime.memory.find(host);
        if (allocation == nullptr || !allocation->facts.host_can_touch())
            refuse(cudaErrorInvalidValue, "its pointer is not to pinned memory.",
                   "Allocate it with cudaHostAlloc, or register it with cudaHostRegister.");
        required(device) = host;
    });
}

cudaError_t cudaMemGetInfo(std::size_t* available, std::size_t* total) {
    return answer(__func__, [&](Call& call) {
        if (available != nullptr) *available = Allocations::capacity - call.runtime.memory.bytes_in_use();
        if (total != nullptr) *total = Allocations::capacity;
    });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* pointer) {
    return answer(__func__, [&](Call& call) {
        cudaPointerAttributes& is = required(attributes) = {};
        const Allocation* const allocation = call.runtime.memory.find(pointer);
        const bool on_host = allocation == nullptr || allocation->facts.host_can_touch();
        is.type = allocation == nullptr                           ? cudaMemoryTypeUnregistered
                  : allocation->facts.kind == MemoryKind::managed ? cudaMemoryTypeManaged
                  : on_host                                       ? cudaMemoryTypeHost
                                                                  : cudaMemoryTypeDevice;
        is.device = allocation == nullptr ? cudaInvalidDeviceId : 0;
        if (allocation != nullptr) is.devicePointer = const_cast<void*>(pointer);
        if (on_host) is.hostPointer = const_cast<void*>(pointer);
    });
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
    return answer(__func__, [&](Call& call) { required(pointer) = call.runtime.code.variable(symbol).pointer(); });
}

cudaError_t cudaGetSymbolSize(std::size_t* bytes, const void* symbol) {
    return answer(__func__, [&](Call& call) { required(bytes) = call.runtime.code.variable(symbol).facts.bytes; });
}

// Where managed memory lies makes no difference here, so advice about it is only checked.
#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* pointer, std::size_t bytes, cudaMemLocation /*to*/, unsigned /*flags*/,
                                 cudaStream_t /*stream*/) {
    return advise(__func__, pointer, bytes);
}

cudaError_t cudaMemAdvise(const void* pointer, std::size_t bytes, cudaMemoryAdvise /*advice*/, cudaMemLocation /*of*/) {
    return advise(__func__, pointer, bytes);
}
#else
cudaError_t cudaMemPrefetchAsync(const void* pointer, std::size_t bytes, int /*to*/, cudaStream_t /*stream*/) {
    return advise(__func__, pointer, bytes);
}

cudaError_t cudaMemAdvise(const void* pointer, std::size_t bytes, cudaMemoryAdvise /*advice*/, int /*of*/) {
    return advise(__func__, pointer, bytes);
}
#endif

cudaError_t cudaStreamAttachMemAsync(cudaStream_t /*stream*/, void* pointer, std::size_t bytes, unsigned /*flags*/) {
    return advise(__func__, pointer, bytes);
}
