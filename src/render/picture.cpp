#include "render/picture.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "core/error.hpp"
#include "picture/cell_text.hpp"
#include "render/gl.hpp"

namespace wf::render {
namespace {

constexpr std::size_t word_bytes = 4;
constexpr std::size_t page_texel_bytes = 16;

#if WF_WEBGL
bool needs_pages(const Layout& /*layout*/, std::size_t /*max_texels*/) { return true; }
#else
bool needs_pages(const Layout& layout, std::size_t max_texels) {
    const std::size_t bytes = std::max(layout.picture_bytes(), layout.has_heights ? layout.height_bytes() : 0);
    return divide_up(bytes, word_bytes) > std::min<std::size_t>(max_texels, gl_limit(GL_MAX_TEXTURE_BUFFER_SIZE));
}
#endif

void write_buffer(const GlBuffer& buffer, std::span<const std::byte> bytes, std::size_t offset = 0) {
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer.name());
    glBufferSubData(GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset), std::ssize(bytes), bytes.data());
}

void read_buffer(const GlBuffer& buffer, std::span<std::byte> bytes) {
    glBindBuffer(GL_COPY_READ_BUFFER, buffer.name());
    glGetBufferSubData(GL_COPY_READ_BUFFER, 0, std::ssize(bytes), bytes.data());
}

/// Asked for a few bytes of a buffer that CUDA shares, NVIDIA's driver takes as long as to fetch all of it.
void peek_buffer(const GlBuffer& buffer, std::span<std::byte> bytes, std::size_t offset) {
    const GlBuffer small;
    glBindBuffer(GL_COPY_WRITE_BUFFER, small.name());
    glBufferData(GL_COPY_WRITE_BUFFER, std::ssize(bytes), nullptr, GL_STREAM_READ);
    glBindBuffer(GL_COPY_READ_BUFFER, buffer.name());
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset), 0, std::ssize(bytes));
    read_buffer(small, bytes);
}

}  // namespace

Picture::Words::Words(std::size_t bytes, bool paged) {
    std::size_t padded = divide_up(bytes, word_bytes) * word_bytes;
    if (paged) {
        const std::size_t texels = divide_up(bytes, page_texel_bytes);
        const std::size_t rows = divide_up<std::size_t>(texels, gl_limit(GL_MAX_TEXTURE_SIZE));
        pages = Size{static_cast<int>(divide_up(texels, rows)), static_cast<int>(rows)};
        padded = pages->area() * page_texel_bytes;
        allocate_texture(texture, *pages, GL_RGBA32UI);
    }
    glBindBuffer(GL_COPY_WRITE_BUFFER, buffer.name());
    glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(padded), nullptr, GL_DYNAMIC_DRAW);
    check_gl(fmt::format("a picture of {} MB", padded >> 20));
    const std::vector<std::byte> zeros(std::min(padded, std::size_t{1} << 22));
    for (std::size_t offset = 0; offset < padded; offset += zeros.size()) {
        write_buffer(buffer, std::span(zeros).first(std::min(zeros.size(), padded - offset)), offset);
    }
#if !WF_WEBGL
    if (!paged) {
        glBindTexture(GL_TEXTURE_BUFFER, texture.name());
        glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, buffer.name());
    }
#endif
}

void Picture::Words::bind(int unit) const {
    glActiveTexture(GL_TEXTURE0 + unit);
#if !WF_WEBGL
    if (!pages) glBindTexture(GL_TEXTURE_BUFFER, texture.name());
#endif
    if (pages) {
        glBindTexture(GL_TEXTURE_2D, texture.name());
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer.name());
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, pages->width, pages->height, GL_RGBA_INTEGER, GL_UNSIGNED_INT, nullptr);
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    }
    glActiveTexture(GL_TEXTURE0);
}

Picture::Picture(const Layout& layout, std::size_t max_texels)
    : layout_(layout), picture_(layout.picture_bytes(), needs_pages(layout, max_texels)) {
    if (layout.has_heights) heights_.emplace(Words(layout.height_bytes(), paged()));
}

void Picture::upload(std::span<const std::byte> picture, std::span<const float> heights) {
    if (!picture.empty()) write_buffer(picture_.buffer, picture);
    if (!heights.empty() && heights_) write_buffer(heights_->buffer, std::as_bytes(heights));
}

Frame Picture::download() const {
    Frame frame{layout_, std::vector<std::byte>(layout_.picture_bytes())};
    read_buffer(picture_.buffer, frame.picture);
    if (heights_) {
        frame.heights.resize(layout_.size.area());
        read_buffer(heights_->buffer, std::as_writable_bytes(std::span(frame.heights)));
    }
    return frame;
}

std::vector<PixelValue> Picture::read_pixels(int x, int y, int count) const {
    const PixelFormat format = layout_.format;
    const std::size_t first = Size{layout_.size.width, y}.area() + static_cast<std::size_t>(x);
    std::vector<std::byte> bytes(static_cast<std::size_t>(count) * format.bytes());
    peek_buffer(picture_.buffer, bytes, first * format.bytes());
    std::vector<PixelValue> values;
    for (std::size_t start = 0; start < bytes.size(); start += format.bytes()) {
        PixelValue& value = values.emplace_back(PixelValue{read_channels(&bytes[start], format)});
        for (int channel = 0; channel < format.channels; ++channel) {
            value.texts.push_back(number_text(format.element, &bytes[start + channel * format.element_bytes()]));
        }
    }
    return values;
}

PixelValue Picture::read_pixel(int x, int y) const {
    const std::size_t index = Size{layout_.size.width, y}.area() + static_cast<std::size_t>(x);
    PixelValue value = std::move(read_pixels(x, y, 1).front());
    if (heights_) {
        peek_buffer(heights_->buffer, std::as_writable_bytes(std::span(&value.height.emplace(), 1)),
                    index * sizeof(float));
    }
    return value;
}

}  // namespace wf::render
