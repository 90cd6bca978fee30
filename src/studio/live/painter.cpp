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

void Painter::update(const PaintSetup& setup, const play::Moment& moment, bool may_preview, ShownFrame& shown) {
    try {
        step(setup, moment, may_preview, shown);
    } catch (const gpu::Lost&) {
        throw;
    } catch (const std::exception& error) {
        failure_ = Failure::of(error);
        painting_ = false;
        stalled_ = true;
    }
}

bool Painter::has_work(const PaintSetup& setup, const play::Moment& moment, bool may_preview) const {
    return painting_ || setup_ != setup || (owes_exact_frame_ && !may_preview) ||
           (!stalled_ && loaded_.player.needs_paint(moment));
}

void Painter::step(const PaintSetup& setup, const play::Moment& moment, bool may_preview, ShownFrame& shown) {
    const bool changed = setup_ != setup;
    if (painting_) {
        if (auto report = collect(shown)) {
            finish_frame(std::move(*report), shown);
        } else if (!changed || !worth_cancelling(may_preview)) {
            return;
        }
    }
    if (!changed && !has_work(setup, moment, may_preview)) return;
    owes_exact_frame_ = false;

    Task task{.moment = moment, .heights = setup.heights, .max_ticks = tick_budget_, .may_preview = may_preview};
    if (changed) task.new_setup = setup_ = setup;
    stalled_ = false;
    painting_ = true;
    start(std::move(task), shown);
}

void Painter::finish_frame(RunReport report, ShownFrame& shown) {
    painting_ = false;
    // Launching it again would take the whole time limit, frame after frame.
    stalled_ = std::ranges::count(report.faults, Fault::Kind::timeout, &Fault::kind) > 0;
    owes_exact_frame_ = shown.preview;
    // A preview's faults, text and time are those of a few threads, and would pass for the frame's.
    if (shown.preview && !stalled_) return;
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

void Painter::fit(OwnBuffers& buffers) {
    const auto fit_one = [&](std::unique_ptr<Buffer>& buffer, std::string_view name, std::size_t bytes) {
        if (buffer && buffer->size() == bytes && buffer->name() == name) return;
        buffer.reset();
        if (bytes > 0) buffer = executor().allocate(name, bytes);
    };
    fit_one(buffers.picture, picture_name(), layout().picture_bytes());
    fit_one(buffers.heights, "heights", layout().has_heights ? layout().height_bytes() : 0);
}

bool Painter::preview(const Task& task, int spacing, PaintResult& outcome, OwnBuffers& buffers,
                      const std::stop_token& stop) {
    Buffer* const heights = task.heights ? buffers.heights.get() : nullptr;
    outcome.reached = task.moment;
    outcome.heights = heights != nullptr;
    outcome.preview = loaded_.player.paint_preview(task.moment, spacing, *buffers.picture, heights, stop);
    return outcome.preview;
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
    shown.preview = outcome.preview;
    shown.moment = outcome.reached;
    shown.ticks_run = outcome.ticks;
    ++shown.serial;
}

}  // namespace wf::studio
