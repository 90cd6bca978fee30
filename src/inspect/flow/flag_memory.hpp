#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "inspect/flow/value_flags.hpp"

namespace wf::inspect {

/// The flags of each byte of the stacks, of shared memory and of the buffers other than the outputs. A block's own
/// memory starts unset; the buffers start as their arrays say, and keep their flags from launch to launch.
class FlagMemory {
  public:
    /// Some bytes of an access or of an output.
    struct Part {
        std::uint32_t start = 0;
        std::uint32_t size = 0;
    };

    void begin_launch(const WatchedLaunch& launch);
    void begin_block();
    /// Of the byte that lies `skip` into each lane's access.
    ValueFlags load(const sim::Step& step, const sim::Access& access, std::uint32_t skip);
    void store(const sim::Step& step, const sim::Access& access, Part part, const ValueFlags& flags);

  private:
    /// At least `end` bytes of a warp's stack.
    std::vector<ValueFlags>& stack_of(std::uint32_t warp, std::uint32_t region, std::size_t end);
    /// One byte of flags for each byte of a shared or global region; null for a global one that is all clean.
    std::vector<std::uint8_t>* shadow_of(std::uint32_t region, bool create);

    WatchedLaunch watched_;
    std::vector<std::map<std::uint32_t, std::vector<ValueFlags>>> stacks_;  ///< By warp, region and byte.
    std::vector<std::vector<std::uint8_t>> shared_;                         ///< By region.
    std::map<const void*, std::vector<std::uint8_t>> global_;               ///< By buffer or variable.
};

}  // namespace wf::inspect
