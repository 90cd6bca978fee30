#include "play/record.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <variant>

#include <cstring>
#include "core/pages.hpp"
#include "picture/colormap.hpp"
#include "play/array_view.hpp"
#include "play/arrays.hpp"
#include "scene/playing.hpp"
#include "scene/recorded.hpp"

namespace wf::play {
namespace {

/// Stands between a Player and its module. Until `recording` is set it only passes everything on.
class RecordingModule final : public Module {
  public:
    /// What the recording fills in, and what every module of the Player shares.
    struct Log {
        bool recording = false;
        LaunchSequence sequence;
        std::vector<const Buffer*> buffers;  ///< In the order of the sequence's arrays.
    };

    RecordingModule(std::unique_ptr<Module> module, Log& log) : module_(std::move(module)), log_(log) {}

    void write_variable(std::string_view name, std::span<const std::byte> bytes) override {
        module_->write_variable(name, bytes);
        variables_[std::string(name)].assign(bytes.begin(), bytes.end());
    }

    void launch(std::string_view entry, const LaunchShape& shape, std::span<const Argument> arguments,
                const std::stop_token& stop) override {
        if (!log_.recording) return module_->launch(entry, shape, arguments, stop);
        LaunchSequence& sequence = log_.sequence;
        if (sequence.launches.empty()) {
            sequence.variables = sim::changed_variables(*module_);
            sequence.variables.insert(variables_.begin(), variables_.end());
        }
        KernelLaunch& launch =
            sequence.launches.emplace_back(KernelLaunch{.symbol = std::string(entry), .shape = shape});
        for (const Argument& argument : arguments) {
            LaunchArgument& recorded = launch.arguments.emplace_back();
            if (const auto* bytes = std::get_if<std::span<const std::byte>>(&argument))
                recorded.value.assign(bytes->begin(), bytes->end());
            else
                recorded.array = index_of(*std::get<Buffer*>(argument));
        }
    }

  private:
    /// No recorded launch is run, so a buffer still has its first contents when it is met.
    std::size_t index_of(const Buffer& buffer) {
        const auto index = static_cast<std::size_t>(std::ranges::find(log_.buffers, &buffer) - log_.buffers.begin());
        if (index < log_.buffers.size()) return index;
        log_.buffers.push_back(&buffer);
        InitialArray& array = log_.sequence.arrays.emplace_back();
        array.name = buffer.name();
        array.shape = {buffer.size()};
        if (!sim::holds_only_zeros(buffer)) array.contents = copy_of(sim::host_bytes(buffer));
        return index;
    }

    std::unique_ptr<Module> module_;
    Log& log_;
    std::map<std::string, std::vector<std::byte>> variables_;
};

/// A simulator whose modules can be switched to recording.
class RecordingExecutor final : public Executor {
  public:
    explicit RecordingExecutor(const sim::Options& options) : simulator_(sim::make_executor(options)) {}

    RecordingModule::Log log;

    Backend backend() const override { return Backend::sim; }
    std::string description() const override { return simulator_->description(); }
    int ptx_architecture() const override { return simulator_->ptx_architecture(); }
    std::unique_ptr<Buffer> allocate_as(std::string_view name, std::size_t bytes,
                                        const BufferPlace& placement) override {
        return simulator_->allocate_as(name, bytes, placement);
    }
    std::unique_ptr<Module> load(std::string_view ptx) override {
        return std::make_unique<RecordingModule>(simulator_->load(ptx), log);
    }
    void set_shuffle(Shuffle shuffle) override { simulator_->set_shuffle(shuffle); }
    RunReport finish() override { return simulator_->finish(); }

  private:
    std::unique_ptr<Executor> simulator_;
};

void add_code(const FrameRequest& request, LaunchSequence& sequence) {
    const std::shared_ptr<const compile::Program>& program = request.program;
    const scene::Scene& scene = program->scene;
    sequence.name = scene.source.name;
    sequence.sources = {{std::string(nvrtc::user_file), SourceText::Kind::main, scene.text},
                        {std::string(compile::generated_file), SourceText::Kind::generated, scene.generated}};
    for (const scene::Header& header : scene.headers)
        sequence.sources.push_back({header.name, SourceText::Kind::header, header.device_code});
    sequence.warnings = program->warnings;
    sequence.ptx = program->ptx;
    sequence.debug_code = [program]() -> const DebugCode& { return program->debug_code(); };
    for (const scene::Control& control : scene.controls)
        if (control.initial.size() == 1)
            sequence.constants[control.name] =
                scene::to_string(control, scene::value_at(control, request.settings, request.moment.time));
}

void describe_value(const scene::Scene& scene, const scene::Binding& binding, LaunchArgument& argument) {
    if (binding.role == scene::Binding::Role::width) argument.meaning = LaunchArgument::Meaning::width;
    if (binding.role == scene::Binding::Role::height) argument.meaning = LaunchArgument::Meaning::height;
    const Scalar scalar = binding.slots.empty() ? binding.scalar : scene.controls[binding.slots[0].control].type;
    if (bytes_of(scalar) != argument.value.size()) return;
    const double number = load(scalar, argument.value.data());
    constexpr double exact_integers = 0x1p53;
    if (number == std::trunc(number) && std::abs(number) < exact_integers)
        argument.whole_number = static_cast<std::int64_t>(number);
}

void describe_array(const Player& player, const scene::Binding& binding, const KernelLaunch& launch,
                    InitialArray& array) {
    if (const Array* known = player.array_for(binding)) static_cast<Array&>(array) = *known;
    // A filter starts from its image, even if that is all black.
    if (binding.role == scene::Binding::Role::picture && player.scene().in_place) array.contents.resize(array.bytes());
    if (binding.role == scene::Binding::Role::colormap) {
        array.element = ElementType::of(Scalar::u8, 4);
        array.shape = {Colormap::table_size};
    }
    if (binding.role == scene::Binding::Role::heights) {
        array.element = ElementType::of(Scalar::f32);
        array.shape = {player.layout().size.area()};
        array.numbers_behind = launch.arguments.front().array;
    }
}

/// Adds what the scene knows about each launch and array, where the module saw only symbols and bytes.
void add_meanings(const Player& player, LaunchSequence& sequence) {
    for (std::size_t index = 0; index < sequence.launches.size(); ++index) {
        const scene::Launch& planned = player.plan().launches[index];
        KernelLaunch& launch = sequence.launches[index];
        launch.kernel = planned.kernel;
        launch.line = planned.line;
        launch.kernel_line = player.scene().launches[index].kernel_line;
        for (std::size_t at = 0; at < launch.arguments.size(); ++at) {
            const scene::Binding& binding = planned.arguments[at];
            LaunchArgument& argument = launch.arguments[at];
            argument.name = binding.name;
            if (argument.array) {
                argument.pointee_bytes = binding.bytes;
                describe_array(player, binding, launch, sequence.arrays[*argument.array]);
            } else if (!binding.is_pointer()) {
                describe_value(player.scene(), binding, argument);
            }
        }
    }
}

RecordedFrame frame_of(const scene::Recorded& recorded, const FrameRequest& request) {
    if (!recorded.sequence)
        throw SceneError(SceneError::Kind::unsupported,
                         {{.message = "A film of a run has no overlays.", .fix = "Choose one launch, with --launch."}});
    RecordedFrame frame{recorded.sequence};
    if (const auto shown = shown_index(request.program->scene, request.view.buffer)) {
        frame.shown = recorded.sequence->find_array(recorded.arrays[*shown].name);
        frame.layout = layout_of(recorded.arrays[*shown]);
    }
    return frame;
}

}  // namespace

RecordedFrame record(const FrameRequest& request, const std::stop_token& stop, const sim::Options& options) {
    if (const auto& recorded = request.program->scene.recorded) return frame_of(*recorded, request);
    RecordingExecutor executor(options);
    Player player(executor, request.program);
    View view = request.view;
    // A range is an argument only of a field's kernel. For an array it would cost a trial run and tell nothing.
    if (player.scene().kind == scene::Kind::kernel && (!player.scene().has_picture || !view.buffer.empty()))
        view.range = Range{};
    RecordedFrame frame{.layout = player.configure(request.settings, view, stop)};
    const std::unique_ptr<Buffer> shown = executor.allocate(player.shown_name(), frame.layout.picture_bytes());
    const std::unique_ptr<Buffer> heights =
        frame.layout.has_heights ? executor.allocate("heights", frame.layout.height_bytes()) : nullptr;
    if (const std::int64_t ticks = request.moment.time.ticks(); player.scene().stateful && ticks > 0) {
        player.paint({Time::from_ticks(ticks - 1), request.moment.mouse}, *shown, nullptr, stop);
        frame.earlier_ticks = executor.finish();
    }
    executor.log.recording = true;
    player.paint(request.moment, *shown, heights.get(), stop);

    LaunchSequence& sequence = executor.log.sequence;
    add_code(request, sequence);
    add_meanings(player, sequence);
    sequence.shuffle = player.plan().shuffle;
    if (player.shown() != nullptr) frame.shown = sequence.find_array(player.shown()->name);
    frame.sequence = std::make_shared<const LaunchSequence>(std::move(sequence));
    return frame;
}

}  // namespace wf::play
