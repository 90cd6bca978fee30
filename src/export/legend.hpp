#pragma once

#include <string>
#include <vector>

#include "export/canvas.hpp"

namespace wf::output {

/// What an overlay's colours mean: a colour bar, named swatches, or both. Text is UTF-8.
struct Legend {
    struct Swatch {
        Rgba colour;
        std::string meaning;
    };

    std::string title;
    std::string colormap;  ///< Empty for no bar.
    std::string low;       ///< The bar's ends.
    std::string high;
    std::vector<Swatch> swatches;

    bool empty() const { return title.empty() && colormap.empty() && swatches.empty(); }
};

/// A column has a line for each entry. Rows are filled one after another.
enum class LegendShape { column, rows };

/// What it takes with its margins, in text of `em` pixels. Rows are no wider than `width`, unless one entry is.
Size legend_size(const Legend& legend, LegendShape shape, float em, int width);
/// In the box's lower left corner. The text is smaller than `em` where it must be, and if it would be too small to
/// read, nothing is drawn. One that is `over_picture` gets a card behind it.
void draw_legend(Image& image, Box box, const Legend& legend, LegendShape shape, float em, Backdrop backdrop,
                 bool over_picture = false);

}  // namespace wf::output
