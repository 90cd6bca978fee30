#pragma once

#include <array>
#include <map>
#include <string_view>
#include <vector>

#include "picture/glyphs.hpp"
#include "render/gl.hpp"

namespace wf::render {

/// Smooth lines and text over the 3D view. Points are in pixels of the whole output, with the device depth as z.
class LabelBatch {
  public:
    LabelBatch();

    void clear(glm::vec2 pixels);
    /// Hidden where the surface is nearer.
    void line(glm::vec3 from, glm::vec3 to, float width, glm::vec4 colour);
    /// The width and the height of a line of ASCII text.
    glm::vec2 measure(std::string_view text, float size);
    /// Always in front. `grown` widens the strokes by that many ems on each side.
    void text(std::string_view text, glm::vec2 centre, float size, glm::vec4 colour, float grown = 0);
    void draw(Shaders& shaders, const glm::mat4& to_tile) const;

  private:
    struct Vertex {
        glm::vec3 position;
        glm::vec4 shape;
        glm::vec4 colour;
    };

    const Glyph& glyph(char character);
    void quad(std::array<Vertex, 4> corners);

    glm::vec2 pixels_{1};
    std::vector<Vertex> vertices_;
    std::map<char, Glyph> glyphs_;
    GlTexture atlas_;
    GlBuffer buffer_;
    GlVertexArray layout_;
};

}  // namespace wf::render
