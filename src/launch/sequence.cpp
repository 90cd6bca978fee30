#include "launch/sequence.hpp"

#include <algorithm>
#include <utility>

namespace wf {

std::optional<std::size_t> LaunchSequence::find_array(std::string_view array_name) const {
    for (std::size_t index = arrays.size(); index-- > 0;)
        if (arrays[index].name == array_name && !arrays[index].numbers_behind) return index;
    return std::nullopt;
}

Array LaunchSequence::seen_by(std::size_t launch, std::size_t array) const {
    const std::vector<LaunchArgument>& arguments = launches[launch].arguments;
    const auto pointer = std::ranges::find(arguments, std::optional(array), &LaunchArgument::array);
    const Array& whole = arrays[array];
    return pointer == arguments.end() ? whole : through_pointer(whole, pointer->name, pointer->pointee_bytes);
}

Array through_pointer(Array array, std::string pointer_name, std::size_t pointee_bytes) {
    if (array.pixels) {
        const std::size_t each = pointee_bytes > 0 ? pointee_bytes : array.element.bytes;
        array = {.element = {.bytes = each}, .shape = {array.bytes() / each}};
    }
    array.name = std::move(pointer_name);
    return array;
}

}  // namespace wf
