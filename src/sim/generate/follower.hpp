#pragma once

#include <cstdint>
#include <vector>

#include "sim/generate/accesses.hpp"

namespace wf::sim {

class PathStart;

enum class PathKind : std::uint8_t {
    in_block,  ///< For lanes that others wait for.
    forward,   ///< It ends where a loop starts or turns.
    turning,   ///< It goes through turns of loops, as long as their conditions are uniform.
};
inline constexpr std::size_t path_kinds = 3;

/// Where the lanes went.
struct FollowedPath {
    /// A place at which a path could end.
    struct Stop {
        std::size_t ops = 0;
        const Op* end = nullptr;
    };

    std::vector<const Op*> ops;
    std::vector<Stop> stops;
    std::vector<Window> windows;
    std::vector<gates::AccessHabit> habits;
    const Op* next = nullptr;  ///< What the interpreter goes on with.
};

/// Interprets ops from the start, as far as a path of that kind can go, or until it has `most_ops`. Habits are noted
/// only if it is `for_code`.
FollowedPath follow_path(Interpreter& interpreter, const PathStart& start, PathKind kind, std::size_t most_ops,
                         bool for_code);

}  // namespace wf::sim
