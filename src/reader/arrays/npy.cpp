#include "reader/arrays/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "core/error.hpp"
#include "core/files.hpp"
#include "core/text.hpp"
#include "scene/contents.hpp"

namespace wf::reader {
namespace {

using scene::ExactNumber;

constexpr std::size_t max_npy_axes = 32;

/// NumPy's description of a number, such as `<f4`.
struct Dtype {
    std::optional<Scalar> scalar;  ///< Unset for a long double.
    std::size_t bytes = 0;         ///< Of one part.
    std::size_t parts = 1;         ///< 2 for a complex number.
    bool big_endian = false;
};

struct NpyHeader {
    Dtype dtype;
    bool fortran_order = false;
    std::vector<std::size_t> shape;
    std::string_view data;
};

[[noreturn]] void refuse_header() { throw Error("Its header is damaged."); }

/// What follows a key of the header, which is a Python dictionary.
std::string_view after_key(std::string_view header, std::string_view key) {
    const std::size_t colon = header.find(':', header.find(key));
    if (colon == std::string_view::npos) refuse_header();
    return trim(header.substr(colon + 1));
}

Dtype parse_dtype(std::string_view text) {
    using enum Scalar;
    constexpr std::pair<std::string_view, Scalar> known[] = {
        {"b1", boolean}, {"i1", i8},  {"u1", u8},  {"i2", i16}, {"u2", u16}, {"i4", i32}, {"u4", u32},
        {"i8", i64},     {"u8", u64}, {"f2", f16}, {"f4", f32}, {"f8", f64}, {"c8", f32}, {"c16", f64}};
    if (text.starts_with('['))
        throw Error("It holds records. Save plain numbers, with the members along the last axis.");
    if (text.find_first_of("'\"") != 0) refuse_header();
    const std::string_view written = text.substr(1, std::min<std::size_t>(text.find(text[0], 1) - 1, 16));
    const std::string_view code = written.substr(written.find_first_of("<>|=") == 0 ? 1 : 0);
    if (code.starts_with('O')) throw Error("It holds Python objects (dtype object). Save an array of numbers.");
    Dtype dtype{.parts = code.starts_with('c') ? 2U : 1U, .big_endian = written.starts_with('>')};
    const auto* found = std::ranges::find(known, code, &std::pair<std::string_view, Scalar>::first);
    if (found != std::end(known)) {
        dtype.scalar = found->second;
        dtype.bytes = bytes_of(found->second);
    } else if (code == fmt::format("{}{}", dtype.parts == 2 ? 'c' : 'f', dtype.parts * sizeof(long double))) {
        dtype.bytes = sizeof(long double);
    } else {
        throw Error(fmt::format("Its dtype, {}, is not a kind of number.", written));
    }
    return dtype;
}

std::vector<std::size_t> parse_npy_shape(std::string_view text) {
    const std::size_t close = text.find(')');
    if (!text.starts_with('(') || close == std::string_view::npos) refuse_header();
    std::vector<std::size_t> shape;
    for (std::string_view part : split(text.substr(1, close - 1), ",")) {
        if (trim(part).empty()) continue;
        // Python 2 wrote an L after each.
        if (part.ends_with('L')) part.remove_suffix(1);
        const auto extent = to_number<std::size_t>(part);
        if (!extent || shape.size() == max_npy_axes) refuse_header();
        if (*extent == 0) throw Error("It has no elements.");
        shape.push_back(*extent);
    }
    return shape;
}

NpyHeader parse_npy_header(std::string_view file) {
    constexpr std::string_view magic = "\x93NUMPY";
    constexpr std::size_t length_at = magic.size() + 2;
    const auto cut_short = [] { return Error("It is cut short within its header."); };
    if (!file.starts_with(magic)) throw Error("It is not a .npy file. Write it with numpy.save.");
    if (file.size() < length_at) throw cut_short();
    const int version = static_cast<unsigned char>(file[magic.size()]);
    if (version < 1 || version > 3)
        throw Error(fmt::format("It is of version {}, and only 1 to 3 are known.", version));
    const std::size_t start = length_at + (version == 1 ? 2 : 4);
    if (file.size() < start) throw cut_short();
    std::size_t length = 0;
    for (std::size_t at = start; at-- > length_at;) length = length << 8U | static_cast<unsigned char>(file[at]);
    if (file.size() - start < length) throw cut_short();
    const std::string_view header = file.substr(start, length);
    return {parse_dtype(after_key(header, "descr")), after_key(header, "fortran_order").starts_with("True"),
            parse_npy_shape(after_key(header, "shape")), file.substr(start + length)};
}

/// How many numbers it holds.
std::size_t checked_length(const NpyHeader& header) {
    auto numbers = static_cast<double>(header.dtype.parts);
    for (const std::size_t extent : header.shape) numbers *= static_cast<double>(extent);
    const double bytes = numbers * static_cast<double>(header.dtype.bytes);
    if (bytes > max_npy_bytes) {
        throw Error(fmt::format("Its shape, ({}), is too large: the limit is {} MB.", fmt::join(header.shape, ", "),
                                max_npy_bytes >> 20U));
    }
    if (bytes > static_cast<double>(header.data.size())) {
        throw Error(fmt::format("It is cut short: its shape, ({}), needs {:.0f} bytes, and it has {}.",
                                fmt::join(header.shape, ", "), bytes, header.data.size()));
    }
    return static_cast<std::size_t>(numbers);
}

std::vector<std::size_t> shape_in_elements(const NpyHeader& header, std::size_t numbers_each) {
    std::vector<std::size_t> shape = header.shape;
    if (header.dtype.parts > 1) shape.push_back(header.dtype.parts);
    if (shape.empty()) shape.push_back(1);
    if (shape.size() == 1 && shape[0] % numbers_each == 0) return {shape[0] / numbers_each};
    if (shape.back() == numbers_each) {
        if (numbers_each > 1) shape.pop_back();
    } else if (numbers_each > 1) {
        throw Error(
            fmt::format("An element has {0} numbers, so its last axis must be {0} long, but its shape is ({1}).",
                        numbers_each, fmt::join(shape, ", ")));
    }
    return shape;
}

/// Where in the file the value lies that comes at `index` in C's order.
std::size_t stored_index(const NpyHeader& header, std::size_t index) {
    if (!header.fortran_order) return index;
    std::size_t stored = 0;
    for (std::size_t axis = header.shape.size(); axis-- > 0; index /= header.shape[axis])
        stored = stored * header.shape[axis] + index % header.shape[axis];
    return stored;
}

ExactNumber npy_number(const NpyHeader& header, std::size_t index) {
    const Dtype& dtype = header.dtype;
    const std::size_t stored = stored_index(header, index / dtype.parts) * dtype.parts + index % dtype.parts;
    std::array<std::byte, sizeof(long double)> bytes{};
    std::memcpy(bytes.data(), &header.data[stored * dtype.bytes], dtype.bytes);
    if (dtype.big_endian) std::reverse(bytes.data(), bytes.data() + dtype.bytes);
    if (dtype.scalar) return scene::load_exactly(*dtype.scalar, bytes.data());
    long double number = 0;
    std::memcpy(&number, bytes.data(), sizeof number);
    return number;
}

NpyElements convert_npy(std::string_view file, const ElementType& element) {
    const NpyHeader header = parse_npy_header(file);
    const std::size_t numbers = checked_length(header);
    const std::vector<scene::NumberSlot> slots = scene::number_slots(element);
    NpyElements result{shape_in_elements(header, slots.size())};
    const std::size_t bytes = numbers / slots.size() * element.bytes;
    if (bytes > max_npy_bytes) {
        throw Error(fmt::format("It is too large: as elements of {} bytes it passes the limit of {} MB.", element.bytes,
                                max_npy_bytes >> 20U));
    }
    result.bytes.resize(bytes);
    std::size_t index = 0;
    try {
        for (; index < numbers; ++index) {
            const scene::NumberSlot& slot = slots[index % slots.size()];
            scene::store_exactly(slot.scalar, npy_number(header, index),
                                 &result.bytes[index / slots.size() * element.bytes + slot.offset]);
        }
    } catch (const Error& error) {
        throw Error(fmt::format("{} It is in element {}.", error.what(), index / slots.size()));
    }
    return result;
}

}  // namespace

NpyElements read_npy(const std::filesystem::path& path, const ElementType& element) {
    const std::string file = read_file(path, max_npy_bytes);
    try {
        return convert_npy(file, element);
    } catch (const Error& error) {
        throw Error(fmt::format("Cannot use {}. {}", path.filename().string(), error.what()));
    }
}

}  // namespace wf::reader
