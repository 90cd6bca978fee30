#include <fmt/format.h>

#include <string>
#include <vector>

#include "core/text.hpp"
#include "picture/values.hpp"
#include "ui/plots/plot_handles.hpp"
#include "ui/scene_tab/panels.hpp"
#include "widgets/combo.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

void colormap_row(View& view) {
    row("Colour map");
    if (begin_combo("##colormap", view.colormap)) {
        for (const Colormap& map : Colormap::all()) {
            if (ImGui::Selectable(map.name().c_str(), map.name() == view.colormap, 0, {em(9.5F), 0}))
                view.colormap = map.name();
            landmark("Colour map/" + map.name());
            const ImVec2 max = ImGui::GetItemRectMax();
            draw_colour_bar(map, {max.x - em(5.5F), ImGui::GetItemRectMin().y + em(0.3F)},
                            {max.x - em(0.3F), max.y - em(0.3F)});
        }
        ImGui::EndCombo();
    }
    landmark("Colour map", view.colormap);
}

void range_row(const Layout& layout, View& view) {
    const Range range = view.range.value_or(layout.range);
    const auto entered =
        field_row("Range", fmt::format("{:.4g}..{:.4g}", range.low, range.high), {},
                  "The values at the two ends of the colour map, as LOW..HIGH. Clear it for the default.");
    if (!entered) return;
    attempt([&] { view.range = trim(*entered).empty() ? std::nullopt : std::optional(parse_range(*entered)); });
}

void surface_rows(const Layout& layout, View& view) {
    float height = view.height;
    row("Height");
    if (slider("Height", height, 0.05F, 3, "%.2f×", ImGuiSliderFlags_AlwaysClamp)) view.height = height;
    if (!layout.colour_mapped()) {
        // In the order of HeightChannel.
        static const std::vector<std::string> channels{"Automatic", "Red", "Green", "Blue", "Brightness"};
        int chosen = static_cast<int>(view.channel);
        choice_row("Height from", chosen, channels, "Automatic takes the channel that varies most.");
        view.channel = static_cast<HeightChannel>(chosen);
    }
    switch_row("Wireframe", view.wireframe);
    switch_row("Axes", view.axes);
}

void plot_rows(const Layout& layout, View& view) {
    bool section = view.section.has_value();
    if (switch_row("Cross-section", section, "Plots the values along a line. Drag its ends or its middle (X)."))
        switch_section(view);
    bool watch = view.watch.has_value();
    if (switch_row("Over time", watch,
                   "Plots one pixel's value as the scene plays. Drag its mark to another pixel (Shift+X)."))
        switch_watch(view);
    switch_row("Contours", view.contours, "Lines of equal value, as on a map.");
    if (!view.contours) return;
    const auto entered = field_row("Contour step", fmt::format("{:g}", ContourLevels(layout, view).step), {},
                                   "How far apart the values of neighbouring lines are. Clear it for the default.");
    if (entered)
        attempt([&] { apply(view, {"contour-step", trim(*entered).empty() ? "auto" : std::string(trim(*entered))}); });
}

}  // namespace

void view_panel(const Layout& layout, View& view) {
    if (view.mode == ViewMode::memory) return;
    heading("View");
    if (layout.colour_mapped()) {
        colormap_row(view);
        range_row(layout, view);
    }
    plot_rows(layout, view);
    if (view.mode != ViewMode::flat) surface_rows(layout, view);
    if (!layout.has_heights)
        switch_row("Flip", view.flip, "Puts row 0 at the bottom, as code written for OpenGL expects.");
}

}  // namespace wf::ui
