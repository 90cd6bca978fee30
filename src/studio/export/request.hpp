#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "export/film.hpp"
#include "picture/backdrop.hpp"
#include "play/player.hpp"
#include "studio/document.hpp"

namespace wf::studio {

inline constexpr int max_supersampling = 4;
inline constexpr std::int64_t usual_film_seconds = 5;
/// For what is drawn rather than painted, and so has no size of its own.
inline constexpr Size roomy_output{1280, 720};

/// Moves a control evenly from one value in the first frame to another in the last.
struct ControlSweep {
    std::string control;
    double from = 0;
    double to = 1;
};

/// Reads `NAME=FROM..TO`. Throws Error.
ControlSweep parse_control_sweep(std::string_view text);

struct ExportRequest {
    std::filesystem::path path;
    output::Format format = output::Format::png;
    std::shared_ptr<const compile::Program> program;
    scene::Settings settings;
    View view;
    play::Moment start;
    std::vector<Opening> slides;  ///< If there are any, a web page holds these in place of the scene above.

    std::optional<Size>
        output_size;  ///< Unset: the picture's size, or one that suits the array. The 2D view is scaled to fit it.
    int supersampling = 1;
    bool embed_scene = false;
    bool legend = true;  ///< Of an overlay.
    Backdrop backdrop;

    std::optional<Time> duration;  ///< Unset for a single moment.
    bool fits_duration = false;    ///< Nobody chose the duration, so a film of steps may take as long as they need.
    output::FrameRate rate;
    bool hold_time = false;  ///< Every frame shows `start`.
    bool turntable = false;
    std::optional<ControlSweep> sweep;
    /// The picture fills in as its blocks and warps ran. A still shows this fraction of the launch; a film runs up to
    /// it, with the time held.
    std::optional<double> slow_motion;

    std::int64_t frame_count() const { return duration ? rate.frames_in(*duration) : 1; }
    output::FilmSpec film_spec(Size size) const {
        return {.path = path, .format = format, .size = size, .rate = rate, .transparent = backdrop.transparent()};
    }
    bool draws_memory() const { return view.mode == ViewMode::memory && format != output::Format::npy; }
};

/// What one frame of an export shows.
struct ExportFrame {
    scene::Settings settings;
    View view;
    play::Moment moment;
    std::optional<double> painted;
};

/// Throws a UsageError if the request's parts do not go together.
void check_request(const ExportRequest& request);
ExportFrame frame_of(const ExportRequest& request, std::int64_t index);

}  // namespace wf::studio
