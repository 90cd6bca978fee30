#include "play/launcher.hpp"

#include <utility>

#include "scene/argument_bytes.hpp"
#include "scene/playing.hpp"
#include "scene/recorded.hpp"

namespace wf::play {
namespace {

using Role = scene::Binding::Role;

Argument pointer_for(const scene::Binding& binding, const SceneMemory& memory, const FrameInputs& inputs) {
    static constexpr std::array<std::byte, sizeof(std::uint64_t)> null{};
    if (Buffer* carried = memory.carried_to(binding)) return carried;
    if (binding.role == Role::picture) return inputs.picture;
    if (binding.role == Role::colormap) return inputs.colormap;
    if (binding.role != Role::heights) return memory.bound_to(binding);
    return inputs.heights != nullptr ? Argument(inputs.heights) : Argument(std::span<const std::byte>(null));
}

}  // namespace

Launcher::Launcher(const compile::Program& program, scene::Plan plan, const scene::Settings& settings,
                   PixelFormat format, Range range)
    : program_(&program), plan_(std::move(plan)) {
    scene::FixedInputs inputs{program.scene, settings, plan_, {}, format, range};
    for (const scene::ConstantVariable& variable : program.scene.variables) {
        fill_fixed(variable.value, inputs, variables_.emplace_back(variable.initial).data());
    }
    for (const scene::Launch& launch : plan_.launches) {
        inputs.shape = launch.shape;
        for (const scene::Binding& binding : launch.arguments) {
            fill_fixed(binding, inputs, fixed_.emplace_back(binding.is_pointer() ? 0 : binding.bytes).data());
        }
    }
    values_ = fixed_;
    arguments_.reserve(fixed_.size());
    for (std::size_t index = 0; index < program.scene.controls.size(); ++index) {
        const scene::Control& control = program.scene.controls[index];
        const std::optional<scene::Play> play = scene::play_of(control, settings);
        if (play && scene::can_play(program.scene, control))
            playing_[index] = {*play, scene::value_of(control, settings)[0]};
    }
}

bool Launcher::fill_playing(const scene::Binding& binding, Time time, std::byte* value) const {
    bool filled = false;
    for (const scene::ControlSlot& slot : binding.slots) {
        const auto found = playing_.find(slot.control);
        if (found == playing_.end()) continue;
        const scene::Control& control = program_->scene.controls[slot.control];
        const auto& [play, first] = found->second;
        store(control.type, scene::played_value(control, play, first, time), value + slot.offset);
        filled = true;
    }
    for (const scene::Binding& member : binding.members) filled = fill_playing(member, time, value) || filled;
    return filled;
}

void Launcher::write_variables(Module& module) const {
    for (std::size_t index = 0; index < variables_.size(); ++index) {
        module.write_variable(program_->variables[index], variables_[index]);
    }
}

void Launcher::launch(Module& module, const SceneMemory& memory, const FrameInputs& inputs,
                      const std::stop_token& stop) {
    if (const auto& recorded = program_->scene.recorded) {
        for (std::size_t index = 0; index < recorded->arrays.size(); ++index)
            memory.bound_to({.buffer = recorded->arrays[index].name})->write(recorded->contents(index, inputs.time));
        return;
    }
    for (std::size_t index = 0; plays() && index < variables_.size(); ++index) {
        Bytes bytes = variables_[index];
        if (fill_playing(program_->scene.variables[index].value, inputs.time, bytes.data()))
            module.write_variable(program_->variables[index], bytes);
    }
    auto value = values_.begin();
    for (std::size_t index = 0; index < plan_.launches.size(); ++index) {
        const scene::Launch& launch = plan_.launches[index];
        arguments_.clear();
        for (const scene::Binding& binding : launch.arguments) {
            fill_moment(binding, inputs.time, inputs.mouse, value->data());
            fill_playing(binding, inputs.time, value->data());
            arguments_.push_back(binding.is_pointer() ? pointer_for(binding, memory, inputs) : Argument(*value));
            ++value;
        }
        module.launch(program_->entries[index], launch.shape, arguments_, stop);
    }
}

}  // namespace wf::play
