#include "reader/host/host_variable.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wf::reader {
namespace {

constexpr double most_numbers = 1 << 23;

/// The number as a variable of that type holds it.
double as_held(Scalar scalar, double number) {
    if (scalar == Scalar::f64) return number;
    if (is_real(scalar)) return static_cast<float>(number);
    if (scalar == Scalar::boolean) return number != 0 ? 1 : 0;
    if (!(std::abs(number) < 0x1p53)) throw NotArithmetic();
    const auto whole = static_cast<std::int64_t>(number);
    switch (scalar) {
    case Scalar::i8: return static_cast<std::int8_t>(whole);
    case Scalar::u8: return static_cast<std::uint8_t>(whole);
    case Scalar::i16: return static_cast<std::int16_t>(whole);
    case Scalar::u16: return static_cast<std::uint16_t>(whole);
    case Scalar::i32: return static_cast<std::int32_t>(whole);
    case Scalar::u32: return static_cast<std::uint32_t>(whole);
    default: return static_cast<double>(whole);
    }
}

}  // namespace

HostVariable HostVariable::of(const Type& element) {
    if (element.fields.empty()) throw NotArithmetic();
    HostVariable variable{.slots = number_slots({element.bytes, element.fields}), .bytes = element.bytes};
    for (const Member& field : element.fields) {
        for (std::size_t component = 0; std::cmp_less(component, field.components); ++component)
            variable.members.push_back(field.components == 1 ? field.path : field.path + '.' + "xyzw"[component % 4]);
    }
    return variable;
}

bool is_within(std::string_view member, std::string_view path) {
    return member.starts_with(path) &&
           (member.size() == path.size() || member[path.size()] == '.' || member[path.size()] == '[');
}

void HostVariable::point_at(HostVariable& other, double index) {
    HostVariable* owner = &other;
    for (; owner != this && owner->target != nullptr; owner = owner->target) index += owner->offset;
    if (owner == this) throw NotArithmetic();
    offset = index;
    target = owner;
}

HostVariable HostVariable::number(bool integer) {
    return {.slots = {{integer ? Scalar::i64 : Scalar::f64, 0}}, .members = {""}};
}

std::size_t HostVariable::slot_of(std::string_view path) const {
    const auto found = std::ranges::find_if(members, [&](const std::string& it) { return is_within(it, path); });
    if (found == members.end()) throw NotArithmetic();
    return static_cast<std::size_t>(found - members.begin());
}

HostVariable HostVariable::like(std::string_view path) const {
    HostVariable part;
    for (std::size_t slot = slot_of(path); slot < members.size() && is_within(members[slot], path); ++slot) {
        part.slots.push_back(slots[slot]);
        part.members.push_back(members[slot].substr(path.size()));
    }
    return part;
}

double& HostVariable::at(double index) {
    if (target != nullptr) return target->at(offset + index);
    if (!(index >= 0 && index < most_numbers)) throw NotArithmetic();
    const auto place = static_cast<std::size_t>(index);
    if (place >= numbers.size()) numbers.resize(place + 1);
    return numbers[place];
}

void HostVariable::set(double index, double value) {
    if (target != nullptr) return target->set(offset + index, value);
    double& number = at(index);
    number = as_held(slots[slots.size() == 1 ? 0 : static_cast<std::size_t>(index) % slots.size()].scalar, value);
    is_set.resize(numbers.size());
    is_set[static_cast<std::size_t>(index)] = true;
}

}  // namespace wf::reader
