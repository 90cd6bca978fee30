#include "studio/live/painter.hpp"

#include <algorithm>
#include <utility>

#include "play/arrays.hpp"
#include "play/faults.hpp"

namespace wf::studio {

std::string existing_buffer(const scene::Scene& scene, const std::string& wanted) {
    try {
        play::shown_index(scene, wanted);
        return wanted;
    } catch (const SceneError&) {
        return scene.view.buffer;
    }
}

void Painter::update(const PaintSetup& setup, const play::Moment& moment, ShownFrame& shown) {
    try {
        step(setup, moment, shown);
    } catch (const gpu::Lost&) {
        throw;
    } catch (const std::exception& error) {
        failure_ = Failure::of(error);
        painting_ = false;
        stalled_ = true;
    }
}

void Painter::step(const PaintSetup& setup, const play::Moment& moment, ShownFrame& shown) {
    const bool changed = setup_ != setup;
    if (painting_) {
        if (auto report = collect(shown)) {
            finish_frame(std::move(*report), shown);
        } else if (!changed || !worth_cancelling()) {
            return;
        }
    }
    if (!changed && (stalled_ || !loaded_.player.needs_paint(moment))) return;

    Task task{.moment = moment, .heights = setup.heights, .max_ticks = tick_budget_};
    if (changed) task.new_setup = setup_ = setup;
    stalled_ = false;
    painting_ = true;
    start(std::move(task), shown);
}

void Painter::finish_frame(RunReport report, ShownFrame& shown) {
    painting_ = false;
    // Launching it again would take the whole time limit, frame after frame.
    stalled_ = std::ranges::count(report.faults, Fault::Kind::timeout, &Fault::kind) > 0;
    const double affordable = tick_seconds_ * static_cast<double>(shown.ticks_run) / std::max(report.seconds, 1e-6);
    tick_budget_ = static_cast<std::int64_t>(std::clamp(affordable, 1.0, 2.0 * static_cast<double>(tick_budget_)));
    shown.report = std::move(report);
}

Painter::PaintResult Painter::configure(const Task& task, const std::stop_token& stop) {
    PaintResult outcome;
    if (!task.new_setup) return outcome;
    try {
        View view = task.new_setup->view;
        view.buffer = existing_buffer(loaded_.player.scene(), view.buffer);
        loaded_.player.configure(task.new_setup->settings, view, stop);
        outcome.accepted = task.new_setup->settings;
    } catch (const gpu::Lost&) {
        throw;
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        outcome.refusal = Failure::of(error);
    }
    return outcome;
}

void Painter::launch(const Task& task, PaintResult& outcome, Buffer& picture, Buffer* heights,
                     const std::stop_token& stop) {
    play::Player& player = loaded_.player;
    const std::int64_t before = player.tick();
    outcome.reached = task.moment;
    outcome.heights = task.heights && heights;
    if (!player.paint(task.moment, picture, task.heights ? heights : nullptr, stop, task.max_ticks)) {
        outcome.reached.time = Time::from_ticks(player.tick());
    }
    outcome.ticks = std::max<std::int64_t>(player.tick() - (player.tick() < before ? -1 : before), 1);
}

RunReport Painter::finish() {
    RunReport report = executor().finish();
    play::name_elements(report, loaded_.player);
    return report;
}

void Painter::publish(PaintResult outcome, ShownFrame& shown) {
    if (outcome.accepted || outcome.refusal) failure_ = std::move(outcome.refusal);
    if (outcome.accepted) shown.settings = std::move(*outcome.accepted);
    if (outcome.accepted || !published_) {
        shown.plan = loaded_.player.plan();
        shown.arrays = loaded_.player.arrays();
        shown.array = has_array() ? std::optional(*loaded_.player.shown()) : std::nullopt;
        shown.notes = loaded_.player.notes();
    }
    if (!std::exchange(published_, true)) {
        shown.program = loaded_.player.program();
        shown.backend = executor().backend();
        shown.executor = executor().description();
        shown.report = {};
    }
    shown.heights = outcome.heights;
    shown.moment = outcome.reached;
    shown.ticks_run = outcome.ticks;
    ++shown.serial;
}

}  // namespace wf::studio
