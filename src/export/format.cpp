#include "export/format.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "core/geometry.hpp"
#include "core/text.hpp"

namespace wf::output {
namespace {

// In the order of Format.
constexpr auto extensions = std::to_array<std::string_view>({".png", ".mp4", ".webm", ".gif", ".y4m", ".npy", ".html"});

}  // namespace

Format format_of(const std::filesystem::path& path) {
    if (path == standard_output) return Format::y4m;
    const auto found = std::ranges::find(extensions, lowercase(path.extension().string()));
    if (found == extensions.end()) {
        throw UsageError(fmt::format("The name '{}' does not say what to write. End it with one of {}.", path.string(),
                                     fmt::join(extensions, ", ")));
    }
    return static_cast<Format>(found - extensions.begin());
}

std::string_view extension_of(Format format) { return extensions.at(static_cast<std::size_t>(format)); }

std::int64_t FrameRate::frames_in(Time duration) const {
    return divide_up(-(Time() - duration).floor_times(frames), seconds);
}

FrameRate parse_frame_rate(std::string_view text) {
    constexpr double limit = 1'000'000;
    const auto parts = split(text, "/");
    const bool fraction = parts.size() == 2;
    const double above = to_number<double>(parts.front()).value_or(0) * (fraction ? 1 : 1000);
    const double below = fraction ? to_number<int>(parts.back()).value_or(0) : 1000;
    const bool whole = !fraction || above == std::floor(above);
    if (parts.size() > 2 || !whole || below <= 0 || above > limit || above < below / 10 || above > 1000 * below) {
        throw Error(
            fmt::format("'{}' is not a frame rate: write a number from 0.1 to 1000, such as 60 or 30000/1001.", text));
    }
    const std::int64_t common = std::gcd(std::llround(above), std::llround(below));
    return {std::llround(above) / common, std::llround(below) / common};
}

}  // namespace wf::output
