#include "browser/patch.hpp"

#include <algorithm>

#include "web/picture_parts.hpp"

namespace wf::browser {
namespace {

constexpr std::size_t piece_pixels = 256;

template <typename Byte>
std::span<Byte> piece_at(std::span<Byte> bytes, std::size_t start, std::size_t pixel_bytes) {
    return bytes.subspan(start, std::min(piece_pixels * pixel_bytes, bytes.size() - start));
}

bool is_blank(std::span<const std::byte> bytes) {
    if (bytes.front() != std::byte{}) return false;
    std::byte any{};
    for (const std::byte byte : bytes) any |= byte;
    return any == std::byte{};
}

void write_pieces(web::Archive& archive, std::span<const std::byte> bytes, std::size_t pixel_bytes) {
    std::vector<std::uint32_t> starts;
    for (std::size_t start = 0; start < bytes.size(); start += piece_pixels * pixel_bytes)
        if (!is_blank(piece_at(bytes, start, pixel_bytes))) starts.push_back(static_cast<std::uint32_t>(start));
    archive(starts);
    archive.reserve(starts.size() * piece_pixels * pixel_bytes);
    for (const std::uint32_t start : starts) archive.append(piece_at(bytes, start, pixel_bytes));
}

bool read_pieces(web::Archive& archive, std::span<std::byte> bytes, std::size_t pixel_bytes) {
    std::vector<std::uint32_t> starts;
    archive(starts);
    std::vector<std::byte> piece;
    bool agrees = true;
    for (const std::uint32_t start : starts) {
        const std::span<std::byte> place = piece_at(bytes, start, pixel_bytes);
        if (is_blank(place)) {
            archive.raw(place);
            continue;
        }
        piece.resize(place.size());
        archive.raw(piece);
        for (std::size_t at = 0; at < place.size(); at += pixel_bytes) {
            const std::span<const std::byte> theirs = std::span(piece).subspan(at, pixel_bytes);
            const std::span<std::byte> ours = place.subspan(at, pixel_bytes);
            if (is_blank(theirs)) continue;
            agrees = agrees && (is_blank(ours) || std::ranges::equal(ours, theirs));
            std::ranges::copy(theirs, ours.begin());
        }
    }
    return agrees;
}

}  // namespace

std::vector<std::byte> make_patch(const Layout& layout, std::span<const std::byte> picture,
                                  std::span<const std::byte> heights) {
    web::Archive archive;
    archive.write(layout, !heights.empty());
    write_pieces(archive, picture, layout.format.bytes());
    write_pieces(archive, heights, sizeof(float));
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
    const bool agrees = read_pieces(archive, frame.picture, frame.layout.format.bytes());
    return read_pieces(archive, std::as_writable_bytes(std::span(frame.heights)), sizeof(float)) && agrees;
}

}  // namespace wf::browser
