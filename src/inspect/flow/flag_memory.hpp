#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "inspect/flow/value_flags.hpp"

namespace wf::inspect {

/// A byte of flags for each byte of the buffers other than the outputs. They start as their arrays say, and last from
/// launch to launch. Workers may use it side by side.
class BufferFlags {
  public:
    /// It may be called more than once for a launch.
    void begin_launch(const WatchedLaunch& launch);

    bool are_all_clean() const { return !any_.load(std::memory_order_relaxed); }
    /// Null for a region that is all clean, unless it is to `create` them.
    std::uint8_t* of(std::uint32_t region, bool create);

  private:
    std::span<const sim::Region> regions_;
    std::optional<std::size_t> launch_;
    std::atomic<bool> any_ = false;
    std::mutex creating_;
    std::map<const void*, std::vector<std::uint8_t>> flags_;  ///< By buffer or variable.
    std::vector<std::atomic<std::uint8_t*>> by_region_;
};

/// The flags of each byte of the stacks, of shared memory and of the buffers. A block's own memory starts unset.
class FlagMemory {
  public:
    /// Some bytes of an access or of an output.
    struct Part {
        std::uint32_t start = 0;
        std::uint32_t size = 0;
    };

    explicit FlagMemory(BufferFlags& buffers) : buffers_(buffers) {}

    void begin_launch(const WatchedLaunch& launch);
    void begin_block();
    /// Of the byte that lies `skip` into each lane's access.
    ValueFlags load(const sim::Step& step, const sim::Access& access, std::uint32_t skip);
    void store(const sim::Step& step, const sim::Access& access, Part part, const ValueFlags& flags);

  private:
    /// At least `end` bytes of a warp's stack.
    std::vector<ValueFlags>& stack_of(std::uint32_t warp, std::uint32_t region, std::size_t end);
    /// One byte of flags for each byte of a shared or global region; null for a global one that is all clean.
    std::uint8_t* shadow_of(std::uint32_t region, bool create);

    BufferFlags& buffers_;
    WatchedLaunch watched_;
    std::vector<std::map<std::uint32_t, std::vector<ValueFlags>>> stacks_;  ///< By warp, region and byte.
    std::vector<std::vector<std::uint8_t>> shared_;                         ///< By region.
};

}  // namespace wf::inspect
