#pragma once

#include <cstdint>
#include <vector>

#include <string>
#include <string_view>
#include "core/geometry.hpp"

namespace wf {

/// The interface's fonts. Each also has DejaVu Sans's symbols.
enum class Face { regular, medium, mono };

/// The bytes of its font file.
std::string_view font_file(Face face);
std::string_view symbols_font_file();

/// In ems.
struct FaceHeights {
    float ascent = 0;
    float line = 0;  ///< From the ascent to the descent.
};

FaceHeights heights_of(Face face);

std::u32string code_points(std::string_view text);

/// Of UTF-8 text, in ems.
float text_width(std::string_view text, Face face = Face::regular);

/// A character of the interface's font as a distance field, which stays sharp at any size. Lengths are in texels.
struct Glyph {
    static constexpr float em = 32;
    static constexpr int padding = 4;    ///< The field falls from 128 at the outline to 0 at this distance.
    static constexpr float rim = 0.07F;  ///< In ems: how far a rim around the outline reaches, well within the field.

    Size size;
    std::vector<std::uint8_t> distances;
    Point offset;  ///< From the pen, on the baseline, to the top left corner.
    float advance = 0;
};

Glyph make_glyph(char32_t character, Face face = Face::regular);

}  // namespace wf
