#pragma once

// What this module's files share of OpenGL. Nothing outside it needs this header.

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>

#include "core/geometry.hpp"
#include "picture/colormap.hpp"
#include "render/gl_api.hpp"
#include "render/handle.hpp"

namespace wf::render {

inline glm::ivec2 to_vector(Size size) { return {size.width, size.height}; }
inline glm::vec4 to_vector(Rgba colour) { return glm::vec4(colour.r, colour.g, colour.b, colour.a) / 255.0F; }

int gl_limit(GLenum name);
bool has_gl_extension(std::string_view name);
/// Throws an Error if GL has refused something since the last check. `what` is what was being made.
void check_gl(std::string_view what);

/// Allocates the 2D texture's first level, clamped at its edges, and leaves it bound.
void allocate_texture(const GlTexture& texture, Size size, GLenum format, GLenum min_filter = GL_NEAREST,
                      GLenum mag_filter = GL_NEAREST);
/// Makes the textures the framebuffer's outputs, in order, and leaves it bound.
void attach(const GlFramebuffer& framebuffer, std::initializer_list<const GlTexture*> textures);
void draw_into(unsigned framebuffer, Size size);
void draw_fullscreen();

/// Sets the state that our passes assume, whatever the UI left behind, and unbinds our objects at the end.
class DrawScope {
  public:
    explicit DrawScope(const GlVertexArray& vertices);
    DrawScope(const DrawScope&) = delete;
    DrawScope& operator=(const DrawScope&) = delete;
    ~DrawScope();
};

/// Fixed for all programs, so that no two samplers of different types ever share a unit.
enum class TextureUnit {
    scratch,
    picture_words,
    height_words,
    colormap,
    overlay_tint,
    border_distances,
    first,
    second,
    third,
    fourth
};

/// A linked program. The setters act on the program in use, and ignore a uniform that it does not have.
class Shader {
  public:
    /// The stages are files of `shaders/`; the fragment stage is several, joined. `defines` goes before both.
    Shader(std::string_view vertex, std::initializer_list<std::string_view> fragment, const std::string& defines);

    void use() const { glUseProgram(program_.name()); }
    void set(const char* name, int value) const { glUniform1i(find(name), value); }
    void set(const char* name, bool value) const { glUniform1i(find(name), value ? 1 : 0); }
    void set(const char* name, TextureUnit unit) const { set(name, static_cast<int>(unit)); }
    void set(const char* name, float value) const { glUniform1f(find(name), value); }
    void set(const char* name, glm::ivec2 value) const { glUniform2i(find(name), value.x, value.y); }
    void set(const char* name, glm::uvec2 value) const { glUniform2ui(find(name), value.x, value.y); }
    void set(const char* name, glm::vec2 value) const { glUniform2fv(find(name), 1, &value.x); }
    void set(const char* name, glm::vec3 value) const { glUniform3fv(find(name), 1, &value.x); }
    void set(const char* name, glm::vec4 value) const { glUniform4fv(find(name), 1, &value.x); }
    void set(const char* name, const glm::mat4& value) const {
        glUniformMatrix4fv(find(name), 1, GL_FALSE, &value[0].x);
    }
    void set(const char* name, TextureUnit unit, const GlTexture& texture, GLenum kind = GL_TEXTURE_2D) const;

  private:
    int find(const char* name) const { return glGetUniformLocation(program_.name(), name); }

    GlProgram program_;
};

/// Programs are specialised by defines, since a CPU that draws pays for every branch, and compiled when first used.
class Shaders {
  public:
    /// Also puts the program in use.
    const Shader& use(std::string_view vertex, std::initializer_list<std::string_view> fragment,
                      const std::string& defines = {});

  private:
    std::map<std::string, Shader> compiled_;
};

}  // namespace wf::render
