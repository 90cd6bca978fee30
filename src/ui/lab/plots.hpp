#pragma once

#include <implot.h>

#include <string_view>

#include "lab/schedule.hpp"
#include "lab/timing.hpp"

namespace wf::ui {

enum class PlotRows { up, down };

/// A plot as wide as the panel, which cannot be panned or zoomed. If true, end with ImPlot::EndPlot.
bool begin_still_plot(const char* id, float height, const char* x_label = nullptr, const char* y_label = nullptr,
                      ImPlotAxisFlags axes = 0, PlotRows rows = PlotRows::up);

/// Within a plot whose rows go down: the table in viridis from 0 to `high`, filling (0, 0) to `extent`.
void plot_table(const lab::Table& table, double high, ImPlotPoint extent);
/// Its legend.
void table_legend(std::string_view low, std::string_view high, std::string_view title);

/// The median, and the spread on either side of it.
std::string format_timing(const lab::Timing& timing);

}  // namespace wf::ui
