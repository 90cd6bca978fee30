#include "reader/reference/signature.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <tuple>

namespace wf::reader {
namespace {

bool is_one_number(const ElementType& type) {
    return type.members.size() == 1 && type.members[0].components == 1 && type.members[0].path.empty();
}

/// Whether a caller could pass `own` what it passes `theirs`.
bool can_stand_for(const Binding& own, const Binding& theirs) {
    if (own.is_pointer() != theirs.is_pointer()) return false;
    if (!own.is_pointer() && is_one_number(own.type) && is_one_number(theirs.type))
        return is_real(own.type.members[0].scalar) == is_real(theirs.type.members[0].scalar);
    if (own.is_pointer() && theirs.written && !own.written && own.declared.find("const") != std::string::npos)
        return false;
    // A picture may be painted through bytes or through whole pixels.
    const bool both_paint = own.role == Binding::Role::picture && theirs.role == Binding::Role::picture;
    return both_paint || same_layout(own.type, theirs.type);
}

/// A kernel that ignores the time or a number can still be run, and be seen to be wrong.
bool can_be_left_out(const Binding& argument) {
    using enum Binding::Role;
    return argument.role == seconds || argument.role == ticks || argument.role == mouse ||
           (argument.role == controls && argument.members.empty());
}

}  // namespace

bool same_layout(const ElementType& one, const ElementType& other) {
    const auto alike = [](NumberSlot left, NumberSlot right) {
        return left.offset == right.offset && bytes_of(left.scalar) == bytes_of(right.scalar) &&
               is_real(left.scalar) == is_real(right.scalar);
    };
    return one.bytes == other.bytes && std::ranges::equal(number_slots(one), number_slots(other), alike);
}

std::optional<std::vector<std::size_t>> match_parameters(const LaunchSpec& work, const LaunchSpec& reference) {
    const std::vector<Binding>& theirs = reference.arguments;
    std::vector<std::size_t> open(theirs.size());
    std::iota(open.begin(), open.end(), 0);
    if (std::ranges::equal(work.arguments, theirs, can_stand_for)) return open;

    std::vector<std::size_t> matches;
    for (const Binding& own : work.arguments) {
        const auto best = std::ranges::max_element(open, {}, [&](std::size_t index) {
            const Binding& other = theirs[index];
            return std::tuple(can_stand_for(own, other), own.name == other.name, own.written == other.written);
        });
        if (best == open.end() || !can_stand_for(own, theirs[*best])) return std::nullopt;
        matches.push_back(*best);
        open.erase(best);
    }
    for (const std::size_t left_out : open) {
        if (!can_be_left_out(theirs[left_out])) return std::nullopt;
        // Of three ints for four, only their names can say which is missing.
        for (std::size_t index = 0; index < matches.size(); ++index) {
            const Binding& own = work.arguments[index];
            if (can_stand_for(own, theirs[left_out]) && own.name != theirs[matches[index]].name) return std::nullopt;
        }
    }
    return matches;
}

std::string signature_text(const LaunchSpec& launch) {
    std::vector<std::string_view> types;
    types.reserve(launch.arguments.size());
    for (const Binding& argument : launch.arguments) types.push_back(argument.declared);
    return fmt::format("{}({})", launch.kernel, fmt::join(types, ", "));
}

}  // namespace wf::reader
