#include "studio/live/live_scene.hpp"

#include <algorithm>
#include <utility>

#include "scene/playing.hpp"

namespace wf::studio {

namespace {

constexpr std::chrono::milliseconds patience_for_the_card(4);

}  // namespace

struct LiveScene::Built {
    std::shared_ptr<const compile::Program> program;
    std::optional<LoadedProgram> loaded;  ///< Unset if the program cannot be launched.
    std::optional<Failure> failure;

    void make(const RunTarget& target, const scene::Source& source, const scene::Settings& settings,
              const std::optional<View>& view, const std::stop_token& stop) {
        try {
            auto executor = target.make_executor();
            program = compile::build(source, settings, {.architecture = executor->ptx_architecture()});
            // A file may turn out to ask for a shuffle. It is then built again, for the simulator.
            if (stop.stop_requested() || (target.device && scene::shuffle_of(program->scene, settings))) return;
            play::Player player(*executor, program);
            View first = view.value_or(program->scene.view);
            first.buffer = existing_buffer(program->scene, first.buffer);
            player.configure(settings, first, stop);
            loaded.emplace(std::move(executor), std::move(player));
        } catch (const gpu::Lost&) {
            throw;
        } catch (const std::exception& error) {
            if (!failure) failure = Failure::of(error);
        }
    }
};

LiveScene::LiveScene(const Wake& wake) : wake_(wake), builder_(wake) {}

LiveScene::~LiveScene() = default;

void LiveScene::update(Document& document, Clock& clock, BackendChoice& backend_choice, double real_seconds) {
    if (document.identity() != ordered_.identity || (document.held && ordered_.revision != 0))
        forget_scene(document, clock);
    const bool time_was_set = clock.now() != last_time_;
    if (animated(document.settings)) move_clock(clock, real_seconds);
    note_setup(document, clock, time_was_set);
    backend_choice.set_shuffled(is_shuffled(document));

    // Nearly every call to CUDA waits for the kernel that is running, so none is made until that has ended.
    if (backend_choice.target().device) card_ = backend_choice.target().device;
    std::optional<gpu::Turns::WindowsTurn> turn;
    waiting_ = Waiting::no;
    if ((painter_ && painter_->occupies_card()) || (retired_ && retired_->occupies_card())) {
        waiting_ = Waiting::for_own_kernel;
    } else if (has_work(document, clock, backend_choice)) {
        if (!card_ || turn.emplace(card_->turns(), patience_for_the_card).granted()) {
            build_and_paint(document, clock, backend_choice);
        } else {
            waiting_ = Waiting::for_turn;
        }
    }
    playing_ = clock.playing() && animated(document.settings);
}

bool LiveScene::has_work(const Document& document, const Clock& clock, const BackendChoice& backend_choice) const {
    if (retired_ || (builder_.busy() && !builder_.running())) return true;
    if (document.held) return builder_.busy() || shown_.picture;
    return needs_build(document, backend_choice) ||
           (painter_ && painter_->has_work(setup_, {clock.now(), mouse}, adjusting_));
}

void LiveScene::build_and_paint(Document& document, Clock& clock, BackendChoice& backend_choice) {
    retired_.reset();
    if (document.held) {
        builder_.cancel();
        shown_.picture.reset();
        return;
    }
    try {
        if (needs_build(document, backend_choice)) start_build(document, backend_choice);
        if (take_build(document, clock)) {
            note_setup(document, clock, false);
            backend_choice.set_shuffled(is_shuffled(document));
            if (backend_choice.target().device != ordered_.target.device) start_build(document, backend_choice);
        }
        const bool awaits_simulator = painter_ && painter_->backend() == Backend::gpu && backend_choice.shuffled();
        if (painter_ && !awaits_simulator) painter_->update(setup_, {clock.now(), mouse}, adjusting_, shown_);
    } catch (const gpu::Lost& lost) {
        painter_.reset();
        backend_choice.lose_gpu(lost.what());
        start_build(document, backend_choice);
    }
}

void LiveScene::note_setup(const Document& document, const Clock& clock, bool time_was_set) {
    const bool heights = program_ && program_->scene.has_heights &&
                         (wants_heights || needs_heights(document.view) || !document.settings.alone.empty());
    const View view{.colormap = document.view.colormap, .range = document.view.range, .buffer = document.view.buffer};
    adjusting_ =
        dragging && (adjusting_ || time_was_set || document.settings != setup_.settings || view != setup_.view);
    setup_ = {document.settings, view, heights};
    last_time_ = clock.now();
}

/// The old picture stays until the new scene has one, so that a change of slide does not flash.
void LiveScene::forget_scene(const Document& document, Clock& clock) {
    if (painter_ && painter_->backend() == Backend::gpu) retired_ = std::move(painter_);
    painter_.reset();
    program_.reset();
    build_failure_.reset();
    shown_.report = {};
    playing_ = false;
    mouse = document.start_mouse();
    ordered_.identity = document.identity();
    ordered_.revision = 0;
    clock.set_period(document.start_time() + Time(1, 1));
    clock.seek(document.start_time());
}

bool LiveScene::needs_build(const Document& document, const BackendChoice& backend_choice) const {
    if (document.revision() != ordered_.revision) return true;
    if (backend_choice.target().device != ordered_.target.device) return true;
    if (backend_choice.target().device &&
        (backend_choice.target() != ordered_.target || backend_choice.interop != ordered_.interop)) {
        return true;
    }
    if (document.settings == ordered_.settings) return false;
    if (!building() && !build_failure_) return program_ && compile::needs_rebuild(*program_, document.settings);
    // Any setting but a control's value might mend the failure.
    scene::Settings with_old_values = document.settings;
    with_old_values.values = ordered_.settings.values;
    with_old_values.plays = ordered_.settings.plays;
    return with_old_values != ordered_.settings;
}

void LiveScene::start_build(const Document& document, const BackendChoice& backend_choice) {
    backend_changed_ |= backend_choice.target() != ordered_.target || backend_choice.interop != ordered_.interop;
    ordered_ = {document.identity(), document.revision(), document.settings, backend_choice.target(),
                backend_choice.interop};
    // A switch of back end must work while the text is broken too, so the last good program then moves across.
    const auto last_good = backend_changed_ && program_ ? shown_.program : nullptr;
    const auto view = program_ ? std::optional(document.view) : std::nullopt;
    builder_.submit([order = ordered_, source = document.source(), last_good, view](const std::stop_token& stop) {
        auto built = std::make_shared<Built>();
        built->make(order.target, source, order.settings, view, stop);
        if (built->failure && last_good && !stop.stop_requested()) {
            built->make(order.target, last_good->scene.source, last_good->settings, view, stop);
        }
        return built;
    });
}

bool LiveScene::take_build(Document& document, Clock& clock) {
    const auto taken = builder_.take();
    if (!taken) return false;
    Built& built = **taken;
    build_failure_ = std::move(built.failure);
    if (built.program) {
        const scene::Scene& scene = built.program->scene;
        document.adopt(scene, program_ ? &program_->scene : nullptr);
        document.view.buffer = existing_buffer(scene, document.view.buffer);
        clock.set_period(scene.period);
        if (document.view.time && (!program_ || scene.view.time != program_->scene.view.time)) {
            clock.seek(*document.view.time);
            clock.set_playing(false);
        }
        // New state starts from tick 0, and replaying minutes of it after every keystroke would hide the edit.
        if (scene.stateful && program_ && clock.playing()) clock.seek({});
        program_ = std::move(built.program);
    }
    if (built.loaded) {
        backend_changed_ = false;
        const auto path = ordered_.interop ? gpu::Path::interop : gpu::Path::copy;
        painter_ = ordered_.target.device ? make_gpu_painter(std::move(*built.loaded), path, wake_, std::move(painter_))
                                          : make_sim_painter(std::move(*built.loaded), wake_);
    } else if (!painter_) {
        shown_ = {.serial = shown_.serial + 1};
    }
    return true;
}

bool LiveScene::is_shuffled(const Document& document) const {
    return (program_ ? scene::shuffle_of(program_->scene, document.settings)
                     : document.settings.shuffle.value_or(Shuffle{}))
        .seed.has_value();
}

bool LiveScene::animated(const scene::Settings& settings) const {
    return painter_ && !painter_->stalled() && scene::changes_with_time(program_->scene, settings);
}

void LiveScene::move_clock(Clock& clock, double real_seconds) const {
    // The time before this update may have been spent asleep, paused or waiting for a build.
    if (!playing_) return;
    if (program_->scene.stateful) {
        const double lead = 2.0 * static_cast<double>(painter_->tick_budget() + 1) / ticks_per_second;
        const double ahead = std::max((clock.now() - shown_.moment.time).seconds(), 0.0);
        real_seconds = std::clamp((lead - ahead) / clock.speed(), 0.0, real_seconds);
    }
    clock.advance(real_seconds);
}

const Failure* LiveScene::failure() const {
    if (build_failure_) return &*build_failure_;
    return painter_ && painter_->failure() ? &*painter_->failure() : nullptr;
}

bool LiveScene::settled() const {
    return !building() && waiting_ == Waiting::no && !(painter_ && painter_->painting());
}

bool LiveScene::wants_update() const {
    if (waiting_ != Waiting::no) return waiting_ == Waiting::for_turn;
    if (painter_ && painter_->painting()) return !painter_->wakes();
    return playing_;
}

bool LiveScene::stalled() const { return painter_ && painter_->stalled(); }

void LiveScene::retry() {
    if (painter_) painter_->retry();
}

}  // namespace wf::studio
