#pragma once

#include <atomic>
#include <optional>
#include <set>

#include "runtime/allocations.hpp"

namespace wf::runtime {

/// Finds the host touching managed or pinned memory that a card might still be using. It locks the host's view of
/// those pages, so that the touch becomes a signal.
class HostGuard {
  public:
    void add(Allocation& allocation, const PendingUse& use);
    void release_finished(const Streams& streams);
    void forget(Allocation& allocation);

    /// Unlocks the page, and returns the work that the touch collides with, if there is any. Then it unlocks them all.
    std::optional<PendingUse> touch(Allocation& allocation, std::size_t offset, bool writes);

    /// Any thread may ask, with no lock.
    static bool has_locked_pages() { return any_locked().load(std::memory_order_relaxed); }

  private:
    static std::atomic<bool>& any_locked();

    std::set<Allocation*> locked_;
};

}  // namespace wf::runtime
