#pragma once

#include <optional>
#include <string_view>

#include "picture/colormap.hpp"

namespace wf {

enum class Theme { dark, light };

/// Reads `dark` or `light`. Throws Error.
Theme parse_theme(std::string_view text);
std::string_view to_string(Theme theme);

inline constexpr Rgba white_background{255, 255, 255};
inline constexpr Rgba no_background{0, 0, 0, 0};

/// Reads `white`, `transparent` or `#RRGGBB`. Throws Error.
Rgba parse_background(std::string_view text);

/// The colours of the words and lines that are drawn on a backdrop.
struct Ink {
    Rgba title;
    Rgba text;
    Rgba line;
};

/// What the views show around the picture.
struct Backdrop {
    /// Opaque, or with an alpha of 0. A transparent one holds the colour that its ink is meant for.
    Rgba colour{11, 13, 18};

    static Backdrop of(Theme theme);
    /// A `background` replaces the theme's. A transparent one with no theme is taken to end up on white paper.
    static Backdrop of(std::optional<Theme> theme, std::optional<Rgba> background);

    bool transparent() const { return colour.a == 0; }
    /// Whether dark ink reads better on it than light ink.
    bool light() const;
    /// Its words have a contrast of at least 4.5 to 1, whatever the colour.
    Ink ink() const;
    bool operator==(const Backdrop&) const = default;
};

/// `over` on top of `under`, by its alpha times `cover`. Neither is premultiplied.
Rgba blended(Rgba under, Rgba over, float cover = 1);

/// From 1 to 21, as the web's accessibility guidelines define it. Alpha is ignored.
double contrast(Rgba first, Rgba second);

}  // namespace wf
