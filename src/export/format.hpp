#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

#include "core/time.hpp"

namespace wf::output {

enum class Format { png, mp4, webm, gif, y4m, npy, html };

/// The name under which a film goes to the standard output, as Y4M.
inline constexpr std::string_view standard_output = "-";

/// By the extension, in either case. Throws UsageError.
Format format_of(const std::filesystem::path& path);
/// With its dot.
std::string_view extension_of(Format format);
/// A PNG, an array or a web page may hold one moment; these never do.
constexpr bool is_video(Format format) {
    return format != Format::png && format != Format::npy && format != Format::html;
}
constexpr bool can_be_transparent(Format format) {
    return format == Format::png || format == Format::webm || format == Format::gif;
}

/// Frames a second, as an exact fraction.
struct FrameRate {
    std::int64_t frames = 30;
    std::int64_t seconds = 1;

    double value() const { return static_cast<double>(frames) / static_cast<double>(seconds); }
    Time time_of(std::int64_t frame) const { return {frame * seconds, frames}; }
    /// How many frames start before `duration` is over.
    std::int64_t frames_in(Time duration) const;
    bool operator==(const FrameRate&) const = default;
};

/// A GIF's delays are whole hundredths of a second, and browsers slow down those under two.
inline constexpr int max_gif_rate = 50;
constexpr FrameRate usual_rate(Format format) { return {format == Format::gif ? 25 : 30}; }

/// Reads `60`, `29.97` or `30000/1001`. Throws Error.
FrameRate parse_frame_rate(std::string_view text);

}  // namespace wf::output
