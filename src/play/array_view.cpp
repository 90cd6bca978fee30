#include "play/array_view.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "play/trial.hpp"

namespace wf::play {
namespace {

Member shown_member(const Array& array) {
    const std::vector<Member>& members = array.element.members;
    Member member = members.empty() ? Member{.scalar = Scalar::u8} : members[0];
    if (members.size() > 1 || member.components < 3) member.components = 1;
    if (member.scalar == Scalar::boolean) member.scalar = Scalar::u8;
    return member;
}

}  // namespace

Layout layout_of(const Array& array) {
    const Member member = shown_member(array);
    Layout layout{.size = view_size(array),
                  .format = array.pixels.value_or(PixelFormat{member.scalar, member.components}),
                  .of_array = true};
    layout.size.height = std::min(layout.size.height, max_picture_side);
    if (array.count() < layout.size.area()) layout.length = array.count();
    return layout;
}

void lay_out(const Array& array, std::vector<std::byte>& bytes) {
    const Layout layout = layout_of(array);
    const std::size_t pixel = layout.format.bytes();
    if (pixel != array.element.bytes) {
        const std::size_t offset = shown_member(array).offset;
        for (std::size_t index = 0; index < layout.count(); ++index)
            std::memmove(&bytes[index * pixel], &bytes[index * array.element.bytes + offset], pixel);
    }
    bytes.resize(layout.count() * pixel);
    bytes.resize(layout.picture_bytes());
}

Range range_holding(std::span<const std::byte> picture, Scalar element) {
    double low = 0;
    double high = 0;
    for (std::size_t at = 0; at < picture.size(); at += bytes_of(element)) {
        const double value = load(element, &picture[at]);
        if (!std::isfinite(value)) continue;
        low = std::min(low, value);
        high = std::max(high, value);
    }
    if (low == high) return {0, 1};
    if (element == Scalar::u8 && high > 100) return {0, 255};
    return {low < 0 ? -round_bound(-low) : 0, round_bound(high)};
}

}  // namespace wf::play
