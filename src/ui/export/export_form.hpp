#pragma once

#include <array>
#include <optional>

#include "studio/export/request.hpp"
#include "studio/live/shown_frame.hpp"

namespace wf::ui {

/// What the user has chosen in the export panel. It outlives scenes, so parts of it may not apply to the one shown.
struct ExportForm {
    enum class Kind { still, film, data, page };
    enum class Background { stage, white, transparent, transparent_on_dark, colour };

    Kind kind = Kind::still;
    std::optional<int> size_choice;  ///< Unset, it suits what is shown.
    Size custom_size{2048, 2048};
    bool repaint = true;
    int supersampling = 1;
    bool embed_scene = true;
    bool legend = true;
    Background background = Background::stage;
    std::array<float, 3> colour{1, 0.98F, 0.94F};  ///< For `Background::colour`.

    output::Format film_format = output::Format::mp4;
    float seconds = studio::usual_film_seconds;
    int rate = 30;
    bool from_start = true;
    bool turntable = false;
    std::optional<studio::ControlSweep> sweep;
    bool hold_time = false;
    bool slow_motion = false;
    float painted = 0.5F;  ///< How far into the slow motion a still is.

    bool whole_folder = false;  ///< For a page.

    output::Format format() const;
    output::FrameRate frame_rate() const;
    /// `stage` is what the window shows around the picture.
    Backdrop backdrop(Backdrop stage) const;
};

// `shown` must hold a picture.
void draw_export_form(ExportForm& form, const studio::ShownFrame& shown, const View& view);
/// Only its part for a web page, which needs no picture.
void draw_page_form(ExportForm& form, const scene::Scene& scene);
/// The scene's size, unless that is too small for an array's cells, the 3D view or what lies over the picture.
Size recording_size(const studio::ShownFrame& shown, const View& view, bool overlaid);
/// All but the path and the backdrop. Throws Error.
studio::ExportRequest to_request(const ExportForm& form, const studio::ShownFrame& shown, const View& view);

}  // namespace wf::ui
