#include "picture/axis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace wf {

std::vector<double> Axis::ticks() const {
    const auto [low, high] = std::minmax(range.low, range.high);
    std::vector<double> values;
    const double first = std::ceil(low / step - 1e-6);
    for (int i = 0; (first + i) * step <= high + 1e-6 * step; ++i) values.push_back((first + i) * step + 0.0);
    return values;
}

std::string Axis::tick_text(double value) const {
    const double digits = std::clamp(std::log10(std::abs(value) / step + 1) + 2, 7.0, 17.0);
    return fmt::format("{:.{}g}", value, static_cast<int>(digits));
}

PictureAxes picture_axes(const Layout& layout) {
    const double width = layout.size.width;
    const double height = layout.size.height;
    if (layout.has_heights) {
        const double shorter = std::min(width, height);
        const double step = round_step(2 * std::max(width, height) / shorter, 9);
        return {{"x", {-width / shorter, width / shorter}, step}, {"y", {height / shorter, -height / shorter}, step}};
    }
    const double step = std::max(round_step(std::max(width, height), 8), 1.0);
    if (!layout.of_array) return {{"px", {0, width}, step}, {"py", {0, height}, step}};
    // An index stands at the middle of its element.
    const bool one_row = layout.size.height == 1;
    return {{one_row ? "index" : "column", {-0.5, width - 0.5}, step},
            {one_row ? "" : "row", {-0.5, height - 0.5}, step}};
}

double round_step(double span, int parts) {
    const double least = span / parts * (1 - 1e-9);
    const double power = std::pow(10, std::floor(std::log10(least)));
    for (const double factor : {1, 2, 5}) {
        if (factor * power >= least) return factor * power;
    }
    return 10 * power;
}

}  // namespace wf
