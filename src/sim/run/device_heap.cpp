#include "sim/run/device_heap.hpp"

#include <atomic>
#include <bit>
#include <cstring>
#include <thread>

#include "sim/run/handlers.hpp"
#include "sim/run/interpreter.hpp"

namespace wf::sim {
namespace {

/// Offsets are from the heap's start, and 0 stands for none.
struct HeapHeader {
    std::uint64_t lock;
    std::uint64_t size;
    std::uint64_t end;
    std::array<std::uint64_t, 61> first_free;  ///< Of the blocks with as many bits in their size as the index.
};

/// Comes before the bytes that are handed out. A kernel may overwrite it, so nothing in it is trusted.
struct BlockHeader {
    static constexpr std::uint64_t in_use = ~std::uint64_t{0};

    std::uint64_t size;
    std::uint64_t next_free;
};

/// Holds the heap's lock while it lives.
class LockedHeap {
  public:
    explicit LockedHeap(std::span<std::byte> bytes)
        : bytes_(bytes), header_(*reinterpret_cast<HeapHeader*>(bytes.data())) {
        while (std::atomic_ref(header_.lock).exchange(1, std::memory_order_acquire) == 1) std::this_thread::yield();
        header_.size = bytes.size();
        header_.end = std::clamp<std::uint64_t>(header_.end, sizeof header_, bytes.size()) / alignment * alignment;
    }
    LockedHeap(const LockedHeap&) = delete;
    LockedHeap& operator=(const LockedHeap&) = delete;
    ~LockedHeap() { std::atomic_ref(header_.lock).store(0, std::memory_order_release); }

    std::uint64_t allocate(std::uint64_t wanted) {
        if (wanted > bytes_.size()) return 0;
        const std::uint64_t size = divide_up(std::max<std::uint64_t>(wanted, 1), alignment) * alignment;
        for (std::size_t list = std::bit_width(size); list < header_.first_free.size(); ++list) {
            const std::uint64_t offset = header_.first_free[list];
            BlockHeader* const block = block_at(offset);
            if (block == nullptr || block->size < size) continue;
            header_.first_free[list] = std::exchange(block->next_free, BlockHeader::in_use);
            return offset;
        }
        if (header_.end + sizeof(BlockHeader) + size > bytes_.size()) return 0;
        const std::uint64_t offset = header_.end + sizeof(BlockHeader);
        header_.end = offset + size;
        *block_at(offset) = {size, BlockHeader::in_use};
        return offset;
    }

    /// False if it is no block that is in use.
    bool release(std::uint64_t offset) {
        BlockHeader* const block = block_at(offset);
        if (block == nullptr || block->next_free != BlockHeader::in_use || block->size > bytes_.size()) return false;
        block->next_free = std::exchange(header_.first_free[std::bit_width(block->size)], offset);
        return true;
    }

  private:
    static constexpr std::uint64_t alignment = 16;

    BlockHeader* block_at(std::uint64_t offset) const {
        if (offset <= sizeof header_ || offset >= header_.end || offset % alignment != 0) return nullptr;
        return reinterpret_cast<BlockHeader*>(&bytes_[offset - sizeof(BlockHeader)]);
    }

    std::span<std::byte> bytes_;
    HeapHeader& header_;
};

constexpr std::uint64_t heap_work = 16;

HeapHeader header_in(std::span<const std::byte> heap) {
    HeapHeader header{};
    std::memcpy(&header, heap.data(), std::min(heap.size(), sizeof header));
    return header;
}

}  // namespace

std::span<const std::byte> used_part(std::span<const std::byte> heap) {
    return heap.first(std::min<std::size_t>(header_in(heap).end, heap.size()));
}

std::size_t heap_size_in(std::span<const std::byte> used) {
    return std::max<std::uint64_t>({header_in(used).size, used.size(), sizeof(HeapHeader)});
}

const Op* run_allocate(Interpreter& interpreter, const Op& op) {
    const Allocation& memory = *interpreter.job.memory.device_heap();
    Word* const low = interpreter.lane_output(op, 0);
    Word* const high = interpreter.lane_output(op, 1);
    LockedHeap heap(memory.bytes());
    interpreter.scheduler.active().for_each([&](std::uint32_t lane) {
        const std::uint64_t offset = heap.allocate(interpreter.input_64(op, 0, lane));
        const std::uint64_t pointer = offset == 0 ? 0 : memory.address() + offset;
        low[lane] = static_cast<Word>(pointer);
        high[lane] = static_cast<Word>(pointer >> 32);
        interpreter.watchdog.charge(heap_work);
    });
    return &op + 1;
}

const Op* run_free(Interpreter& interpreter, const Op& op) {
    const Allocation* const memory = interpreter.job.memory.device_heap();
    interpreter.scheduler.active().for_each([&](std::uint32_t lane) {
        const std::uint64_t pointer = interpreter.input_64(op, 0, lane);
        interpreter.watchdog.charge(heap_work);
        if (pointer == 0 || (memory != nullptr && LockedHeap(memory->bytes()).release(pointer - memory->address())))
            return;
        interpreter.report({Fault::Kind::trap, interpreter.user_line(op, interpreter.scheduler.frame())}, lane, 1, [] {
            return "It frees memory that `malloc` or `new` in a kernel did not give, or that is free already.";
        });
    });
    return &op + 1;
}

}  // namespace wf::sim
