#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "studio/inspect/background_overlay.hpp"
#include "studio/studio.hpp"
#include "ui/inspect/findings_panel.hpp"
#include "ui/inspect/index_labels.hpp"
#include "ui/inspect/overlay_bar.hpp"
#include "ui/inspect/page.hpp"
#include "ui/inspect/thread_panel.hpp"
#include "ui/inspect/warp_panel.hpp"
#include "ui/keys.hpp"
#include "ui/tool.hpp"
#include "ui/viewport/cell_labels.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

void mark_pixels(const PictureArea& area, const studio::ChosenThread& chosen) {
    const auto corners = [&](Pixel pixel, float margin) {
        const ImVec2 one = area.to_screen(static_cast<float>(pixel.x), static_cast<float>(pixel.y));
        const ImVec2 other = area.to_screen(static_cast<float>(pixel.x + 1), static_cast<float>(pixel.y + 1));
        return std::pair(ImVec2(one.x - margin, std::min(one.y, other.y) - margin),
                         ImVec2(other.x + margin, std::max(one.y, other.y) + margin));
    };
    for (const Pixel pixel : chosen.pixels) {
        const auto [min, max] = corners(pixel, 0);
        area.draw.AddRectFilled(min, max, colour::faded(colour::picture_ink, area.zoom < 6 ? 0.7F : 0.25F));
    }
    if (!chosen.pixel) return;
    // Dark under light, to show on any picture.
    const auto [min, max] = corners(*chosen.pixel, std::max(0.0F, em(0.45F) - area.zoom / 2));
    area.draw.AddRect(min, max, colour::picture_shade, 0, 0, em(0.28F));
    area.draw.AddRect(min, max, colour::picture_ink, 0, 0, em(0.12F));
}

/// What the editor showed when that program was made.
const std::string& edited_text(const compile::Program& program) {
    return program.scene.source.is_formula ? program.scene.text : program.scene.source.text;
}

class InspectTool final : public Tool {
  public:
    InspectTool(studio::Studio& studio, WindowState& state, CommandQueue& commands)
        : live_(studio.live),
          document_(studio.document),
          clock_(studio.clock),
          state_(state),
          commands_(commands),
          check_(studio.wake),
          overlay_maker_(studio.wake),
          trace_(studio.wake) {}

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
        playback_.update(overlay_maker_.writes(), state_.schedule, ImGui::GetIO().DeltaTime);
        state_.overlay = playback_.over(overlay_maker_.annotation()).layer;
        mark_editor();
    }

    void handle(const Command& sent) override {
        if (const auto* follow = std::get_if<command::FollowThread>(&sent)) follow_finding(follow->thread);
        if (std::holds_alternative<command::ReplaySchedule>(sent)) {
            playback_.stop();
            toggle_slow_motion();
        }
    }

    bool busy() const override { return playback_.playing && playback_.motion() != nullptr; }
    std::optional<Tab> tab() const override { return Tab::inspect; }
    int badge() const override { return report() == nullptr ? 0 : static_cast<int>(report()->findings.size()); }
    bool has_error() const override { return report() != nullptr && report()->has_error(); }

    void page_switch() override {
        int page = static_cast<int>(page_);
        if (segmented("page", page, {"Findings##page/Findings", "Thread##page/Thread", "Warp##page/Warp"}))
            page_ = static_cast<Page>(page);
    }

    void side_panel() override {
        if (page_ == Page::findings) {
            return findings_panel(check_, document_.source(), stale(), state_.findings.hides_fixes, choice_, commands_);
        }
        if (!thread_heading()) return;
        if (page_ == Page::thread)
            thread_panel(*trace_.chosen(), commands_);
        else
            warp_panel(*trace_.chosen(), state_.marks, commands_);
    }

    void below_picture() override {
        if (!live_.shown().picture || !live_.shown().array || document_.view.mode == ViewMode::memory) return;
        output::Legend key = playback_.over(overlay_maker_.annotation()).legend;
        if (document_.view.overlay == Overlay::none && !playback_.active()) key.title.clear();
        if (!key.title.empty() && studio::needs_inspection(overlay_) && clock_.playing() && moves(check_.inspected()))
            key.title += fmt::format(" at {:.2f} s (pause to update)", check_.inspected().moment.time.seconds());
        if (key.empty() && (document_.view.overlay != Overlay::none || playback_.active()))
            key.title = "Watching the threads…";
        if (overlay_bar(document_.view.overlay, key, playback_.active(), state_.presenting)) toggle_slow_motion();
        if (playback_.motion() != nullptr) slow_motion_bar(playback_);
    }

    void status() override {
        if (badge() == 0) return;
        const inspect::Finding& first = report()->findings.front();
        const std::string more = badge() > 1 ? fmt::format(", and {} more", badge() - 1) : "";
        text(fmt::format("{} {}{}", symbol(first.severity()), first.headline(), more), colour::of(first.severity()));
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
        const std::optional<Array>& array = live_.shown().array;
        index_labels_.draw(area, overlay_maker_.annotation().labels,
                           array && !array->pixels ? index_margins(*array) : ImVec2());
        if (trace_.chosen() != nullptr && page_ != Page::findings && state_.showing(Tab::inspect))
            mark_pixels(area, *trace_.chosen());
    }

    void pixel_clicked(Pixel pixel) override {
        // In a scene that follows the mouse a click is play, unless the user has come here to inspect.
        if (!live_.program() || (live_.program()->scene.uses_mouse && !state_.showing(Tab::inspect))) return;
        // The values that are shown must be those of the picture.
        clock_.set_playing(false);
        trace_.choose(pixel);
        show(page_ == Page::warp ? Page::warp : Page::thread);
    }

  private:
    enum class Page { findings, thread, warp };

    /// Empty if the scene has no array.
    std::string shown_name() const { return live_.shown().array ? live_.shown().array->name : ""; }
    bool shows_picture() const { return !live_.shown().array || live_.shown().array->pixels; }

    bool stale() const { return live_.failure() != nullptr; }
    const inspect::Report* report() const {
        return check_.inspection() && !stale() ? &check_.inspection()->report : nullptr;
    }
    bool on(Page page) const { return page_ == page && state_.showing(Tab::inspect); }

    void show(Page page) {
        page_ = page;
        commands_.send(command::ShowTab{Tab::inspect});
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
        if (document_.view.mode == ViewMode::memory) return;
        if (pressed(ImGuiKey_O)) document_.view.overlay = next_overlay(document_.view.overlay);
        if (pressed(ImGuiMod_Shift | ImGuiKey_O)) document_.view.overlay = Overlay::none;
        if (pressed(ImGuiKey_S)) toggle_slow_motion();
        if (playback_.motion() != nullptr) read_slow_motion_keys(playback_);
        if (steppable() && read_stepping_keys(*trace_.chosen(), state_.marks)) show(Page::warp);
    }

    bool steppable() {
        const studio::ChosenThread* chosen = trace_.chosen();
        return chosen != nullptr && chosen->trace && !chosen->trace->steps.empty();
    }

    studio::BackgroundOverlay::Wanted wanted() const {
        studio::BackgroundOverlay::Wanted wanted{document_.view.overlay, playback_.active(), check_.inspection(),
                                                 shown_name()};
        // A map of costs would show the unwatched blocks as idle.
        if (wanted.overlay != Overlay::findings && wanted.overlay != Overlay::none && wanted.inspection &&
            wanted.inspection->report.is_sampled())
            wanted.inspection.reset();
        if (wanted.overlay == Overlay::none && on(Page::findings) && choice_.marked && badge() > 0 &&
            !playback_.active())
            wanted.overlay = Overlay::findings;
        if (report() != nullptr && choice_.only && report()->find(*choice_.only) != nullptr)
            wanted.finding = choice_.only;
        return wanted;
    }

    /// Names the chosen pixel, or says how to choose one. Returns whether there is a trace to show.
    bool thread_heading() {
        const studio::ChosenThread* chosen = trace_.chosen();
        if (chosen == nullptr) {
            if (!trace_.busy() && live_.program() && !live_.shown().array) {
                paragraph("This kernel is given no array to click on.", colour::muted);
                if (button("Follow the first thread", "See what thread 0 of block 0 does, line by line"))
                    trace_.choose(inspect::ThreadId{0});
                return false;
            }
            const std::string cell = fmt::format("{}{}", shows_picture() ? "a pixel" : "an element",
                                                 document_.view.mode == ViewMode::memory ? " in the 2D view" : "");
            paragraph(trace_.busy() ? "Following its thread…"
                      : page_ == Page::thread
                          ? fmt::format("Click {} to see which thread wrote it, and how.", cell)
                          : fmt::format("Click {} to step its warp through the source, 32 lanes at a time.", cell),
                      colour::muted);
            return false;
        }
        const std::string title = chosen->title();
        const bool timed = chosen->trace && moves(chosen->request);
        const bool cleared = heading(
            timed ? fmt::format("{} at {:.2f} s", title, chosen->request.moment.time.seconds()) : title, "Clear");
        landmark("traced pixel", title);
        if (!chosen->trouble.empty()) paragraph(chosen->trouble);
        if (!chosen->written && chosen->trace && chosen->pixel)
            caption("This thread has its place in the grid, but stores nothing there.");
        if (stale()) caption("This is from the last version that ran.");
        if (cleared) trace_.choose(std::nullopt);
        return steppable();
    }

    void mark_editor() {
        EditorMarks& marks = state_.marks;
        const std::shared_ptr<const inspect::Inspection>& inspection = check_.inspection();
        // Lines have moved in a text that no longer compiles.
        const bool counts = !stale() && ((choice_.line_counts && state_.showing(Tab::inspect)) ||
                                         studio::needs_inspection(document_.view.overlay));
        if (inspection != marked_ || counts != marked_counts_) {
            mark_source(inspection ? *inspection : inspect::Inspection(), counts, state_.findings, marks);
            state_.findings.checked_text = inspection ? edited_text(*check_.inspected().program) : "";
        }
        marked_counts_ = counts;
        marked_ = inspection;
        marks.path.clear();
        marks.values.clear();
        marks.current_line.reset();
        if (!steppable() || stale() || on(Page::findings) || !state_.showing(Tab::inspect)) return;
        const studio::ChosenThread& chosen = *trace_.chosen();
        if (chosen.request.program->scene.source == document_.source())
            marks.values = line_values(chosen.path, on(Page::warp) ? chosen.step : chosen.trace->steps.size());
        if (on(Page::thread))
            for (const inspect::PathLine& line : chosen.path.lines) marks.path.insert(line.line);
        if (const inspect::TraceStep& step = chosen.trace->steps[chosen.step]; on(Page::warp) && step.in_main_file())
            marks.current_line = step.line;
    }

    Overlay overlay_ = Overlay::none;  ///< As of the last update.
    const studio::LiveScene& live_;
    studio::Document& document_;
    studio::Clock& clock_;
    WindowState& state_;
    CommandQueue& commands_;
    std::uint64_t identity_ = 0;
    Page page_ = Page::findings;
    FindingChoice choice_;
    std::shared_ptr<const inspect::Inspection> marked_;
    bool marked_counts_ = false;
    studio::BackgroundCheck check_;
    studio::BackgroundOverlay overlay_maker_;
    studio::BackgroundTrace trace_;
    studio::Playback playback_;
    IndexLabels index_labels_;
};

}  // namespace

std::unique_ptr<Tool> make_inspect_tool(studio::Studio& studio, WindowState& state, CommandQueue& commands) {
    return std::make_unique<InspectTool>(studio, state, commands);
}

}  // namespace wf::ui
