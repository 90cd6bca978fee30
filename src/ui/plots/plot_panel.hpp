#pragma once

#include <imgui.h>

#include <cstddef>
#include <optional>
#include <string_view>

#include "picture/plots.hpp"

namespace wf::ui {

struct PlotResponse {
    bool closed = false;
    std::optional<std::size_t> pointed;  ///< The point that is nearest to the pointer, while that is over the plot.
};

/// Fills `size` at the cursor with a title and the plot. Its landmarks are `plot/NAME`, which holds the title,
/// `plot/NAME/close`, and `plot/NAME/reading`. `hint` stands in the plot unless it is empty.
PlotResponse plot_panel(const char* name, const Plot& plot, ImVec2 size, std::string_view hint = {});

}  // namespace wf::ui
