#pragma once

#include <string>
#include <vector>

#include "picture/image.hpp"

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

/// On a dark card in the bottom left corner. It is left out of a picture that is too small to hold it.
void draw_legend(Image& image, const Legend& legend);

}  // namespace wf::output
