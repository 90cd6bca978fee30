#include "export/flat.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <vector>

#include "export/canvas.hpp"
#include "picture/border_scale.hpp"

namespace wf::output {
namespace {

/// The picture's columns, or rows, under one of the output's.
struct SourceSpan {
    double centre = 0;
    int first = 0;
    std::vector<float> weights;  ///< They add up to 1. Empty outside the picture.
};

std::vector<SourceSpan> footprints(int output, int picture, double start, double zoom) {
    std::vector<SourceSpan> all(static_cast<std::size_t>(output));
    const double slack = std::max((1 / zoom - picture) / 2, 0.0);
    for (int i = 0; i < output; ++i) {
        SourceSpan& footprint = all[i];
        footprint.centre = (i + 0.5 - std::round(start)) / zoom;
        const double low = std::max(footprint.centre - 0.5 / zoom, 0.0);
        const double high = std::min<double>(footprint.centre + 0.5 / zoom, picture);
        if (footprint.centre < -slack || footprint.centre > picture + slack || high <= low) continue;
        footprint.first = static_cast<int>(low);
        for (int at = footprint.first; at < high; ++at) {
            footprint.weights.push_back(
                static_cast<float>((std::min(at + 1.0, high) - std::max<double>(at, low)) / (high - low)));
        }
    }
    return all;
}

/// Squares add up nearly as light does, so fine bright detail does not turn dark.
Rgba mean_colour(const Image& picture, const SourceSpan& columns, const SourceSpan& rows) {
    if (columns.weights.size() == 1 && rows.weights.size() == 1) return picture.at(columns.first, rows.first);
    std::array<float, 4> sum{};
    int y = rows.first;
    for (const float row_weight : rows.weights) {
        const Rgba* pixel = &picture.at(columns.first, y++);
        for (const float column_weight : columns.weights) {
            const float weight = row_weight * column_weight;
            sum[0] += weight * static_cast<float>(pixel->r * pixel->r);
            sum[1] += weight * static_cast<float>(pixel->g * pixel->g);
            sum[2] += weight * static_cast<float>(pixel->b * pixel->b);
            sum[3] += weight * static_cast<float>(pixel->a);
            ++pixel;
        }
    }
    const auto level = [&](int channel) { return static_cast<std::uint8_t>(std::lrint(std::sqrt(sum[channel]))); };
    return {level(0), level(1), level(2), static_cast<std::uint8_t>(std::lrint(sum[3]))};
}

/// As in `shaders/overlay.glsl`, along one axis. The distances are in output pixels.
float line_cover(double before, double after, float width) {
    if (before > width / 2 - 0.001 && after > width / 2 + 0.001) return 0;
    const double room = std::clamp(((before + after) / width - 2.5) / 3.5, 0.0, 1.0);
    return static_cast<float>(room * room * (3 - 2 * room));
}

class FlatOverlay {
  public:
    FlatOverlay(const OverlayLayer& layer, double zoom, Size output)
        : layer_(layer),
          zoom_(zoom),
          line_scale_(border_scale(output, zoom)),
          hatch_period_(OverlayLayer::hatch_spacing * line_scale(output)) {
        for (const OverlayBorders& borders : layer.borders) distances_.push_back(border_distances(borders, layer.size));
    }

    /// (x, y) counts the kernel's pixels.
    Rgba over(Rgba colour, double x, double y) const {
        if (x < 0 || y < 0 || x >= layer_.size.width || y >= layer_.size.height) return colour;
        const std::size_t index = Size{layer_.size.width, static_cast<int>(y)}.area() + static_cast<std::size_t>(x);
        if (!layer_.tint.empty())
            colour = blended(colour, layer_.hatched ? hatched(layer_.tint[index], x, y) : layer_.tint[index]);
        x -= std::floor(x);
        y -= std::floor(y);
        for (std::size_t level = 0; level < distances_.size(); ++level) {
            const auto [left, right, up, down] = distances_[level][index];
            const float width = layer_.borders[level].width * line_scale_;
            const float cover = std::max(line_cover((left + x) * zoom_, (right + 1 - x) * zoom_, width),
                                         line_cover((up + y) * zoom_, (down + 1 - y) * zoom_, width));
            if (cover > 0) colour = blended(colour, layer_.borders[level].colour, cover);
        }
        return colour;
    }

  private:
    /// As in `shaders/overlay.glsl`.
    Rgba hatched(Rgba tint, double x, double y) const {
        const double periods = (x + y) * zoom_ / hatch_period_;
        const double away = std::abs(periods - std::floor(periods) - 0.5) * hatch_period_;
        const double strongest = std::min(OverlayLayer::hatch_gain * static_cast<double>(tint.a), 255.0);
        const double cover = std::clamp(hatch_period_ / 16 + 0.5 - away, 0.0, 1.0);
        tint.a = static_cast<std::uint8_t>(std::lrint(std::lerp(tint.a, strongest, cover)));
        return tint;
    }

    const OverlayLayer& layer_;
    double zoom_;
    float line_scale_;
    double hatch_period_;
    std::vector<std::vector<BorderDistances>> distances_;
};

}  // namespace

Image draw_flat(const Image& picture, const OverlayLayer* overlay, bool flip, const Placement& placement, Size output,
                Backdrop backdrop, const Contours* contours) {
    const std::vector<SourceSpan> columns =
        footprints(output.width, picture.size.width, placement.left, placement.zoom);
    const std::vector<SourceSpan> rows = footprints(output.height, picture.size.height, placement.top, placement.zoom);
    std::optional<FlatOverlay> layer;
    if (overlay != nullptr) layer.emplace(*overlay, placement.zoom, output);
    Image image(output);
    tbb::parallel_for(0, output.height, [&](int y) {
        const double kernel_y = flip ? picture.size.height - rows[y].centre : rows[y].centre;
        for (int x = 0; x < output.width; ++x) {
            Rgba colour = backdrop.colour;
            if (!columns[x].weights.empty() && !rows[y].weights.empty()) {
                colour = mean_colour(picture, columns[x], rows[y]);
                if (contours != nullptr)
                    colour = contours->over(colour, columns[x].centre, kernel_y, placement.zoom, line_scale(output));
            }
            image.at(x, y) = layer ? layer->over(colour, columns[x].centre, kernel_y) : colour;
        }
    });
    return image;
}

}  // namespace wf::output
