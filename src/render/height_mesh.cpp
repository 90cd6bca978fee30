#include "render/height_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "render/number_scale.hpp"

namespace wf::render {
namespace {

constexpr int survey_taps = 24;
constexpr GLenum max_anisotropy = 0x84FE;
constexpr std::uint32_t restart_index = 0xFFFFFFFF;

/// One triangle strip for each row of cells.
std::vector<std::uint32_t> strip_indices(Size mesh) {
    std::vector<std::uint32_t> indices;
    indices.reserve(2 * mesh.area() + static_cast<std::size_t>(mesh.height));
    for (int y = 0; y + 1 < mesh.height; ++y) {
        for (int x = 0; x < mesh.width; ++x) {
            indices.push_back(y * mesh.width + x);
            indices.push_back((y + 1) * mesh.width + x);
        }
        indices.push_back(restart_index);
    }
    return indices;
}

void generate_mipmaps(const GlTexture& texture) {
    glBindTexture(GL_TEXTURE_2D, texture.name());
    glGenerateMipmap(GL_TEXTURE_2D);
}

}  // namespace

int HeightMesh::decimation(Size picture) const {
    return divide_up(std::max(picture.width, picture.height), quality_.detail_side);
}

float HeightMesh::mesh_lod() const {
    return std::max(std::log2(static_cast<float>(detail_size_.width) / static_cast<float>(mesh_size_.width)) - 0.5F,
                    0.0F);
}

void HeightMesh::reshape(Size picture) {
    if (picture == picture_size_) return;
    const int step = decimation(picture);
    detail_size_ = {divide_up(picture.width, step), divide_up(picture.height, step)};
    survey_size_ = {divide_up(detail_size_.width, survey_taps), divide_up(detail_size_.height, survey_taps)};
    // A small picture gets a vertex at each pixel's centre and corners.
    const double density = std::min(2.0, (quality_.mesh_side - 1.0) / std::max(picture.width, picture.height));
    const auto vertices = [density](int side) {
        return std::max(static_cast<int>(std::lround(side * density)), 1) + 1;
    };
    mesh_size_ = {vertices(picture.width), vertices(picture.height)};
    const int spacing = divide_up(std::max(mesh_size_.width, mesh_size_.height) - 1, quality_.shadow_side);
    shade_size_ = {divide_up(mesh_size_.width - 1, spacing) + 1, divide_up(mesh_size_.height - 1, spacing) + 1};

    for (const GlTexture& partial : partials_) allocate_texture(partial, survey_size_, GL_RGBA32F);
    const auto allocate_filtered = [this](const GlTexture& texture, GLenum format) {
        allocate_texture(texture, detail_size_, format, quality_.mipmaps ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR,
                         GL_LINEAR);
        if (!quality_.mipmaps) return;
        glGenerateMipmap(GL_TEXTURE_2D);
        if (quality_.anisotropic && has_gl_extension("GL_EXT_texture_filter_anisotropic")) {
            glTexParameterf(GL_TEXTURE_2D, max_anisotropy, 8);
        }
    };
    allocate_filtered(colours_, GL_RGBA8);
    allocate_filtered(levels_, WF_WEBGL == 0 || has_gl_extension("GL_OES_texture_float_linear") ? GL_R32F : GL_R16F);
    allocate_filtered(slopes_, GL_RG16F);
    allocate_texture(shades_, shade_size_, GL_RG16F, GL_LINEAR, GL_LINEAR);
    attach(survey_pass_, {&partials_[0], &partials_[1], &partials_[2], &partials_[3]});
    attach(resolve_pass_, {&colours_, &levels_});
    attach(slope_pass_, {&slopes_});
    attach(shade_pass_, {&shades_});

    const std::vector<std::uint32_t> indices = strip_indices(mesh_size_);
    index_count_ = static_cast<int>(indices.size());
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.name());
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, std::ssize(indices) * 4, indices.data(), GL_STATIC_DRAW);
    check_gl("the 3D mesh");
    picture_size_ = picture;
}

ChannelRanges HeightMesh::measure_ranges(Shaders& shaders, const Picture& picture, const View& view) {
    reshape(picture.layout().size);
    const Shader& shader = shaders.use("fullscreen.vert", {"numbers.glsl", "picture.glsl", "ranges.frag"},
                                       PictureInput::defines(picture, view));
    input_.bind(shader, picture, view);
    shader.set("stride", decimation(picture_size_));
    shader.set("taps", survey_taps);
    draw_into(survey_pass_.name(), survey_size_);
    draw_fullscreen();

    std::array<std::vector<glm::vec4>, 4> read;
    for (GLenum i = 0; i < read.size(); ++i) {
        read[i].resize(survey_size_.area());
        glReadBuffer(GL_COLOR_ATTACHMENT0 + i);
        glReadPixels(0, 0, survey_size_.width, survey_size_.height, GL_RGBA, GL_FLOAT, read[i].data());
    }
    const auto& [lowest, highest, means, mean_squares] = read;
    const NumberScale scale(picture.layout(), view);
    ChannelRanges result;
    for (int channel = 0; channel < 4; ++channel) {
        ChannelRange& found = result[channel];
        double mean = 0;
        double mean_square = 0;
        for (std::size_t cell = 0; cell < lowest.size(); ++cell) {
            if (lowest[cell][channel] > highest[cell][channel]) continue;  // It has no finite value.
            found.lowest = std::min(found.lowest, scale.value_of(lowest[cell][channel]));
            found.highest = std::max(found.highest, scale.value_of(highest[cell][channel]));
            mean += means[cell][channel] / static_cast<double>(lowest.size());
            mean_square += mean_squares[cell][channel] / static_cast<double>(lowest.size());
        }
        if (found.highest > found.lowest) found.variance = mean_square - mean * mean;
    }
    return result;
}

void HeightMesh::build(Shaders& shaders, const Picture& picture, const View& view, const HeightAxis& axis,
                       const SurfaceSpace& space) {
    reshape(picture.layout().size);
    const glm::vec2 detail = to_vector(detail_size_);

    const int taps = std::min(decimation(picture_size_), quality_.mipmaps ? 8 : 1);
    const Shader& resolve =
        shaders.use("fullscreen.vert", {"numbers.glsl", "picture.glsl", "resolve.frag"},
                    PictureInput::defines(picture, view) + "#define TAPS " + std::to_string(taps) + "\n");
    input_.bind(resolve, picture, view);
    resolve.set("footprint", glm::vec2(to_vector(picture_size_)) / detail);
    resolve.set("channel", axis.channel());
    resolve.set("height_range", NumberScale(picture.layout(), view).offset_and_factor(axis.range()));
    draw_into(resolve_pass_.name(), detail_size_);
    draw_fullscreen();

    draw_into(slope_pass_.name(), detail_size_);
    const bool stepped = !picture.layout().has_heights && !is_real(picture.layout().format.element);
    const Shader& slope =
        shaders.use("fullscreen.vert", {"slopes.frag"}, stepped ? "#define STEPPED 1\n" : "#define STEPPED 0\n");
    slope.set("reach", stepped ? divide_up(std::max(detail_size_.width, detail_size_.height), 240) : 1);
    slope.set("levels", TextureUnit::first, levels_);
    slope.set("texel_size", 2.0F * glm::vec2(space.extent.x, space.extent.z) / detail);
    draw_fullscreen();

    draw_into(shade_pass_.name(), shade_size_);
    if (quality_.mipmaps) {
        generate_mipmaps(colours_);
        generate_mipmaps(slopes_);
        if (mesh_lod() > 0) generate_mipmaps(levels_);
    }
    const Shader& shade =
        shaders.use("fullscreen.vert", {"shade.frag"}, "#define TAPS " + std::to_string(quality_.shadow_taps) + "\n");
    shade.set("levels", TextureUnit::first, levels_);
    shade.set("shade_size", to_vector(shade_size_));
    shade.set("mesh_lod", mesh_lod());
    shade.set("extent", space.extent);
    shade.set("key_light", space.key_light);
    draw_fullscreen();
}

void HeightMesh::bind(const Shader& shader) const {
    shader.set("shades", TextureUnit::first, shades_);
    shader.set("colours", TextureUnit::second, colours_);
    shader.set("slopes", TextureUnit::third, slopes_);
    shader.set("levels", TextureUnit::fourth, levels_);
    shader.set("mesh_lod", mesh_lod());
    shader.set("mesh_size", to_vector(mesh_size_));
}

void HeightMesh::draw_mesh() const {
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices_.name());
#if !WF_WEBGL  // There it is always on.
    glEnable(GL_PRIMITIVE_RESTART);
    glPrimitiveRestartIndex(restart_index);
#endif
    glDrawElements(GL_TRIANGLE_STRIP, index_count_, GL_UNSIGNED_INT, nullptr);
#if !WF_WEBGL
    glDisable(GL_PRIMITIVE_RESTART);
#endif
}

}  // namespace wf::render
