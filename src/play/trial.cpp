#include "play/trial.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace wf::play {
namespace {

bool is_written(const std::byte* element, std::size_t bytes) {
    return std::any_of(element, element + bytes, [](std::byte byte) { return byte != unwritten_byte; });
}

}  // namespace

double round_bound(double magnitude) {
    if (magnitude <= 0) return 0;
    const double power = std::pow(10, std::floor(std::log10(magnitude)));
    for (const double step : {1.0, 2.0, 5.0}) {
        if (magnitude <= step * power && std::isfinite(step * power)) return step * power;
    }
    return std::isfinite(10 * power) ? 10 * power : magnitude;
}

std::vector<std::byte> trial_noise(std::size_t bytes) {
    constexpr std::uint32_t golden_step = 2654435761;
    std::vector<std::byte> noise(bytes);
    std::uint32_t state = 0;
    for (std::byte& byte : noise) byte = static_cast<std::byte>((state += golden_step) >> 24);
    return noise;
}

std::optional<int> channels_written(std::span<const std::byte> picture, Size size, Scalar element, bool pitched) {
    // A shorter gap is an alpha that was skipped, or a value that happens to equal the filling.
    constexpr std::size_t row_gap = 8;
    const std::size_t bytes = PixelFormat{element}.element_bytes();
    const auto width = static_cast<std::size_t>(size.width);
    std::size_t extent = 0;
    std::size_t row_extent = 0;
    std::size_t run_start = 0;
    std::map<std::size_t, int> periods;
    for (std::size_t index = 0; index < picture.size() / bytes; ++index) {
        if (!is_written(&picture[index * bytes], bytes)) continue;
        if (index >= extent + row_gap) {
            ++periods[index - run_start];
            run_start = index;
        }
        extent = index + 1;
        row_extent = std::max(row_extent, index % (4 * width) + 1);
    }
    if (extent == 0) return std::nullopt;

    const double filled = pitched ? static_cast<double>(row_extent) / size.width
                                  : static_cast<double>(extent) / static_cast<double>(size.area());
    // Rows that stop short of the edge start a whole row apart, however few of them there are.
    const auto commonest = std::ranges::max_element(periods, {}, [](const auto& period) { return period.second; });
    for (const int channels : {1, 3, 4}) {
        const bool by_rows = !pitched && commonest != periods.end() && commonest->second > 1 &&
                             commonest->first == width * static_cast<std::size_t>(channels);
        if (by_rows && filled < 1.5 * channels) return channels;
    }
    return filled < 1.5 ? 1 : filled < 3.2 ? 3 : 4;
}

Range range_written(std::span<const std::byte> picture, Scalar element, Sample sample) {
    const PixelFormat format{element, 1};
    double low = 0;
    double high = 0;
    for (std::size_t index = 0; index < picture.size() / format.bytes(); ++index) {
        const std::byte* pixel = &picture[index * format.bytes()];
        const double value = read_channels(pixel, format)[0];
        if (!is_written(pixel, format.bytes()) || !std::isfinite(value)) continue;
        low = std::min(low, value);
        high = std::max(high, value);
    }
    if (is_real(element) && low >= -1.5 && high <= 1.5) {
        return low == 0 && sample == Sample::typical ? Range{0, 1} : Range{};
    }
    if (element == Scalar::u8 && high > 100) return {0, 255};
    if (low == high || (low == 0 && high > 200 && high <= 255)) return {0, 255};
    return {low < 0 ? -round_bound(-low) : 0, round_bound(high)};
}

}  // namespace wf::play
