#include "reader/cuda/types.hpp"

#include <fmt/format.h>

#include <ranges>
#include <utility>

namespace wf::reader {
namespace {

constexpr std::size_t max_fields = 4096;
constexpr std::size_t max_type_bytes = 1 << 24;
constexpr int max_type_depth = 16;
constexpr int max_type_steps = 20'000;

Type plain_type(Scalar scalar, int components = 1) {
    const std::size_t bytes = bytes_of(scalar) * static_cast<std::size_t>(components);
    return {.bytes = bytes,
            .alignment = components == 3 ? bytes_of(scalar) : std::min<std::size_t>(bytes, 16),
            .fields = {{.scalar = scalar, .components = components}}};
}

Type library_type(std::string_view name) {
    using enum Scalar;
    constexpr std::pair<std::string_view, Scalar> scalars[] = {
        {"bool", boolean},  {"char", i8},     {"uchar", u8},     {"short", i16},    {"ushort", u16},
        {"int", i32},       {"uint", u32},    {"long", i64},     {"ulong", u64},    {"longlong", i64},
        {"ulonglong", u64}, {"float", f32},   {"double", f64},   {"half", f16},     {"__half", f16},
        {"int8_t", i8},     {"uint8_t", u8},  {"int16_t", i16},  {"uint16_t", u16}, {"int32_t", i32},
        {"uint32_t", u32},  {"int64_t", i64}, {"uint64_t", u64}, {"size_t", u64},   {"ptrdiff_t", i64},
        {"GLubyte", u8},    {"GLuint", u32},  {"GLint", i32},    {"GLfloat", f32},  {"BYTE", u8}};
    if (name == "dim3") return plain_type(u32, 3);
    if (name == "cuComplex" || name == "cuFloatComplex") return plain_type(f32, 2);
    if (name == "cuDoubleComplex") return plain_type(f64, 2);
    const bool vector = !name.empty() && name.back() >= '1' && name.back() <= '4';
    for (const auto& [known, scalar] : scalars) {
        if (known == name.substr(0, name.size() - (vector ? 1 : 0))) {
            return plain_type(scalar, vector ? name.back() - '0' : 1);
        }
    }
    return {};
}

/// For the types that are spelled in several words, such as `unsigned long`.
std::string arithmetic_name(Tokens words) {
    for (const char* word : {"bool", "double", "float"}) {
        if (words.mentions(word)) return word;
    }
    const char* sign = words.mentions("unsigned") ? "u" : "";
    for (const char* word : {"char", "short", "long"}) {
        if (words.mentions(word)) return fmt::format("{}{}", sign, word);
    }
    return fmt::format("{}int", sign);
}

void append_fields(Type& whole, const Type& part, std::string_view path, std::size_t offset) {
    for (const Member& field : part.fields) {
        if (whole.fields.size() == max_fields) return;
        whole.fields.push_back(
            {fmt::format("{}{}", path, field.path), field.scalar, field.components, offset + field.offset});
    }
}

}  // namespace

Type Types::of(Tokens words) {
    if (depth_ >= max_type_depth || ++steps_ > max_type_steps) return {};
    ++depth_;
    Type type;
    if (words.find("{") < words.size()) {
        const auto items = split_items(words);
        if (!items.empty())
            type = words.find("enum") < words.size() ? plain_type(Scalar::i32) : of_record(items.front());
    } else if (words.mentions("<")) {
        // A template's layout is beyond us.
    } else if (std::ranges::any_of(words, is_type_word)) {
        if (!words.mentions("void") && !words.mentions("auto")) type = library_type(arithmetic_name(words));
    } else {
        for (const Token& word : words) {
            if (word.is_name() && type.bytes == 0) type = of_name(word.text);
        }
    }
    --depth_;
    type.is_const = type.is_const || (type.pointers == 0 && words.find("const") < words.size());
    type.pointers += words.back() == "*" ? 1 : 0;
    return type;
}

Type Types::of(const Declarator& declarator) {
    Type type = of(declarator.type);
    type.pointers += declarator.pointers;
    if (type.pointers > 0) return type;
    for (const Tokens extent : declarator.extents | std::views::reverse) {
        const double count = evaluate_(extent).value_or(0);
        if (count < 1 || type.bytes == 0 || count * static_cast<double>(type.bytes) > max_type_bytes) return {};
        const Type element = std::exchange(type, {});
        type = {element.bytes * static_cast<std::size_t>(count), element.alignment, 0, element.is_const,
                element.holds_pointer};
        for (std::size_t index = 0; index < std::min(static_cast<std::size_t>(count), max_fields); ++index) {
            append_fields(type, element, fmt::format("[{}]", index), index * element.bytes);
        }
        steps_ += static_cast<int>(type.fields.size() / 16);
    }
    return type;
}

Type Types::of_name(std::string_view name) {
    if (const auto alias = aliases.find(name); alias != aliases.end()) return of(tokenize(alias->second));
    for (const Item* item : outline_.named(name)) {
        if (item->kind != Item::Kind::type) continue;
        if (item->name == name && item->has_body)
            return of(item->tokens.slice(0, item->tokens.after(item->tokens.find("{"))));
        for (const Declarator& declarator : item->declarators) {
            if (declarator.name == name && !(declarator.type.back() == name && !item->has_body)) return of(declarator);
        }
    }
    return library_type(name);
}

Type Types::of_record(const Item& record) {
    const Tokens head = record.tokens.slice(0, record.tokens.find("{"));
    if (head.mentions(":") || head.mentions("template") || record.body.mentions("virtual")) return {};
    Type type;
    if (const auto open = head.find("("); open < head.size()) {
        type.alignment = static_cast<std::size_t>(std::clamp(evaluate_(head.inside(open)).value_or(1), 1.0, 256.0));
    }
    steps_ += static_cast<int>(record.body.size() / 16);
    for (const Item& member : split_items(record.body)) {
        if (member.kind == Item::Kind::function || member.tokens[0].is_any({"static", "typedef", "using"})) continue;
        for (const Declarator& declarator : member.declarators) {
            Type part = of(declarator);
            if (part.pointers > 0) part = {.bytes = sizeof(void*), .alignment = sizeof(void*), .holds_pointer = true};
            if (part.bytes == 0 || type.bytes > max_type_bytes) return {};
            const std::size_t offset =
                head.mentions("union") ? 0 : divide_up(type.bytes, part.alignment) * part.alignment;
            append_fields(type, part, fmt::format(".{}", declarator.name.text), offset);
            type.bytes = std::max(type.bytes, offset + part.bytes);
            type.alignment = std::max(type.alignment, part.alignment);
            type.holds_pointer = type.holds_pointer || part.holds_pointer;
        }
    }
    type.bytes = divide_up(std::max<std::size_t>(type.bytes, 1), type.alignment) * type.alignment;
    return type;
}

}  // namespace wf::reader
