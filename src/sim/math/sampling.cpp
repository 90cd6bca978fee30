#include "sim/math/sampling.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <span>

namespace wf::sim {
namespace {

constexpr int whole_weight = 256;
constexpr std::int64_t beyond_border = -1;

/// The two texels along one axis that a coordinate lies between.
struct Neighbours {
    std::array<std::int64_t, 2> indices{};
    int weight = 0;  ///< Of the second.
};

struct Tap {
    int weight = 0;
    const std::byte* texel = nullptr;  ///< Null beyond a border.
};

std::int64_t addressed(std::int64_t index, std::int64_t size, Texture::Edge edge) {
    if (index >= 0 && index < size) return index;
    if (edge == Texture::Edge::clamp) return index < 0 ? 0 : size - 1;
    if (edge == Texture::Edge::border) return beyond_border;
    const std::int64_t period = edge == Texture::Edge::wrap ? size : 2 * size;
    index = (index % period + period) % period;
    return index < size ? index : period - 1 - index;
}

Neighbours neighbours_of(const SamplePlace& place, std::size_t axis, bool filters) {
    const Texture& texture = place.texture;
    const std::int64_t size = std::array{texture.size.x, texture.size.y, texture.size.z}[axis];
    const bool normalised = texture.normalised || place.cube;
    Texture::Edge edge = texture.edges[axis];
    if (place.cube || (!normalised && edge != Texture::Edge::border)) edge = Texture::Edge::clamp;

    const float given = place.at[axis];
    constexpr double far = 0x1p24;
    // A NaN counts as 0, and so does a subnormal number.
    double at = std::abs(given) >= std::numeric_limits<float>::min() ? std::clamp<double>(given, -far, far) : 0;
    constexpr double fraction_steps = 0x1p21;
    if (normalised) at = std::floor(at * fraction_steps) / fraction_steps * static_cast<double>(size);
    if (!filters) {
        const std::int64_t index = addressed(static_cast<std::int64_t>(std::floor(at)), size, edge);
        return {{index, index}};
    }
    const auto fixed = static_cast<std::int64_t>(std::floor((at - 0.5) * whole_weight + 0.5));
    Neighbours found{{addressed(fixed >> 8, size, edge), addressed((fixed >> 8) + 1, size, edge)},
                     static_cast<int>(fixed & 255)};
    if (edge == Texture::Edge::clamp && found.indices[0] == found.indices[1]) found.weight = 0;
    return found;
}

const std::byte* texel_at(const Texture& texture, const std::byte* texels, std::int64_t x, std::int64_t y,
                          std::int64_t z) {
    if (x == beyond_border || y == beyond_border || z == beyond_border) return nullptr;
    return texels + static_cast<std::size_t>(z * texture.size.y + y) * texture.pitch +
           static_cast<std::size_t>(x) * texture.texel_bytes();
}

const std::byte* noted(const std::byte* texel, UsedTexels* used) {
    if (used != nullptr && texel != nullptr && std::ranges::count(used->texels, texel) == 0)
        used->texels[used->count++] = texel;
    return texel;
}

/// The whole number that stands for 1.
double full_value(wf::Scalar scalar) {
    const bool is_signed = scalar == wf::Scalar::i8 || scalar == wf::Scalar::i16;
    return (1 << (8 * bytes_of(scalar) - (is_signed ? 1 : 0))) - 1;
}

double stored_value(const Texture& texture, const std::byte* texel, std::size_t channel) {
    if (texel != nullptr) return load(texture.scalar, texel + channel * bytes_of(texture.scalar));
    const float border = texture.border[channel];
    if (texture.fractions) return std::round(border * full_value(texture.scalar));
    if (is_real(texture.scalar)) return border;
    return std::bit_cast<std::int32_t>(border);
}

std::uint32_t float_bits(double value) { return std::bit_cast<std::uint32_t>(static_cast<float>(value)); }

std::uint32_t channel_of(const Texture& texture, const std::byte* texel, std::size_t channel) {
    if (std::cmp_greater_equal(channel, texture.channels)) return 0;
    if (texel != nullptr && bytes_of(texture.scalar) == sizeof(std::uint32_t)) {
        std::uint32_t bits = 0;
        std::memcpy(&bits, texel + channel * sizeof bits, sizeof bits);
        return bits;
    }
    const double value = stored_value(texture, texel, channel);
    if (texture.fractions) return float_bits(std::max(value / full_value(texture.scalar), -1.0));
    return is_real(texture.scalar) ? float_bits(value) : static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
}

Texel channels_of(const Texture& texture, const std::byte* texel) {
    return {channel_of(texture, texel, 0), channel_of(texture, texel, 1), channel_of(texture, texel, 2),
            channel_of(texture, texel, 3)};
}

/// The power of two that is `bits` places below the value's leading one.
double unit_below(double value, int bits) { return std::ldexp(1.0, std::ilogb(value) + 1 - bits); }

/// The four texels of a slice are cut to a common scale, four bits finer than the largest of them needs.
double blend_reals(const Texture& texture, std::span<const Tap> taps, std::size_t channel) {
    const int precision = texture.scalar == wf::Scalar::f16 ? 11 : 24;
    double sum = 0;
    for (; !taps.empty(); taps = taps.subspan(4)) {
        std::array<double, 4> values{};
        double largest = 0;
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (taps[i].weight != 0) values[i] = stored_value(texture, taps[i].texel, channel);
            largest = std::max(largest, std::abs(values[i]));
        }
        const double unit = std::isnormal(largest) ? unit_below(largest, precision + 4) : 1;
        for (std::size_t i = 0; i < values.size(); ++i) sum += taps[i].weight * std::trunc(values[i] / unit) * unit;
    }
    if (!std::isnormal(sum)) return sum;
    const double unit = unit_below(sum, precision);
    return std::round(sum / unit) * unit / whole_weight;
}

/// Fractions are blended as numbers of 16 bits.
double blend_fractions(const Texture& texture, std::span<const Tap> taps, std::size_t channel) {
    double sum = 0;
    for (const Tap& tap : taps) sum += tap.weight * stored_value(texture, tap.texel, channel);
    const double full = full_value(texture.scalar);
    const double wide = full == 127 || full == 32767 ? 32767 : 65535;
    return std::max(std::floor(sum * wide / (full * whole_weight) + 0.5) / wide, -1.0);
}

/// Shares a weight out between two neighbours, so that nothing is lost.
std::array<int, 2> shared_out(int weight, const Neighbours& between, bool tie_goes_to_first = false) {
    const int second = (weight * between.weight + (tie_goes_to_first ? 127 : 128)) / whole_weight;
    return {weight - second, second};
}

}  // namespace

Texel sample(const SamplePlace& place) {
    const Texture& texture = place.texture;
    const Neighbours across = neighbours_of(place, 0, texture.filters);
    const Neighbours down = neighbours_of(place, 1, texture.filters);
    const Neighbours deep = place.volume ? neighbours_of(place, 2, texture.filters) : Neighbours{{place.layer}};
    if (!texture.filters)
        return channels_of(
            texture,
            noted(texel_at(texture, place.texels, across.indices[0], down.indices[0], deep.indices[0]), place.used));

    std::array<Tap, 8> all;
    const std::span taps = std::span(all).first(deep.weight == 0 ? 4 : 8);
    for (std::size_t i = 0; i < taps.size(); ++i) {
        const std::size_t z = i / 4, x = i / 2 % 2, y = i % 2;
        taps[i] = {shared_out(shared_out(shared_out(whole_weight, deep)[z], across)[x], down, x == 0)[y],
                   texel_at(texture, place.texels, across.indices[x], down.indices[y], deep.indices[z])};
        if (taps[i].weight != 0) noted(taps[i].texel, place.used);
    }
    Texel result{};
    for (std::size_t channel = 0; std::cmp_less(channel, texture.channels); ++channel)
        result[channel] = float_bits(is_real(texture.scalar) ? blend_reals(texture, taps, channel)
                                                             : blend_fractions(texture, taps, channel));
    return result;
}

Texel gather(const SamplePlace& place, std::size_t channel) {
    const Neighbours across = neighbours_of(place, 0, true);
    const Neighbours down = neighbours_of(place, 1, true);
    const auto corner = [&](std::size_t x, std::size_t y) {
        return channel_of(
            place.texture,
            noted(texel_at(place.texture, place.texels, across.indices[x], down.indices[y], place.layer), place.used),
            channel);
    };
    return {corner(0, 1), corner(1, 1), corner(1, 0), corner(0, 0)};
}

Texel fetch(const Texture& texture, const std::byte* texels, std::array<std::int32_t, 3> at, UsedTexels* used) {
    const auto inside = [](std::int32_t index, std::uint32_t size) { return static_cast<std::uint32_t>(index) < size; };
    if (!inside(at[0], texture.size.x) || !inside(at[1], texture.size.y) || !inside(at[2], texture.size.z)) return {};
    return channels_of(texture, noted(texel_at(texture, texels, at[0], at[1], at[2]), used));
}

void choose_face(SamplePlace& place) {
    const auto [x, y, z] = place.at;
    std::size_t axis = std::abs(y) >= std::abs(x) ? 1 : 0;
    if (std::abs(z) >= std::abs(place.at[axis])) axis = 2;
    const float length = std::abs(place.at[axis]);
    const std::size_t face = 2 * axis + (place.at[axis] < 0 ? 1 : 0);
    const auto [s, t] =
        std::array<std::pair<float, float>, 6>{{{-z, -y}, {z, -y}, {x, z}, {x, -z}, {x, -y}, {-x, -y}}}[face];
    place.at = {(s / length + 1) / 2, (t / length + 1) / 2};
    place.layer += static_cast<std::uint32_t>(face);
    place.cube = true;
}

}  // namespace wf::sim
