#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "diagram/snapshot.hpp"
#include "export/image_view.hpp"
#include "export/page.hpp"
#include "picture/frame.hpp"
#include "picture/plots.hpp"
#include "studio/export/annotator.hpp"

namespace wf::studio {

/// One frame on its way from the kernel to a file.
struct PendingFrame {
    Frame frame;
    View view;
    Annotation annotation;
    double seconds = 0;                                 ///< The scene's time.
    std::shared_ptr<const diagram::Snapshot> snapshot;  ///< For the memory view, in place of the frame.

    // The renderer's work.
    std::optional<output::Page> page;
    std::vector<Plot> plots;
    Image image;
};

/// Turns painted frames into pictures of one size. It makes a GL context only when a frame is to be shown in 3D, and
/// is used and destroyed on one thread that has none, except for `compose`.
class FrameRenderer {
  public:
    /// `supersampling` is for the 3D view. A `live` one saves time as the window does.
    FrameRenderer(Size output, int supersampling, Backdrop backdrop, bool live = false);
    ~FrameRenderer();

    /// Makes room for the frame on the 3D view's height axis, and on the plots' value axes.
    void include_in_range(const PendingFrame& pending);
    /// Adds a frame that is not drawn to the plot over time.
    void remember(const PendingFrame& pending);
    /// Call when another scene is shown.
    void forget_scene();

    /// The part that needs GL, or the frames before this one. `progress` may throw to stop.
    void prepare(PendingFrame& pending, const std::function<void(double)>& progress = {});
    /// The rest, on any thread. The pixels belong to `pending`.
    output::ImageView compose(PendingFrame& pending) const;

  private:
    struct Gl;
    Gl& upload(const Frame& frame);

    Size output_;
    int supersampling_;
    Backdrop backdrop_;
    bool live_;
    PlotHistory history_;
    std::optional<output::Legend> first_legend_;  ///< It decides the page, or the picture would jump about in a film.
    std::unique_ptr<Gl> gl_;
};

}  // namespace wf::studio
