#include "play/player.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "picture/colormap.hpp"
#include "play/array_view.hpp"
#include "play/arrays.hpp"
#include "play/launcher.hpp"
#include "play/memory.hpp"
#include "play/preview.hpp"
#include "play/shown_picture.hpp"
#include "play/trial.hpp"
#include "sim/executor.hpp"

namespace wf::play {
namespace {

Point mouse_at(const Moment& moment, Size size) {
    return moment.mouse.value_or(Point{static_cast<float>(size.width) / 2, static_cast<float>(size.height) / 2});
}

SceneMemory::Needs memory_needs(const scene::Scene& scene, const scene::Plan& plan, const scene::Settings& settings,
                                PixelFormat format) {
    const std::filesystem::path& image = settings.image.empty() ? scene.image : settings.image;
    SceneMemory::Needs needs{plan.size, all_arrays(scene, plan, format, Origin::stated), scene.uses_image ? image : ""};
    // Stating a size that was guessed changes no memory, so the scene must keep its state.
    for (Array& array : needs.arrays) array.shape_origin = Origin::stated;
    return needs;
}

std::vector<std::byte> bytes_in(const Buffer& buffer) {
    std::vector<std::byte> bytes(buffer.size());
    buffer.read(bytes);
    return bytes;
}

/// To what the host puts there, or else to zeros.
void clear_picture(Buffer& picture, const scene::Scene& scene) {
    const std::vector<std::byte>& start = scene.picture_start;
    if (start.size() <= 1) return picture.fill(start.empty() ? std::byte{0} : start[0]);
    std::vector<std::byte> bytes(picture.size());
    for (std::size_t index = 0; index < bytes.size(); ++index) bytes[index] = start[index % start.size()];
    picture.write(bytes);
}

/// What a trial run showed of the picture. It holds for every size, so it is made once.
struct Trial {
    PixelFormat asked;
    PixelFormat format;
    Range range;
    bool wrote = true;
};

}  // namespace

struct Player::Parts {
    Executor& executor;
    std::shared_ptr<const compile::Program> program;
    std::unique_ptr<Module> module;

    Layout layout;
    std::vector<Array> arrays;
    std::optional<std::size_t> shown;
    std::vector<scene::Note> notes;
    std::optional<Trial> trial;
    std::optional<Range> array_range;  ///< Of the shown array under the present settings, if a trial run was needed.
    std::optional<Launcher> launcher;
    std::optional<SceneMemory> memory;
    std::unique_ptr<Buffer> hidden_picture;  ///< While another array is shown, or the picture is shown rearranged.
    Arrangement arrangement;
    PixelFormat painted_format;
    std::vector<std::byte> shown_bytes;
    std::optional<Preview> preview;
    std::unique_ptr<Buffer> colormap;
    const Colormap* loaded_colormap = nullptr;

    std::optional<Moment> painted;  ///< Unset when the settings have changed since.
    bool first_frame = true;
    bool empties_heap = false;  ///< Before each frame.
    std::int64_t tick = -1;
    std::optional<double> launched_at;  ///< The time of the module's last launch.
    bool restarted = false;             ///< Since that launch.

    void launch_trial(Launcher once, SceneMemory& scratch, Buffer* picture, const std::stop_token& stop);
    Trial try_picture(const scene::Plan& plan, const scene::Settings& settings, PixelFormat asked,
                      const std::stop_token& stop);
    Range try_array(const Launcher& wanted, const SceneMemory::Needs& needs, const Array& array,
                    const std::stop_token& stop);
    Range try_mesh(const Launcher& wanted, const SceneMemory::Needs& needs, const Arrangement& mesh,
                   const std::stop_token& stop);
    Layout picture_layout(const scene::Plan& plan, const scene::Settings& settings, bool needs_range,
                          const std::stop_token& stop);
    Origin format_origin(const scene::Settings& settings) const;
    void load_colormap(const View& view);
    void run(const FrameInputs& inputs, const std::stop_token& stop);
    bool run_ticks(FrameInputs inputs, std::int64_t max_ticks, const std::stop_token& stop);
    void copy_shown(Buffer& picture);
    void check_ready(const Buffer& picture, const Buffer* heights) const;
};

void Player::Parts::launch_trial(Launcher once, SceneMemory& scratch, Buffer* picture, const std::stop_token& stop) {
    scratch.reset(scene::BufferSpec::Use::state);
    scratch.reset(scene::BufferSpec::Use::scratch);
    // A module of its own keeps the trial from touching the scene's `__device__` variables.
    const auto own_module = program->ptx.find(".global .") != std::string::npos ? executor.load(program->ptx) : nullptr;
    Module& tried = own_module ? *own_module : *module;
    // A shuffle must not change the format or the colour range, or its picture could not be compared with the right
    // one.
    executor.set_shuffle({});
    try {
        once.write_variables(tried);
        once.launch(tried, scratch, {Time(1, 2), mouse_at({}, once.plan().size), picture}, stop);
    } catch (const Error&) {
        if (launcher) launcher->write_variables(*module);
        throw;
    }
    executor.finish();
    if (launcher) launcher->write_variables(*module);
}

Trial Player::Parts::try_picture(const scene::Plan& plan, const scene::Settings& settings, PixelFormat asked,
                                 const std::stop_token& stop) {
    const scene::Scene& scene = program->scene;
    Trial result{asked, asked};
    if (asked.channels == 0) result.format.channels = 4;
    SceneMemory scratch(executor, scene, memory_needs(scene, plan, settings, result.format));
    const auto picture = executor.allocate(scene::picture_name(scene), plan.size.area() * result.format.bytes());
    // A filter that works in place might leave a flat picture as it is.
    const std::vector<std::byte> noise = scene.in_place ? trial_noise(picture->size()) : std::vector<std::byte>();
    picture->fill(unwritten_byte);
    if (!noise.empty()) picture->write(noise);
    if (!scene.picture_start.empty() && asked.channels != 0) clear_picture(*picture, scene);
    scene::Plan tried = plan;
    // Where the code never asks which thread it is, as when the CPU's loops are still there, one thread does it all.
    if (program->ptx.find("%tid") == std::string::npos && program->ptx.find("%ctaid") == std::string::npos) {
        for (scene::Launch& launch : tried.launches) launch.shape.grid = launch.shape.block = {};
    }
    launch_trial({*program, std::move(tried), settings, result.format, {}}, scratch, picture.get(), stop);
    std::vector<std::byte> bytes = bytes_in(*picture);
    for (std::size_t index = 0; index < noise.size(); ++index) {
        if (bytes[index] == noise[index]) bytes[index] = unwritten_byte;
    }

    const bool pitched =
        std::ranges::count(plan.main_launch().arguments, scene::Binding::Role::pitch, &scene::Binding::role) > 0;
    if (asked.channels == 0) {
        const auto channels = channels_written(bytes, plan.size, asked.element, pitched);
        result.wrote = channels.has_value();
        result.format.channels = channels.value_or(asked.element == Scalar::u8 ? 4 : 1);
    }
    if (result.format.channels == 1) {
        const bool typical = scene.uses_image || !(scene.uses_time || scene.uses_mouse);
        result.range = range_written(bytes, asked.element, typical ? Sample::typical : Sample::one_moment);
    }
    return result;
}

Range Player::Parts::try_array(const Launcher& wanted, const SceneMemory::Needs& needs, const Array& array,
                               const std::stop_token& stop) {
    SceneMemory scratch(executor, program->scene, needs);
    std::unique_ptr<Buffer> picture;
    if (program->scene.has_picture) picture = executor.allocate(needs.arrays[0].name, needs.arrays[0].bytes());
    if (program->scene.in_place) picture->write(scratch.unfiltered());
    launch_trial(wanted, scratch, picture.get(), stop);
    std::vector<std::byte> bytes = bytes_in(*scratch.newest(array));
    lay_out(array, bytes);
    return range_holding(bytes, layout_of(array).format.element);
}

Range Player::Parts::try_mesh(const Launcher& wanted, const SceneMemory::Needs& needs, const Arrangement& mesh,
                              const std::stop_token& stop) {
    SceneMemory scratch(executor, program->scene, needs);
    const Array& vertices = needs.arrays[0];
    const auto picture = executor.allocate(vertices.name, vertices.bytes());
    launch_trial(wanted, scratch, picture.get(), stop);
    return range_holding(mesh.shown_pixels(bytes_in(*picture), needs.size, vertices.pixels.value()), Scalar::f32);
}

Layout Player::Parts::picture_layout(const scene::Plan& plan, const scene::Settings& settings, bool needs_range,
                                     const std::stop_token& stop) {
    const scene::Scene& scene = program->scene;
    if (!scene.has_picture) return {.size = {1, 1}};
    if (scene.kind != scene::Kind::kernel) return {.size = plan.size, .has_heights = scene.has_heights};

    Layout found{.size = plan.size, .format = settings.format.value_or(scene.format)};
    const bool of_bytes = found.format.element == Scalar::u8;
    const bool tried = trial && trial->asked == found.format;
    // A simulation's bytes are often only 0 and 1. Elsewhere that is a mistake, and should look as dark as it is.
    const bool spans_bytes = of_bytes && scene.carries.empty();
    // A whole program's host may well turn them into black and white.
    const bool may_be_cells = spans_bytes && scene.own_launch && !scene.in_place &&
                              std::ranges::none_of(scene.buffers, [](const scene::BufferSpec& it) {
                                  return it.use == scene::BufferSpec::Use::image && it.contents.table.empty();
                              });
    if (tried || found.format.channels == 0 ||
        (found.format.channels == 1 && (!spans_bytes || may_be_cells) && needs_range)) {
        if (!tried) trial = try_picture(plan, settings, found.format, stop);
        found.format = trial->format;
        found.range = trial->range;
    }
    const bool are_cells = may_be_cells && trial && found.range == Range{0, 1};
    if (spans_bytes && found.format.channels == 1 && !are_cells) found.range = {0, 255};
    return found;
}

Origin Player::Parts::format_origin(const scene::Settings& settings) const {
    const scene::Scene& scene = program->scene;
    if (settings.format) return Origin::stated;
    if (scene.format.channels != 0 || !trial) return scene.format_origin;
    return std::min(scene.format_origin, trial->wrote ? Origin::observed : Origin::guessed);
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
    if (program->scene.has_device_variables && launched_at && (restarted || *launched_at > inputs.time.seconds())) {
        // Only loading gives every variable its initial value, pointers among them.
        module = executor.load(program->ptx);
        launcher->write_variables(*module);
    }
    launched_at = inputs.time.seconds();
    restarted = false;
    memory->reset(scene::BufferSpec::Use::scratch);
    // What the last frame made with `new` could only be reached through those arrays.
    if (empties_heap) module->write_variable(sim::heap_variable, {});
    if (program->scene.in_place) inputs.picture->write(memory->unfiltered());
    executor.set_shuffle(launcher->plan().shuffle);
    launcher->launch(*module, *memory, inputs, stop);
    memory->keep_results(inputs.picture);
}

bool Player::Parts::run_ticks(FrameInputs inputs, std::int64_t max_ticks, const std::stop_token& stop) {
    const std::int64_t target = std::max<std::int64_t>(inputs.time.ticks(), 0);
    if (target < tick) tick = -1;
    if (tick < 0) {
        memory->reset(scene::BufferSpec::Use::state);
        clear_picture(*inputs.picture, program->scene);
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

void Player::Parts::copy_shown(Buffer& picture) {
    const Array& array = arrays[shown.value()];
    if (program->scene.has_picture && shown == 0)
        return picture.write(arrangement.shown_pixels(bytes_in(*hidden_picture), layout.size, painted_format));
    shown_bytes.resize(array.bytes());
    memory->newest(array)->read(shown_bytes);
    lay_out(array, shown_bytes);
    picture.write(shown_bytes);
}

void Player::Parts::check_ready(const Buffer& picture, const Buffer* heights) const {
    if (!launcher) throw Error("The scene was painted before it was configured.");
    if (picture.size() < layout.picture_bytes() || (heights != nullptr && heights->size() < layout.height_bytes())) {
        throw Error(fmt::format("The buffer is too small for a picture of {}.", to_string(layout.size)));
    }
}

Player::Player(Executor& executor, std::shared_ptr<const compile::Program> program, std::unique_ptr<Module> module) {
    if (!module) module = executor.load(program->ptx);
    parts_ = std::make_unique<Parts>(Parts{executor, std::move(program), std::move(module)});
    parts_->empties_heap = executor.backend() == Backend::sim && scene().own_launch && !scene().has_device_variables &&
                           !scene().stateful && parts_->program->ptx.find(") malloc") != std::string::npos;
}

Player::Player(Player&&) noexcept = default;
Player& Player::operator=(Player&&) noexcept = default;
Player::~Player() = default;

const Layout& Player::configure(const scene::Settings& settings, const View& view, const std::stop_token& stop) {
    Parts& parts = *parts_;
    scene::Plan plan = scene::make_plan(scene(), settings);
    const std::optional<std::size_t> shown = shown_index(scene(), view.buffer);
    const bool of_picture = scene().has_picture && shown == 0;
    const Layout picture = parts.picture_layout(plan, settings, of_picture && !view.range, stop);
    std::vector<Array> arrays = all_arrays(scene(), plan, picture.format, parts.format_origin(settings));
    SceneMemory::Needs needs = memory_needs(scene(), plan, settings, picture.format);
    Launcher launcher(*parts.program, std::move(plan), settings, picture.format, view.range.value_or(picture.range));
    const bool new_memory = !parts.memory || parts.memory->needs() != needs;
    const Arrangement arrangement = of_picture ? Arrangement::of(scene(), settings, picture.format) : Arrangement{};
    const bool changed = new_memory || shown != parts.shown || arrangement != parts.arrangement ||
                         parts.launcher->plan() != launcher.plan() || !parts.launcher->same_values(launcher);

    Layout layout = picture;
    std::optional<Range> array_range = changed ? std::nullopt : parts.array_range;
    if (shown && !of_picture) {
        layout = layout_of(arrays[*shown]);
        if (!array_range && !view.range && layout.colour_mapped())
            array_range = parts.try_array(launcher, needs, arrays[*shown], stop);
        layout.range = array_range.value_or(Range{});
    }
    if (of_picture) layout.format = arrangement.shown_format(picture.format);
    if (arrangement.vertex_height) {
        if (!array_range && !view.range) array_range = parts.try_mesh(launcher, needs, arrangement, stop);
        layout.range = array_range.value_or(Range{});
    }
    const bool hides_picture = scene().has_picture && (!of_picture || !arrangement.is_plain());
    std::unique_ptr<Buffer> hidden;
    if (hides_picture && (new_memory || !parts.hidden_picture))
        hidden = parts.executor.allocate(arrays[0].name, arrays[0].bytes());
    parts.load_colormap(view);
    if (new_memory) {
        parts.memory = SceneMemory(parts.executor, scene(), std::move(needs));
        restart();
    }

    // State that a race has spoilt must not outlive the order that spoilt it.
    if (parts.launcher && parts.launcher->plan().shuffle != launcher.plan().shuffle) restart();
    if (hidden || !hides_picture) parts.hidden_picture = std::move(hidden);
    if (changed) {
        launcher.write_variables(*parts.module);
        parts.painted.reset();
        // Pixels that the new launch leaves out must not keep their old colours.
        parts.first_frame = true;
    }
    parts.launcher = std::move(launcher);
    parts.arrays = std::move(arrays);
    parts.shown = shown;
    parts.arrangement = arrangement;
    parts.painted_format = picture.format;
    parts.array_range = array_range;
    parts.notes = scene::standing_notes(scene(), settings);
    return parts.layout = layout;
}

bool Player::paint(const Moment& moment, Buffer& picture, Buffer* heights, const std::stop_token& stop,
                   std::int64_t max_ticks) {
    Parts& parts = *parts_;
    parts.check_ready(picture, heights);
    Buffer& target = parts.hidden_picture ? *parts.hidden_picture : picture;
    const bool covers_all = scene().kind != scene::Kind::kernel && plan().main_launch().grid_expression.empty();
    if (std::exchange(parts.first_frame, false) && !covers_all) {
        clear_picture(target, scene());
        if (heights != nullptr) heights->fill(std::byte{0});
    }
    parts.painted.reset();
    const FrameInputs inputs{moment.time, mouse_at(moment, plan().size), &target, heights, parts.colormap.get()};
    bool arrived = true;
    if (scene().stateful) {
        arrived = parts.run_ticks(inputs, max_ticks, stop);
    } else {
        parts.run(inputs, stop);
    }
    if (parts.shown && (parts.hidden_picture || !scene().has_picture)) parts.copy_shown(picture);
    if (arrived) parts.painted = moment;
    return arrived;
}

bool Player::paint_preview(const Moment& moment, int spacing, Buffer& picture, Buffer* heights,
                           const std::stop_token& stop) {
    Parts& parts = *parts_;
    parts.check_ready(picture, heights);
    // A scene with state may keep some of it in the picture.
    if (!shows_picture() || holds_picture() || scene().stateful) return false;
    if (!parts.preview) parts.preview.emplace(parts.executor, *parts.program);
    parts.painted.reset();
    parts.first_frame = true;
    const FrameInputs inputs{moment.time, mouse_at(moment, plan().size), &picture, heights, parts.colormap.get()};
    parts.executor.set_shuffle({});
    if (!parts.preview->paint(*parts.launcher, *parts.memory, inputs, parts.layout, spacing, stop)) return false;
    parts.painted = moment;
    return true;
}

bool Player::needs_paint(const Moment& moment) const {
    const std::optional<Moment>& last = parts_->painted;
    if (!last || (scene().uses_mouse && moment.mouse != last->mouse)) return true;
    return scene().stateful ? moment.time.ticks() != last->time.ticks()
                            : (scene().uses_time || parts_->launcher->plays()) && moment.time != last->time;
}

void Player::restart() {
    parts_->painted.reset();
    parts_->first_frame = true;
    parts_->tick = -1;
    parts_->restarted = true;
}

const std::shared_ptr<const compile::Program>& Player::program() const { return parts_->program; }
const Layout& Player::layout() const { return parts_->layout; }
std::int64_t Player::tick() const { return parts_->tick; }

const std::vector<Array>& Player::arrays() const { return parts_->arrays; }
const Array* Player::shown() const { return parts_->shown ? &parts_->arrays[*parts_->shown] : nullptr; }
bool Player::shows_picture() const { return scene().has_picture && parts_->shown == 0; }

bool Player::holds_picture() const { return parts_->hidden_picture != nullptr; }

const std::string& Player::shown_name() const {
    static const std::string no_array = "picture";
    return shown() != nullptr ? shown()->name : no_array;
}

const Array* Player::array_for(const scene::Binding& binding) const {
    const std::optional<std::size_t> index = array_index(scene(), binding);
    return index && *index < arrays().size() ? &arrays()[*index] : nullptr;
}

std::vector<std::byte> Player::read(const Array& array) const {
    const Buffer* buffer = parts_->hidden_picture.get();
    if (buffer == nullptr || buffer->name() != array.name)
        buffer = parts_->memory ? parts_->memory->newest(array) : nullptr;
    if (buffer == nullptr) throw Error(fmt::format("The player does not hold an array called {}.", array.name));
    return bytes_in(*buffer);
}

const scene::Plan& Player::plan() const {
    if (!parts_->launcher) throw Error("The scene has not been configured.");
    return parts_->launcher->plan();
}

std::vector<scene::Note> Player::notes() const {
    std::vector<scene::Note> notes = parts_->launcher ? parts_->notes : scene().notes;
    const std::optional<Trial>& trial = parts_->trial;
    if (trial && trial->asked.channels == 0 && !arrays().empty() && trial->format == arrays().front().pixels) {
        const std::string seen = !trial->wrote ? "nothing"
                                 : trial->format.channels == 1
                                     ? "one value to a pixel"
                                     : fmt::format("{} values to a pixel", trial->format.channels);
        notes.push_back({fmt::format("A trial run wrote {}, so the format is {}.", seen, to_string(trial->format)),
                         scene().launches.back().kernel_line, trial->wrote ? Origin::observed : Origin::guessed,
                         scene::Note::About::format});
    }
    return notes;
}

}  // namespace wf::play
