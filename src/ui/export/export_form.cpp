#include "ui/export/export_form.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "studio/files/slides.hpp"
#include "ui/viewport/array_text.hpp"
#include "web/page_file.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

using FormKind = ExportForm::Kind;

constexpr auto export_sizes = std::to_array<Size>({{1280, 720}, {1920, 1080}, {3840, 2160}, {7680, 4320}});
constexpr int custom_export_size = export_sizes.size() + 1;
constexpr auto film_formats = std::to_array(
    {output::Format::mp4, output::Format::webm, output::Format::gif, output::Format::png, output::Format::y4m});

bool is_drawn(const View& view) {
    return view.mode != ViewMode::flat || view.overlay != Overlay::none || has_plots(view);
}

bool draws_memory(const ExportForm& form, const View& view) {
    return view.mode == ViewMode::memory && form.kind != FormKind::data;
}

/// Lines, labels and legends need more pixels than a picture that is small enough to show its threads.
bool too_small_to_draw(Size size) { return size.width < export_sizes[0].width && size.height < export_sizes[0].height; }

/// The shown array's, in pixels or cells.
Size own_size(const studio::ShownFrame& shown) { return shown.picture->layout().size; }

bool shows_elements(const studio::ShownFrame& shown) { return !shown.array->pixels; }

int size_choice(const ExportForm& form, const studio::ShownFrame& shown, const View& view) {
    const bool film = form.kind == FormKind::film;
    const bool drawn = form.kind != FormKind::data &&
                       (shows_elements(shown) || is_drawn(view) || form.slow_motion || (film && form.turntable));
    if (draws_memory(form, view)) return std::max(form.size_choice.value_or(1), 1);
    return form.size_choice.value_or(drawn && too_small_to_draw(own_size(shown)) ? 1 : 0);
}

Size chosen_size(const ExportForm& form, const studio::ShownFrame& shown, const View& view) {
    const int choice = size_choice(form, shown, view);
    if (choice == 0) return own_size(shown);
    return choice == custom_export_size ? form.custom_size : export_sizes.at(choice - 1);
}

/// Overlays and the slow motion are about the launch on the screen, and the 3D view keeps the picture's shape.
bool may_repaint(const ExportForm& form, const studio::ShownFrame& shown, const View& view) {
    const bool pictured = !is_drawn(view) && !form.slow_motion && !(form.kind == FormKind::film && form.turntable);
    return !shows_elements(shown) && shown.program->scene.sizing == scene::Sizing::any &&
           (pictured || form.kind == FormKind::data);
}

bool may_supersample(const ExportForm& form, const studio::ShownFrame& shown, const View& view) {
    if (draws_memory(form, view)) return false;
    const bool surface = view.mode != ViewMode::flat || (form.kind == FormKind::film && form.turntable);
    return form.kind != FormKind::data && (surface || (form.repaint && may_repaint(form, shown, view)));
}

std::vector<const scene::Control*> sweepable(const scene::Scene& scene) {
    std::vector<const scene::Control*> controls;
    for (const scene::Control& control : scene.controls) {
        if (control.initial.size() == 1 && control.type != Scalar::boolean) controls.push_back(&control);
    }
    return controls;
}

const scene::Control* swept(const ExportForm& form, const scene::Scene& scene) {
    for (const scene::Control* control : sweepable(scene)) {
        if (form.sweep && form.sweep->control == control->name) return control;
    }
    return nullptr;
}

void size_rows(ExportForm& form, const studio::ShownFrame& shown, const View& view) {
    const auto spelled = [](Size size) { return fmt::format("{} × {}", size.width, size.height); };
    const bool repaintable = may_repaint(form, shown, view);
    if (form.kind == FormKind::data && shows_elements(shown)) {
        return value_row("Array##Exported array",
                         fmt::format("{}  {}", shown.array->name, type_and_shape(*shown.array)));
    }
    if (form.kind == FormKind::data && !repaintable) return value_row("Size", spelled(own_size(shown)));
    std::vector<std::string> names{shows_elements(shown) ? "A pixel a cell" : "As the scene"};
    for (const Size size : export_sizes) names.push_back(spelled(size));
    names.emplace_back("Custom");
    // The memory view has no size of its own.
    const int first = draws_memory(form, view) ? 1 : 0;
    if (int listed = size_choice(form, shown, view) - first;
        choice_row("File size", listed, std::span(names).subspan(first),
                   "In pixels. It does not depend on the window or the screen.")) {
        form.size_choice = listed + first;
    }
    const int choice = size_choice(form, shown, view);
    if (choice == custom_export_size) {
        row("Pixels");
        std::array sides{form.custom_size.width, form.custom_size.height};
        ImGui::InputInt2("##export pixels", sides.data());
        landmark("Export pixels");
        form.custom_size = {std::clamp(sides[0], 1, max_picture_side), std::clamp(sides[1], 1, max_picture_side)};
    }
    if (form.kind != FormKind::data && repaintable && choice != 0) {
        switch_row("Repaint", form.repaint,
                   "Run the kernel at the file's size. Otherwise the picture's pixels are scaled.");
    }
    if (may_supersample(form, shown, view)) {
        row("Smoothing", "Supersampling: each pixel is the mean of 4, 9 or 16 samples.");
        int index = form.supersampling - 1;
        if (segmented("Smoothing", index, {"Off", "2×", "3×", "4×"})) form.supersampling = index + 1;
    }
}

void background_rows(ExportForm& form) {
    // In the order of ExportForm::Background.
    const std::array<std::string, 5> names{"As the window", "White", "Transparent", "Transparent, light text",
                                           "A colour"};
    int chosen = static_cast<int>(form.background);
    choice_row("Background", chosen, names,
               "What lies around the surface, the plots, and a picture that leaves margins.");
    form.background = static_cast<ExportForm::Background>(chosen);
    if (form.background == ExportForm::Background::colour) {
        row("Colour");
        ImGui::ColorEdit3("##background colour", form.colour.data(),
                          ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions);
        landmark("Background colour");
    }
    if (form.backdrop({}).transparent() && !can_be_transparent(form.format()))
        notice(Severity::warning, "This format cannot be transparent. WebM, GIF and PNGs can.");
}

void sweep_rows(ExportForm& form, const scene::Scene& scene) {
    const std::vector<const scene::Control*> controls = sweepable(scene);
    if (controls.empty()) return;
    std::vector<std::string> names{"None"};
    for (const scene::Control* control : controls) names.push_back(control->name);
    int chosen = swept(form, scene) == nullptr
                     ? 0
                     : static_cast<int>(std::ranges::find(controls, swept(form, scene)) - controls.begin()) + 1;
    if (choice_row("Sweep", chosen, names, "Moves one control evenly from the first frame to the last.")) {
        form.sweep.reset();
        if (chosen > 0) form.sweep = {names[chosen], controls[chosen - 1]->range.low, controls[chosen - 1]->range.high};
    }
    const scene::Control* control = swept(form, scene);
    if (control == nullptr) return;
    for (const auto& [label, end] : {std::pair{"From", &form.sweep->from}, std::pair{"To", &form.sweep->to}}) {
        auto value = static_cast<float>(*end);
        if (slider_row(label, value, static_cast<float>(control->range.low), static_cast<float>(control->range.high)))
            *end = value;
    }
}

void film_rows(ExportForm& form, const studio::ShownFrame& shown, const View& view) {
    const std::array<std::string, film_formats.size()> names{"MP4", "WebM", "Looping GIF", "Numbered PNGs", "Y4M"};
    int format = static_cast<int>(std::ranges::find(film_formats, form.film_format) - film_formats.begin());
    if (choice_row("Film format", format, names,
                   "MP4 plays in every slide program. A GIF is best kept small and short.")) {
        form.film_format = film_formats.at(format);
        form.rate = static_cast<int>(usual_rate(form.film_format).frames);
    }
    slider_row("Length", form.seconds, 0.5F, 120, "%.1f s", ImGuiSliderFlags_Logarithmic);
    slider_row("Rate", form.rate, 10, form.film_format == output::Format::gif ? output::max_gif_rate : 60,
               "%d frames/s");
    if (draws_memory(form, view))
        return caption("The film plays the block's steps or, if it has no barrier, one block after another.");
    row("Starts at");
    int start = form.from_start ? 0 : 1;
    if (segmented("Starts at", start, {"0 s", "Now"})) form.from_start = start == 0;

    heading("Motion");
    const scene::Scene& scene = shown.program->scene;
    switch_row("Turntable", form.turntable, "The 3D view turns once around, and ends where it began.");
    sweep_rows(form, scene);
    if (!form.slow_motion && (form.turntable || swept(form, scene) != nullptr)) {
        switch_row("Hold time", form.hold_time, "The scene's own clock stands still.");
    }
}

}  // namespace

output::Format ExportForm::format() const {
    if (kind == Kind::page) return output::Format::html;
    return kind == Kind::still ? output::Format::png : kind == Kind::data ? output::Format::npy : film_format;
}

output::FrameRate ExportForm::frame_rate() const {
    return {std::clamp(rate, 1, film_format == output::Format::gif ? output::max_gif_rate : 1000)};
}

Backdrop ExportForm::backdrop(Backdrop stage) const {
    const auto level = [&](std::size_t channel) {
        return static_cast<std::uint8_t>(std::lround(255 * std::clamp(colour.at(channel), 0.0F, 1.0F)));
    };
    switch (background) {
    case Background::white: return {white_background};
    case Background::transparent: return Backdrop::of(Theme::light, no_background);
    case Background::transparent_on_dark: return Backdrop::of(Theme::dark, no_background);
    case Background::colour: return {{level(0), level(1), level(2)}};
    case Background::stage: break;
    }
    return stage;
}

void draw_page_form(ExportForm& form, const scene::Scene& scene) {
    caption(
        "One .html file in which the scene runs live, in a browser on Windows, a Mac or a phone. It needs no server, "
        "and shows the source.");
    if (!scene.source.path.empty())
        switch_row("Whole folder", form.whole_folder,
                   "Every .cu file beside this one, as it was last saved, in the order of a presentation.");
    if (!web::find_player()) {
        notice(Severity::warning, web::missing_player);
        landmark("Export needs", web::missing_player);
    }
}

void draw_export_form(ExportForm& form, const studio::ShownFrame& shown, const View& view) {
    int kind = static_cast<int>(form.kind);
    if (segmented("Export kind", kind, {"Still", "Film", "Data", "Page"})) form.kind = static_cast<FormKind>(kind);
    if (form.kind == FormKind::page) return draw_page_form(form, shown.program->scene);
    size_rows(form, shown, view);
    const scene::Scene& scene = shown.program->scene;
    if (form.kind == FormKind::data) {
        caption(shows_elements(shown) ? "Every element as the kernels left it, in a .npy file for numpy.load."
                : scene.has_heights   ? "The field's values at this moment, as a NumPy array of floats."
                                      : "The picture's numbers as the kernel wrote them, as a NumPy array.");
        return;
    }
    background_rows(form);
    if (view.overlay != Overlay::none && !draws_memory(form, view))
        switch_row("Legend", form.legend, "Says what the overlay's colours mean.");
    if (form.kind == FormKind::still) {
        switch_row("Embed scene", form.embed_scene,
                   "The PNG carries the source and the settings, and opens here as a live scene.");
    } else {
        film_rows(form, shown, view);
    }
    if (draws_memory(form, view)) return;
    switch_row("In slow motion", form.slow_motion, "Shows it filling in, block by block and warp by warp.");
    if (form.slow_motion && form.kind == FormKind::still) slider_row("How far", form.painted, 0, 1, "%.2f");
    if (scene.stateful && scene.uses_mouse) {
        caption("The scene is replayed from its start with the pointer at rest. To keep what you draw, record it.");
    }
}

Size recording_size(const studio::ShownFrame& shown, const View& view, bool overlaid) {
    if (view.mode == ViewMode::memory) return export_sizes[0];
    return (overlaid || is_drawn(view) || shows_elements(shown)) && too_small_to_draw(own_size(shown))
               ? export_sizes[0]
               : own_size(shown);
}

studio::ExportRequest to_request(const ExportForm& form, const studio::ShownFrame& shown, const View& view) {
    studio::ExportRequest request{.format = form.format(),
                                  .program = shown.program,
                                  .settings = shown.settings,
                                  .view = view,
                                  .start = shown.moment,
                                  .legend = form.legend};
    if (form.kind == FormKind::page) {
        const std::filesystem::path& path = shown.program->scene.source.path;
        if (form.whole_folder && !path.empty()) {
            const studio::Slides folder(std::filesystem::absolute(path).parent_path());
            for (std::size_t index = 0; index < folder.count(); ++index)
                request.slides.push_back({folder.source(index)});
        }
        return request;
    }
    const Size own = own_size(shown);
    const Size size = chosen_size(form, shown, view);
    const bool data = form.kind == FormKind::data;
    if (size != own && (form.repaint || data) && may_repaint(form, shown, view)) {
        request.settings.size = size;
        if (std::optional<Point>& mouse = request.start.mouse) {
            mouse->x *= static_cast<float>(size.width) / static_cast<float>(own.width);
            mouse->y *= static_cast<float>(size.height) / static_cast<float>(own.height);
        }
    } else if (!data) {
        request.output_size = size;
    }
    if (may_supersample(form, shown, view)) request.supersampling = form.supersampling;
    if (form.kind == FormKind::still) {
        request.embed_scene = form.embed_scene;
        if (form.slow_motion && !draws_memory(form, view)) request.slow_motion = std::clamp(form.painted, 0.0F, 1.0F);
    } else if (form.kind == FormKind::film) {
        request.duration = Time(std::lround(10 * std::clamp(form.seconds, 0.1F, 36000.0F)), 10);
        request.rate = form.frame_rate();
        request.hold_time = draws_memory(form, view);
        if (draws_memory(form, view)) return request;
        if (form.from_start) request.start.time = {};
        request.turntable = form.turntable;
        if (form.turntable && view.mode == ViewMode::flat) request.view.mode = ViewMode::surface;
        if (swept(form, shown.program->scene) != nullptr) request.sweep = form.sweep;
        request.hold_time = form.hold_time && (request.turntable || request.sweep);
        if (form.slow_motion) request.slow_motion = 1;
    }
    return request;
}

}  // namespace wf::ui
