#include "picture/backdrop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"

namespace wf {
namespace {

constexpr Rgba blackest_ink{0, 0, 0};
constexpr Rgba whitest_ink{255, 255, 255};

double relative_luminance(Rgba colour) {
    const auto linear = [](std::uint8_t level) {
        const double value = level / 255.0;
        return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
    };
    return 0.2126 * linear(colour.r) + 0.7152 * linear(colour.g) + 0.0722 * linear(colour.b);
}

}  // namespace

Theme parse_theme(std::string_view text) {
    for (const Theme theme : {Theme::dark, Theme::light}) {
        if (lowercase(text) == to_string(theme)) return theme;
    }
    throw Error(fmt::format("There is no theme '{}'. Choose from dark, light.", text));
}

std::string_view to_string(Theme theme) { return theme == Theme::dark ? "dark" : "light"; }

Rgba parse_background(std::string_view text) {
    if (lowercase(text) == "white") return white_background;
    if (lowercase(text) == "transparent") return no_background;
    std::uint32_t bits = 0;
    if (text.size() != 7 || text.front() != '#' ||
        std::from_chars(&text[1], text.data() + 7, bits, 16).ptr != text.data() + 7) {
        throw Error(
            fmt::format("'{}' is not a background: write white, transparent, or a colour such as '#203040'.", text));
    }
    return {static_cast<std::uint8_t>(bits >> 16), static_cast<std::uint8_t>(bits >> 8),
            static_cast<std::uint8_t>(bits)};
}

Backdrop Backdrop::of(Theme theme) { return theme == Theme::dark ? Backdrop{} : Backdrop{{247, 248, 250}}; }

Backdrop Backdrop::of(std::optional<Theme> theme, std::optional<Rgba> background) {
    if (!background) return of(theme.value_or(Theme::dark));
    if (background->a != 0) return {*background};
    Backdrop clear = theme == Theme::dark ? Backdrop{} : Backdrop{white_background};
    clear.colour.a = 0;
    return clear;
}

bool Backdrop::light() const { return contrast(colour, blackest_ink) > contrast(colour, whitest_ink); }

Ink Backdrop::ink() const {
    const Ink usual = light() ? Ink{{16, 20, 28}, {48, 55, 68}, {84, 93, 110}}
                              : Ink{{242, 245, 250}, {194, 201, 217}, {158, 168, 189}};
    if (contrast(usual.line, colour) >= 4.5) return usual;
    const Rgba strongest = light() ? blackest_ink : whitest_ink;
    return {strongest, strongest, strongest};
}

Rgba blended(Rgba under, Rgba over, float cover) {
    const float alpha = cover * static_cast<float>(over.a) / 255;
    if (alpha <= 0) return under;
    const float both = std::lerp(static_cast<float>(under.a) / 255, 1.0F, alpha);
    const auto mix = [share = alpha / both](int from, int to) {
        return static_cast<std::uint8_t>(from + std::lrint(share * static_cast<float>(to - from)));
    };
    return {mix(under.r, over.r), mix(under.g, over.g), mix(under.b, over.b),
            static_cast<std::uint8_t>(std::lrint(255 * both))};
}

double contrast(Rgba first, Rgba second) {
    const double one = relative_luminance(first) + 0.05;
    const double other = relative_luminance(second) + 0.05;
    return std::max(one / other, other / one);
}

}  // namespace wf
