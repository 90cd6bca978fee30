#include "ui/shell/time_bar.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "ui/keys.hpp"
#include "widgets/combo.hpp"
#include "widgets/labels.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

void draw_speed(studio::Clock& clock, float width) {
    ImGui::SetNextItemWidth(width);
    const std::string current = fmt::format("{:g}×", clock.speed());
    if (begin_combo("##speed", current)) {
        for (const double speed : {0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0}) {
            if (ImGui::Selectable(fmt::format("{:g}×", speed).c_str(), speed == clock.speed())) clock.set_speed(speed);
            landmark(fmt::format("Speed/{:g}", speed));
        }
        ImGui::EndCombo();
    }
    landmark("Speed", current);
    tooltip("Speed");
}

}  // namespace

void TimeBar::draw(studio::Clock& clock, bool still) {
    ImGui::BeginDisabled(still);
    ImGui::PushStyleVarX(ImGuiStyleVar_ItemSpacing, em(0.15F));
    if (icon_button("Restart", Icon::restart, "Back to the start (Home)")) clock.seek({});
    ImGui::SameLine();
    if (icon_button("Step back", Icon::step_back, "One tick back (,)")) clock.step(-1);
    ImGui::SameLine();
    if (icon_button("Play", clock.playing() ? Icon::pause : Icon::play, "Play or pause (Space)", Look::primary)) {
        clock.set_playing(!clock.playing());
    }
    landmark("playing", clock.playing() ? "on" : "off");
    ImGui::SameLine();
    if (icon_button("Step", Icon::step, "One tick on (.)")) clock.step(1);
    ImGui::PopStyleVar();
    ImGui::EndDisabled();

    ImGui::SameLine();
    const float room = ImGui::GetContentRegionAvail().x;
    if (still) {
        const char* const sentence = "This scene does not use time.";
        return text(shortened(width_of(sentence) <= room ? sentence : "Time is not used.", room), colour::muted);
    }
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    const float time_width = em(5);
    const float speed_width = room > em(14) ? em(4.5F) : 0;
    draw_scrubber(clock, room - time_width - gap - (speed_width > 0 ? speed_width + gap : 0));
    ImGui::SameLine();
    {
        const Font font(Face::mono);
        ImGui::SetNextItemWidth(time_width);
        ImGui::PushStyleColor(ImGuiCol_FrameBg, 0U);
        double seconds = clock.now().seconds();
        if (ImGui::InputDouble("##time", &seconds, 0, 0, "%.2f s", ImGuiInputTextFlags_AutoSelectAll) &&
            std::isfinite(seconds)) {
            clock.seek(Time::from_seconds(std::clamp(seconds, 0.0, clock.period().seconds())));
        }
        if (ImGui::IsItemActivated()) clock.set_playing(false);
        ImGui::PopStyleColor();
    }
    landmark("Time", to_string(clock.now()));
    tooltip("The kernel's t. Click to type a time.");
    if (speed_width == 0) return;
    ImGui::SameLine();
    draw_speed(clock, speed_width);
}

void TimeBar::draw_scrubber(studio::Clock& clock, float width) {
    const ImVec2 min = ImGui::GetCursorScreenPos();
    width = std::max(width, em(2));
    ImGui::InvisibleButton("Scrub", {width, ImGui::GetFrameHeight()});
    landmark("Scrub");
    const float radius = em(ImGui::IsItemHovered() || ImGui::IsItemActive() ? 0.45F : 0.36F);
    const float left = min.x + em(0.5F);
    const float right = min.x + width - em(0.5F);
    const double under_pointer = span_ * std::clamp((ImGui::GetMousePos().x - left) / (right - left), 0.0F, 0.9999F);

    if (ImGui::IsItemActivated()) resume_ = clock.playing();
    if (ImGui::IsItemActive()) {
        clock.set_playing(false);
        clock.seek(Time::from_ticks(static_cast<std::int64_t>(under_pointer * ticks_per_second)));
    } else {
        if (ImGui::IsItemDeactivated()) clock.set_playing(resume_);
        if (clock.now() == Time{}) span_ = 10;
        while (span_ < clock.now().seconds()) span_ *= 2;
        span_ = std::min(span_, clock.period().seconds());
        if (ImGui::IsItemHovered()) tooltip(fmt::format("{:.2f} s", under_pointer));
    }

    const float middle = min.y + ImGui::GetFrameHeight() / 2;
    const float knob = std::lerp(left, right, static_cast<float>(clock.now().seconds() / span_));
    const float half = em(0.125F);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled({left, middle - half}, {right, middle + half}, colour::line, half);
    draw.AddRectFilled({left, middle - half}, {knob, middle + half}, colour::accent, half);
    draw.AddCircleFilled({knob, middle}, radius, colour::accent);
}

void read_time_keys(studio::Clock& clock, bool space_plays) {
    if (space_plays && pressed(ImGuiKey_Space)) clock.set_playing(!clock.playing());
    if (pressed(ImGuiKey_Comma, true)) clock.step(-1);
    if (pressed(ImGuiKey_Period, true)) clock.step(1);
    if (pressed(ImGuiKey_Home)) clock.seek({});
}

}  // namespace wf::ui
