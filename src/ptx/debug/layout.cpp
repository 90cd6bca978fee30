#include "ptx/debug/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <optional>
#include <utility>

namespace wf::ptx {
namespace {

constexpr std::size_t max_members = 4096;

std::optional<Scalar> scalar_of(const dwarf::Entry& type) {
    using enum Scalar;
    using dwarf::Encoding;
    // To the compiler a half is a struct around its bits.
    if (type.tag == dwarf::Tag::structure && type.name == "__half") return f16;
    if (type.tag != dwarf::Tag::base_type && type.tag != dwarf::Tag::enumeration) return std::nullopt;
    if (type.byte_size > 8 || !std::has_single_bit(type.byte_size)) return std::nullopt;
    if (type.encoding == Encoding::boolean) return boolean;
    if (type.encoding == Encoding::real) return type.byte_size == 8 ? f64 : type.byte_size == 4 ? f32 : f16;
    constexpr Scalar integers[2][4] = {{i8, i16, i32, i64}, {u8, u16, u32, u64}};
    return integers[type.encoding >= Encoding::unsigned_integer ? 1 : 0][std::countr_zero(type.byte_size)];
}

/// Whether the struct is one of CUDA's vectors, such as `uchar4`, `double4_32a` or `dim3`. The debug information does
/// not tell those from a user's own struct of `x`, `y` and `z`.
bool is_cuda_vector(std::string_view name) {
    const std::size_t digit = name.find_first_of("1234");
    if (digit == std::string_view::npos) return false;
    const std::string_view suffix = name.substr(digit + 1);
    if (!suffix.empty() && suffix != "_16a" && suffix != "_32a") return false;
    name = name.substr(0, digit);
    if (name.starts_with('u')) name.remove_prefix(1);
    constexpr std::string_view stems[] = {"char",  "short",  "int", "long",  "longlong",
                                          "float", "double", "dim", "__half"};
    return std::ranges::count(stems, name) != 0;
}

/// Takes the extents off an array, those of a typedef within it included, and leaves its element in `type`.
std::vector<std::size_t> take_extents(const dwarf::Entries& entries, const dwarf::Entry*& type) {
    std::vector<std::size_t> extents;
    for (; type != nullptr && type->tag == dwarf::Tag::array; type = dwarf::type_of(entries, *type))
        for (const std::uint64_t child : type->children) extents.push_back(entries.at(child).count);
    return extents;
}

class LayoutReader {
  public:
    explicit LayoutReader(const dwarf::Entries& entries) : entries_(entries) {}

    /// Each type is read once, however many members have it.
    const Layout& read(const dwarf::Entry* type) {
        const auto [place, is_new] = read_.try_emplace(type);
        if (is_new && type != nullptr) place->second = read_new(*type);
        return place->second;
    }

  private:
    Layout read_new(const dwarf::Entry& type) {
        if (const std::optional<Scalar> scalar = scalar_of(type)) return {ElementType::of(*scalar)};
        if (dwarf::is_pointer(type)) return {.element = {.bytes = 8}, .holds_pointer = true, .pointers = {{}}};
        return type.tag == dwarf::Tag::array ? read_array(&type) : read_struct(type);
    }

    Layout read_array(const dwarf::Entry* type) {
        const Array array{.shape = take_extents(entries_, type)};
        const Layout& part = read(type);
        Layout whole{{.bytes = array.count() * part.element.bytes}, part.holds_pointer, part.bit_field};
        for (std::size_t index = 0; index < std::min(array.count(), max_members); ++index)
            append(whole, part, array.element_name(static_cast<std::int64_t>(index)), index * part.element.bytes);
        return whole;
    }

    Layout read_struct(const dwarf::Entry& type) {
        Layout whole{{.bytes = static_cast<std::size_t>(type.byte_size)}};
        for (const std::uint64_t child : type.children) {
            const dwarf::Entry& member = entries_.at(child);
            if (member.tag != dwarf::Tag::member && member.tag != dwarf::Tag::inheritance) continue;
            if (member.is_bit_field) {
                if (whole.bit_field.empty()) whole.bit_field = member.name;
                continue;
            }
            // The source reaches into a base class, which NVRTC makes a member `__b_NAME`, without naming it.
            const bool unnamed = member.name.empty() || member.name.starts_with("__b_");
            append(whole, read(dwarf::type_of(entries_, member)), unnamed ? "" : "." + member.name,
                   member.member_offset);
        }
        const std::vector<Member>& members = whole.element.members;
        if (is_cuda_vector(type.name) && !members.empty())
            return {ElementType::of(members.front().scalar, static_cast<int>(members.size()))};
        // Each component of our stand-in for GLM's vector has three names.
        if (type.name.find("wf_components") != std::string::npos && !members.empty())
            return {ElementType::of(members.front().scalar, static_cast<int>(members.size() / 3))};
        return whole;
    }

    static void append(Layout& whole, const Layout& part, std::string_view path, std::size_t offset) {
        whole.holds_pointer = whole.holds_pointer || part.holds_pointer;
        if (whole.bit_field.empty()) whole.bit_field = part.bit_field;
        for (const HeldPointer& pointer : part.pointers) {
            if (whole.pointers.size() < max_members)
                whole.pointers.push_back({fmt::format("{}{}", path, pointer.path), offset + pointer.offset});
        }
        for (const Member& member : part.element.members) {
            if (whole.element.members.size() == max_members) return;
            whole.element.members.push_back(
                {fmt::format("{}{}", path, member.path), member.scalar, member.components, offset + member.offset});
        }
    }

    const dwarf::Entries& entries_;
    std::map<const dwarf::Entry*, Layout> read_;
};

}  // namespace

Layout layout_of(const dwarf::Entries& entries, const dwarf::Entry* type) { return LayoutReader(entries).read(type); }

Array array_of(const dwarf::Entries& entries, std::string name, const dwarf::Entry* type) {
    std::vector<std::size_t> shape = take_extents(entries, type);
    return {.name = std::move(name), .element = layout_of(entries, type).element, .shape = std::move(shape)};
}

}  // namespace wf::ptx
