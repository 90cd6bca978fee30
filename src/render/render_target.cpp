#include "render/render_target.hpp"

#include <algorithm>

#include "render/gl.hpp"

namespace wf::render {

RenderTarget::RenderTarget(Size size) { resize(size); }

void RenderTarget::resize(Size size) {
    size = {std::max(size.width, 1), std::max(size.height, 1)};
    if (size == size_) return;
    allocate_texture(texture_, size, GL_RGBA8, GL_LINEAR, GL_LINEAR);
    attach(framebuffer_, {&texture_});
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    size_ = size;
}

Image RenderTarget::read() const {
    Image image(size_);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.name());
    glReadPixels(0, 0, size_.width, size_.height, GL_RGBA, GL_UNSIGNED_BYTE, image.pixels.data());
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    return image;
}

}  // namespace wf::render
