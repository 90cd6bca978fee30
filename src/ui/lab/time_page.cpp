#include "ui/lab/time_page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "ui/lab/plots.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

constexpr std::size_t remembered_frames = 180;

void remember_frame(std::vector<double>& history, double seconds) {
    if (history.size() == remembered_frames) history.erase(history.begin());
    history.push_back(seconds);
}

void draw_speed(const lab::Speed& speed) {
    value_row("Kernel time", format_timing(speed.kernel));
    value_row("Store floor", format_timing(speed.floor));
    const bool arrays = speed.layout.of_array;
    value_row(arrays ? "Elements" : "Pixels",
              fmt::format("{:.3g} G{}/s", speed.elements_per_second() / 1e9, arrays ? "element" : "pixel"));
    const double reached = speed.bytes_per_second(speed.kernel);
    const double possible = speed.bytes_per_second(speed.floor);
    value_row("Bandwidth", fmt::format("{:.0f} of {:.0f} GB/s", reached / 1e9, possible / 1e9));
    ImGui::PushStyleColor(ImGuiCol_PlotHistogram, colour::accent);
    ImGui::ProgressBar(static_cast<float>(reached / possible), {-1, em(0.4F)}, "");
    ImGui::PopStyleColor();
    constexpr double launch_bound_seconds = 5e-6;
    caption(fmt::format("{:.2f} times the floor, {} guards.{}", speed.kernel.median / speed.floor.median,
                        speed.guards ? "with" : "without",
                        speed.floor.median < launch_bound_seconds
                            ? " At this size much of it is the launch itself: try a larger one."
                            : ""));
}

}  // namespace

void TimePage::update(const studio::ShownFrame& shown) {
    if (program_ != shown.program || plan_ != shown.plan || path_ != shown.path) {
        program_ = shown.program;
        plan_ = shown.plan;
        path_ = shown.path;
        kernels_.clear();
        transfers_.clear();
        worker_.cancel();
        measured_.reset();
        speed_.reset();
        problem_.clear();
    }
    if (std::exchange(serial_, shown.serial) != shown.serial && shown.backend == Backend::gpu &&
        shown.report.seconds > 0) {
        remember_frame(kernels_, shown.report.seconds);
        remember_frame(transfers_, shown.transfer_seconds);
    }
    try {
        if (const auto speed = worker_.take()) {
            speed_ = speed;
            problem_.clear();
        }
    } catch (const std::exception& failure) {
        // If CUDA is lost, the live scene finds that out by itself.
        speed_.reset();
        problem_ = failure.what();
    }
}

void TimePage::draw(const LabSetup& setup) {
    if (!setup.device) return caption("Times need a GPU: the simulator's say nothing about one.");
    if (!worker_.busy() && (!measured_ || !measured_->same_launch(setup))) {
        measured_ = setup;
        worker_.submit([setup](const std::stop_token& stop) {
            return lab::measure_speed(setup.device, setup.guards, setup.request, stop);
        });
    }
    if (heading("Kernel alone", "Again##Measure again")) measured_.reset();
    if (speed_) {
        draw_speed(*speed_);
    } else {
        caption(problem_.empty() ? "Measuring…" : problem_);
    }
    if (!kernels_.empty()) draw_frames();
}

void TimePage::draw_frames() const {
    heading("In each frame");
    const lab::Timing kernel = lab::Timing::of(kernels_);
    const lab::Timing transfer = lab::Timing::of(transfers_);
    value_row("Kernels", format_timing(kernel), "This includes waking a card that has been idle since the last frame.");
    value_row("To OpenGL", format_timing(transfer), "The host's time to map and unmap the picture, or to copy it.");
    {
        const Font font(Face::regular, 0.8F);
        if (begin_still_plot("##frames", em(5), nullptr, "µs")) {
            ImPlot::SetupAxis(ImAxis_X1, nullptr, ImPlotAxisFlags_NoDecorations);
            ImPlot::SetupAxesLimits(0, remembered_frames - 1, 0, 1.4e6 * std::max(kernel.high, transfer.high),
                                    ImPlotCond_Always);
            for (const auto& [label, history] :
                 {std::pair("kernels", &kernels_), std::pair("transfers", &transfers_)}) {
                std::vector<double> microseconds = *history;
                for (double& value : microseconds) value *= 1e6;
                ImPlot::PlotLine(label, microseconds.data(), static_cast<int>(microseconds.size()));
            }
            ImPlot::EndPlot();
        }
    }
    swatch(ImGui::ColorConvertFloat4ToU32(ImPlot::GetColormapColor(0)), "Kernels");
    ImGui::SameLine();
    swatch(ImGui::ColorConvertFloat4ToU32(ImPlot::GetColormapColor(1)), "To OpenGL");
}

}  // namespace wf::ui
