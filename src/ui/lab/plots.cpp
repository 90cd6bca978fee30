#include "ui/lab/plots.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "widgets/widgets.hpp"

namespace wf::ui {

bool begin_still_plot(const char* id, float height, const char* x_label, const char* y_label, ImPlotAxisFlags axes,
                      PlotRows rows) {
    if (!ImPlot::BeginPlot(id, {-1, height}, ImPlotFlags_CanvasOnly | ImPlotFlags_NoFrame)) return false;
    // The wheel scrolls the panel, even over a plot.
    ImPlot::GetInputMap().ZoomMod = ImGuiMod_Super;
    const ImPlotAxisFlags still = axes | ImPlotAxisFlags_Lock | ImPlotAxisFlags_NoHighlight;
    ImPlot::SetupAxes(x_label, y_label, still, still | (rows == PlotRows::down ? ImPlotAxisFlags_Invert : 0));
    return true;
}

void plot_table(const lab::Table& table, double high, ImPlotPoint extent) {
    ImPlot::SetupAxesLimits(0, extent.x, 0, extent.y, ImPlotCond_Always);
    ImPlot::PushColormap(ImPlotColormap_Viridis);
    ImPlot::PlotHeatmap("##table", table.values.data(), table.rows, table.columns, 0, std::max(high, 1e-12), nullptr,
                        {0, extent.y}, {extent.x, 0});
    ImPlot::PopColormap();
}

void table_legend(std::string_view low, std::string_view high, std::string_view title) {
    legend(Colormap::named("viridis"), low, high, title);
}

std::string format_timing(const lab::Timing& timing) {
    return fmt::format("{} ± {:.1f}%", format_seconds(timing.median), 50 * (timing.high - timing.low) / timing.median);
}

}  // namespace wf::ui
