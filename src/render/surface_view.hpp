#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "picture/overlay_layer.hpp"
#include "picture/placement.hpp"
#include "picture/view.hpp"
#include "render/picture.hpp"
#include "render/render_target.hpp"

namespace wf::render {

/// How much work the 3D view may do. A picture smaller than these uses its own size.
struct SurfaceQuality {
    int mesh_side = 1024;    ///< Vertices along the longer side.
    int detail_side = 2048;  ///< Texels of colour and of normals along the longer side.
    int samples = 4;         ///< Multisampling. With 0, edges are smoothed afterwards instead.
    int shadow_side = 2048;  ///< Points along the longer side at which the soft shadows are worked out.
    int shadow_taps = 32;
    bool mipmaps = true;
    bool anisotropic = true;

    /// What stays fluid in the current context: far less where the CPU draws.
    static SurfaceQuality live();
    static SurfaceQuality live(bool software);
    /// For a file of that size, in the current context.
    static SurfaceQuality exported(Size size);
};

/// The 3D view: the picture as a lit height field with shadows and labelled axes, or a small array as bars.
///
/// The height axis spans all the values seen since `forget_range`, in round numbers, so a fading wave is seen to fade.
class SurfaceView {
  public:
    explicit SurfaceView(const SurfaceQuality& quality = SurfaceQuality::live());
    ~SurfaceView();

    /// Fills the target, and leaves framebuffer 0 bound. If the layout has heights, the picture must hold them. The
    /// overlay is uploaded only when the pointer changes. On a transparent backdrop, the colours are premultiplied.
    void draw(RenderTarget& target, const Picture& picture, const View& view,
              const std::shared_ptr<const OverlayLayer>& overlay = {}, Backdrop backdrop = {});

    /// The same picture at any size, drawn in tiles at `supersampling` times that size and averaged. `progress` hears
    /// the fraction done after each tile, and may throw to stop. The colours are not premultiplied.
    Image render(Size size, int supersampling, const Picture& picture, const View& view,
                 const std::shared_ptr<const OverlayLayer>& overlay = {},
                 const std::function<void(double)>& progress = {}, Backdrop backdrop = {});

    /// Widens the height axis to hold this picture too, without drawing. `draw` and `render` do so themselves.
    void include_in_range(const Picture& picture, const View& view);
    /// Call when another scene is shown, or its source has changed.
    void forget_range();
    Range range() const;
    /// The channel that the heights of a colour picture came from; never `automatic`.
    HeightChannel channel() const;

    /// The kernel's pixel under a point of the target that was last drawn, if the surface is there. Waits for the GPU.
    std::optional<Pixel> pixel_at(Point point) const;

  private:
    struct Resources;
    std::unique_ptr<Resources> resources_;
};

/// The camera after a drag, measured in heights of the view.
Camera orbited(Camera camera, Point drag);
/// The camera after `steps` of the wheel; positive moves closer.
Camera dollied(Camera camera, float steps);

}  // namespace wf::render
