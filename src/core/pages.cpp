#include "core/pages.hpp"

#include <sys/mman.h>

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include "core/parallel.hpp"

namespace wf {
namespace {

std::shared_ptr<std::byte> aligned_part(const std::shared_ptr<void>& whole, std::size_t alignment) {
    const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(whole.get()) % alignment;
    return {whole, static_cast<std::byte*>(whole.get()) + skipped};
}

}  // namespace

std::shared_ptr<std::byte> allocate_zeros(std::size_t bytes, Pages pages) {
#ifndef __EMSCRIPTEN__
    // Memory that calloc uses again is cleared at once, and by one core.
    if (bytes >= huge_page_bytes) {
        const std::size_t room = bytes + 2 * huge_page_bytes;
        void* const start = mmap(nullptr, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        if (start == MAP_FAILED) return nullptr;
        madvise(start, room, pages == Pages::huge ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
        return aligned_part({start, [room](void* mapped) { munmap(mapped, room); }}, huge_page_bytes);
    }
#endif
    constexpr std::size_t cache_line = 64;
    void* const start = std::calloc(bytes + cache_line, 1);
    return start == nullptr ? nullptr : aligned_part({start, std::free}, cache_line);
}

void prefer_huge_pages(void* start, std::size_t bytes) {
    if (std::align(huge_page_bytes, huge_page_bytes, start, bytes) != nullptr)
        madvise(start, bytes - bytes % huge_page_bytes, MADV_HUGEPAGE);
}

void take_pages(std::span<const std::span<std::byte>> pieces) {
    std::vector<std::byte*> places;
    for (const std::span<std::byte> piece : pieces)
        for (std::size_t at = 0; piece.size() >= huge_page_bytes && at < piece.size(); at += huge_page_bytes)
            places.push_back(&piece[at]);
    if (places.empty() || usable_cores() == 1) return;
    run_side_by_side(static_cast<int>(places.size()), [&](int number) {
        // A read would only map the system's shared page of zeros.
        std::atomic_ref(*reinterpret_cast<unsigned char*>(places[number])).fetch_add(0);
    });
}

}  // namespace wf
