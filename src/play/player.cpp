#include "play/player.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "picture/colormap.hpp"
#include "play/launcher.hpp"
#include "play/memory.hpp"
#include "play/trial.hpp"

namespace wf::play {
namespace {

Point mouse_at(const Moment& moment, Size size) {
    return moment.mouse.value_or(Point{static_cast<float>(size.width) / 2, static_cast<float>(size.height) / 2});
}

SceneMemory::Needs memory_needs(const scene::Scene& scene, const scene::Plan& plan, const scene::Settings& settings,
                                PixelFormat format) {
    const std::filesystem::path& image = settings.image.empty() ? scene.image : settings.image;
    return {plan.size, format, plan.buffer_counts, scene.uses_image ? image : ""};
}

/// What a trial run showed. It holds for every size, so it is made once.
struct Trial {
    PixelFormat asked;
    PixelFormat format;
    Range range;
};

}  // namespace

struct Player::Parts {
    Executor& executor;
    std::shared_ptr<const compile::Program> program;
    std::unique_ptr<Module> module;

    Layout layout;
    std::vector<scene::Note> notes;
    std::optional<Trial> trial;
    std::optional<Launcher> launcher;
    std::optional<SceneMemory> memory;
    std::unique_ptr<Buffer> colormap;
    const Colormap* loaded_colormap = nullptr;

    std::optional<Moment> painted;  ///< Unset when the settings have changed since.
    bool first_frame = true;
    std::int64_t tick = -1;
    std::optional<double> launched_at;  ///< The time of the module's last launch. A restart makes any time earlier.

    Trial run_trial(const scene::Plan& plan, const scene::Settings& settings, PixelFormat asked,
                    const std::stop_token& stop);
    Layout find_layout(const scene::Plan& plan, const scene::Settings& settings, const View& view,
                       const std::stop_token& stop);
    void load_colormap(const View& view);
    void run(const FrameInputs& inputs, const std::stop_token& stop);
    bool run_ticks(FrameInputs inputs, std::int64_t max_ticks, const std::stop_token& stop);
};

Trial Player::Parts::run_trial(const scene::Plan& plan, const scene::Settings& settings, PixelFormat asked,
                               const std::stop_token& stop) {
    Trial result{asked, asked};
    if (asked.channels == 0) result.format.channels = 4;
    Launcher once(*program, plan, settings, result.format, {});
    SceneMemory scratch(executor, program->scene, memory_needs(program->scene, plan, settings, result.format));
    scratch.clear(scene::BufferSpec::Use::scratch);
    std::vector<std::byte> bytes(plan.size.area() * result.format.bytes());
    const auto picture = executor.allocate("trial", bytes.size());
    // A filter that works in place might leave a flat picture as it is.
    const std::vector<std::byte> noise = program->scene.in_place ? trial_noise(bytes.size()) : std::vector<std::byte>();
    picture->fill(unwritten_byte);
    if (!noise.empty()) picture->write(noise);

    // A module of its own keeps the trial from touching the scene's `__device__` variables.
    const auto own_module = program->ptx.find(".global .") != std::string::npos ? executor.load(program->ptx) : nullptr;
    Module& tried = own_module ? *own_module : *module;
    once.write_variables(tried);
    once.launch(tried, scratch, {Time(1, 2), mouse_at({}, plan.size), picture.get()}, stop);
    picture->read(bytes);
    executor.finish();
    for (std::size_t index = 0; index < noise.size(); ++index) {
        if (bytes[index] == noise[index]) bytes[index] = unwritten_byte;
    }

    const bool pitched =
        std::ranges::count(plan.painter().arguments, scene::Binding::Role::pitch, &scene::Binding::role) > 0;
    if (asked.channels == 0) {
        const int usual = asked.element == Scalar::u8 ? 4 : 1;
        result.format.channels = channels_written(bytes, plan.size, asked.element, pitched).value_or(usual);
    }
    if (result.format.channels == 1) {
        const scene::Scene& scene = program->scene;
        const bool typical = scene.uses_image || !(scene.uses_time || scene.uses_mouse);
        result.range = range_written(bytes, asked.element, typical ? Sample::typical : Sample::one_moment);
    }
    return result;
}

Layout Player::Parts::find_layout(const scene::Plan& plan, const scene::Settings& settings, const View& view,
                                  const std::stop_token& stop) {
    const scene::Scene& scene = program->scene;
    if (scene.kind != scene::Kind::kernel) return {.size = plan.size, .has_heights = scene.has_heights};

    Layout found{.size = plan.size, .format = settings.format.value_or(scene.format)};
    const bool of_bytes = found.format.element == Scalar::u8;
    const bool tried = trial && trial->asked == found.format;
    // A simulation's bytes are often only 0 and 1. Elsewhere that is a mistake, and should look as dark as it is.
    const bool spans_bytes = of_bytes && scene.carries.empty();
    if (tried || found.format.channels == 0 || (found.format.channels == 1 && !spans_bytes && !view.range)) {
        if (!tried) trial = run_trial(plan, settings, found.format, stop);
        found.format = trial->format;
        found.range = trial->range;
    }
    if (spans_bytes && found.format.channels == 1) found.range = {0, 255};
    return found;
}

void Player::Parts::load_colormap(const View& view) {
    if (program->scene.kind == scene::Kind::kernel) return;
    const Colormap& wanted = Colormap::named(view.colormap);
    if (&wanted == loaded_colormap) return;
    if (!colormap) colormap = executor.allocate("colour_map", sizeof(Colormap::Table));
    colormap->write(std::as_bytes(std::span(wanted.table())));
    loaded_colormap = &wanted;
    painted.reset();
}

void Player::Parts::run(const FrameInputs& inputs, const std::stop_token& stop) {
    if (program->scene.has_device_variables && launched_at > inputs.time.seconds()) {
        // Only loading gives every variable its initial value, pointers among them.
        module = executor.load(program->ptx);
        launcher->write_variables(*module);
    }
    launched_at = inputs.time.seconds();
    memory->clear(scene::BufferSpec::Use::scratch);
    if (program->scene.in_place) inputs.picture->write(memory->unfiltered());
    launcher->launch(*module, *memory, inputs, stop);
    memory->keep_results(*inputs.picture);
}

bool Player::Parts::run_ticks(FrameInputs inputs, std::int64_t max_ticks, const std::stop_token& stop) {
    const std::int64_t target = std::max<std::int64_t>(inputs.time.ticks(), 0);
    if (target < tick) tick = -1;
    if (tick < 0) {
        memory->clear(scene::BufferSpec::Use::state);
        inputs.picture->fill(std::byte{0});
    }
    // The swap waits for the next tick, so that this one can be run again when a control moves.
    bool swap = tick >= 0 && tick < target;
    std::int64_t next = std::min(tick + 1, target);
    for (std::int64_t budget = std::max<std::int64_t>(max_ticks, 1); next <= target && budget > 0; ++next, --budget) {
        if (stop.stop_requested()) throw Cancelled();
        if (std::exchange(swap, true)) memory->swap_state();
        inputs.time = Time::from_ticks(next);
        // A tick that is cancelled half way leaves no state to go on from.
        tick = -1;
        run(inputs, stop);
        tick = next;
    }
    return tick == target;
}

Player::Player(Executor& executor, std::shared_ptr<const compile::Program> program, std::unique_ptr<Module> module) {
    if (!module) module = executor.load(program->ptx);
    parts_ = std::make_unique<Parts>(Parts{executor, std::move(program), std::move(module)});
}

Player::Player(Player&&) noexcept = default;
Player& Player::operator=(Player&&) noexcept = default;
Player::~Player() = default;

const Layout& Player::configure(const scene::Settings& settings, const View& view, const std::stop_token& stop) {
    Parts& parts = *parts_;
    scene::Plan plan = scene::make_plan(scene(), settings);
    const Layout layout = parts.find_layout(plan, settings, view, stop);
    SceneMemory::Needs needs = memory_needs(scene(), plan, settings, layout.format);
    Launcher launcher(*parts.program, std::move(plan), settings, layout.format, view.range.value_or(layout.range));
    parts.load_colormap(view);
    if (!parts.memory || parts.memory->needs() != needs) {
        parts.memory = SceneMemory(parts.executor, scene(), std::move(needs));
        restart();
    }

    const bool reshaped = !parts.launcher || parts.launcher->plan() != launcher.plan();
    if (reshaped || !parts.launcher->same_values(launcher)) {
        launcher.write_variables(*parts.module);
        parts.launcher = std::move(launcher);
        parts.painted.reset();
        // Pixels that the new launch leaves out must not keep their old colours.
        parts.first_frame = true;
    }
    parts.notes = scene::standing_notes(scene(), settings);
    return parts.layout = layout;
}

bool Player::paint(const Moment& moment, Buffer& picture, Buffer* heights, const std::stop_token& stop,
                   std::int64_t max_ticks) {
    Parts& parts = *parts_;
    const Layout& layout = parts.layout;
    if (!parts.launcher) throw Error("The scene was painted before it was configured.");
    if (picture.size() < layout.picture_bytes() || (heights != nullptr && heights->size() < layout.height_bytes())) {
        throw Error(fmt::format("The buffer is too small for a picture of {}.", to_string(layout.size)));
    }
    const bool covers_all = scene().kind != scene::Kind::kernel && plan().painter().grid_expression.empty();
    if (std::exchange(parts.first_frame, false) && !covers_all) {
        picture.fill(std::byte{0});
        if (heights != nullptr) heights->fill(std::byte{0});
    }
    parts.painted.reset();
    const FrameInputs inputs{moment.time, mouse_at(moment, layout.size), &picture, heights, parts.colormap.get()};
    if (!scene().stateful) {
        parts.run(inputs, stop);
    } else if (!parts.run_ticks(inputs, max_ticks, stop)) {
        return false;
    }
    parts.painted = moment;
    return true;
}

bool Player::needs_paint(const Moment& moment) const {
    const std::optional<Moment>& last = parts_->painted;
    if (!last || (scene().uses_mouse && moment.mouse != last->mouse)) return true;
    return scene().stateful ? moment.time.ticks() != last->time.ticks()
                            : scene().uses_time && moment.time != last->time;
}

void Player::restart() {
    parts_->painted.reset();
    parts_->first_frame = true;
    parts_->tick = -1;
    if (parts_->launched_at) parts_->launched_at = std::numeric_limits<double>::infinity();
}

const std::shared_ptr<const compile::Program>& Player::program() const { return parts_->program; }
const Layout& Player::layout() const { return parts_->layout; }
std::int64_t Player::tick() const { return parts_->tick; }

const scene::Plan& Player::plan() const {
    if (!parts_->launcher) throw Error("The scene has not been configured.");
    return parts_->launcher->plan();
}

std::vector<scene::Note> Player::notes() const {
    std::vector<scene::Note> notes = parts_->launcher ? parts_->notes : scene().notes;
    const std::optional<Trial>& trial = parts_->trial;
    if (trial && trial->asked.channels == 0 && trial->format == layout().format) {
        notes.push_back(
            {fmt::format("A trial run wrote {} to a pixel, so the format is {}.",
                         trial->format.channels == 1 ? "one value" : fmt::format("{} values", trial->format.channels),
                         to_string(trial->format)),
             scene().launches.back().kernel_line, true, scene::Note::About::format});
    }
    return notes;
}

}  // namespace wf::play
