#include "render/label_batch.hpp"

#include <cstddef>
#include <glm/geometric.hpp>

namespace wf::render {
namespace {

constexpr int atlas_cell = 48;
constexpr int atlas_columns = 16;
constexpr Size atlas_size{atlas_cell * atlas_columns, atlas_cell * 8};
constexpr float digit_height = 0.7F;  // In ems.

glm::ivec2 cell_of(char character) {
    return atlas_cell * glm::ivec2(character % atlas_columns, character / atlas_columns);
}

}  // namespace

LabelBatch::LabelBatch() {
    allocate_texture(atlas_, atlas_size, GL_R8, GL_LINEAR, GL_LINEAR);
    const std::vector<std::uint8_t> blank(atlas_size.area());
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, atlas_size.width, atlas_size.height, GL_RED, GL_UNSIGNED_BYTE,
                    blank.data());

    glBindVertexArray(layout_.name());
    glBindBuffer(GL_ARRAY_BUFFER, buffer_.name());
    const auto attribute = [](GLuint index, GLint floats, std::size_t offset) {
        glEnableVertexAttribArray(index);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes an offset in the place of a pointer.
        glVertexAttribPointer(index, floats, GL_FLOAT, GL_FALSE, sizeof(Vertex), reinterpret_cast<void*>(offset));
    };
    attribute(0, 3, offsetof(Vertex, position));
    attribute(1, 4, offsetof(Vertex, shape));
    attribute(2, 4, offsetof(Vertex, colour));
    glBindVertexArray(0);
}

void LabelBatch::clear(glm::vec2 pixels) {
    pixels_ = pixels;
    vertices_.clear();
}

const Glyph& LabelBatch::glyph(char character) {
    if (const auto found = glyphs_.find(character); found != glyphs_.end()) return found->second;
    const Glyph& made = glyphs_[character] = make_glyph(static_cast<char32_t>(character));
    const glm::ivec2 cell = cell_of(character);
    glBindTexture(GL_TEXTURE_2D, atlas_.name());
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexSubImage2D(GL_TEXTURE_2D, 0, cell.x, cell.y, made.size.width, made.size.height, GL_RED, GL_UNSIGNED_BYTE,
                    made.distances.data());
    glPixelStorei(GL_UNPACK_ALIGNMENT, 4);
    return made;
}

void LabelBatch::quad(std::array<Vertex, 4> corners) {
    for (Vertex& corner : corners) {
        corner.position = {2.0F * glm::vec2(corner.position) / pixels_ - 1.0F, corner.position.z};
    }
    for (const int index : {0, 1, 2, 2, 1, 3}) vertices_.push_back(corners[index]);
}

void LabelBatch::line(glm::vec3 from, glm::vec3 to, float width, glm::vec4 colour) {
    const glm::vec2 along = to - from;
    if (glm::length(along) < 0.01F) return;
    const float reach = width / 2 + 1;
    const glm::vec3 across = reach * glm::normalize(glm::vec3(-along.y, along.x, 0));
    const glm::vec4 left{-reach, width / 2, 0, 0};
    const glm::vec4 right{reach, width / 2, 0, 0};
    quad({{{from - across, left, colour},
           {from + across, right, colour},
           {to - across, left, colour},
           {to + across, right, colour}}});
}

glm::vec2 LabelBatch::measure(std::string_view text, float size) {
    float width = 0;
    for (const char character : text) width += glyph(character).advance;
    return {width * size / Glyph::em, digit_height * size};
}

void LabelBatch::text(std::string_view text, glm::vec2 centre, float size, glm::vec4 colour, float grown) {
    const float scale = size / Glyph::em;
    glm::vec2 pen = centre + measure(text, size) * glm::vec2(-0.5F, 0.5F);
    for (const char character : text) {
        const Glyph& shape = glyph(character);
        const auto corner = [&](int x, int y) {
            const glm::vec2 texel = to_vector(shape.size) * glm::ivec2(x, y);
            const glm::vec2 uv = (glm::vec2(cell_of(character)) + texel) / glm::vec2(to_vector(atlas_size));
            return Vertex{{pen + (glm::vec2(shape.offset.x, shape.offset.y) + texel) * scale, -0.999F},
                          {uv, 2 * Glyph::padding * scale, grown * size},
                          colour};
        };
        quad({corner(0, 0), corner(1, 0), corner(0, 1), corner(1, 1)});
        pen.x += shape.advance * scale;
    }
}

void LabelBatch::draw(Shaders& shaders, const glm::mat4& to_tile) const {
    if (vertices_.empty()) return;
    const Shader& shader = shaders.use("labels.vert", {"labels.frag"});
    shader.set("to_tile", to_tile);
    shader.set("glyphs", TextureUnit::first, atlas_);
    const auto previous = static_cast<GLuint>(gl_limit(GL_VERTEX_ARRAY_BINDING));
    glBindVertexArray(layout_.name());
    glBindBuffer(GL_ARRAY_BUFFER, buffer_.name());
    glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(vertices_.size() * sizeof(Vertex)), vertices_.data(),
                 GL_STREAM_DRAW);
    glEnable(GL_BLEND);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(GL_FALSE);
    glDrawArrays(GL_TRIANGLES, 0, static_cast<GLsizei>(vertices_.size()));
    glDepthMask(GL_TRUE);
    glDisable(GL_BLEND);
    glBindVertexArray(previous);
}

}  // namespace wf::render
