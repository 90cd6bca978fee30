#include "export/npy.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <vector>

namespace wf::output {

static_assert(std::endian::native == std::endian::little);

std::string npy_header(const Layout& layout, std::optional<std::int64_t> frames) {
    using enum Scalar;
    const PixelFormat format = layout.has_heights ? PixelFormat{f32, 1} : layout.format;
    std::vector<std::int64_t> shape{layout.size.height, layout.size.width};
    if (frames) shape.insert(shape.begin(), *frames);
    if (format.channels > 1) shape.push_back(format.channels);
    const char* type = format.element == u8 ? "|u1" : format.element == i32 ? "<i4" : "<f4";
    const std::string description =
        fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", type, fmt::join(shape, ", "));
    // The data starts at a multiple of 64 bytes. Ten come before the description, and a new line ends it.
    constexpr int length = 128 - 10;
    return "\x93NUMPY" + std::string{1, 0, length, 0} + fmt::format("{:<{}}\n", description, length - 1);
}

std::string_view npy_data(const Frame& frame) {
    const auto bytes = frame.layout.has_heights ? std::as_bytes(std::span(frame.heights)) : std::span(frame.picture);
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace wf::output
