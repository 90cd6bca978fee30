#include "ui/viewport/array_chooser.hpp"
#include <fmt/format.h>
#include <algorithm>
#include "core/text.hpp"
#include "ui/keys.hpp"
#include "ui/viewport/array_text.hpp"
#include "widgets/combo.hpp"
#include "widgets/labels.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {

namespace {

/// The view's choice counts even before a frame shows it, so that quick presses of a key add up.
std::size_t chosen_array(const studio::ShownFrame& shown, const View& view) {
    auto found = std::ranges::find(shown.arrays, view.buffer, &Array::name);
    if (found == shown.arrays.end() && shown.array)
        found = std::ranges::find(shown.arrays, shown.array->name, &Array::name);
    return found == shown.arrays.end() ? 0 : static_cast<std::size_t>(found - shown.arrays.begin());
}

void choose_array(const studio::ShownFrame& shown, std::size_t index, View& view) {
    if (index == chosen_array(shown, view)) return;
    const Array& array = shown.arrays[index];
    view.buffer = array.name;
    // A range suits one array only. The file's own is for the array that the file opens on.
    const View& own = shown.program->scene.view;
    const auto first_output =
        std::ranges::find_if(shown.arrays, [](const Array& one) { return one.pixels || one.output; });
    const Array& usual = first_output == shown.arrays.end() ? shown.arrays.front() : *first_output;
    view.range = array.name == (own.buffer.empty() ? usual.name : own.buffer) ? own.range : std::nullopt;
    if (array.name == usual.name) view.buffer.clear();
}

std::string_view array_role(const Array& array) { return array.pixels ? "picture" : array.output ? "output" : ""; }

std::string array_label(const Array& array) {
    const std::string label = fmt::format("{}  {}", array.name, type_and_shape(array));
    return array_role(array).empty() ? label : fmt::format("{}  {}", label, array_role(array));
}

std::string array_help(const Array& array) {
    const std::string size = counted(array.count(), array.pixels ? "pixel" : "element");
    const bool guessed = array.shape_origin == Origin::guessed && !array.pixels;
    return fmt::format("{}{}\nA shows the next array, and Shift+A the one before.",
                       guessed ? fmt::format("Nothing gives its length, so it has {} as a guess.", size) : size + ".",
                       array.output ? " The kernel must write every one." : "");
}

float array_button_width(const Array& array) {
    return width_of(array_label(array)) + 2 * ImGui::GetStyle().FramePadding.x;
}

/// The label is drawn in parts, so that the name and the role stand out.
bool array_button(const Array& array, bool chosen) {
    const std::string name = "array/" + array.name;
    const bool clicked = ImGui::InvisibleButton(name.c_str(), {array_button_width(array), ImGui::GetFrameHeight()});
    landmark(name, array_label(array));
    tooltip(array_help(array));
    const ImGuiStyle& style = ImGui::GetStyle();
    const ImVec2 min = ImGui::GetItemRectMin();
    const ImVec2 max = ImGui::GetItemRectMax();
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const ImU32 plain = ImGui::IsItemHovered() ? colour::line : colour::raised;
    draw.AddRectFilled(min, max, chosen ? colour::faded(colour::accent, 0.2F) : plain, style.FrameRounding);
    if (chosen) draw.AddRect(min, max, colour::accent, style.FrameRounding);
    ImVec2 at(min.x + style.FramePadding.x, min.y + style.FramePadding.y);
    const auto write = [&](const std::string& words, ImU32 ink) {
        draw.AddText(at, ink, words.c_str());
        at.x += width_of(words + "  ");
    };
    write(array.name, chosen ? colour::accent : colour::text);
    write(type_and_shape(array), chosen ? colour::text : colour::muted);
    write(std::string(array_role(array)), colour::good);
    return clicked;
}

bool buttons_fit(const std::vector<Array>& arrays, float width) {
    int lines = 1;
    float used = 0;
    for (const Array& array : arrays) {
        const float own = array_button_width(array);
        if (own > width) return false;
        if (used + own > width) {
            ++lines;
            used = 0;
        }
        used += own + ImGui::GetStyle().ItemSpacing.x;
    }
    return lines <= 2;
}

}  // namespace

bool offers_arrays(const studio::ShownFrame& shown) {
    return shown.picture && shown.array && (shown.arrays.size() > 1 || !shown.array->pixels);
}

void array_chooser(const studio::ShownFrame& shown, View& view, float width) {
    const Font font(Face::mono);
    const std::size_t chosen = chosen_array(shown, view);
    const float right = ImGui::GetCursorScreenPos().x + width;
    ImGui::BeginGroup();
    if (buttons_fit(shown.arrays, width)) {
        for (std::size_t index = 0; index < shown.arrays.size(); ++index) {
            const Array& array = shown.arrays[index];
            const float end = ImGui::GetItemRectMax().x + ImGui::GetStyle().ItemSpacing.x + array_button_width(array);
            if (index > 0 && end <= right) ImGui::SameLine();
            if (array_button(array, index == chosen)) choose_array(shown, index, view);
        }
    } else {
        ImGui::SetNextItemWidth(std::min(width, em(24)));
        if (begin_combo("##array", array_label(shown.arrays[chosen]))) {
            for (std::size_t index = 0; index < shown.arrays.size(); ++index) {
                const Array& array = shown.arrays[index];
                if (ImGui::Selectable(array_label(array).c_str(), index == chosen)) choose_array(shown, index, view);
                landmark("array/" + array.name, array_label(array));
            }
            ImGui::EndCombo();
        }
        tooltip(array_help(shown.arrays[chosen]));
    }
    ImGui::EndGroup();
    landmark("array", shown.array->name);
    const std::string part = shown_part_of(*shown.array, shown.picture->layout().format.channels);
    if (!shown.array->pixels && !part.empty())
        text(fmt::format("Each cell shows {}[…]{}", shown.array->name, part), colour::muted);
}

void read_array_keys(const studio::ShownFrame& shown, View& view) {
    if (!offers_arrays(shown)) return;
    const std::size_t count = shown.arrays.size();
    const std::size_t chosen = chosen_array(shown, view);
    if (pressed(ImGuiKey_A)) choose_array(shown, (chosen + 1) % count, view);
    if (pressed(ImGuiMod_Shift | ImGuiKey_A)) choose_array(shown, (chosen + count - 1) % count, view);
}

}  // namespace wf::ui
