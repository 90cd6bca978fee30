#include "trial/patterns.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace wf::trial {
namespace {

/// The commonest difference between a thread's address and that of the thread `apart` from it; 0 with no such pairs.
std::int64_t usual_step(const Spans& spans, Place apart) {
    std::map<std::int64_t, int> counts;
    for (const auto& [place, span] : spans) {
        const auto next = spans.find({place.x + apart.x, place.y + apart.y});
        if (next != spans.end()) ++counts[next->second.begin - span.begin];
    }
    const auto commonest = std::ranges::max_element(counts, {}, [](const auto& count) { return count.second; });
    return commonest == counts.end() ? 0 : commonest->first;
}

using Brightness = std::map<std::int64_t, double>;

Brightness brightness_of(const Sample& sample, Scalar element, std::int64_t pixel) {
    const auto each = static_cast<std::int64_t>(bytes_of(element));
    Brightness brightness;
    for (const std::int64_t offset : sample.stored) {
        const std::byte* bytes = sample.written(offset / pixel * pixel, pixel);
        if (bytes == nullptr) continue;
        double sum = 0;
        for (std::int64_t at = 0; at + each <= pixel; at += each) sum += load(element, bytes + at);
        if (std::isfinite(sum)) brightness[offset / pixel] = sum;
    }
    return brightness;
}

/// The mean of a measure of the difference between pixels that lie so far apart; nothing if there are few such pairs.
std::optional<double> mean_over_pairs(const Brightness& brightness, std::int64_t apart, double (*measure)(double)) {
    constexpr int fewest_pairs = 100;
    double sum = 0;
    int pairs = 0;
    for (const auto& [index, value] : brightness) {
        const auto other = brightness.find(index + apart);
        if (other == brightness.end()) continue;
        sum += measure(other->second - value);
        ++pairs;
    }
    return pairs < fewest_pairs ? std::nullopt : std::optional(sum / pairs);
}

std::optional<double> roughness(const Brightness& brightness, std::int64_t apart) {
    return mean_over_pairs(brightness, apart, [](double step) { return std::abs(step); });
}

}  // namespace

std::optional<Steps> steps_of(const Spans& spans) {
    const std::int64_t along_x = usual_step(spans, {1, 0});
    const std::int64_t along_y = usual_step(spans, {0, 1});
    if (along_x == 0) return std::nullopt;
    std::map<std::int64_t, std::size_t> origins;
    std::size_t agreeing = 0;
    for (const auto& [place, span] : spans)
        agreeing = std::max(agreeing, ++origins[span.begin - place.x * along_x - place.y * along_y]);
    // A filter's threads at the edge read elsewhere.
    if (agreeing * 4 < spans.size() * 3) return std::nullopt;
    if (along_y == 0) return Steps{std::abs(along_x)};
    return Steps{std::min(std::abs(along_x), std::abs(along_y)), std::max(std::abs(along_x), std::abs(along_y)),
                 std::abs(along_x) > std::abs(along_y)};
}

std::int64_t end_of(const Spans& spans) {
    std::int64_t end = 0;
    for (const auto& [place, span] : spans) end = std::max(end, span.end);
    return end;
}

std::optional<std::int64_t> coherent_row(const Sample& sample, Scalar element, std::int64_t pixel,
                                         const std::vector<std::int64_t>& lengths) {
    const Brightness brightness = brightness_of(sample, element, pixel);
    std::vector<std::pair<double, std::int64_t>> ranked;
    for (const std::int64_t length : lengths) {
        if (const auto rough = roughness(brightness, length)) ranked.emplace_back(*rough, length);
    }
    std::ranges::sort(ranked);
    const double neighbours = roughness(brightness, 1).value_or(0);
    if (ranked.size() < 2 || neighbours == 0) return std::nullopt;
    // Stripes and chequers repeat at many lengths, so the others must be rough beside the neighbours too.
    const double best = ranked[0].first;
    const double others = ranked[ranked.size() / 2].first;
    if (best > 3 * neighbours || others < 4 * std::max(best, neighbours)) return std::nullopt;
    return ranked[0].second;
}

std::optional<double> share_of_edges(const Sample& sample, Scalar element, std::int64_t pixel) {
    return mean_over_pairs(brightness_of(sample, element, pixel), 1, [](double step) { return step != 0 ? 1.0 : 0.0; });
}

std::vector<Dim3> corner_blocks(const LaunchShape& /*shape*/) { return {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}; }

std::vector<Dim3> middle_blocks(const LaunchShape& shape) {
    // The last is for a grid that is far larger than its picture.
    return {{shape.grid.x / 2, shape.grid.y / 2, 0}, {shape.grid.x / 2 + 1, shape.grid.y / 2, 0}, {0, 0, 0}};
}

std::vector<Dim3> runs_of_blocks(const LaunchShape& shape, const std::vector<std::int64_t>& starts,
                                 std::int64_t threads) {
    const std::int64_t each = shape.block.x;
    std::vector<Dim3> blocks;
    for (const std::int64_t start : starts) {
        // A grid that is shorter than the picture goes over it several times.
        for (std::int64_t block = start / each; block <= (start + threads) / each; ++block)
            blocks.push_back({static_cast<std::uint32_t>(block % shape.grid.x), 0, 0});
    }
    return blocks;
}

}  // namespace wf::trial
