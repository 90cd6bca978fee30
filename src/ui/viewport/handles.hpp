#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "studio/live/shown_frame.hpp"
#include "ui/tool_list.hpp"
#include "ui/viewport/handle.hpp"
#include "ui/viewport/picture_area.hpp"
#include "ui/viewport/surface_area.hpp"

namespace wf::ui {

/// Draws the tools' handles over a view, and lets the pointer drag them.
class Handles {
  public:
    /// A small picture is better without the labels, which would cover it.
    void draw(const PictureArea& area, const ToolList& tools, bool labelled);
    /// Each is a pin that stands on the surface. Its head stays above the highest value, so that it can be caught while
    /// the surface moves. `heights` is the range of the height axis.
    void draw(const SurfaceArea& area, const studio::ShownFrame& shown, Range heights, const ToolList& tools);

    /// Whether the button that is down, or has just come up, was pressed on a handle. A view then neither pans, orbits
    /// nor takes a click.
    bool held() const;

  private:
    /// How one view places a handle.
    struct Projection {
        std::string_view kind;  ///< Starts the names of the landmarks.
        ImVec2 min;
        ImVec2 max;
        Size picture;
        bool labelled = true;
        std::function<std::optional<ImVec2>(Point)> head;
        std::function<std::optional<ImVec2>(Point)> foot;  ///< Empty in 2D.
        std::function<std::optional<Point>(ImVec2)> point_under;
    };

    struct Grip {
        std::string landmark;
        ImVec2 offset;  ///< From the pointer to the handle, so that it does not jump when it is caught.
        int frame = 0;  ///< The last in which the button was down.
    };

    void draw(const Projection& view, const ToolList& tools);

    std::optional<Grip> grip_;
};

}  // namespace wf::ui
