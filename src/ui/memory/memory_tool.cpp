#include <fmt/format.h>

#include <algorithm>

#include "diagram/pointing.hpp"
#include "scene/playing.hpp"
#include "studio/memory/background_memory.hpp"
#include "studio/studio.hpp"
#include "ui/keys.hpp"
#include "ui/memory/memory_stage.hpp"
#include "ui/tool.hpp"
#include "ui/viewport/stage.hpp"
#include "widgets/combo.hpp"
#include "widgets/labels.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

class MemoryTool final : public Tool {
  public:
    MemoryTool(studio::Studio& studio, WindowState& state)
        : live_(studio.live),
          document_(studio.document),
          clock_(studio.clock),
          view_(studio.document.view.memory),
          state_(state),
          memory_(studio.wake) {}

    void update() override {
        const bool is_new = std::exchange(identity_, document_.identity()) != document_.identity();
        if (is_new) clicked_.clear();
        if (is_new || !active()) forget();
        if (!live_.program()) return;
        keep_time();
        if (!active()) return;
        if (!std::exchange(entered_, true)) {
            // What is shown is of one frame, which a running clock would leave behind.
            clock_.set_playing(false);
            if (!clicked_.empty()) view_.select = std::exchange(clicked_, {});
        }
        memory_.update(request(), view_);
        if (!memory_.snapshot()) return;
        read_keys();
        play();
        if (live_.failure() == nullptr && live_.program()->scene.source == document_.source()) {
            const std::vector<int> lines = active_lines(*memory_.snapshot());
            state_.marks.path = {lines.begin(), lines.end()};
        }
    }

    void handle(const Command& sent) override {
        const auto* item = std::get_if<MenuCommand>(&sent);
        if (item != nullptr && *item == MenuCommand::reset_view && active()) view_.zooms.clear();
    }

    bool busy() const override { return playing_; }

    void memory_view() override {
        const ImVec2 size = ImGui::GetContentRegionAvail();
        if (!memory_.snapshot()) {
            state_.diagram.reset();
            return draw_placeholder(size, document_.held              ? "This scene has not been run."
                                          : live_.building()          ? "Compiling…"
                                          : memory_.busy()            ? "Watching every thread…"
                                          : memory_.trouble().empty() ? "This scene cannot run."
                                                                      : "This scene's memory cannot be shown.");
        }
        diagram::DiagramOptions options{
            .backdrop = state_.backdrop(current_theme()),
            // The window's text is larger while it presents, but a slide needs its room for the cells.
            .least_em = em(state_.presenting ? 0.8F : 1.05F) * pixel_density(),
            .colours = flat_settings(document_.view),
            .pointed_line = state_.caret_line,
            .invites_clicks = !state_.presenting};
        // The editor shows the source already.
        options.view.source = view_.source && state_.caret_line == 0;
        stage_.draw(size, memory_.snapshot(), std::move(options), view_);
        state_.diagram = stage_.diagram();
    }

    void below_picture() override {
        if (!active()) return;
        if (!memory_.trouble().empty() && live_.failure() == nullptr) {
            notice(Severity::warning, memory_.trouble());
            landmark("memory trouble", memory_.trouble());
        }
        // An audience needs the room, and the presenter has keys.
        if (memory_.snapshot() && (!state_.presenting || state_.side_open)) draw_bar();
    }

    void status() override {
        if (!memory_.surveying() || !memory_.snapshot() || clock_.playing()) return;
        text("Watching every thread…", colour::muted);
        ImGui::SameLine();
    }

    std::vector<Shortcut> shortcuts() const override {
        return {{"↓ or ], ↑ or [", "Memory: the next or the previous barrier"},
                {"Space", "Memory: play the steps"},
                {"End", "Memory: the whole launch"},
                {"Shift+↓, Shift+↑", "Memory: the next or the previous launch"},
                {"Backspace", "Memory: select nothing"}};
    }

    /// The memory view opens on what was last clicked in the others.
    void pixel_clicked(Pixel pixel) override {
        const Array& array = *live_.shown().array;
        clicked_ = array.pixels ? fmt::format("pixel({},{})", pixel.x, pixel.y)
                                : array.element_name(std::int64_t{pixel.y} * view_size(array).width + pixel.x);
    }

  private:
    static constexpr float seconds_a_stop = 1.2F;

    bool active() const { return document_.view.mode == ViewMode::memory; }
    bool uses_time() const { return scene::changes_with_time(live_.program()->scene, document_.settings); }
    const diagram::Snapshot& snapshot() const { return *memory_.snapshot(); }
    std::size_t launches() const { return snapshot().survey().numbering().grids().size(); }

    void forget() {
        memory_.clear();
        stage_.clear();
        state_.diagram.reset();
        entered_ = playing_ = false;
    }

    /// A slide is saved with its time if it shows the memory view, or had a time before.
    void keep_time() {
        if (!uses_time() || (!active() && !live_.program()->scene.view.time))
            document_.view.time.reset();
        else if (!clock_.playing())
            document_.view.time = clock_.now();
    }

    play::FrameRequest request() {
        // A scene with state is replayed from its start for every survey, which is too slow to keep up with the clock.
        if (!live_.program()->scene.stateful || !clock_.playing()) time_ = uses_time() ? clock_.now() : Time();
        return {live_.program(),
                document_.settings,
                {.colormap = document_.view.colormap, .range = document_.view.range},
                {time_, live_.mouse}};
    }

    /// From the view and not from the snapshot, so that quick presses of a key add up.
    std::optional<std::size_t> position(const diagram::Tour& tour) const {
        if (!tour.of_steps()) return memory_.busy() && asked_ ? asked_ : tour.position();
        return view_.step ? std::optional(std::min(*view_.step, tour.stops() - 1)) : std::nullopt;
    }

    void go_to(std::size_t stop) {
        const diagram::Tour tour(snapshot());
        asked_ = std::min(stop, tour.stops() - 1);
        tour.go_to(stop, view_);
    }

    void move(bool forwards) {
        playing_ = false;
        const diagram::Tour tour(snapshot());
        if (const std::optional<std::size_t> at = position(tour))
            go_to(forwards ? *at + 1 : std::max<std::size_t>(*at, 1) - 1);
        else
            go_to(forwards ? 0 : tour.stops() - 1);
    }

    void toggle_play() {
        playing_ = !playing_;
        waited_ = 0;
        const diagram::Tour tour(snapshot());
        if (playing_ && position(tour).value_or(tour.stops()) + 1 >= tour.stops()) go_to(0);
    }

    void play() {
        if (!playing_ || memory_.busy()) return;
        const diagram::Tour tour(snapshot());
        // A long tour is played faster, to end within about a minute.
        waited_ += std::min(ImGui::GetIO().DeltaTime, 0.25F) * std::max(static_cast<float>(tour.stops()) / 50, 1.0F);
        if (waited_ < seconds_a_stop) return;
        const std::size_t next =
            position(tour).value_or(0) + static_cast<std::size_t>(std::exchange(waited_, 0) / seconds_a_stop);
        go_to(next);
        playing_ = next + 1 < tour.stops();
    }

    void show_whole() {
        playing_ = false;
        view_.step.reset();
    }

    void choose_launch(std::size_t launch) {
        show_whole();
        view_.select = launches() == 1 ? "" : to_string(inspect::Selection{.launch = launch}, snapshot().survey());
    }

    void clear_selection() {
        choose_launch(snapshot().trace().launch);
        view_.line = 0;
    }

    void read_keys() {
        const std::size_t launch = snapshot().trace().launch;
        if (pressed(ImGuiKey_DownArrow, true) || pressed(ImGuiKey_RightBracket, true)) move(true);
        if (pressed(ImGuiKey_UpArrow, true) || pressed(ImGuiKey_LeftBracket, true)) move(false);
        if (pressed(ImGuiKey_Space)) toggle_play();
        if (pressed(ImGuiKey_End)) show_whole();
        if (pressed(ImGuiKey_Backspace)) clear_selection();
        if (pressed(ImGuiMod_Shift | ImGuiKey_DownArrow) && launch + 1 < launches()) choose_launch(launch + 1);
        if (pressed(ImGuiMod_Shift | ImGuiKey_UpArrow) && launch > 0) choose_launch(launch - 1);
    }

    void draw_bar() {
        const diagram::Tour tour(snapshot());
        const char* const what = tour.of_steps() ? "barrier" : "block";
        ImGui::PushStyleVarX(ImGuiStyleVar_ItemSpacing, em(0.15F));
        if (icon_button("Memory back", Icon::step_back, fmt::format("The previous {} (↑)", what))) move(false);
        ImGui::SameLine();
        if (icon_button("Memory play", playing_ ? Icon::pause : Icon::play,
                        fmt::format("From {0} to {0} (Space)", what), Look::primary))
            toggle_play();
        ImGui::SameLine();
        if (icon_button("Memory on", Icon::step, fmt::format("The next {} (↓)", what))) move(true);
        ImGui::PopStyleVar();

        ImGui::SameLine();
        const std::optional<std::size_t> at = position(tour);
        const auto last = static_cast<double>(tour.stops() - 1);
        auto stop = static_cast<double>(at.value_or(tour.stops() - 1));
        const char* const label = !at ? "The whole launch" : tour.of_steps() ? "Step %.0f" : "Block %.0f";
        ImGui::SetNextItemWidth(
            std::clamp(ImGui::GetContentRegionAvail().x - em(launches() > 1 ? 31 : 21), em(8), em(24)));
        if (slider("Memory step", stop, 0, last, label, ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoInput)) {
            playing_ = false;
            go_to(static_cast<std::size_t>(std::lround(stop)));
        }

        const auto item = [](const char* name, std::string_view help, bool on, float width) {
            same_line_if_fits(em(width));
            return button(name, help, on ? Look::selected : Look::quiet, em(width));
        };
        if (item("Whole##Memory whole", "The arrays as the whole launch leaves them (End)", !view_.step, 4))
            show_whole();
        if (item("Clear##Memory clear", "Select nothing (Backspace)", false, 3.6F)) clear_selection();
        if (launches() > 1) draw_launches();
        if (state_.caret_line == 0 &&
            item("Source##Memory source", "Point at a line to see its lanes against memory; click to keep them",
                 view_.source, 4.2F))
            view_.source = !view_.source;
        if (item("Grid##Memory grid", "The launch's blocks, with one opened into warps and threads", view_.grid, 3.2F))
            view_.grid = !view_.grid;
        if (!view_.zooms.empty() &&
            item("Fit##Memory fit", "The wheel zooms an array, and a drag pans it. Click to fit them all again (0).",
                 false, 2.6F))
            view_.zooms.clear();
    }

    void draw_launches() {
        const std::vector<inspect::Grid>& grids = snapshot().survey().numbering().grids();
        const auto name = [&](std::size_t launch) { return fmt::format("{}. {}", launch + 1, grids[launch].kernel); };
        const std::size_t shown = snapshot().trace().launch;
        same_line_if_fits(em(9));
        ImGui::SetNextItemWidth(em(9));
        if (begin_combo("##memory launch", name(shown))) {
            for (std::size_t launch = 0; launch < grids.size(); ++launch) {
                if (ImGui::Selectable(name(launch).c_str(), launch == shown)) choose_launch(launch);
                landmark(fmt::format("Memory launch/{}", launch + 1));
            }
            ImGui::EndCombo();
        }
        landmark("Memory launch", name(shown));
    }

    const studio::LiveScene& live_;
    studio::Document& document_;
    studio::Clock& clock_;
    MemoryView& view_;
    WindowState& state_;
    std::uint64_t identity_ = 0;
    bool entered_ = false;
    Time time_;
    std::string clicked_;
    bool playing_ = false;
    float waited_ = 0;
    std::optional<std::size_t> asked_;  ///< The last stop that was asked for.
    MemoryStage stage_;
    studio::BackgroundMemory memory_;
};

}  // namespace

std::unique_ptr<Tool> make_memory_tool(studio::Studio& studio, WindowState& state, CommandQueue& /*commands*/) {
    return std::make_unique<MemoryTool>(studio, state);
}

}  // namespace wf::ui
