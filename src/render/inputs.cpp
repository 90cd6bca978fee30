#include "render/inputs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "render/number_scale.hpp"

namespace wf::render {
namespace {

std::vector<Rgba> premultiplied(std::vector<Rgba> colours) {
    for (Rgba& colour : colours) {
        colour.r = static_cast<std::uint8_t>((colour.r * colour.a + 127) / 255);
        colour.g = static_cast<std::uint8_t>((colour.g * colour.a + 127) / 255);
        colour.b = static_cast<std::uint8_t>((colour.b * colour.a + 127) / 255);
    }
    return colours;
}

}  // namespace

std::string PictureInput::defines(const Picture& picture, const View& view) {
    using enum Scalar;
    const Layout& layout = picture.layout();
    const auto [element, channels, bgr] = layout.format;
    return fmt::format(
        "#define BITS {}\n#define REAL {:d}\n#define SIGNED {:d}\n#define CHANNELS {}\n#define BGR {:d}\n"
        "#define FULL_SCALE {:.0f}\n#define HEIGHTS {:d}\n#define PAGED {:d}\n#define SHORT_ROW {:d}\n"
        "#define SHIFTED {:d}\n",
        8 * bytes_of(element), is_real(element), element == i8 || element == i16 || element == i32 || element == i64,
        channels, bgr, full_scale(element), layout.has_heights, picture.paged(), layout.length > 0,
        NumberScale(layout, view).shifted());
}

void PictureInput::bind(const Shader& shader, const Picture& picture, const View& view) {
    if (view.colormap != colormap_name_) {
        const Colormap::Table& table = Colormap::named(view.colormap).table();
        allocate_texture(colormap_, {Colormap::table_size, 1}, GL_RGBA8);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, Colormap::table_size, 1, GL_RGBA, GL_UNSIGNED_BYTE, table.data());
        colormap_name_ = view.colormap;
    }
    const Layout& layout = picture.layout();
    picture.bind_picture(static_cast<int>(TextureUnit::picture_words));
    if (layout.has_heights) picture.bind_heights(static_cast<int>(TextureUnit::height_words));
    shader.set("picture_words", TextureUnit::picture_words);
    shader.set("height_words", TextureUnit::height_words);
    shader.set("colormap", TextureUnit::colormap, colormap_);
    shader.set("picture_size", to_vector(layout.size));
    shader.set("flip", view.flip);
    shader.set("element_count", static_cast<int>(layout.count()));
    const NumberScale scale(layout, view);
    shader.set("number_origin", scale.origin_words());
    shader.set("number_unit", scale.unit_exponent());
    shader.set("colour_range", scale.offset_and_factor(view.range.value_or(layout.range)));
}

void OverlayInput::update(const std::shared_ptr<const OverlayLayer>& layer) {
    if (layer == layer_) return;
    layer_ = layer;
    if (!layer) return;
    const int limit = gl_limit(GL_MAX_TEXTURE_SIZE);
    size_ = {std::min(layer->size.width, limit), std::min(layer->size.height, limit)};
    if (!layer->tint.empty()) {
        allocate_texture(tint_, size_, GL_RGBA8, GL_LINEAR_MIPMAP_LINEAR);
        glPixelStorei(GL_UNPACK_ROW_LENGTH, layer->size.width);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, size_.width, size_.height, GL_RGBA, GL_UNSIGNED_BYTE,
                        premultiplied(layer->tint).data());
        glGenerateMipmap(GL_TEXTURE_2D);
    }
    glBindTexture(GL_TEXTURE_2D_ARRAY, distances_.name());
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8UI, size_.width, size_.height, border_count(), 0, GL_RGBA_INTEGER,
                 GL_UNSIGNED_BYTE, nullptr);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, layer->size.width);
    for (int level = 0; level < border_count(); ++level) {
        glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, level, size_.width, size_.height, 1, GL_RGBA_INTEGER,
                        GL_UNSIGNED_BYTE, border_distances(layer->borders[level], layer->size).data());
    }
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    check_gl("the overlay");
}

int OverlayInput::border_count() const {
    return layer_ ? std::min(static_cast<int>(layer_->borders.size()), OverlayLayer::max_borders) : 0;
}

std::string OverlayInput::defines() const {
    return fmt::format("#define TINT {:d}\n#define HATCHED {:d}\n#define BORDERS {}\n", layer_ && !layer_->tint.empty(),
                       layer_ && layer_->hatched, border_count());
}

void OverlayInput::bind(const Shader& shader, float line_scale, float hatch_spacing) const {
    shader.set("hatch_gain", OverlayLayer::hatch_gain);
    shader.set("hatch_spacing", hatch_spacing);
    shader.set("overlay_tint", TextureUnit::overlay_tint, tint_);
    shader.set("border_distances", TextureUnit::border_distances, distances_, GL_TEXTURE_2D_ARRAY);
    shader.set("overlay_size", glm::vec2(to_vector(size_)));
    for (int level = 0; level < border_count(); ++level) {
        const auto& [regions, colour, width] = layer_->borders[level];
        shader.set(fmt::format("border_colours[{}]", level).c_str(), to_vector(colour));
        shader.set(fmt::format("border_widths[{}]", level).c_str(), width * line_scale);
    }
}

}  // namespace wf::render
