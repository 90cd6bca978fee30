#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "studio/inspect/background_overlay.hpp"
#include "studio/studio.hpp"
#include "ui/inspect/findings_panel.hpp"
#include "ui/inspect/overlay_bar.hpp"
#include "ui/inspect/page.hpp"
#include "ui/inspect/thread_panel.hpp"
#include "ui/inspect/warp_panel.hpp"
#include "ui/tool.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

constexpr const char* inspect_tab = "Inspect";

void mark_pixels(const PictureArea& area, const studio::ChosenThread& followed) {
    const auto corners = [&](Pixel pixel, float margin) {
        const ImVec2 one = area.to_screen(static_cast<float>(pixel.x), static_cast<float>(pixel.y));
        const ImVec2 other = area.to_screen(static_cast<float>(pixel.x + 1), static_cast<float>(pixel.y + 1));
        return std::pair(ImVec2(one.x - margin, std::min(one.y, other.y) - margin),
                         ImVec2(other.x + margin, std::max(one.y, other.y) + margin));
    };
    for (const Pixel pixel : followed.pixels) {
        const auto [min, max] = corners(pixel, 0);
        area.draw.AddRectFilled(min, max, colour::faded(colour::text, area.zoom < 6 ? 0.7F : 0.25F));
    }
    if (!followed.pixel) return;
    // Dark under light, to show on any picture.
    const auto [min, max] = corners(*followed.pixel, std::max(0.0F, em(0.45F) - area.zoom / 2));
    area.draw.AddRect(min, max, colour::canvas, 0, 0, em(0.28F));
    area.draw.AddRect(min, max, colour::text, 0, 0, em(0.12F));
}

/// What the editor showed when that program was made.
const std::string& edited_text(const compile::Program& program) {
    return program.scene.source.is_formula ? program.scene.text : program.scene.source.text;
}

class InspectTool final : public Tool {
  public:
    InspectTool(studio::Studio& studio, Desk& desk)
        : live_(studio.live),
          document_(studio.document),
          clock_(studio.clock),
          desk_(desk),
          check_(studio.wake, builds_),
          overlay_maker_(studio.wake),
          trace_(studio.wake, builds_) {}

    void update() override {
        read_keys();
        // A map is of one frame, which the picture would leave behind.
        if (std::exchange(overlay_, document_.view.overlay) != document_.view.overlay &&
            studio::needs_inspection(overlay_))
            clock_.set_playing(false);
        studio::LiveFrame live_frame = studio::LiveFrame::of(live_, document_, clock_);
        if (std::exchange(identity_, document_.identity()) != document_.identity()) {
            live_frame = {};
            playback_.stop();
            choice_.only.reset();
        }
        check_.update(live_frame);
        trace_.update(live_frame);
        overlay_maker_.update(live_frame, wanted());
        playback_.update(overlay_maker_.writes(), desk_.schedule, ImGui::GetIO().DeltaTime);
        desk_.overlay = playback_.over(overlay_maker_.annotation()).layer;
        mark_editor();
    }

    bool busy() const override { return playback_.playing && playback_.motion() != nullptr; }
    const char* tab() const override { return inspect_tab; }
    int badge() const override { return report() == nullptr ? 0 : static_cast<int>(report()->findings.size()); }

    void side_panel() override {
        int page = static_cast<int>(page_);
        if (segmented("page", page, {"Findings##page/Findings", "Thread##page/Thread", "Warp##page/Warp"}))
            page_ = static_cast<Page>(page);
        if (page_ == Page::findings) {
            findings_panel(check_, stale(), choice_, desk_.marks);
            if (const auto thread = std::exchange(choice_.to_follow, std::nullopt)) follow_finding(*thread);
            return;
        }
        if (!introduce_story()) return;
        if (page_ == Page::thread)
            thread_panel(*trace_.followed(), desk_.marks);
        else
            warp_panel(*trace_.followed(), desk_.marks);
    }

    void below_picture() override {
        if (!live_.shown().picture) return;
        output::Legend key = playback_.over(overlay_maker_.annotation()).legend;
        if (document_.view.overlay == Overlay::none && !playback_.active()) key.title.clear();
        if (!key.title.empty() && studio::needs_inspection(overlay_) && clock_.playing() && moves(check_.inspected()))
            key.title += fmt::format(" at {:.2f} s (pause to update)", check_.inspected().moment.time.seconds());
        if (key.empty() && (document_.view.overlay != Overlay::none || playback_.active()))
            key.title = "Watching the threads…";
        if (overlay_bar(document_.view.overlay, key, playback_.active(), desk_.presenting)) toggle_slow_motion();
        if (playback_.motion() != nullptr) slow_motion_bar(playback_);
    }

    void status() override {
        if (badge() == 0) return;
        const inspect::Finding& first = report()->findings.front();
        const std::string more = badge() > 1 ? fmt::format(", and {} more", badge() - 1) : "";
        text(fmt::format("{} {}{}", symbol(first.severity()), headline(first.kind), more),
             colour::of(first.severity()));
        landmark("findings status", std::to_string(badge()));
        tooltip("Click to see why, and how to fix it");
        if (ImGui::IsItemClicked()) show(Page::findings);
        ImGui::SameLine();
    }

    std::vector<Shortcut> shortcuts() const override {
        return {{"O, Shift+O", "Next overlay, no overlay"},
                {"S", "Slow motion on or off"},
                {"J, K, L", "Slow motion: warp back, pause, warp on"},
                {"Shift+J, Shift+L", "Slow motion: block back, block on"},
                {"F10, Shift+F10", "Step the chosen warp on, back"},
                {"F8", "Run the warp to the stop line"}};
    }

    void over_picture(const PictureArea& area) override {
        if (trace_.followed() != nullptr && page_ != Page::findings && desk_.showing(inspect_tab))
            mark_pixels(area, *trace_.followed());
    }

    void pixel_clicked(Pixel pixel) override {
        // In a scene that follows the mouse a click is play, unless the user has come here to inspect.
        if (!live_.program() || (live_.program()->scene.uses_mouse && !desk_.showing(inspect_tab))) return;
        // The values that are shown must be those of the picture.
        clock_.set_playing(false);
        trace_.choose(pixel);
        show(page_ == Page::warp ? Page::warp : Page::thread);
    }

  private:
    enum class Page { findings, thread, warp };

    bool stale() const { return live_.failure() != nullptr; }
    const inspect::Report* report() const {
        return check_.inspection() && !stale() ? &check_.inspection()->report : nullptr;
    }
    bool on(Page page) const { return page_ == page && desk_.showing(inspect_tab); }

    void show(Page page) {
        page_ = page;
        desk_.show_tab(inspect_tab);
    }

    void follow_finding(inspect::ThreadId thread) {
        clock_.set_playing(false);
        if (moves(check_.inspected())) clock_.seek(check_.inspected().moment.time);
        trace_.choose(std::nullopt);
        trace_.choose(thread);
        show(Page::thread);
    }

    void toggle_slow_motion() {
        if (playback_.active()) return playback_.stop();
        clock_.set_playing(false);
        playback_.start();
    }

    void read_keys() {
        if (pressed(ImGuiKey_O)) document_.view.overlay = next_overlay(document_.view.overlay);
        if (pressed(ImGuiMod_Shift | ImGuiKey_O)) document_.view.overlay = Overlay::none;
        if (std::exchange(desk_.replay_schedule, false)) {
            playback_.stop();
            toggle_slow_motion();
        }
        if (pressed(ImGuiKey_S)) toggle_slow_motion();
        if (playback_.motion() != nullptr) read_slow_motion_keys(playback_);
        if (steppable() && read_stepping_keys(*trace_.followed(), desk_.marks)) show(Page::warp);
    }

    bool steppable() {
        const studio::ChosenThread* followed = trace_.followed();
        return followed != nullptr && followed->trace && !followed->trace->steps.empty();
    }

    studio::BackgroundOverlay::Wanted wanted() const {
        studio::BackgroundOverlay::Wanted wanted{document_.view.overlay, playback_.active(), check_.inspection()};
        if (wanted.overlay == Overlay::none && on(Page::findings) && choice_.marked && badge() > 0 &&
            !playback_.active())
            wanted.overlay = Overlay::findings;
        if (const inspect::Finding* only =
                report() != nullptr && choice_.only ? report()->find(*choice_.only) : nullptr)
            wanted.finding = static_cast<std::size_t>(only - report()->findings.data());
        return wanted;
    }

    /// Returns whether there is a trace to show.
    bool introduce_story() {
        const studio::ChosenThread* followed = trace_.followed();
        if (followed == nullptr) {
            paragraph(trace_.busy() ? "Following its thread…"
                      : page_ == Page::thread
                          ? "Click a pixel to see which thread wrote it, and how."
                          : "Click a pixel to step its warp through the source, 32 lanes at a time.",
                      colour::muted);
            return false;
        }
        const std::string title =
            followed->written ? "Pixel " + inspect::to_string(followed->pixel.value()) : "No pixel written";
        const bool timed = followed->trace && moves(followed->trace->request);
        const bool cleared = heading(
            timed ? fmt::format("{} at {:.2f} s", title, followed->trace->request.moment.time.seconds()) : title,
            "Clear");
        landmark("traced pixel", title);
        if (!followed->trouble.empty()) paragraph(followed->trouble);
        if (!followed->written && followed->trace && followed->pixel)
            caption("This thread has its place in the grid, but stores nothing there.");
        if (stale()) caption("This is from the last version that ran.");
        if (cleared) trace_.choose(std::nullopt);
        return steppable();
    }

    void mark_editor() {
        EditorMarks& marks = desk_.marks;
        const std::shared_ptr<const inspect::Inspection>& inspection = check_.inspection();
        // Lines have moved in a text that no longer compiles.
        const bool counts = !stale() && ((choice_.line_counts && desk_.showing(inspect_tab)) ||
                                         studio::needs_inspection(document_.view.overlay));
        if (inspection != marked_ || counts != marked_counts_) {
            mark_source(inspection ? *inspection : inspect::Inspection(), counts, marks);
            marks.checked_text = inspection ? edited_text(*check_.inspected().program) : "";
        }
        marked_counts_ = counts;
        marked_ = inspection;
        marks.path.clear();
        marks.values.clear();
        marks.current_line.reset();
        if (!steppable() || stale() || on(Page::findings) || !desk_.showing(inspect_tab)) return;
        const studio::ChosenThread& followed = *trace_.followed();
        if (followed.trace->request.program->scene.source == document_.source())
            marks.values = line_values(followed.path, on(Page::warp) ? followed.step : followed.trace->steps.size());
        if (on(Page::thread))
            for (const inspect::PathLine& line : followed.path.lines) marks.path.insert(line.line);
        if (const inspect::TraceStep& step = followed.trace->steps[followed.step];
            on(Page::warp) && step.in_scene_file())
            marks.current_line = step.line;
    }

    Overlay overlay_ = Overlay::none;  ///< As of the last update.
    const studio::LiveScene& live_;
    studio::Document& document_;
    studio::Clock& clock_;
    Desk& desk_;
    std::uint64_t identity_ = 0;
    Page page_ = Page::findings;
    FindingChoice choice_;
    std::shared_ptr<const inspect::Inspection> marked_;
    bool marked_counts_ = false;
    studio::DebugBuilds builds_;
    studio::BackgroundCheck check_;
    studio::BackgroundOverlay overlay_maker_;
    studio::BackgroundTrace trace_;
    studio::Playback playback_;
};

}  // namespace

std::unique_ptr<Tool> make_inspect_tool(studio::Studio& studio, Desk& desk) {
    return std::make_unique<InspectTool>(studio, desk);
}

}  // namespace wf::ui
