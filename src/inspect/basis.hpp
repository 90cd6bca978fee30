#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>

namespace wf::inspect {

/// What a finding was concluded from. Were any of it otherwise, the finding might not have been made.
struct Basis {
    /// The part of the kernels' behaviour that it is about.
    enum class Behaviour : std::uint8_t {
        none,
        store_places,  ///< Where the stores to `memory` go.
        stores,        ///< That, and which threads make them.
        accesses,      ///< The same for loads and atomics too.
        barriers,      ///< Which threads come to a barrier.
        branches,
        results,  ///< What is stored in the outputs.
    };

    /// The memory of those accesses. With neither, it is a variable or a stack.
    struct Memory {
        std::optional<std::size_t> array;  ///< Among the launch sequence's.
        bool shared = false;
    };

    Behaviour behaviour = Behaviour::none;
    Memory memory;
    bool extent = false;  ///< How many elements the array has.
    bool format = false;  ///< How many bytes a pixel takes.
    bool launch = false;  ///< The block and the grid.
    /// The kernel seems written for one particular block or grid, rather than to give each thread an element.
    bool particular_launch = false;
    bool shared_bytes = false;  ///< The launch's dynamic shared memory.
    bool only_writer = false;   ///< That nothing but the frame's launches fills the array.

    // What `behaviour` follows, as `trace_inputs` finds it in the code.
    std::set<std::string> values;    ///< Parameters and `__constant__` variables.
    std::set<std::string> contents;  ///< Arrays, by what they hold at first.
};

}  // namespace wf::inspect
