#include <algorithm>
#include <array>
#include "studio/studio.hpp"
#include "ui/lab/compare_page.hpp"
#include "ui/lab/occupancy_page.hpp"
#include "ui/lab/schedule_page.hpp"
#include "ui/lab/sweep_page.hpp"
#include "ui/lab/time_page.hpp"
#include "ui/tool.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

enum class LabPage { time, occupancy, sweep, compare, schedule };

/// The choices whose effect on the time is worth watching live.
void draw_lab_switches(studio::BackendChoice& backend_choice, scene::Settings& settings, const scene::Scene& scene,
                       bool has_views) {
    int in_simulator = backend_choice.target().backend() == Backend::sim ? 1 : 0;
    ImGui::BeginDisabled(!backend_choice.device() || backend_choice.shuffled());
    row("Runs on");
    if (segmented("lab backend", in_simulator, {"GPU", "CPU"}))
        backend_choice.select(in_simulator ? Backend::sim : Backend::gpu);
    ImGui::EndDisabled();

    bool fast = settings.fast_math.value_or(scene.fast_math);
    if (switch_row("Fast maths", fast)) settings.fast_math = fast;
    ImGui::BeginDisabled(in_simulator != 0);
    if (has_views) switch_row("Interop", backend_choice.interop);
    bool guards = backend_choice.target().guards;
    if (switch_row("Guards", guards)) backend_choice.set_guards(guards);
    ImGui::EndDisabled();
}

class LabTool final : public Tool {
  public:
    LabTool(studio::Studio& studio, WindowState& state, CommandQueue& commands)
        : backend_choice_(studio.backend_choice),
          document_(studio.document),
          shown_(studio.live.shown()),
          state_(state),
          commands_(commands),
          page_(static_cast<int>(backend_choice_.target().device ? LabPage::time : LabPage::occupancy)),
          time_(studio.wake),
          occupancy_(studio.wake),
          sweep_(studio.wake),
          compare_(studio.wake),
          schedule_(studio.wake) {}

    std::optional<Tab> tab() const override { return Tab::lab; }
    bool busy() const override { return sweep_.busy(); }

    void update() override {
        time_.update(shown_);
        compare_.update();
        attempt([&] { occupancy_.update(); });
        attempt([&] { sweep_.update(); });
        attempt([&] { schedule_.update(); });
        schedule_.keep_only_for(shown_.program.get(), shown_.plan);
        state_.schedule = schedule_.schedule();
    }

    void side_panel() override {
        choose_page();
        if (!shown_.has_run()) return caption("There is nothing to measure until the scene has run.");
        if (shown_.program->scene.recorded)
            return caption("The lab changes a launch and runs it again. Choose \"Kernel alone\", over the picture.");
        const LabSetup setup{{shown_.program, shown_.settings, document_.view, shown_.moment},
                             shown_.plan,
                             backend_choice_.target().device,
                             backend_choice_.target().guards,
                             shown_.array};
        switch (static_cast<LabPage>(page_)) {
        case LabPage::time:
            draw_lab_switches(backend_choice_, document_.settings, shown_.program->scene, !shown_.prints_only());
            return time_.draw(setup);
        case LabPage::occupancy: return occupancy_.draw(setup);
        case LabPage::sweep: return sweep_.draw(setup, document_.settings);
        case LabPage::compare: return compare_.draw(setup);
        case LabPage::schedule: return schedule_.draw(setup, commands_);
        }
    }

  private:
    void choose_page() {
        const Font font(Face::regular, 0.9F);
        if (!shown_.prints_only()) {
            segmented("lab page", page_, {"Time", "Occupancy", "Sweep", "A/B", "SMs"});
            return;
        }
        // The other two compare arrays.
        constexpr std::array pages{LabPage::time, LabPage::occupancy, LabPage::schedule};
        const auto* const found = std::ranges::find(pages, static_cast<LabPage>(page_));
        int chosen = found == pages.end() ? 1 : static_cast<int>(found - pages.begin());
        segmented("lab page", chosen, {"Time", "Occupancy", "SMs"});
        page_ = static_cast<int>(pages.at(chosen));
    }

    studio::BackendChoice& backend_choice_;
    studio::Document& document_;
    const studio::ShownFrame& shown_;
    WindowState& state_;
    CommandQueue& commands_;
    int page_;
    TimePage time_;
    OccupancyPage occupancy_;
    SweepPage sweep_;
    ComparePage compare_;
    SchedulePage schedule_;
};

}  // namespace

std::unique_ptr<Tool> make_lab_tool(studio::Studio& studio, WindowState& state, CommandQueue& commands) {
    return std::make_unique<LabTool>(studio, state, commands);
}

}  // namespace wf::ui
