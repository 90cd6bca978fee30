#include "widgets/drawing_painter.hpp"

#include <cfloat>
#include <cmath>

#include "widgets/texture.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {

void DrawingPainter::paint(const Drawing& drawing, ImVec2 corner, float density) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const auto at = [&](float x, float y) { return ImVec2(corner.x + x / density, corner.y + y / density); };
    const auto clip = [&](Area area) { draw.PushClipRect(at(area.left, area.top), at(area.right, area.bottom), true); };
    auto old_textures = std::exchange(textures_, {});

    clip(drawing.whole());
    for (const Drawing::Shape& shape : drawing.shapes()) {
        if (const auto* fill = std::get_if<Drawing::Fill>(&shape)) {
            draw.AddRectFilled(at(fill->area.left, fill->area.top), at(fill->area.right, fill->area.bottom),
                               to_colour(fill->colour));
        } else if (const auto* words = std::get_if<Drawing::Words>(&shape)) {
            const Lettering& lettering = words->lettering;
            // ImGui gives a font's size from its ascent to its descent, in whole units.
            const FaceHeights heights = heights_of(lettering.face);
            const float size = std::max(std::floor(lettering.em * heights.line / density + 0.25F), 1.0F);
            ImFont& font = *ImGui::GetIO().Fonts->Fonts[static_cast<int>(lettering.face)];
            ImVec2 place = at(words->pen.x, words->pen.y);
            if (lettering.align != 0)
                place.x -= lettering.align * font.CalcTextSizeA(size, FLT_MAX, 0, words->text.c_str()).x;
            draw.AddText(&font, size, {std::round(place.x), place.y - font.GetFontBaked(size)->Ascent},
                         to_colour(lettering.colour), words->text.c_str());
        } else if (const auto* line = std::get_if<Drawing::Line>(&shape)) {
            draw.PathLineTo(at(line->from.x, line->from.y));
            draw.PathLineTo(at(line->to.x, line->to.y));
            draw.PathStroke(to_colour(line->colour), 0, line->width / density);
        } else if (const auto* pixels = std::get_if<Drawing::Pixels>(&shape)) {
            if (auto kept = old_textures.extract(pixels->image))
                textures_.insert(std::move(kept));
            else
                textures_.emplace(pixels->image, texture_of(*pixels->image, Smoothing::off));
            draw.AddImage(static_cast<ImTextureID>(textures_.at(pixels->image).texture()),
                          at(pixels->area.left, pixels->area.top), at(pixels->area.right, pixels->area.bottom));
        } else {
            draw.PopClipRect();
            clip(std::get<Drawing::Clip>(shape).area);
        }
    }
    draw.PopClipRect();
}

}  // namespace wf::ui
