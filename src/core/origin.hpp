#pragma once

#include <cstdint>

namespace wf {

/// Where a value came from, from the least trusted to the most. So `std::min` gives the origin of what is worked out
/// from two values.
enum class Origin : std::uint8_t {
    guessed,   ///< From a spelling, or a default.
    observed,  ///< In a trial run.
    read,      ///< From the file's host code.
    stated,    ///< By a directive, an option, a declaration or a documented argument name.
};

}  // namespace wf
