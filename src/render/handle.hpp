#pragma once

#include <utility>

namespace wf::render {

enum class GlKind { buffer, texture, framebuffer, renderbuffer, vertex_array, program };

unsigned create_gl_object(GlKind kind);
void destroy_gl_object(GlKind kind, unsigned name);

/// Owns one object of the current context.
template <GlKind Kind>
class GlHandle {
  public:
    GlHandle() : name_(create_gl_object(Kind)) {}
    GlHandle(GlHandle&& other) noexcept : name_(std::exchange(other.name_, 0)) {}
    GlHandle& operator=(GlHandle&& other) noexcept {
        std::swap(name_, other.name_);
        return *this;
    }
    ~GlHandle() { destroy_gl_object(Kind, name_); }

    unsigned name() const { return name_; }

  private:
    unsigned name_;
};

using GlBuffer = GlHandle<GlKind::buffer>;
using GlTexture = GlHandle<GlKind::texture>;
using GlFramebuffer = GlHandle<GlKind::framebuffer>;
using GlRenderbuffer = GlHandle<GlKind::renderbuffer>;
using GlVertexArray = GlHandle<GlKind::vertex_array>;
using GlProgram = GlHandle<GlKind::program>;

}  // namespace wf::render
