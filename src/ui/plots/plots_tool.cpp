#include <optional>

#include "scene/playing.hpp"
#include "studio/live/live_plots.hpp"
#include "studio/studio.hpp"
#include "ui/keys.hpp"
#include "ui/plots/plot_handles.hpp"
#include "ui/plots/plot_panel.hpp"
#include "ui/tool.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

/// The cross-section, and one pixel's value over time.
class PlotsTool final : public Tool {
  public:
    PlotsTool(studio::Studio& studio, const WindowState& state)
        : view_(studio.document.view), shown_(studio.live.shown()), clock_(studio.clock), state_(state) {}

    void update() override {
        if (pressed(ImGuiKey_X)) switch_section(view_);
        if (pressed(ImGuiMod_Shift | ImGuiKey_X)) switch_watch(view_);
        plots_.update(shown_, view_);
        if (!view_.section) pointed_.reset();
    }
    bool busy() const override { return plots_.waiting(); }

    /// It starts the row that the overlay's buttons carry on.
    void below_picture() override {
        if (state_.presenting || !shown_.picture || !shown_.array || view_.mode == ViewMode::memory) return;
        const bool any = wf::has_plots(view_) || view_.contours;
        if (button("Plot ▾##Plot", "A cross-section, one pixel over time, or contour lines",
                   any ? Look::selected : Look::plain))
            ImGui::OpenPopup("plots");
        ImGui::SetNextWindowPos(ImGui::GetItemRectMin(), ImGuiCond_Always, {0, 1});
        if (ImGui::BeginPopup("plots")) {
            if (menu_item("Cross-section##Plot/section", "X", view_.section.has_value())) switch_section(view_);
            if (menu_item("One pixel over time##Plot/watch", "Shift+X", view_.watch.has_value())) switch_watch(view_);
            if (menu_item("Contours##Plot/contours", nullptr, view_.contours)) view_.contours = !view_.contours;
            ImGui::EndPopup();
        }
        ImGui::SameLine();
    }

    bool has_plots() const override { return shown_.picture && wf::has_plots(view_); }

    void plots() override {
        const std::optional<Plot>& section = plots_.history().section();
        const std::optional<Plot>& watch = plots_.history().watch();
        ImVec2 size = ImGui::GetContentRegionAvail();
        const bool across = size.x > 2 * size.y;
        const ImVec2 gap = ImGui::GetStyle().ItemSpacing;
        if (view_.section && view_.watch)
            size = across ? ImVec2((size.x - gap.x) / 2, size.y) : ImVec2(size.x, (size.y - gap.y) / 2);
        pointed_.reset();
        if (view_.section && section) {
            const PlotResponse response = plot_panel("section", *section, size);
            pointed_ = response.pointed;
            if (response.closed) view_.section.reset();
            if (across) ImGui::SameLine();
        }
        if (view_.watch && watch && plot_panel("watch", *watch, size, watch_hint(*watch)).closed) view_.watch.reset();
    }

    std::vector<Handle> handles() override {
        return shown_.picture ? plot_handles(shown_.picture->layout(), view_) : std::vector<Handle>();
    }

    void over_picture(const PictureArea& area) override {
        if (!pointed_ || !view_.section) return;
        const Point at = SectionPath(shown_.picture->layout(), *view_.section).at(static_cast<int>(*pointed_));
        area.draw.AddCircle(area.to_screen(at.x, at.y), em(0.45F), colour::picture_shade, 0, em(0.3F));
        area.draw.AddCircle(area.to_screen(at.x, at.y), em(0.45F), colour::picture_ink, 0, em(0.12F));
    }

  private:
    std::string_view watch_hint(const Plot& watch) const {
        if (watch.curves.places.size() > 1) return {};
        if (!scene::changes_with_time(shown_.program->scene, shown_.settings))
            return "This scene does not change with time.";
        return clock_.playing() ? "" : "Play the scene to draw the curve.";
    }

    View& view_;
    const studio::ShownFrame& shown_;
    const studio::Clock& clock_;
    const WindowState& state_;
    studio::LivePlots plots_;
    std::optional<std::size_t> pointed_;  ///< The cross-section's point that the pointer reads off in the plot.
};

}  // namespace

std::unique_ptr<Tool> make_plots_tool(studio::Studio& studio, WindowState& state, CommandQueue& /*commands*/) {
    return std::make_unique<PlotsTool>(studio, state);
}

}  // namespace wf::ui
