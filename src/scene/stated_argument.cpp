#include "scene/stated_argument.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "core/error.hpp"

namespace wf::scene {
namespace {

constexpr auto argument_role_names =
    std::to_array<std::string_view>({"picture", "image", "previous", "next", "array", "output", "width", "height",
                                     "side", "size", "count", "pitch", "seconds", "ticks", "mouse", "value"});
static_assert(argument_role_names.size() == static_cast<std::size_t>(ArgumentRole::value) + 1);

}  // namespace

std::string_view to_string(ArgumentRole role) { return argument_role_names[static_cast<std::size_t>(role)]; }

ArgumentRole parse_argument_role(std::string_view text) {
    const auto index = std::ranges::find(argument_role_names, text) - argument_role_names.begin();
    if (index == std::ssize(argument_role_names))
        throw Error(fmt::format("There is no role '{}'. Choose from {}.", text, fmt::join(argument_role_names, ", ")));
    return static_cast<ArgumentRole>(index);
}

}  // namespace wf::scene
