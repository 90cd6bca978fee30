#include "launch/element_type.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

namespace wf {

const Member* ElementType::member_at(std::size_t offset) const {
    const auto found = std::ranges::find_if(members, [&](const Member& member) {
        return offset >= member.offset &&
               offset < member.offset + bytes_of(member.scalar) * static_cast<std::size_t>(member.components);
    });
    return found == members.end() ? nullptr : &*found;
}

std::vector<double> ElementType::numbers(const std::byte* element) const {
    std::vector<double> all;
    for (const Member& member : members) {
        for (std::size_t component = 0; std::cmp_less(component, member.components); ++component)
            all.push_back(load(member.scalar, element + member.offset + component * bytes_of(member.scalar)));
    }
    return all;
}

std::string to_string(const ElementType& type) {
    if (type.members.empty()) return fmt::format("{}-byte type", type.bytes);
    if (type.members.size() != 1 || !type.members[0].path.empty()) return "struct";
    const Member& whole = type.members[0];
    if (whole.components == 1) return std::string(to_string(whole.scalar));
    constexpr auto vectors = std::to_array<std::string_view>({"bool", "char", "uchar", "short", "ushort", "int", "uint",
                                                              "longlong", "ulonglong", "half", "float", "double"});
    return fmt::format("{}{}", vectors[static_cast<std::size_t>(whole.scalar)], whole.components);
}

}  // namespace wf
