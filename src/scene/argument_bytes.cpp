#include "scene/argument_bytes.hpp"

namespace wf::scene {
namespace {

void put_components(const Binding& binding, std::initializer_list<double> components, std::byte* value) {
    std::byte* place = value + binding.offset;
    for (const double component : components) {
        store(binding.scalar, component, place);
        place += bytes_of(binding.scalar);
    }
}

}  // namespace

void fill_fixed(const Binding& binding, const FixedInputs& inputs, std::byte* value) {
    using Role = Binding::Role;
    const double width = inputs.plan.size.width;
    switch (binding.role) {
    case Role::width: put_components(binding, {width}, value); break;
    case Role::height: put_components(binding, {static_cast<double>(inputs.plan.size.height)}, value); break;
    case Role::pitch: put_components(binding, {width * static_cast<double>(inputs.format.bytes())}, value); break;
    case Role::range:
        put_components(binding, {inputs.range.low, 1 / (inputs.range.high - inputs.range.low)}, value);
        break;
    case Role::expression: put_components(binding, {argument_value(binding, inputs.plan, inputs.shape)}, value); break;
    default: break;
    }
    for (const ControlSlot& slot : binding.slots) {
        const Control& control = inputs.scene.controls[slot.control];
        std::byte* place = value + slot.offset;
        for (const double component : value_of(control, inputs.settings)) {
            store(control.type, component, place);
            place += bytes_of(control.type);
        }
    }
    for (const Binding& member : binding.members) fill_fixed(member, inputs, value);
}

void fill_moment(const Binding& binding, Time time, Point mouse, std::byte* value) {
    using Role = Binding::Role;
    if (binding.role == Role::seconds) put_components(binding, {time.seconds()}, value);
    if (binding.role == Role::ticks) put_components(binding, {static_cast<double>(time.ticks())}, value);
    if (binding.role == Role::mouse) put_components(binding, {mouse.x, mouse.y}, value);
    for (const Binding& member : binding.members) fill_moment(member, time, mouse, value);
}

}  // namespace wf::scene
