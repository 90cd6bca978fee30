#include "ui/memory/memory_stage.hpp"

#include <fmt/format.h>

#include <cmath>

#include "diagram/caption.hpp"
#include "diagram/pointing.hpp"
#include "ui/viewport/stage.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

ImVec2 on_screen(ImVec2 corner, float x, float y) {
    return {corner.x + x / pixel_density(), corner.y + y / pixel_density()};
}

}  // namespace

void MemoryStage::draw(ImVec2 size, const std::shared_ptr<const diagram::Snapshot>& snapshot,
                       diagram::DiagramOptions options, MemoryView& view) {
    const Pointer pointer = read_pointer("Memory view", size);
    const ImVec2 corner = ImGui::GetItemRectMin();
    // The pointer is over what was drawn last.
    const std::shared_ptr<const diagram::Diagram> seen = diagram_;
    const diagram::Pointed pointed = seen && pointer.at ? point_at(*seen, *pointer.at) : diagram::Pointed();
    if (ImGui::IsItemActivated()) dragged_ = pointed.sheet ? pointed.sheet->name : "";
    if (seen && pointer.clicked) click(*seen, pointed, view);
    if (pointed.sheet && pointer.wheel != 0)
        diagram::set_zoom(view, pointed.sheet->zoomed(std::pow(1.4, pointer.wheel), *pointer.at, 5 * seen->style.em));
    if (seen && pointer.drag != Point{}) {
        const auto found = std::ranges::find_if(
            seen->sheets, [&](const diagram::PlacedSheet& placed) { return placed.sheet.name == dragged_; });
        if (found != seen->sheets.end()) diagram::set_zoom(view, found->sheet.panned(pointer.drag));
    }

    options.size = in_pixels(size);
    const bool has_source = options.view.source;
    options.view = view;
    options.view.source = has_source;
    if (pointed.line != 0) options.pointed_line = pointed.line;
    if (!diagram_ || diagram_->snapshot != snapshot || options != options_) {
        diagram_ = std::make_shared<const diagram::Diagram>(draw_diagram(snapshot, options));
        options_ = std::move(options);
    }

    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(corner, {corner.x + size.x, corner.y + size.y}, to_colour(options_.backdrop.colour));
    painter_.paint(diagram_->drawing, corner, pixel_density());
    name_parts(corner);
    if (pointed.area.empty() || seen != diagram_) return;
    draw.AddRect(on_screen(corner, pointed.area.left, pointed.area.top),
                 on_screen(corner, pointed.area.right, pointed.area.bottom), to_colour(diagram_->style.ink.text), 0, 0,
                 em(0.08F));
    draw_readout(pointed.words, true);
}

void MemoryStage::name_parts(ImVec2 corner) const {
    const auto name = [&](const std::string& what, Area area, std::string_view value = {}) {
        landmark_at("memory/" + what, on_screen(corner, area.left, area.top),
                    on_screen({}, area.width(), area.height()), value);
    };
    name("headline", {}, diagram_->caption.headline);
    name("detail", {}, diagram_->caption.detail);
    for (const diagram::PlacedSheet& placed : diagram_->sheets)
        name(placed.step ? fmt::format("{} {}", placed.sheet.name, *placed.step) : placed.sheet.name,
             placed.sheet.frame, fmt::format("{:.3g}", placed.sheet.scale));
    for (const diagram::Label& line : diagram_->lines) name(fmt::format("line {}", line.number), line.area);
    for (const diagram::Label& warp : diagram_->warps) name(fmt::format("warp {}", warp.number), warp.area);
}

}  // namespace wf::ui
