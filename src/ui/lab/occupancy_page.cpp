#include "ui/lab/occupancy_page.hpp"

#include <fmt/format.h>

#include <array>

#include "ui/lab/plots.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

void draw_occupancy_curve(const lab::Card& card, const lab::Resources& resources, const LaunchShape& shape,
                          double own) {
    std::array<double, 32> percent{};
    for (std::uint32_t warps = 1; warps <= percent.size(); ++warps) {
        const LaunchShape other{.block = {warps * warp_size}, .shared_bytes = shape.shared_bytes};
        percent.at(warps - 1) = 100 * lab::occupancy(card, resources, other).fraction();
    }
    const Font font(Face::regular, 0.8F);
    if (!begin_still_plot("##occupancy", em(7.5F), "Threads in a block")) return;
    ImPlot::SetupAxesLimits(0, 1090, 0, 108, ImPlotCond_Always);
    ImPlot::SetupAxisFormat(ImAxis_Y1, "%.0f%%");
    ImPlot::SetupAxisTicks(ImAxis_X1, 0, 1024, 5);
    ImPlot::SetupAxisTicks(ImAxis_Y1, 0, 100, 3);
    ImPlot::PlotLine("##others", percent.data(), static_cast<int>(percent.size()), warp_size, warp_size);
    const auto threads = static_cast<double>(shape.block.count());
    const ImVec4 ink = ImGui::ColorConvertU32ToFloat4(colour::text);
    ImPlot::SetNextMarkerStyle(ImPlotMarker_Circle, em(0.25F), ink, 0, ink);
    ImPlot::PlotScatter("##own", &threads, &own, 1);
    ImPlot::EndPlot();
}

void draw_occupancy(const lab::Card& card, const lab::Resources& resources, const LaunchShape& shape) {
    const lab::Occupancy found = lab::occupancy(card, resources, shape);
    value_row("Registers", fmt::format("{} a thread", resources.registers));
    value_row("Shared memory", fmt::format("{} B a block", format_count(resources.shared_bytes + shape.shared_bytes)));
    if (resources.local_bytes > 0)
        value_row("Local memory", fmt::format("{} B a thread", format_count(resources.local_bytes)));
    value_row("Occupancy",
              fmt::format("{:.0f}%, {} of {} warps", 100 * found.fraction(), found.warps, found.max_warps));
    value_row("Limited by", found.limited_by());
    draw_occupancy_curve(card, resources, shape, 100 * found.fraction());
    heading("Blocks that fit on one SM");
    for (const auto& [resource, blocks] : found.rooms) {
        value_row(fmt::format("By {}", resource),
                  fmt::format("{}{}", blocks, blocks == found.blocks ? "  ◀ the limit" : ""));
    }
}

}  // namespace

void OccupancyPage::update() {
    if (const auto resources = worker_.take()) resources_ = resources;
}

void OccupancyPage::draw(const LabSetup& setup) {
    if (!setup.device) {
        std::vector<std::string> names;
        for (const lab::Card& card : lab::known_cards()) names.push_back(card.name);
        choice_row("Card", known_card_, names, "The card to calculate for.");
    }
    const lab::Card card = setup.device ? lab::card_of(*setup.device) : lab::known_cards().at(known_card_);
    const std::string note = fmt::format("Calculated for the {}, without guards.", card.name);
    caption(note);
    landmark("calculated", note);
    if (program_ != setup.request.program || architecture_ != card.architecture) {
        program_ = setup.request.program;
        architecture_ = card.architecture;
        resources_.reset();
        worker_.submit([setup, card](const std::stop_token&) {
            const compile::Program& program = *setup.request.program;
            return lab::resources_of(program.ptx, lab::main_entry(program, setup.plan), card.architecture);
        });
    }
    if (resources_) draw_occupancy(card, *resources_, setup.plan.main_launch().shape);
}

}  // namespace wf::ui
