#include "ptx/debug/dwarf.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace wf::ptx::dwarf {
namespace {

/// A section's bytes. Where a value is `label+N`, the bytes hold N.
struct Assembled {
    std::vector<std::uint8_t> bytes;
    std::map<std::size_t, std::string> labels;
};

Assembled assemble(const Module& module, std::string_view name) {
    Assembled section;
    const auto found = std::ranges::find(module.sections, name, &Section::name);
    if (found == module.sections.end()) return section;
    for (std::string_view line : split(module.source(found->extent), "\n")) {
        line = trim(line.substr(0, line.find("//")));
        const std::size_t gap = line.find_first_of(" \t");
        if (!line.starts_with(".b") || gap == std::string_view::npos) continue;
        const int bits = to_number<int>(line.substr(2, gap - 2)).value_or(8);
        for (const std::string_view item : split(line.substr(gap), ",")) {
            std::optional<std::uint64_t> value = to_number<std::uint64_t>(item);
            if (!value) {
                const std::vector<std::string_view> parts = split(item, "+");
                section.labels.emplace(section.bytes.size(), trim(parts.front()));
                value = to_number<std::uint64_t>(parts.back()).value_or(0);
            }
            for (int shift = 0; shift < bits; shift += 8)
                section.bytes.push_back(static_cast<std::uint8_t>(*value >> shift));
        }
    }
    return section;
}

/// Past the end it reads zeros, which end every kind of list.
class Cursor {
  public:
    explicit Cursor(const Assembled& section, std::size_t start = 0) : at(start), section_(section) {}

    bool done() const { return at >= section_.bytes.size(); }
    std::string label() const {
        const auto found = section_.labels.find(at);
        return found == section_.labels.end() ? std::string() : found->second;
    }
    std::uint64_t fixed(int bytes) {
        std::uint64_t value = 0;
        for (int index = 0; index < bytes; ++index, ++at)
            value |= std::uint64_t{done() ? 0U : section_.bytes[at]} << 8 * index;
        return value;
    }
    std::uint64_t varying() {
        std::uint64_t value = 0;
        for (int shift = 0; shift < 64; shift += 7) {
            const std::uint64_t byte = fixed(1);
            value |= (byte & 0x7f) << shift;
            if (byte < 0x80) break;
        }
        return value;
    }
    /// Whether the number that `varying` has just read is negative, if it is a signed one.
    bool ended_negative() const { return at <= section_.bytes.size() && (section_.bytes[at - 1] & 0x40) != 0; }
    std::string text() {
        std::string letters;
        while (const std::uint64_t letter = fixed(1)) letters += static_cast<char>(letter);
        return letters;
    }

    std::size_t at;

  private:
    const Assembled& section_;
};

// clang-format off
enum class Attribute : std::uint64_t {
    location = 0x02, name = 0x03, byte_size = 0x0b, bit_size = 0x0d, low_pc = 0x11, const_value = 0x1c,
    upper_bound = 0x2f, origin = 0x31, count = 0x37, member_location = 0x38, encoding = 0x3e, specification = 0x47,
    type = 0x49, linkage_name = 0x2007
};
enum class Form : std::uint64_t {
    address = 1, block2 = 3, block4, data2, data4, data8, string, block, block1, data1, flag, sdata, strp, udata,
    ref_address, ref1, ref2, ref4, ref8
};
// clang-format on
constexpr std::uint64_t op_address = 0x03;
constexpr std::uint64_t op_plus_constant = 0x23;
constexpr std::uint64_t op_register = 0x90;

struct Abbreviation {
    Tag tag{};
    bool has_children = false;
    std::vector<std::pair<Attribute, Form>> attributes;
};

std::map<std::uint64_t, Abbreviation> read_abbreviations(const Assembled& section) {
    std::map<std::uint64_t, Abbreviation> all;
    Cursor cursor(section);
    while (const std::uint64_t code = cursor.varying()) {
        Abbreviation& abbreviation = all[code];
        abbreviation.tag = Tag{cursor.varying()};
        abbreviation.has_children = cursor.fixed(1) != 0;
        for (;;) {
            const std::uint64_t attribute = cursor.varying();
            const std::uint64_t form = cursor.varying();
            if (attribute == 0) break;
            abbreviation.attributes.emplace_back(Attribute{attribute}, Form{form});
        }
    }
    return all;
}

/// Takes in an expression that is just a register, a place on the stack, a variable or a member's offset.
void read_expression(Cursor& cursor, std::uint64_t length, Entry& entry) {
    const std::size_t end = cursor.at + length;
    const std::uint64_t operation = length == 0 ? 0 : cursor.fixed(1);
    if (operation == op_register) {
        // A PTX register's number is its name, a letter to a byte.
        std::string name;
        for (std::uint64_t letters = cursor.varying(); letters != 0; letters >>= 8)
            name.insert(0, 1, static_cast<char>(letters));
        if (cursor.at == end) entry.registers.push_back(name);
    } else if (operation == op_address && cursor.label().starts_with("__local_depot")) {
        cursor.fixed(8);
        entry.stack_offset = cursor.at < end && cursor.fixed(1) == op_plus_constant ? cursor.varying() : 0;
    } else if (operation == op_address) {
        entry.symbol = cursor.label();
    } else if (operation == op_plus_constant) {
        entry.member_offset = cursor.varying();
    }
    cursor.at = end;
}

void read_location_list(Cursor cursor, Entry& entry) {
    entry.moves = true;
    while (!cursor.label().empty()) {
        cursor.at += 16;
        read_expression(cursor, cursor.fixed(2), entry);
    }
}

/// The value, or a block's length. Unset for a form whose size is unknown.
std::optional<std::uint64_t> read_number(Cursor& cursor, Form form) {
    switch (form) {
    case Form::data1:
    case Form::flag:
    case Form::ref1:
    case Form::block1: return cursor.fixed(1);
    case Form::data2:
    case Form::ref2:
    case Form::block2: return cursor.fixed(2);
    case Form::data4:
    case Form::ref4:
    case Form::strp:
    case Form::block4: return cursor.fixed(4);
    case Form::data8:
    case Form::ref8:
    case Form::address:
    case Form::ref_address: return cursor.fixed(8);
    case Form::sdata:
    case Form::udata:
    case Form::block: return cursor.varying();
    default: return std::nullopt;
    }
}

bool read_attribute(Cursor& cursor, Attribute attribute, Form form, const Assembled& locations, Entry& entry) {
    if (form == Form::string) {
        std::string text = cursor.text();
        if (attribute == Attribute::linkage_name) entry.linkage_name = text;
        if (attribute == Attribute::name) entry.name = std::move(text);
        return true;
    }
    if (attribute == Attribute::low_pc) entry.start_label = cursor.label();
    const std::optional<std::uint64_t> value = read_number(cursor, form);
    if (!value) return false;
    if (form == Form::block || form == Form::block1 || form == Form::block2 || form == Form::block4) {
        read_expression(cursor, *value, entry);
        return true;
    }
    switch (attribute) {
    case Attribute::location: read_location_list(Cursor(locations, *value), entry); break;
    case Attribute::byte_size: entry.byte_size = *value; break;
    case Attribute::upper_bound: entry.count = *value + 1; break;
    case Attribute::count: entry.count = *value; break;
    case Attribute::bit_size: entry.is_bit_field = true; break;
    case Attribute::specification:
    case Attribute::origin: entry.origin = value; break;
    case Attribute::member_location: entry.member_offset = *value; break;
    case Attribute::encoding: entry.encoding = Encoding{*value}; break;
    case Attribute::const_value:
        if (form != Form::sdata || !cursor.ended_negative()) entry.encoding = Encoding::unsigned_integer;
        break;
    case Attribute::type: entry.type = value; break;
    default: break;
    }
    return true;
}

/// NVRTC does not say which integer an enum is stored as. So it is an `int` if it has the size of one, and otherwise
/// unsigned unless one of its values is negative.
void settle_enumerations(Entries& entries) {
    for (auto& [offset, entry] : entries) {
        if (entry.tag != Tag::enumeration || entry.byte_size == 4) continue;
        const auto is_negative = [&](std::uint64_t child) {
            return entries.at(child).encoding == Encoding::signed_integer;
        };
        if (std::ranges::none_of(entry.children, is_negative)) entry.encoding = Encoding::unsigned_integer;
    }
}

}  // namespace

Entries read_entries(const Module& module) {
    constexpr std::size_t unit_header_bytes = 11;
    const Assembled info = assemble(module, ".debug_info");
    const Assembled locations = assemble(module, ".debug_loc");
    const auto abbreviations = read_abbreviations(assemble(module, ".debug_abbrev"));
    Entries entries;
    std::vector<Entry*> parents;
    for (Cursor cursor(info, unit_header_bytes); !cursor.done();) {
        const std::uint64_t offset = cursor.at;
        const auto abbreviation = abbreviations.find(cursor.varying());
        if (abbreviation == abbreviations.end()) {
            if (parents.size() <= 1) break;
            parents.pop_back();
            continue;
        }
        Entry& entry = entries[offset];
        entry.tag = abbreviation->second.tag;
        if (!parents.empty()) parents.back()->children.push_back(offset);
        for (const auto& [attribute, form] : abbreviation->second.attributes)
            if (!read_attribute(cursor, attribute, form, locations, entry)) return entries;
        if (abbreviation->second.has_children) parents.push_back(&entry);
    }
    settle_enumerations(entries);
    return entries;
}

const Entry* entry_at(const Entries& entries, std::optional<std::uint64_t> offset) {
    const auto found = offset ? entries.find(*offset) : entries.end();
    return found == entries.end() ? nullptr : &found->second;
}

const Entry* type_of(const Entries& entries, const Entry& entry) {
    constexpr Tag transparent[] = {Tag::alias, Tag::const_type, Tag::volatile_type, Tag::restrict_type};
    const Entry* type = entry_at(entries, entry.type);
    while (type != nullptr && std::ranges::count(transparent, type->tag) != 0) type = entry_at(entries, type->type);
    return type;
}

}  // namespace wf::ptx::dwarf
