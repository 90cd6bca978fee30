#include "picture/glyphs.hpp"

#include <array>
#include <bit>

#include "core/resources.hpp"

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <imstb_truetype.h>

namespace wf {

namespace {

stbtt_fontinfo open_font(std::string_view file) {
    stbtt_fontinfo font{};
    stbtt_InitFont(&font, reinterpret_cast<const unsigned char*>(file.data()), 0);
    return font;
}

const stbtt_fontinfo& font_of(Face face) {
    static const std::array fonts{open_font(font_file(Face::regular)), open_font(font_file(Face::medium)),
                                  open_font(font_file(Face::mono))};
    return fonts.at(static_cast<std::size_t>(face));
}

const stbtt_fontinfo& font_with(char32_t character, Face face) {
    static const stbtt_fontinfo symbols = open_font(symbols_font_file());
    const stbtt_fontinfo& own = font_of(face);
    return character < 128 || stbtt_FindGlyphIndex(&own, static_cast<int>(character)) != 0 ? own : symbols;
}

}  // namespace

std::string_view font_file(Face face) {
    constexpr std::array paths{"fonts/Ubuntu-R.ttf", "fonts/Ubuntu-M.ttf", "fonts/UbuntuMono-R.ttf"};
    return resource(paths.at(static_cast<std::size_t>(face)));
}

std::string_view symbols_font_file() { return resource("fonts/DejaVuSans.ttf"); }

FaceHeights heights_of(Face face) {
    int ascent = 0;
    int descent = 0;
    stbtt_GetFontVMetrics(&font_of(face), &ascent, &descent, nullptr);
    const float scale = stbtt_ScaleForMappingEmToPixels(&font_of(face), 1);
    return {scale * static_cast<float>(ascent), scale * static_cast<float>(ascent - descent)};
}

std::u32string code_points(std::string_view text) {
    std::u32string codes;
    for (const char character : text) {
        const auto byte = static_cast<unsigned char>(character);
        const int ones = std::countl_one(byte);
        if (ones != 1 || codes.empty()) codes.push_back(0);
        codes.back() = codes.back() << 6 | (byte & (0x7FU >> ones));
    }
    return codes;
}

float text_width(std::string_view text, Face face) {
    float width = 0;
    for (const char32_t character : code_points(text)) {
        const stbtt_fontinfo& font = font_with(character, face);
        int advance = 0;
        stbtt_GetCodepointHMetrics(&font, static_cast<int>(character), &advance, nullptr);
        width += stbtt_ScaleForMappingEmToPixels(&font, 1) * static_cast<float>(advance);
    }
    return width;
}

Glyph make_glyph(char32_t character, Face face) {
    const stbtt_fontinfo& font = font_with(character, face);
    const float scale = stbtt_ScaleForMappingEmToPixels(&font, Glyph::em);
    const auto code = static_cast<int>(character);
    Glyph glyph;
    int left = 0;
    int top = 0;
    int advance = 0;
    unsigned char* field = stbtt_GetCodepointSDF(&font, scale, code, Glyph::padding, 128, 128.0F / Glyph::padding,
                                                 &glyph.size.width, &glyph.size.height, &left, &top);
    glyph.distances.assign(field, field + glyph.size.area());
    stbtt_FreeSDF(field, nullptr);
    stbtt_GetCodepointHMetrics(&font, code, &advance, nullptr);
    glyph.offset = {static_cast<float>(left), static_cast<float>(top)};
    glyph.advance = scale * static_cast<float>(advance);
    return glyph;
}

}  // namespace wf
