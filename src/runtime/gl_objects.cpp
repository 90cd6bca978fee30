#include "runtime/gl_objects.hpp"

#include <GL/gl.h>
#include <GL/glext.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <functional>
#include <vector>

#include "runtime/refusal.hpp"

namespace wf::runtime::gl {
namespace {

/// The library is the program's own, so one that does not use OpenGL needs none.
void* function_named(const char* name) {
    for (const char* finder : {"glXGetProcAddressARB", "eglGetProcAddress", "glfwGetProcAddress"})
        if (void* const found = ::dlsym(RTLD_DEFAULT, finder))
            return reinterpret_cast<void* (*)(const char*)>(found)(name);
    refuse(cudaErrorInvalidGraphicsContext, "the program has not loaded OpenGL.");
}

template <typename Result = void, typename... Arguments>
Result call_gl(const char* name, Arguments... arguments) {
    return reinterpret_cast<Result (*)(Arguments...)>(function_named(name))(arguments...);
}

GLint state_of(GLenum which) {
    GLint value = 0;
    call_gl("glGetIntegerv", which, &value);
    return value;
}

/// Changes OpenGL's state for as long as it lives.
class StateScope {
  public:
    StateScope() {
        if (call_gl<const GLubyte*>("glGetString", GLenum{GL_VERSION}) == nullptr)
            refuse(cudaErrorInvalidGraphicsContext, "this thread has no OpenGL context.", "Make the window first.");
    }
    StateScope(const StateScope&) = delete;
    StateScope& operator=(const StateScope&) = delete;
    ~StateScope() {
        for (const auto& [setter, target, value] : earlier_) call_gl(setter, target, value);
    }

    void set(const char* setter, GLenum target, GLenum query, GLint value) {
        earlier_.emplace_back(setter, target, state_of(query));
        call_gl(setter, target, value);
    }

    void bind_buffer(GLuint buffer) {
        if (call_gl<GLboolean>("glIsBuffer", buffer) == GL_FALSE)
            refuse(cudaErrorInvalidValue, fmt::format("{} is not an OpenGL buffer.", buffer),
                   "Bind the buffer and give it storage with glBufferData first.");
        set("glBindBuffer", GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING, static_cast<GLint>(buffer));
    }

    void bind_texture(GLuint texture, GLenum target) {
        if (target != GL_TEXTURE_2D && target != GL_TEXTURE_RECTANGLE)
            refuse_unsupported("OpenGL images other than 2D and rectangle textures");
        if (call_gl<GLboolean>("glIsTexture", texture) == GL_FALSE)
            refuse(cudaErrorInvalidValue, fmt::format("{} is not an OpenGL texture.", texture),
                   "Bind the texture and give it storage with glTexImage2D first.");
        set("glBindTexture", target, target == GL_TEXTURE_2D ? GL_TEXTURE_BINDING_2D : GL_TEXTURE_BINDING_RECTANGLE,
            static_cast<GLint>(texture));
    }

    /// Pixels go to and from the host's memory, in packed rows.
    void pack_pixels() {
        set("glBindBuffer", GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, 0);
        set("glBindBuffer", GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING, 0);
        for (const GLenum which : {GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT}) set("glPixelStorei", which, which, 1);
        for (const GLenum which : {GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS, GL_UNPACK_ROW_LENGTH,
                                   GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_PIXELS})
            set("glPixelStorei", which, which, 0);
    }

  private:
    std::vector<std::tuple<const char*, GLenum, GLint>> earlier_;
};

Image describe_bound(GLenum target) {
    const auto ask = [&](GLenum which) {
        GLint value = 0;
        call_gl("glGetTexLevelParameteriv", target, 0, which, &value);
        return value;
    };
    const int bits = ask(GL_TEXTURE_RED_SIZE);
    if (ask(GL_TEXTURE_WIDTH) == 0)
        refuse(cudaErrorInvalidValue, "its texture has no storage.", "Call glTexImage2D first.");
    if (bits != 8 && bits != 16 && bits != 32) refuse_unsupported("OpenGL textures of this format");
    // Three channels take the room of four.
    const int channels = ask(GL_TEXTURE_BLUE_SIZE) > 0 ? 4 : ask(GL_TEXTURE_GREEN_SIZE) > 0 ? 2 : 1;
    const GLint type = ask(GL_TEXTURE_RED_TYPE);
    const auto kind = type == GL_FLOAT                                 ? cudaChannelFormatKindFloat
                      : type == GL_INT || type == GL_SIGNED_NORMALIZED ? cudaChannelFormatKindSigned
                                                                       : cudaChannelFormatKindUnsigned;
    constexpr GLenum formats[2][3] = {{GL_RED, GL_RG, GL_RGBA}, {GL_RED_INTEGER, GL_RG_INTEGER, GL_RGBA_INTEGER}};
    constexpr GLenum types[3][3] = {{GL_BYTE, GL_SHORT, GL_INT},
                                    {GL_UNSIGNED_BYTE, GL_UNSIGNED_SHORT, GL_UNSIGNED_INT},
                                    {GL_HALF_FLOAT, GL_HALF_FLOAT, GL_FLOAT}};
    return {{bits, channels > 1 ? bits : 0, channels > 2 ? bits : 0, channels > 2 ? bits : 0, kind},
            {static_cast<std::size_t>(ask(GL_TEXTURE_WIDTH)), static_cast<std::size_t>(ask(GL_TEXTURE_HEIGHT)), 0},
            formats[type == GL_INT || type == GL_UNSIGNED_INT ? 1 : 0][channels / 2],
            types[kind][bits / 16]};
}

/// Binds the texture for a transfer of all of it.
Image prepare_image(StateScope& scope, GLuint texture, GLenum target, std::size_t bytes) {
    scope.bind_texture(texture, target);
    scope.pack_pixels();
    const Image image = describe_bound(target);
    const cudaChannelFormatDesc& bits = image.format;
    if (image.extent.width * image.extent.height * static_cast<std::size_t>(bits.x + bits.y + bits.z + bits.w) / 8 !=
        bytes)
        refuse(cudaErrorInvalidValue, "its texture has changed size while it was mapped.");
    return image;
}

}  // namespace

std::size_t buffer_size(unsigned buffer) {
    StateScope scope;
    scope.bind_buffer(buffer);
    GLint bytes = 0;
    call_gl("glGetBufferParameteriv", GLenum{GL_ARRAY_BUFFER}, GLenum{GL_BUFFER_SIZE}, &bytes);
    if (bytes <= 0) refuse(cudaErrorInvalidValue, "its buffer has no storage.", "Call glBufferData first.");
    return static_cast<std::size_t>(bytes);
}

void read_buffer(unsigned buffer, std::span<std::byte> bytes) {
    StateScope scope;
    scope.bind_buffer(buffer);
    call_gl("glGetBufferSubData", GLenum{GL_ARRAY_BUFFER}, GLintptr{0}, std::ssize(bytes), bytes.data());
}

void write_buffer(unsigned buffer, std::span<const std::byte> bytes) {
    StateScope scope;
    scope.bind_buffer(buffer);
    call_gl("glBufferSubData", GLenum{GL_ARRAY_BUFFER}, GLintptr{0}, std::ssize(bytes), bytes.data());
}

Image describe_image(unsigned texture, unsigned target) {
    StateScope scope;
    scope.bind_texture(texture, target);
    return describe_bound(target);
}

void read_image(unsigned texture, unsigned target, std::span<std::byte> bytes) {
    StateScope scope;
    const Image image = prepare_image(scope, texture, target, bytes.size());
    call_gl("glGetTexImage", target, 0, image.pixel_format, image.pixel_type, bytes.data());
}

void write_image(unsigned texture, unsigned target, std::span<const std::byte> bytes) {
    StateScope scope;
    const Image image = prepare_image(scope, texture, target, bytes.size());
    call_gl("glTexSubImage2D", target, 0, 0, 0, static_cast<GLsizei>(image.extent.width),
            static_cast<GLsizei>(image.extent.height), image.pixel_format, image.pixel_type, bytes.data());
}

}  // namespace wf::runtime::gl
