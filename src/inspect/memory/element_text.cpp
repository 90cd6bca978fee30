#include "inspect/memory/element_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstring>

#include "core/text.hpp"

namespace wf::inspect {
namespace {

template <typename Number>
std::string spell_as(const std::byte* place) {
    Number number{};
    std::memcpy(&number, place, sizeof number);
    return fmt::format("{}", number);
}

}  // namespace

std::vector<std::string> numbers_in(const ElementType& type, std::span<const std::byte> element, FloatDigits digits) {
    std::vector<std::string> numbers;
    for (const Member& member : type.members) {
        for (int component = 0; component < member.components; ++component) {
            const std::byte* const place =
                &element[member.offset + static_cast<std::size_t>(component) * bytes_of(member.scalar)];
            if (member.scalar == Scalar::i64)
                numbers.push_back(spell_as<std::int64_t>(place));
            else if (member.scalar == Scalar::u64)
                numbers.push_back(spell_as<std::uint64_t>(place));
            else if (member.scalar == Scalar::f32 && digits == FloatDigits::few)
                numbers.push_back(spell_as<float>(place));
            else
                numbers.push_back(fmt::format("{}", load(member.scalar, place)));
        }
    }
    return numbers;
}

std::string value_in_words(const ElementType& type, std::span<const std::byte> element) {
    const std::vector<std::string> numbers = numbers_in(type, element, FloatDigits::few);
    if (numbers.empty()) return fmt::format("{} of a type that is not known", counted(element.size(), "byte"));
    if (numbers.size() == 1) return numbers.front();
    std::vector<std::string> members;
    for (std::span<const std::string> left = numbers; const Member& member : type.members) {
        const auto count = static_cast<std::size_t>(member.components);
        const std::string list = fmt::format("{}", fmt::join(left.first(count), ", "));
        members.push_back((member.path.empty() ? "" : member.path + " = ") + (count > 1 ? "(" + list + ")" : list));
        left = left.subspan(count);
    }
    return members.size() == 1 ? members.front() : fmt::format("{{{}}}", fmt::join(members, ", "));
}

}  // namespace wf::inspect
