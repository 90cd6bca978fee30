#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "picture/frame.hpp"
#include "render/handle.hpp"

namespace wf::render {

struct PixelValue {
    std::array<double, 4> channels{};  ///< As `read_channels` gives them.
    std::optional<float> height;
    /// Each channel written out. Integers have every digit, which a double cannot hold of a 64-bit one.
    std::vector<std::string> texts;
};

/// A scene's picture, and its heights if the layout has them, in GL buffer objects. CUDA maps them, or the host
/// uploads into them; the views read them in place. They start zeroed and keep their size: make a new Picture for a
/// new layout. CUDA must have unmapped them before any call here or any draw.
class Picture {
  public:
    /// A buffer of more than `max_texels` words, or more than GL allows in a buffer texture, is copied to a 2D texture
    /// for each draw. Throws Error if the card has no room.
    explicit Picture(const Layout& layout, std::size_t max_texels = std::numeric_limits<std::size_t>::max());

    const Layout& layout() const { return layout_; }
    /// GL names, for `cuGraphicsGLRegisterBuffer`. A buffer may be a little longer than the layout says.
    unsigned picture_buffer() const { return picture_.buffer.name(); }
    /// 0 unless the layout has heights.
    unsigned heights_buffer() const { return heights_ ? heights_->buffer.name() : 0; }

    /// An empty span leaves its buffer as it is.
    void upload(std::span<const std::byte> picture, std::span<const float> heights = {});
    void upload(const Frame& frame) { upload(frame.picture, frame.heights); }
    Frame download() const;
    /// The kernel's pixel (x, y), which must be inside the picture and hold data (`Layout::holds`). Waits for the GPU.
    PixelValue read_pixel(int x, int y) const;
    /// `count` pixels from that one rightwards, without their heights.
    std::vector<PixelValue> read_pixels(int x, int y, int count) const;

    // For the views: binds the words that `shaders/picture.glsl` reads.
    void bind_picture(int unit) const { picture_.bind(unit); }
    void bind_heights(int unit) const { heights_->bind(unit); }
    bool paged() const { return picture_.pages.has_value(); }

  private:
    struct Words {
        Words(std::size_t bytes, bool paged);
        void bind(int unit) const;

        GlBuffer buffer;
        GlTexture texture;
        std::optional<Size> pages;  ///< The 2D texture's size, where a buffer texture is too small.
    };

    Layout layout_;
    Words picture_;
    std::optional<Words> heights_;
};

}  // namespace wf::render
