#include "picture/glyphs.hpp"

#include "core/resources.hpp"

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <imstb_truetype.h>

namespace wf {

Glyph make_glyph(char32_t character) {
    stbtt_fontinfo font{};
    stbtt_InitFont(&font, reinterpret_cast<const unsigned char*>(resource("fonts/Ubuntu-R.ttf").data()), 0);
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
