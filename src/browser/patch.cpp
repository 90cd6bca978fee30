#include "browser/patch.hpp"

#include <algorithm>
#include <array>

#include "web/picture_parts.hpp"

namespace wf::browser {
namespace {

constexpr std::size_t piece_bytes = 1024;

template <typename Byte>
std::span<Byte> piece_at(std::span<Byte> bytes, std::size_t start) {
    return bytes.subspan(start, std::min(piece_bytes, bytes.size() - start));
}

void write_pieces(web::Archive& archive, std::span<const std::byte> bytes) {
    std::vector<std::uint32_t> starts;
    for (std::size_t start = 0; start < bytes.size(); start += piece_bytes) {
        if (std::ranges::any_of(piece_at(bytes, start), [](std::byte byte) { return byte != std::byte{}; }))
            starts.push_back(static_cast<std::uint32_t>(start));
    }
    archive(starts);
    archive.reserve(starts.size() * piece_bytes);
    for (const std::uint32_t start : starts) archive.append(piece_at(bytes, start));
}

bool read_pieces(web::Archive& archive, std::span<std::byte> bytes) {
    std::vector<std::uint32_t> starts;
    archive(starts);
    std::array<std::uint8_t, piece_bytes> piece{};
    std::uint8_t clash = 0;
    for (const std::uint32_t start : starts) {
        const std::span<std::byte> place = piece_at(bytes, start);
        archive.raw(std::as_writable_bytes(std::span(piece).first(place.size())));
        for (std::size_t at = 0; at < place.size(); ++at) {
            const auto before = static_cast<std::uint8_t>(place[at]);
            clash |= std::min(before, piece[at]) == 0 ? 0 : before ^ piece[at];
            place[at] |= std::byte{piece[at]};
        }
    }
    return clash == 0;
}

}  // namespace

std::vector<std::byte> make_patch(const Layout& layout, std::span<const std::byte> picture,
                                  std::span<const std::byte> heights) {
    web::Archive archive;
    archive.write(layout, !heights.empty());
    write_pieces(archive, picture);
    write_pieces(archive, heights);
    return archive.take_bytes();
}

bool apply_patch(std::span<const std::byte> patch, bool first, Frame& frame) {
    web::Archive archive(patch);
    bool has_heights = false;
    archive(frame.layout, has_heights);
    if (first) {
        frame.picture.assign(frame.layout.picture_bytes(), std::byte{});
        frame.heights.assign(has_heights ? frame.layout.size.area() : 0, 0);
    }
    const bool agrees = read_pieces(archive, frame.picture);
    return read_pieces(archive, std::as_writable_bytes(std::span(frame.heights))) && agrees;
}

}  // namespace wf::browser
