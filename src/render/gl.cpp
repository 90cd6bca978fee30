#include "render/gl.hpp"

#include <fmt/format.h>

#include <array>
#include <vector>

#include "core/error.hpp"
#include "core/resources.hpp"
#include "core/text.hpp"
#include "render/context.hpp"

namespace wf::render {
namespace {

constexpr std::string_view shader_head =
    WF_WEBGL != 0 ? "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;\n"
                    "precision highp usampler2D;\nprecision highp usampler2DArray;\n"
                  : "#version 330 core\n";

/// The channels and the type that go with a texture's format. WebGL insists on them even where there is no data.
std::pair<GLenum, GLenum> upload_form(GLenum format) {
    switch (format) {
    case GL_RGBA32UI: return {GL_RGBA_INTEGER, GL_UNSIGNED_INT};
    case GL_RGBA32F: return {GL_RGBA, GL_FLOAT};
    case GL_RG16F: return {GL_RG, GL_FLOAT};
    case GL_R16F:
    case GL_R32F: return {GL_RED, GL_FLOAT};
    case GL_R8: return {GL_RED, GL_UNSIGNED_BYTE};
    default: return {GL_RGBA, GL_UNSIGNED_BYTE};
    }
}

void attach_stage(GLuint program, GLenum space, std::initializer_list<std::string_view> files,
                  const std::string& defines) {
    std::string source = std::string(shader_head) + defines;
    for (const std::string_view file : files) source += resource(fmt::format("shaders/{}", file));
    const GLuint shader = glCreateShader(space);
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);

    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    std::array<char, 2048> log{};
    if (compiled == 0) glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    glDeleteShader(shader);  // It lasts as long as the program.
    if (compiled == 0)
        throw Error(fmt::format("The graphics driver cannot compile {}: {}", *std::rbegin(files), log.data()));
}

}  // namespace

bool is_software_renderer(std::string_view name) {
    constexpr std::array words{"llvmpipe", "softpipe", "swrast", "swiftshader", "software", "basic render"};
    return std::ranges::any_of(
        words, [lower = lowercase(name)](const char* word) { return lower.find(word) != std::string::npos; });
}

int gl_limit(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

bool has_gl_extension(std::string_view name) {
    for (int index = 0; index < gl_limit(GL_NUM_EXTENSIONS); ++index)
        if (name == reinterpret_cast<const char*>(glGetStringi(GL_EXTENSIONS, index))) return true;
    return false;
}

void check_gl(std::string_view what) {
    const GLenum error = glGetError();
    if (error == GL_OUT_OF_MEMORY) throw Error(fmt::format("There is not enough graphics memory for {}.", what));
    if (error != GL_NO_ERROR) throw Error(fmt::format("OpenGL refused {} (error 0x{:04X}).", what, error));
}

void allocate_texture(const GlTexture& texture, Size size, GLenum format, GLenum min_filter, GLenum mag_filter) {
    const auto [channels, type] = upload_form(format);
    glBindTexture(GL_TEXTURE_2D, texture.name());
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(format), size.width, size.height, 0, channels, type, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, static_cast<GLint>(min_filter));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, static_cast<GLint>(mag_filter));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    check_gl(fmt::format("a texture of {}", to_string(size)));
}

void attach(const GlFramebuffer& framebuffer, std::initializer_list<const GlTexture*> textures) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer.name());
    std::vector<GLenum> outputs;
    for (const GlTexture* texture : textures) {
        outputs.push_back(GL_COLOR_ATTACHMENT0 + outputs.size());
        glFramebufferTexture2D(GL_FRAMEBUFFER, outputs.back(), GL_TEXTURE_2D, texture->name(), 0);
    }
    glDrawBuffers(static_cast<GLsizei>(outputs.size()), outputs.data());
}

void draw_into(unsigned framebuffer, Size size) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, size.width, size.height);
}

void draw_fullscreen() { glDrawArrays(GL_TRIANGLES, 0, 3); }

DrawScope::DrawScope(const GlVertexArray& vertices) {
    for (const GLenum feature : {GL_BLEND, GL_CULL_FACE, GL_DEPTH_TEST, GL_SCISSOR_TEST, GL_DITHER}) glDisable(feature);
    glActiveTexture(GL_TEXTURE0);
    glBindVertexArray(vertices.name());
}

DrawScope::~DrawScope() {
    for (const GLenum feature : {GL_BLEND, GL_DEPTH_TEST}) glDisable(feature);
    glBindVertexArray(0);
    glUseProgram(0);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

Shader::Shader(std::string_view vertex, std::initializer_list<std::string_view> fragment, const std::string& defines) {
    attach_stage(program_.name(), GL_VERTEX_SHADER, {vertex}, defines);
    attach_stage(program_.name(), GL_FRAGMENT_SHADER, fragment, defines);
    glLinkProgram(program_.name());
    GLint linked = 0;
    glGetProgramiv(program_.name(), GL_LINK_STATUS, &linked);
    if (linked != 0) return;
    std::array<char, 2048> log{};
    glGetProgramInfoLog(program_.name(), log.size(), nullptr, log.data());
    throw Error(fmt::format("The graphics driver cannot link {}: {}", *std::rbegin(fragment), log.data()));
}

void Shader::set(const char* name, TextureUnit unit, const GlTexture& texture, GLenum kind) const {
    glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(unit));
    glBindTexture(kind, texture.name());
    glActiveTexture(GL_TEXTURE0);
    set(name, unit);
}

const Shader& Shaders::use(std::string_view vertex, std::initializer_list<std::string_view> fragment,
                           const std::string& defines) {
    const std::string key = fmt::format("{}\n{}\n{}", vertex, *std::rbegin(fragment), defines);
    const Shader& shader = compiled_.try_emplace(key, vertex, fragment, defines).first->second;
    shader.use();
    return shader;
}

}  // namespace wf::render
