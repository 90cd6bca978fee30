#include "launch/bad_access.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "launch/array.hpp"

namespace wf {
namespace {

std::string memory_in_words(const Memory& memory, const Array* array) {
    using enum Memory::Kind;
    const std::string& name = array != nullptr ? array->name : memory.name;
    const std::string_view noun = array != nullptr && array->shape.empty() ? "variable" : "array";
    if (name.empty()) {
        return memory.kind == local            ? "the thread's own arrays"
               : memory.kind == dynamic_shared ? "the block's dynamic shared memory"
               : memory.kind == shared         ? "the block's shared memory"
               : memory.kind == constant       ? "constant memory"
                                               : "every buffer and array";
    }
    if (memory.kind == local) return fmt::format("the local {} '{}'", noun, name);
    return memory.is_shared() ? fmt::format("the shared {} '{}'", noun, name) : fmt::format("'{}'", name);
}

std::string describe_outside(const BadAccess& access, const Array* array) {
    const std::string_view verb = verb_of(access.kind);
    if (access.memory.kind == Memory::Kind::null) return fmt::format("{} through a null or unset pointer.", verb);
    const std::string whole = memory_in_words(access.memory, array);
    const bool named = array != nullptr || !access.memory.name.empty();
    if (!access.offset || !named) return fmt::format("{} {}outside {}.", verb, named ? "far " : "", whole);
    if (array == nullptr || array->shape.empty())
        return fmt::format("{} {} of {}.", verb, *access.offset < 0 ? "before the start" : "past the end", whole);

    // A wide access may start inside the array, and then its first byte outside is the one to name.
    const auto end = static_cast<std::int64_t>(array->bytes());
    const std::string element = name_at(*array, *access.offset < 0 ? *access.offset : std::max(*access.offset, end));
    const auto last = static_cast<std::int64_t>(array->count()) - 1;
    if (last < 0) return fmt::format("{} {}, but {} is empty.", verb, element, whole);
    if (last == 0) return fmt::format("{} {}, but {} has only {}.", verb, element, whole, array->element_name(0));
    return fmt::format("{} {}, but {} runs from {} to {}.", verb, element, whole, array->element_name(0),
                       array->element_name(last));
}

std::string describe_misaligned(const BadAccess& access, const Array* array) {
    std::string place;
    if (array != nullptr && access.offset && *access.offset >= 0) {
        const std::size_t number = array->element_at(*access.offset).value_or(array->count());
        const std::int64_t within = *access.offset - static_cast<std::int64_t>(array->offset_of(number));
        place = fmt::format(", starting {} {}", within == 0 ? "at" : "in the middle of",
                            array->element_name(static_cast<std::int64_t>(number)));
    } else if (!access.memory.name.empty()) {
        place = " in " + memory_in_words(access.memory, array);
    }
    return fmt::format("{} {} at once{}. The address of such an access must be a multiple of {}.", verb_of(access.kind),
                       counted(access.bytes, "byte"), place, access.bytes);
}

}  // namespace

std::string_view verb_of(AccessKind kind) {
    return kind == AccessKind::load ? "reads" : kind == AccessKind::store ? "writes" : "atomically updates";
}

std::string name_at(const Array& array, std::int64_t offset) {
    const auto size = static_cast<std::int64_t>(array.element.bytes);
    const std::optional<std::size_t> inside = array.element_at(offset);
    const auto end = static_cast<std::int64_t>(array.bytes());
    const std::int64_t number = inside         ? static_cast<std::int64_t>(*inside)
                                : offset < 0   ? (offset - size + 1) / size
                                : offset < end ? offset / size
                                               : static_cast<std::int64_t>(array.count()) + (offset - end) / size;
    const Member* member =
        inside ? array.element.member_at(static_cast<std::size_t>(offset) - array.offset_of(*inside)) : nullptr;
    return array.element_name(number) + (member != nullptr ? member->path : "");
}

std::string describe(const BadAccess& access, const Array* array) {
    if (access.problem == BadAccess::Problem::outside) return describe_outside(access, array);
    if (access.problem == BadAccess::Problem::misaligned) return describe_misaligned(access, array);
    const std::string place =
        array != nullptr && access.offset ? name_at(*array, *access.offset) : memory_in_words(access.memory, array);
    return fmt::format("{} {}, {}.", verb_of(access.kind), place,
                       access.problem == BadAccess::Problem::read_only
                           ? "which is read-only"
                           : "but atomics work only on global and shared memory");
}

}  // namespace wf
