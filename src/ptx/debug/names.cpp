#include "ptx/debug/names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "ptx/debug/layout.hpp"

namespace wf::ptx {
namespace {

using dwarf::Entry;
using dwarf::Tag;

class NameReader {
  public:
    NameReader(const dwarf::Entries& entries, const Function& function, FunctionNames& names)
        : entries_(entries), function_(function), names_(names) {}

    void read_scope(const Entry& scope) {
        for (const std::uint64_t child : scope.children) {
            const Entry& entry = entries_.at(child);
            if (entry.tag == Tag::variable || entry.tag == Tag::parameter) read_variable(entry);
            read_scope(entry);
        }
    }

  private:
    const Entry* type_of(const Entry& entry) const { return dwarf::type_of(entries_, entry); }

    static std::optional<ValueType> scalar(const Entry& type) {
        using enum ValueType::Kind;
        if (dwarf::is_pointer(type)) return ValueType{pointer, 8};
        if (type.tag != Tag::base_type && type.tag != Tag::enumeration) return std::nullopt;
        const auto kind = type.encoding == dwarf::Encoding::boolean            ? boolean
                          : type.encoding == dwarf::Encoding::real             ? real
                          : type.encoding >= dwarf::Encoding::unsigned_integer ? unsigned_integer
                                                                               : signed_integer;
        return ValueType{kind, static_cast<std::uint32_t>(type.byte_size)};
    }

    void read_variable(const Entry& entry) {
        const Entry* origin = dwarf::entry_at(entries_, entry.origin);
        const Entry& declared = origin != nullptr ? *origin : entry;
        const Entry* type = type_of(declared);
        if (type == nullptr || declared.name.empty()) return;
        if (entry.stack_offset) lay_out(declared.name, *type, *entry.stack_offset);
        if (entry.stack_offset && type->tag == Tag::array) read_array(declared.name, *type, *entry.stack_offset);
        const std::optional<ValueType> value_type = scalar(*type);
        if (!value_type) return;
        for (const std::string& name : entry.registers) {
            const auto found = std::ranges::find(function_.registers, name, &Register::name);
            if (found == function_.registers.end()) continue;
            const auto index = static_cast<std::uint32_t>(found - function_.registers.begin());
            // A list also names registers that merely hold a copy for a while.
            if (!entry.moves || !names_.registers.contains(index))
                names_.registers[index] = {declared.name, *value_type, entry.tag == Tag::parameter};
        }
    }

    std::uint64_t element_count(const Entry& array) const {
        std::uint64_t count = 1;
        for (const std::uint64_t child : array.children) count *= entries_.at(child).count;
        return count;
    }

    void read_array(const std::string& name, const Entry& type, std::int64_t offset) {
        Array array = array_of(entries_, name, &type);
        const auto other = names_.arrays.find(offset);
        // Arrays that never live at the same time may share a place.
        if (array.bytes() > (other == names_.arrays.end() ? 0 : other->second.array.bytes()))
            names_.arrays[offset] = {std::move(array)};
    }

    /// Names each scalar within a variable on the stack. Returns the variable's size.
    std::int64_t lay_out(const std::string& name, const Entry& type, std::int64_t offset) {
        constexpr std::size_t most_names = 1024;
        if (const auto value_type = scalar(type)) {
            names_.stack[offset] = {name, *value_type, false, offset};
            return value_type->bytes;
        }
        if (type.tag == Tag::array) {
            const Entry* element = type_of(type);
            const std::uint64_t count = element_count(type);
            std::int64_t size = 0;
            for (std::uint64_t index = 0; element != nullptr && index < count && names_.stack.size() < most_names;
                 ++index)
                size += lay_out(name + subscripts(type, index), *element, offset + size);
            return size;
        }
        for (const std::uint64_t child : type.children) {
            const Entry& member = entries_.at(child);
            if (const Entry* inner = type_of(member); inner != nullptr && member.tag == Tag::member)
                lay_out(name + "." + member.name, *inner, offset + static_cast<std::int64_t>(member.member_offset));
        }
        return static_cast<std::int64_t>(type.byte_size);
    }

    std::string subscripts(const Entry& array, std::uint64_t index) const {
        std::string text;
        for (auto child = array.children.rbegin(); child != array.children.rend(); ++child) {
            const std::uint64_t count = entries_.at(*child).count;
            text.insert(0, fmt::format("[{}]", index % count));
            index /= count;
        }
        return text;
    }

    const dwarf::Entries& entries_;
    const Function& function_;
    FunctionNames& names_;
};

}  // namespace

std::string format_value(ValueType type, std::uint64_t bits) {
    const std::uint32_t unused = 64 - 8 * std::clamp(type.bytes, 1U, 8U);
    switch (type.kind) {
    case ValueType::Kind::signed_integer: return std::to_string(static_cast<std::int64_t>(bits << unused) >> unused);
    case ValueType::Kind::unsigned_integer: return std::to_string(bits << unused >> unused);
    case ValueType::Kind::boolean: return (bits & 0xff) != 0 ? "true" : "false";
    case ValueType::Kind::pointer: return {};
    case ValueType::Kind::real: break;
    }
    const double value = to_real(bits, type.bytes);
    if (std::isnan(value)) return "NaN";
    // A whole float keeps its point, so that `7 / 2` and `7.0 / 2` stay different sums.
    return value == std::trunc(value) && std::abs(value) < 1e7 ? fmt::format("{:.1f}", value)
                                                               : fmt::format("{:.5g}", value);
}

std::vector<FunctionNames> read_debug_names(const Module& module) {
    const dwarf::Entries entries = dwarf::read_entries(module);
    std::vector<FunctionNames> names(module.functions.size());
    for (const auto& [offset, entry] : entries) {
        if (entry.tag != Tag::subprogram) continue;
        for (std::size_t index = 0; index < names.size(); ++index)
            if (module.functions[index].labels.contains(entry.start_label))
                NameReader(entries, module.functions[index], names[index]).read_scope(entry);
    }
    return names;
}

}  // namespace wf::ptx
