#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>
#include "picture/placement.hpp"
#include "studio/live/shown_frame.hpp"
#include "ui/viewport/picture_area.hpp"

namespace wf::ui {

/// The values in the cells of an array's 2D view. Only those in sight are read, and only when something has changed.
class CellLabels {
  public:
    /// Nothing, unless the cells are large enough. With `tinted`, an overlay has changed their colours.
    /// Returns the height that the values take in each cell.
    float draw(const PictureArea& area, const studio::ShownFrame& shown, const View& view, bool tinted);

  private:
    struct Cell {
        Pixel place;
        render::PixelValue value;
        std::vector<std::string> lines;  ///< One for each channel.
    };

    /// What `cells_` were read and fitted for.
    struct Source {
        std::uint64_t serial = 0;
        CellRange visible;
        float zoom = 0;
        float em = 0;
        bool tinted = false;

        bool operator==(const Source&) const = default;
    };

    void read(const render::Picture& picture);
    void fit(PixelFormat format);

    Source source_;
    std::vector<Cell> cells_;
    std::optional<float> font_scale_;  ///< Unset if the values do not fit.
};

/// The room that the indices take to the left of the cells and above them.
ImVec2 index_margins(const Array& array);
/// The rows' and columns' indices, which stay in sight when the view is zoomed, and lines between a 3D array's slices.
void draw_indices(const PictureArea& area, const Array& array);

}  // namespace wf::ui
