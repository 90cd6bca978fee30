#include "ui/plots/plot_panel.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <implot.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "picture/axis.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

ImU32 colour_of_curve(const Curves& curves, std::size_t channel) {
    return to_colour(curve_colour(channel, curves.channels.size(), Backdrop::of(current_theme())));
}

/// The same round ticks as in an export. ImPlot's own leave a low plot with one number, or with none.
void set_up_plot_axis(ImAxis which, const Axis& axis, double padding) {
    const std::vector<double> ticks = axis.ticks();
    std::vector<std::string> texts(ticks.size());
    std::ranges::transform(ticks, texts.begin(), [&](double value) { return axis.tick_text(value); });
    std::vector<const char*> labels(texts.size());
    std::ranges::transform(texts, labels.begin(), &std::string::c_str);
    const double margin = padding * (axis.range.high - axis.range.low);
    ImPlot::SetupAxis(which, nullptr, ImPlotAxisFlags_Lock | ImPlotAxisFlags_NoHighlight | ImPlotAxisFlags_NoTickMarks);
    ImPlot::SetupAxisLimits(which, axis.range.low - margin, axis.range.high + margin, ImPlotCond_Always);
    ImPlot::SetupAxisTicks(which, ticks.data(), static_cast<int>(ticks.size()), labels.data());
}

void plot_curves(const Plot& plot) {
    const Curves& curves = plot.curves;
    const auto count = static_cast<int>(curves.places.size());
    const auto dots = static_cast<int>(plot.dots);
    for (std::size_t channel = 0; channel < curves.channels.size(); ++channel) {
        const double* values = curves.channels[channel].data();
        const ImVec4 colour = ImGui::ColorConvertU32ToFloat4(colour_of_curve(curves, channel));
        ImPlot::SetNextLineStyle(colour, em(0.13F));
        ImPlot::PlotLine("##line", curves.places.data(), values, count);
        if (dots == 0) continue;
        ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, em(0.17F), colour, 0, colour);
        ImPlot::PlotScatter("##dots", &curves.places[count - dots], &values[count - dots], dots,
                            ImPlotScatterFlags_NoClip);
    }
}

/// Marks the point that is nearest to the pointer, and gives its numbers.
std::size_t read_off_plot(const char* name, const Curves& curves) {
    const double pointer = ImPlot::GetPlotMousePos().x;
    const auto nearest = std::ranges::min_element(curves.places, {}, [&](double at) { return std::abs(at - pointer); });
    const auto index = static_cast<std::size_t>(nearest - curves.places.begin());
    std::vector<double> values;
    values.reserve(curves.channels.size());
    ImDrawList& draw = *ImPlot::GetPlotDrawList();
    for (std::size_t channel = 0; channel < curves.channels.size(); ++channel) {
        values.push_back(curves.channels[channel][index]);
        if (!std::isfinite(values.back())) continue;
        draw.AddCircleFilled(ImPlot::PlotToPixels(*nearest, values.back()), em(0.3F), colour_of_curve(curves, channel));
    }
    const std::string words = fmt::format("{} = {:.5g}: {}{:.5g}", curves.axis, *nearest,
                                          values.size() > 1 ? "rgb " : "", fmt::join(values, " "));
    ImGui::SetTooltip("%s", words.c_str());
    landmark_at(fmt::format("plot/{}/reading", name), ImGui::GetMousePos(), {1, 1}, words);
    return index;
}

}  // namespace

PlotResponse plot_panel(const char* name, const Plot& plot, ImVec2 size, std::string_view hint) {
    PlotResponse response;
    const Font font(Face::regular, 0.9F);
    ImGui::BeginChild(name, size, 0, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {em(0.4F), 0});
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, 0);
    const float axis_width = ImGui::CalcTextSize(plot.curves.axis.c_str()).x + em(0.4F);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ImGui::PushClipRect(corner, {corner.x + size.x - em(1.6F), corner.y + size.y}, true);
    text(plot.title);
    ImGui::PopClipRect();
    ImGui::SameLine(size.x - em(1.5F));
    response.closed = button(fmt::format("✕##plot/{}/close", name).c_str(), {}, Look::quiet, em(1.5F));
    ImGui::PopStyleVar(2);

    const ImVec2 room = ImGui::GetContentRegionAvail();
    if (ImPlot::BeginPlot("##plot", {room.x - axis_width, room.y}, ImPlotFlags_CanvasOnly | ImPlotFlags_NoFrame)) {
        set_up_plot_axis(ImAxis_X1, plot.across_axis(room.x / em(4.5F)), 0);
        set_up_plot_axis(ImAxis_Y1, plot.up_axis((room.y - em(2)) / em(1.2F)), 0.06);
        plot_curves(plot);
        if (ImPlot::IsPlotHovered() && !plot.curves.places.empty()) response.pointed = read_off_plot(name, plot.curves);
        const ImVec2 min = ImPlot::GetPlotPos();
        const ImVec2 extent = ImPlot::GetPlotSize();
        ImPlot::EndPlot();
        landmark_at(fmt::format("plot/{}", name), min, extent, plot.title);
        ImDrawList& draw = *ImGui::GetWindowDrawList();
        draw.AddText({corner.x + size.x - axis_width + em(0.2F), min.y + extent.y - ImGui::GetFontSize()}, colour::text,
                     plot.curves.axis.c_str());
        if (!hint.empty())
            draw.AddText(nullptr, 0, {min.x + em(0.8F), min.y + em(0.3F)}, colour::muted, hint.data(),
                         hint.data() + hint.size(), extent.x - em(1.6F));
    }
    ImGui::EndChild();
    return response;
}

}  // namespace wf::ui
