#pragma once

#include <cstdint>
#include <unordered_map>

#include "ptx/module.hpp"

namespace wf::inspect {

/// The shared loads and stores that the hardware's own compiler may join. It makes one 16-byte load of
/// `[p]`, `[p+4]`, `[p+8]` and `[p+12]`, if `p` is aligned and no store or barrier comes between them.
class MergedAccesses {
  public:
    explicit MergedAccesses(const ptx::Module& module);

    /// Whether the instruction and its neighbours fill `width` bytes, in which its own part starts at `place`.
    bool fills(const ptx::Instruction& instruction, std::uint32_t width, std::uint32_t place) const;

  private:
    /// Bit n stands for the word that lies `n - 3` words after the instruction's own.
    std::unordered_map<const ptx::Instruction*, std::uint32_t> nearby_words_;
};

}  // namespace wf::inspect
