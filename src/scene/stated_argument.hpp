#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "picture/frame.hpp"

namespace wf::scene {

/// What an `@argument` line can say that a kernel's parameter is. Those up to `output` are for pointers.
enum class ArgumentRole {
    picture,
    image,  ///< The input image.
    previous,
    next,
    array,
    output,  ///< An array whose every element must be written.
    width,
    height,
    side,   ///< Of a square picture.
    size,   ///< The width and the height in one `int2`.
    count,  ///< The number of pixels.
    pitch,
    seconds,
    ticks,
    mouse,
    value,  ///< A control, whatever its name suggests.
};

inline bool is_for_pointers(ArgumentRole role) { return role <= ArgumentRole::output; }

/// As a directive spells it.
std::string_view to_string(ArgumentRole role);
/// Throws an Error that lists the roles.
ArgumentRole parse_argument_role(std::string_view text);

/// What the user says about one parameter. What is unset or empty is left to the file.
struct StatedArgument {
    std::optional<ArgumentRole> role;
    std::optional<PixelFormat> format;  ///< Of an input image.
    std::string shape;                  ///< Of an array, as `@buffer` writes it: `[20][12]`.
    std::string contents;               ///< Of an array, as `init=` writes them.

    bool operator==(const StatedArgument&) const = default;
};

}  // namespace wf::scene
