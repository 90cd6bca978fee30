#pragma once

#include "runtime/runtime.hpp"

// Follows what kernels store until the host has it, to find `unread` and `unwritten`.

namespace wf::runtime {

/// Some rows of an allocation, in slices.
struct Box {
    std::size_t offset = 0;
    std::size_t pitch = 0;
    std::size_t slice_pitch = 0;
    cudaExtent extent{};  ///< The width is in bytes.

    ByteRange range() const {
        return {offset, offset + (extent.depth - 1) * slice_pitch + (extent.height - 1) * pitch + extent.width};
    }
    std::size_t row(std::size_t y, std::size_t z) const { return offset + z * slice_pitch + y * pitch; }

    /// Calls `visit(y, z)`.
    template <typename Visit>
    void for_each_row(Visit visit) const {
        for (std::size_t z = 0; z < extent.depth; ++z)
            for (std::size_t y = 0; y < extent.height; ++y) visit(y, z);
    }
};

/// Takes in what the launch did to the allocation, which its `usage` still holds.
void note_launch(Runtime& runtime, Allocation& allocation, const recording::Launch& launch);
/// The box is about to be copied to memory that the host can read.
void note_fetch(Call& call, Allocation& allocation, const Box& box);
/// The host has put values there. `by_copy` is false for a memset.
void note_fill(Call& call, Allocation& allocation, const Box& box, bool by_copy);
/// The allocation is freed at `site` or, if that is 0, the program ends.
void close_history(Runtime& runtime, Allocation& allocation, SiteId site);

/// Its contents now, written to the recording unless they are there already.
recording::SavedMemory save_memory(Recorder& recorder, Allocation& allocation);

}  // namespace wf::runtime
