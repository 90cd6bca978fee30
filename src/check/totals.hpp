#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "launch/statistics.hpp"

// The statistics that add up over a frame, by which two versions of a kernel are compared.
namespace wf::check {

struct Total {
    const char* key;  ///< As the JSON spells it.
    const char* label;
    const char* meaning;
    std::uint64_t Statistics::* count;
};

inline constexpr auto totals = std::to_array<Total>({
    {"global_loads", "Global loads", "Each thread's load counts once.", &Statistics::global_loads},
    {"global_stores", "Global stores", "Each thread's store counts once.", &Statistics::global_stores},
    {"sectors_loaded", "Sectors loaded", "The 32-byte pieces of memory that each warp's load touches, with no cache.",
     &Statistics::sectors_loaded},
    {"sectors_stored", "Sectors stored", "The 32-byte pieces of memory that each warp's store touches.",
     &Statistics::sectors_stored},
    {"shared_accesses", "Shared accesses", "Each warp's load or store of shared memory counts once.",
     &Statistics::shared_accesses},
    {"bank_conflicts", "Bank conflicts", "The extra passes over shared memory's banks that those accesses need.",
     &Statistics::bank_conflicts},
    {"barriers", "Barriers", "Each block's passing of a barrier counts once.", &Statistics::barriers},
    {"global_atomics", "Global atomics", "Each thread's atomic on global memory counts once.",
     &Statistics::global_atomics},
    {"shared_atomics", "Shared atomics", "Each thread's atomic on shared memory counts once.",
     &Statistics::shared_atomics},
    {"divergent_warps", "Divergent warps", "Warps whose lanes ran different statements.", &Statistics::divergent_warps},
    {"instructions", "Instructions", "The PTX instructions of all threads together.", &Statistics::instructions},
});

/// `b` over `a`; nothing if `a` is 0.
std::optional<double> ratio_of(std::uint64_t a, std::uint64_t b);
/// How `b` stands to `a`: `16x fewer`, `1.5x more`, `3% more`, `same`, `only in A` or `only in B`.
std::string ratio_text(std::uint64_t a, std::uint64_t b);

}  // namespace wf::check
