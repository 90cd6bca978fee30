#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "launch/executor.hpp"
#include "ptx/guard/pointers.hpp"
#include "ptx/guard/ranges.hpp"

namespace wf::ptx::guard {

/// Accesses of a kernel that need no guard, so long as the launch passes a test on the host. For example,
/// `picture[py * width + px]` after `if (px >= width || py >= height) return;` is inside any buffer of `width * height`
/// pixels, unless the grid is so large that `px` overflows.
///
/// It is worked out from the PTX, so it holds whatever the compiler made of the source.
struct BoundsProof {
    /// A number that the launch decides.
    struct Input {
        enum class Kind : std::uint8_t {
            whole_number,  ///< An argument of 32 bits.
            pointer,       ///< An argument of 64 bits, of which only a null one has a known value.
            thread,
            block,
            block_side,
            grid_side,
        };

        Kind kind = Kind::whole_number;
        std::uint32_t index = 0;  ///< Of the argument, or of the axis.

        bool operator==(const Input&) const = default;
    };

    struct Access {
        std::uint32_t argument = 0;
        std::size_t offset = 0;  ///< The term that counts the bytes from the argument's start.
        std::uint32_t width = 0;
        std::vector<Relation> known;  ///< In every thread that gets there.
    };

    /// All that the proof needs to know of a launch.
    struct Premises {
        std::vector<Interval> inputs;
        std::vector<std::size_t> bytes;  ///< Behind each argument.

        bool operator==(const Premises&) const = default;
    };

    std::vector<Input> inputs;
    std::vector<Term> terms;
    std::vector<Access> accesses;

    /// Reuses the memory of `premises`, so that a frame allocates nothing.
    void describe(const LaunchShape& shape, std::span<const Argument> arguments, Premises& premises) const;
    bool holds(const Access& access, const Premises& premises) const;
    bool holds(const Premises& premises) const;
};

struct ProvenAccesses {
    BoundsProof proof;
    std::set<const Instruction*> instructions;
};

/// The accesses whose proof holds for the usual launches of a kernel that paints a picture.
ProvenAccesses prove_accesses(const Function& kernel, const Pointers& pointers);

}  // namespace wf::ptx::guard
