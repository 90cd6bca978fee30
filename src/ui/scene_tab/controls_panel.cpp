#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/text.hpp"
#include "scene/playing.hpp"
#include "studio/slider_range.hpp"
#include "ui/scene_tab/panels.hpp"
#include "widgets/labels.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

constexpr float control_button_ems = 1.5F;

bool edit_colour(const scene::Control& control, scene::Value& value, float width) {
    const double span = control.range.high - control.range.low;
    std::array<float, 3> rgb{};
    for (std::size_t i = 0; i < rgb.size(); ++i) rgb[i] = static_cast<float>((value[i] - control.range.low) / span);
    if (ImGui::ColorButton("##colour", {rgb[0], rgb[1], rgb[2], 1},
                           ImGuiColorEditFlags_NoTooltip | ImGuiColorEditFlags_NoDragDrop,
                           {width, ImGui::GetFrameHeight()})) {
        ImGui::OpenPopup("picker");
    }
    landmark(control.name, to_string(control, value));
    if (!ImGui::BeginPopup("picker")) return false;
    ImGui::SetNextItemWidth(em(14));
    const bool changed = ImGui::ColorPicker3(
        "##picker", rgb.data(),
        ImGuiColorEditFlags_NoSidePreview | ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoSmallPreview);
    landmark("colour picker");
    ImGui::EndPopup();
    for (std::size_t i = 0; changed && i < rgb.size(); ++i) {
        value[i] = std::round((control.range.low + rgb[i] * span) * 1000) / 1000;
    }
    return changed;
}

/// Faintly, within the slider before it, where they leave room for its number.
void draw_range_ends(Range range) {
    const Font font(Face::regular, 0.75F);
    const std::string low = fmt::format("{:.4g}", range.low);
    const std::string high = fmt::format("{:.4g}", range.high);
    const ImVec2 min = ImGui::GetItemRectMin();
    const ImVec2 max = ImGui::GetItemRectMax();
    const float margin = em(0.3F);
    if (ImGui::IsItemActive() || 2 * (std::max(width_of(low), width_of(high)) + margin) + em(3) > max.x - min.x) return;
    const float top = std::round((min.y + max.y - ImGui::GetTextLineHeight()) / 2);
    ImGui::GetWindowDrawList()->AddText({min.x + margin, top}, colour::muted, low.c_str());
    ImGui::GetWindowDrawList()->AddText({max.x - margin - width_of(high), top}, colour::muted, high.c_str());
}

bool edit_numbers(const scene::Control& control, scene::Value& value, float room) {
    const Range range = control.range;
    const bool wide = scene::is_logarithmic(range);
    // Three figures would leave a narrow range far from zero with only a few positions.
    const double reach = std::max(std::abs(range.low), std::abs(range.high));
    const int figures =
        std::clamp(static_cast<int>(std::ceil(std::log10(reach / (range.high - range.low)) + 2.5)), 3, 9);
    const bool whole = !is_real(control.type) || (reach >= 1000 && !wide && range.high - range.low >= 500);
    const std::string format = whole ? "%.0f" : fmt::format("%.{}g", reach >= 1000 ? figures + 2 : figures);

    const float gap = em(0.2F);
    const auto count = static_cast<float>(value.size());
    const float width = (room - gap * (count - 1)) / count;
    bool changed = false;
    for (std::size_t i = 0; i < value.size(); ++i) {
        if (i > 0) ImGui::SameLine(0, gap);
        ImGui::SetNextItemWidth(width);
        const std::string name = value.size() == 1 ? control.name : fmt::format("{}.{}", control.name, "xyzw"[i]);
        double number = value[i];
        const bool moved = slider(name.c_str(), number, range.low, range.high, format.c_str(),
                                  wide ? ImGuiSliderFlags_Logarithmic : 0);
        if (value.size() == 1) draw_range_ends(range);
        if (!moved || !std::isfinite(number)) continue;
        value[i] = number;
        changed = true;
    }
    return changed;
}

bool is_moved(const scene::Control& control, const scene::Settings& settings) {
    return scene::value_of(control, settings) != control.initial || scene::play_of(control, settings) != control.play;
}

/// A labelled field. Gives the number once it is entered.
std::optional<double> number_row(const char* label, double number, std::string_view help = {}) {
    const std::optional<std::string> typed = field_row(label, fmt::format("{}", number), {}, help);
    if (!typed) return std::nullopt;
    const std::optional<double> entered = to_number<double>(*typed);
    if (!entered) toast(fmt::format("'{}' is not a number.", *typed), Severity::warning);
    return entered;
}

/// One control's line of the panel.
struct ControlRow {
    const scene::Scene& scene;
    const scene::Control& control;
    studio::Document& document;
    studio::Clock& clock;

    void draw(float label_width) const {
        const bool is_switch = control.type == Scalar::boolean && control.initial.size() == 1;
        scene::Value value = scene::value_at(control, document.settings, clock.now());
        ImGui::PushID(control.name.c_str());
        if (is_switch) {
            bool on = value[0] != 0;
            if (switch_row(control.name.c_str(), on, control.help))
                scene::set_value(document.settings, control, scene::Value{on ? 1.0 : 0.0});
        } else {
            draw_label(label_width);
            // A single number has three buttons. The rest have only a reset, and a range if they are plain vectors.
            const bool has_range = !control.colour && !control.point;
            const float buttons = value.size() == 1 ? 3.0F : has_range ? 2.0F : 1.0F;
            const float room = ImGui::GetContentRegionAvail().x - buttons * em(control_button_ems) - em(0.2F);
            if (control.colour ? edit_colour(control, value, room) : edit_numbers(control, value, room))
                scene::set_value(document.settings, control, value);
            ImGui::SameLine(0, em(0.2F));
            ImGui::PushStyleVarX(ImGuiStyleVar_FramePadding, 0);
            if (value.size() == 1) draw_play();
            if (has_range && small_button("↔", "range", fmt::format("Change its range, {}", to_string(control.range))))
                ImGui::OpenPopup("range");
            draw_reset();
            ImGui::PopStyleVar();
            draw_range_popup();
        }
        ImGui::PopID();
    }

    void draw_label(float width) const {
        const float left = ImGui::GetCursorPosX();
        ImGui::AlignTextToFramePadding();
        text(control.name, colour::muted);
        std::string help = control.help.empty() ? "" : control.help + "\n";
        if (control.origin == Origin::guessed)
            help += "Nothing in the file gives it a value, so it starts at a guess.\n";
        if (control.point) help += "Drag it on the picture. ";
        if (!control.colour) help += "Ctrl+click a slider to type a value.";
        titled_tooltip(control.name, trim(help));
        // A long name keeps its line, and the slider goes under it.
        if (width_of(control.name) < width) ImGui::SameLine();
        ImGui::SetCursorPosX(left + width);
    }

    /// Stays on its line.
    bool small_button(const char* sign, const char* action, std::string_view help, Look look = Look::quiet) const {
        const std::string label = fmt::format("{}###{}/{}", sign, control.name, action);
        const bool clicked = button(label.c_str(), help, look, em(control_button_ems));
        ImGui::SameLine(0, 0);
        return clicked;
    }

    void draw_play() const {
        const bool plays = scene::play_of(control, document.settings).has_value();
        const bool possible = scene::can_play(scene, control);
        const char* const help = plays      ? "Stop it here"
                                 : possible ? "Play it to and fro"
                                 : scene.has_picture
                                     ? "It cannot play, as the size of a launch or an array depends on it."
                                     : "Sliders play only in a scene with a picture.";
        ImGui::BeginDisabled(!possible);
        const bool clicked = small_button(plays ? "■" : "▶", "play", help, plays ? Look::selected : Look::quiet);
        ImGui::EndDisabled();
        if (!clicked) return;
        if (plays) return scene::stop_playing(document.settings, control, clock.now());
        scene::start_playing(document.settings, control, clock.now(), control.play.value_or(scene::Play{}).seconds);
        clock.set_playing(true);
    }

    void draw_reset() const {
        ImGui::BeginDisabled(!is_moved(control, document.settings));
        if (small_button("↺", "reset", fmt::format("Back to {}", to_string(control, control.initial)))) {
            document.settings.values.erase(control.name);
            document.settings.plays.erase(control.name);
        }
        ImGui::EndDisabled();
        ImGui::NewLine();
    }

    void draw_range_popup() const {
        ImGui::SetNextWindowSize({em(15), 0});
        if (!ImGui::BeginPopup("range")) return;
        heading(control.name);
        const std::optional<double> low = number_row("From##range/from", control.range.low);
        const std::optional<double> high = number_row("To##range/to", control.range.high);
        const std::optional<scene::Play> play = scene::play_of(control, document.settings);
        if (low || high) {
            Range range{low.value_or(control.range.low), high.value_or(control.range.high)};
            // One end may be typed past the other, on the way to a range that lies elsewhere.
            const double span = control.range.high - control.range.low;
            if (range.low >= range.high) range = low ? Range{*low, *low + span} : Range{*high - span, *high};
            if (play) scene::start_playing(document.settings, control, clock.now(), play->seconds);
            attempt([&] { studio::set_slider_range(document, control.name, range); });
        }
        if (scene::can_play(scene, control)) {
            const auto seconds = number_row("Seconds##range/seconds", play.value_or(scene::Play{}).seconds,
                                            "How long it plays from one end to the other. Typing one starts it.");
            if (seconds) {
                scene::start_playing(document.settings, control, clock.now(),
                                     std::max(*seconds, scene::Play::least_seconds));
                clock.set_playing(true);
            }
        }
        if (ImGui::IsKeyPressed(ImGuiKey_Escape, false)) ImGui::CloseCurrentPopup();
        ImGui::EndPopup();
    }
};

}  // namespace

void controls_panel(const scene::Scene& scene, studio::Document& document, studio::Clock& clock) {
    if (scene.controls.empty()) return;
    const auto moved = [&](const scene::Control& control) { return is_moved(control, document.settings); };
    if (heading("Controls", std::ranges::any_of(scene.controls, moved) ? "Reset##Reset controls" : nullptr)) {
        document.settings.values.clear();
        document.settings.plays.clear();
    }
    // As narrow as the names allow, to leave the sliders their room.
    const float widest = ImGui::GetContentRegionAvail().x * 0.38F;
    float label_width = em(1.5F);
    for (const scene::Control& control : scene.controls) {
        const float width = width_of(control.name) + em(0.5F);
        if (width <= widest) label_width = std::max(label_width, width);
    }
    for (const scene::Control& control : scene.controls) ControlRow{scene, control, document, clock}.draw(label_width);
}

}  // namespace wf::ui
