#include "widgets/texture.hpp"

#include <glad/glad.h>

namespace wf::ui {

render::RenderTarget texture_of(const Image& image, Smoothing smoothing) {
    const GLint filter = smoothing == Smoothing::on ? GL_LINEAR : GL_NEAREST;
    render::RenderTarget target(image.size);
    glBindTexture(GL_TEXTURE_2D, target.texture());
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, image.size.width, image.size.height, GL_RGBA, GL_UNSIGNED_BYTE,
                    image.pixels.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    return target;
}

}  // namespace wf::ui
