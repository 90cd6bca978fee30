#pragma once

#include "render/height_axis.hpp"
#include "render/inputs.hpp"
#include "render/surface_space.hpp"
#include "render/surface_view.hpp"

namespace wf::render {

/// A picture prepared for the 3D view, all on the GPU: colours, slopes, and a shaded grid of heights.
class HeightMesh {
  public:
    explicit HeightMesh(const SurfaceQuality& quality) : quality_(quality) {}

    /// Reduces the picture on the GPU, and reads back only the last few partial results.
    ChannelRanges measure_ranges(Shaders& shaders, const Picture& picture, const View& view);
    void build(Shaders& shaders, const Picture& picture, const View& view, const HeightAxis& axis,
               const SurfaceSpace& space);

    /// Feeds `shaders/surface.vert`, and the textures of its fragment shaders.
    void bind(const Shader& shader) const;
    Size mesh_size() const { return mesh_size_; }
    void draw_mesh() const;

  private:
    int decimation(Size picture) const;
    float mesh_lod() const;
    void reshape(Size picture);

    SurfaceQuality quality_;
    PictureInput input_;
    Size picture_size_;
    Size detail_size_;
    Size mesh_size_;
    Size shade_size_;
    Size survey_size_;
    std::array<GlTexture, 4> partials_;
    GlTexture colours_;
    GlTexture levels_;
    GlTexture slopes_;
    GlTexture shades_;
    GlFramebuffer survey_pass_;
    GlFramebuffer resolve_pass_;
    GlFramebuffer slope_pass_;
    GlFramebuffer shade_pass_;
    GlBuffer indices_;
    int index_count_ = 0;
};

}  // namespace wf::render
