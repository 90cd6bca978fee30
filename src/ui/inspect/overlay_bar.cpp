#include "ui/inspect/overlay_bar.hpp"

#include <fmt/format.h>

#include "ui/keys.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

/// In the order of `Overlay`. Most are terms of the glossary.
constexpr std::array overlay_labels{"None",       "Blocks",  "Warps",          "Threads", "Instructions",
                                    "Divergence", "Sectors", "Bank conflicts", "Findings"};

void overlay_menu(Overlay& overlay) {
    const std::string label = overlay == Overlay::none
                                  ? "Overlay ▾##Overlay"
                                  : fmt::format("{} ▾##Overlay", overlay_labels[static_cast<std::size_t>(overlay)]);
    if (button(label.c_str(), "Draw what the threads really did over the picture (O)",
               overlay == Overlay::none ? Look::plain : Look::selected))
        ImGui::OpenPopup("overlays");
    ImGui::SetNextWindowPos(ImGui::GetItemRectMin(), ImGuiCond_Always, {0, 1});
    if (!ImGui::BeginPopup("overlays")) return;
    for (std::size_t index = 0; index < overlay_labels.size(); ++index) {
        const auto option = static_cast<Overlay>(index);
        if (option == Overlay::blocks || option == Overlay::instructions || option == Overlay::findings)
            ImGui::Separator();
        if (menu_item(fmt::format("{}##Overlay/{}", overlay_labels[index], to_string(option)).c_str(), nullptr,
                      option == overlay))
            overlay = option;
    }
    ImGui::EndPopup();
}

void overlay_key(const output::Legend& key) {
    const auto width = [](const std::string& words) { return ImGui::CalcTextSize(words.c_str()).x; };
    if (!key.title.empty()) paragraph(key.title);
    landmark("overlay legend", key.title);
    if (!key.colormap.empty()) {
        same_line_if_fits(em(10));
        legend(Colormap::named(key.colormap), key.low, key.high, {}, em(10));
    }
    for (const auto& [colour, meaning] : key.swatches) {
        same_line_if_fits(width(meaning) + em(1.2F));
        swatch(to_colour(colour), meaning);
        landmark("overlay legend/" + meaning);
    }
}

void step_block(studio::Playback& playback, bool forward) {
    const inspect::SlowMotion& motion = *playback.motion();
    playback.seek(forward ? motion.next_block(playback.position()) : motion.previous_block(playback.position()));
}

}  // namespace

Overlay next_overlay(Overlay overlay) {
    return static_cast<Overlay>((static_cast<std::size_t>(overlay) + 1) % overlay_labels.size());
}

bool overlay_bar(Overlay& overlay, const output::Legend& key, bool slow_motion, bool presenting) {
    bool toggled = false;
    if (!presenting) {
        overlay_menu(overlay);
        ImGui::SameLine();
        toggled = button("Slow motion", "Watch the picture fill, block by block and warp by warp (S)",
                         slow_motion ? Look::selected : Look::plain);
    }
    if (key.empty()) return toggled;
    if (!presenting && !key.title.empty()) same_line_if_fits(ImGui::CalcTextSize(key.title.c_str()).x);
    overlay_key(key);
    return toggled;
}

void slow_motion_bar(studio::Playback& playback) {
    const inspect::SlowMotion& motion = *playback.motion();
    if (icon_button("slow motion play", playback.playing ? Icon::pause : Icon::play,
                    "Play or pause the slow motion (K)", Look::selected))
        playback.toggle();
    ImGui::SameLine(0, 0);
    if (icon_button("previous warp", Icon::step_back, "One warp back (J)"))
        playback.seek(std::int64_t{playback.position()} - 1);
    ImGui::SameLine(0, 0);
    if (icon_button("next warp", Icon::step, "One warp on (L)")) playback.seek(std::int64_t{playback.position()} + 1);
    ImGui::SameLine(0, 0);
    if (button("Next block", "To the end of the next block (Shift+L)", Look::quiet)) step_block(playback, true);
    ImGui::SameLine();
    auto position = static_cast<double>(playback.position());
    ImGui::SetNextItemWidth(-em(4.5F));
    if (slider("warps painted", position, 0, motion.length(), fmt::format("%.0f of {} warps", motion.length()).c_str(),
               ImGuiSliderFlags_AlwaysClamp))
        playback.seek(std::llround(position));
    tooltip(motion.recorded() ? "Blocks start and end as they did on the GPU."
                              : "One possible order. A GPU runs many blocks at once, in an order of its own.");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-FLT_MIN);
    slider("slow motion speed", playback.speed, 0.1, 10, "%.2gx",
           ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
    tooltip("Speed. It starts slowly and gathers pace.");
}

void read_slow_motion_keys(studio::Playback& playback) {
    if (pressed(ImGuiKey_K)) playback.toggle();
    if (pressed(ImGuiKey_J, true)) playback.seek(std::int64_t{playback.position()} - 1);
    if (pressed(ImGuiKey_L, true)) playback.seek(std::int64_t{playback.position()} + 1);
    if (pressed(ImGuiMod_Shift | ImGuiKey_J, true)) step_block(playback, false);
    if (pressed(ImGuiMod_Shift | ImGuiKey_L, true)) step_block(playback, true);
}

}  // namespace wf::ui
