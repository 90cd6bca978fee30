#include "runtime/host_guard.hpp"

#include <sys/mman.h>

#include <algorithm>

namespace wf::runtime {
namespace {

constexpr std::size_t page_bytes = 4096;
constexpr std::size_t most_pending = 256;

void set_access(const Allocation& allocation, ByteRange pages, int access) {
    if (!pages.empty()) ::mprotect(&allocation.hosts_view.bytes()[pages.begin], pages.size(), access);
}

/// A system call that is given a locked page fails, rather than signal. So a page of which the host may rightly use a
/// part is left open, unless the range has no other.
ByteRange pages_within(ByteRange range, std::size_t size) {
    if (range.empty()) return {};
    const auto down = [](std::size_t offset) { return offset / page_bytes * page_bytes; };
    const auto up = [](std::size_t offset) { return divide_up(offset, page_bytes) * page_bytes; };
    const ByteRange inner{up(range.begin), range.end == size ? up(size) : down(range.end)};
    return inner.empty() ? ByteRange{down(range.begin), up(range.end)} : inner;
}

void lock_as_pending(Allocation& allocation) {
    const std::size_t size = allocation.bytes.size();
    set_access(allocation, {0, size}, PROT_READ | PROT_WRITE);
    for (const PendingUse& use : allocation.pending) set_access(allocation, pages_within(use.loaded, size), PROT_READ);
    for (const PendingUse& use : allocation.pending) set_access(allocation, pages_within(use.stored, size), PROT_NONE);
    allocation.locked_as_pending = true;
}

void clear_marks(const Allocation& allocation, ByteRange range) {
    if (!range.empty()) std::ranges::fill(allocation.usage.marks.subspan(range.begin, range.size()), 0);
}

}  // namespace

std::atomic<bool>& HostGuard::any_locked() {
    static std::atomic<bool> any = false;
    return any;
}

void HostGuard::add(Allocation& allocation, const PendingUse& use) {
    if (allocation.hosts_view.bytes().empty()) return;
    const auto same = std::ranges::find_if(allocation.pending, [&](const PendingUse& earlier) {
        return earlier.ticket.stream == use.ticket.stream && earlier.loaded == use.loaded &&
               earlier.stored == use.stored;
    });
    if (same != allocation.pending.end()) {
        *same = use;
        if (allocation.locked_as_pending) return;
    } else if (allocation.pending.size() < most_pending) {
        allocation.pending.push_back(use);
    }
    locked_.insert(&allocation);
    any_locked() = true;
    lock_as_pending(allocation);
}

void HostGuard::release_finished(const Streams& streams) {
    std::erase_if(locked_, [&](Allocation* allocation) {
        ByteRange finished;
        const std::size_t released = std::erase_if(allocation->pending, [&](const PendingUse& use) {
            if (!streams.is_done(use.ticket)) return false;
            finished.add(use.loaded);
            finished.add(use.stored);
            return true;
        });
        if (released > 0) lock_as_pending(*allocation);
        if (allocation->pending.empty()) clear_marks(*allocation, finished);
        return allocation->pending.empty();
    });
    any_locked() = !locked_.empty();
}

void HostGuard::forget(Allocation& allocation) {
    if (locked_.erase(&allocation) == 0) return;
    allocation.pending.clear();
    lock_as_pending(allocation);
    any_locked() = !locked_.empty();
}

std::optional<PendingUse> HostGuard::touch(Allocation& allocation, std::size_t offset, bool writes) {
    const std::uint8_t mark = allocation.usage.marks[offset];
    const auto collides = [&](const PendingUse& use) {
        return (use.stored.contains(offset) && (use.is_copy || (mark & sim::Usage::plainly_stored) != 0)) ||
               (writes && use.loaded.contains(offset) && (use.is_copy || (mark & sim::Usage::plainly_loaded) != 0));
    };
    const auto found = std::ranges::find_if(allocation.pending, collides);
    if (found == allocation.pending.end()) {
        const std::size_t page = offset / page_bytes * page_bytes;
        set_access(allocation, {page, page + page_bytes}, PROT_READ | PROT_WRITE);
        allocation.locked_as_pending = false;
        return std::nullopt;
    }
    const PendingUse use = *found;
    forget(allocation);
    return use;
}

}  // namespace wf::runtime
