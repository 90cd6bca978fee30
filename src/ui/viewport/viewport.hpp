#pragma once

#include <imgui.h>

#include <cstdint>
#include <memory>
#include <optional>

#include <string>
#include "render/flat_view.hpp"
#include "render/surface_view.hpp"
#include "studio/live/live_scene.hpp"
#include "ui/tool_list.hpp"
#include "ui/viewport/cell_labels.hpp"
#include "ui/viewport/handles.hpp"
#include "ui/viewport/stage.hpp"
#include "ui/viewport/view_places.hpp"

namespace wf::ui {

/// The 2D and 3D views of the picture or another array, and what the pointer does in them. A view is drawn again only
/// when something in it has changed.
class Viewport {
  public:
    bool follow_view = false;  ///< Keeps the picture's size equal to the view's.
    Backdrop backdrop;

    /// Fills `size` at the cursor.
    void draw(ImVec2 size, studio::LiveScene& live, studio::Document& document,
              const std::shared_ptr<const OverlayLayer>& overlay, const ToolList& tools);
    /// A button that shows the zoom, and resets the views.
    void draw_zoom(const studio::ShownFrame& shown, View& view);
    /// One line, or the rest of the last if it has room. Nothing, unless the picture shows a colour map's own colours.
    void draw_colour_legend(const studio::ShownFrame& shown, const View& view, bool offers_fit);

    /// Fits the picture to the 2D view again, and puts the camera back.
    void reset(const studio::ShownFrame& shown, View& view);
    /// The picture pixel for pixel if the 2D view shows just that; else the views as they are on the screen.
    Image screenshot(const studio::ShownFrame& shown, const View& view) const;

  private:
    struct Contents {
        std::uint64_t serial = 0;
        View view;
        Size size;
        Placement placement;
        std::shared_ptr<const OverlayLayer> overlay;
        Backdrop backdrop;

        bool operator==(const Contents&) const = default;
    };

    /// A view, the texture that it draws into, and what that holds.
    template <typename Renderer>
    struct CachedView {
        Renderer renderer;
        render::RenderTarget target;
        Contents contents;
    };

    /// While a handle is held, the pointer is the handle's.
    Pointer free_pointer(const char* name, ImVec2 size, bool scene_reads_mouse) const;
    void draw_flat(ImVec2 size, studio::LiveScene& live, const View& view,
                   const std::shared_ptr<const OverlayLayer>& overlay, const ToolList& tools);
    void draw_surface(ImVec2 size, studio::LiveScene& live, View& view,
                      const std::shared_ptr<const OverlayLayer>& overlay, const ToolList& tools);

    CachedView<render::FlatView> flat_;
    std::optional<CachedView<render::SurfaceView>> surface_;  ///< Made when first shown: its shaders take a while.
    std::optional<Placement> placement_;                      ///< Unset: fitted to the view.
    std::optional<Pixel> hovered_;
    bool fits_colours_ = false;  ///< It was asked for, and waits for a frame that has its heights.
    std::uint64_t identity_ = 0;
    std::shared_ptr<const compile::Program> ranged_program_;
    std::string ranged_array_;
    CellLabels cell_labels_;
    Handles handles_;
    Size picture_size_;
    ViewPlaces places_;
};

}  // namespace wf::ui
