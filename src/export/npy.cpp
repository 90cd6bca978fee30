#include "export/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <vector>

namespace wf::output {
namespace {

static_assert(std::endian::native == std::endian::little);

std::string_view dtype_of(Scalar scalar) {
    // In the order of Scalar.
    constexpr auto codes = std::to_array<std::string_view>(
        {"|b1", "|i1", "|u1", "<i2", "<u2", "<i4", "<u4", "<i8", "<u8", "<f2", "<f4", "<f8"});
    return codes.at(static_cast<std::size_t>(scalar));
}

std::size_t member_bytes(const Member& member) {
    return bytes_of(member.scalar) * static_cast<std::size_t>(member.components);
}

/// NumPy takes a field with no name as padding.
std::string structured_dtype(ElementType element) {
    std::ranges::stable_sort(element.members, {}, &Member::offset);
    std::vector<std::string> fields;
    std::size_t end = 0;
    const auto pad_to = [&](std::size_t offset) {
        if (offset > end) fields.push_back(fmt::format("('', '|V{}')", offset - end));
    };
    for (const Member& member : element.members) {
        if (member.offset < end) continue;  // The format cannot describe a union, so its first member stands for it.
        pad_to(member.offset);
        const std::string name = member.path.empty() ? "value" : member.path.substr(member.path[0] == '.' ? 1 : 0);
        const std::string shape = member.components > 1 ? fmt::format(", ({},)", member.components) : "";
        fields.push_back(fmt::format("('{}', '{}'{})", name, dtype_of(member.scalar), shape));
        end = member.offset + member_bytes(member);
    }
    pad_to(element.bytes);
    return fmt::format("[{}]", fmt::join(fields, ", "));
}

std::string header_of(std::string_view dtype, const std::vector<std::size_t>& shape) {
    std::string text = fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': ({}{}), }}", dtype,
                                   fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
    // Version 3 allows UTF-8 and a longer description, but every reader knows version 1.
    const bool plain = text.size() < 60000 && std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; });
    const std::size_t length_bytes = plain ? 2 : 4;
    std::string start = "\x93NUMPY" + std::string{plain ? '\1' : '\3', '\0'};
    // The data starts at a multiple of 64 bytes, after a new line.
    const std::size_t before = start.size() + length_bytes;
    text.resize(divide_up<std::size_t>(before + text.size() + 1, 64) * 64 - before, ' ');
    text.back() = '\n';
    for (std::size_t byte = 0; byte < length_bytes; ++byte) start += static_cast<char>(text.size() >> 8 * byte & 255);
    return start + text;
}

}  // namespace

std::string npy_header(const Layout& layout, std::optional<std::int64_t> frames) {
    const PixelFormat format = layout.has_heights ? PixelFormat{Scalar::f32, 1} : layout.format;
    return npy_header(Array::picture({}, layout.size, format), frames);
}

std::string_view npy_data(const Frame& frame) {
    const auto bytes = frame.layout.has_heights ? std::as_bytes(std::span(frame.heights)) : std::span(frame.picture);
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string npy_header(const Array& array, std::optional<std::int64_t> frames) {
    std::vector<std::size_t> shape = array.shape;
    if (frames) shape.insert(shape.begin(), static_cast<std::size_t>(*frames));
    const auto& [bytes, members] = array.element;
    if (members.empty()) return header_of(fmt::format("'|V{}'", bytes), shape);
    const Member& first = members.front();
    if (!first.path.empty() || member_bytes(first) != bytes) return header_of(structured_dtype(array.element), shape);
    if (first.components > 1) shape.push_back(static_cast<std::size_t>(first.components));
    return header_of(fmt::format("'{}'", dtype_of(first.scalar)), shape);
}

std::string npy_data(const Array& array, std::span<const std::byte> bytes) {
    const std::string_view all(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    if (array.strides.empty()) return std::string(all.substr(0, array.bytes()));
    std::string packed;
    packed.reserve(array.count() * array.element.bytes);
    for (std::size_t number = 0; number < array.count(); ++number)
        packed += all.substr(array.offset_of(number), array.element.bytes);
    return packed;
}

}  // namespace wf::output
