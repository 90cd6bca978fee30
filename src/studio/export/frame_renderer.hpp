#pragma once

#include <functional>
#include <memory>

#include "export/image_view.hpp"
#include "picture/frame.hpp"
#include "studio/export/annotator.hpp"

namespace wf::studio {

/// One frame on its way from the kernel to a file.
struct PendingFrame {
    Frame frame;
    View view;
    Annotation annotation;
    Image image;  ///< The renderer's work.
};

/// Turns painted frames into pictures of one size. It makes a GL context only when a frame is to be shown in 3D, and
/// is used and destroyed on one thread that has none, except for `compose`.
class FrameRenderer {
  public:
    /// `supersampling` is for the 3D view. A `live` one saves time as the window does.
    FrameRenderer(Size output, int supersampling, bool live = false);
    ~FrameRenderer();

    /// Makes room for the frame on the 3D view's height axis.
    void include_in_range(const PendingFrame& pending);
    void forget_range();

    /// The part that needs GL; nothing for the 2D view. `progress` may throw to stop.
    void draw_surface(PendingFrame& pending, const std::function<void(double)>& progress = {});
    /// The rest, on any thread. The pixels belong to `pending`.
    output::ImageView compose(PendingFrame& pending) const;

  private:
    struct Gl;
    Gl& upload(const Frame& frame);
    Size surface_size(ViewMode mode) const;

    Size output_;
    int supersampling_;
    bool live_;
    std::unique_ptr<Gl> gl_;
};

}  // namespace wf::studio
