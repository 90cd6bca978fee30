#include "reader/reference/bind.hpp"

#include <fmt/format.h>

#include <set>

#include "reader/reference/launch_shape.hpp"
#include "reader/reference/signature.hpp"
#include "reader/reference/unlike_reference.hpp"

namespace wf::reader {
namespace {

/// The index of a copy of the reference's control. It keeps that name, by which the shapes know it.
std::size_t borrowed_control(const Reading& reading, Control control) {
    std::vector<Control>& controls = reading.scene.controls;
    control.line = 0;
    control.places.clear();
    control.origin = Origin::stated;
    if (std::ranges::count(controls, control) == 0) controls.push_back(control);
    reading.given[control.name] = std::nullopt;
    return static_cast<std::size_t>(std::ranges::find(controls, control) - controls.begin());
}

/// What the reference's parameter gets, for one of the submission's own name and type.
Binding borrowed_binding(const Reading& reading, const Binding& own, const Binding& theirs, const Settings& settings) {
    Binding binding = theirs;
    binding.name = own.name;
    binding.bytes = own.bytes;
    binding.offset = own.offset;
    binding.type = own.type;
    binding.declared = own.declared;
    binding.written = own.written;
    binding.origin = Origin::stated;
    for (Binding& member : binding.members) member.origin = Origin::stated;
    const bool plain = !own.is_pointer() && own.type.members.size() == 1;
    if (plain) binding.scalar = own.type.members[0].scalar;
    for (ControlSlot& slot : binding.slots) {
        Control control = settings.reference->controls[slot.control];
        if (plain) control.type = binding.scalar;
        slot.control = borrowed_control(reading, std::move(control));
    }
    return binding;
}

/// The reference works with what it was given, so none of it counts as a guess about the submission.
void copy_problem(const Scene& reference, Scene& scene) {
    scene.has_picture = reference.has_picture;
    scene.uses_image = reference.uses_image;
    scene.in_place = reference.in_place;
    scene.stateful = scene.uses_time = reference.stateful;
    scene.sizing = reference.sizing;
    scene.size = reference.size;
    scene.size_is_default = reference.size_is_default;
    scene.format = reference.format;
    scene.column_major = reference.column_major;
    scene.vertex_height = reference.vertex_height;
    scene.planar = reference.planar;
    scene.floats_to_255 = reference.floats_to_255;
    scene.picture_start = reference.picture_start;
    scene.image = reference.image;
    scene.first_output = reference.first_output;
    scene.carries = reference.carries;
    scene.buffers = reference.buffers;
    for (BufferSpec& buffer : scene.buffers) {
        buffer.shape_origin = buffer.format_origin = Origin::stated;
        buffer.line = 0;
    }
    scene.named_constants = reference.named_constants;
    for (const Control& control : reference.controls) scene.named_constants[control.name] = control.initial[0];
}

/// A `@set` name may be used by only a shape or a grid.
void borrow_set_names(const Reading& reading, const Scene& reference) {
    std::set<std::size_t> taken;
    const auto take = [&](const Binding& binding) {
        for (const ControlSlot& slot : binding.slots) taken.insert(slot.control);
    };
    for (const ConstantVariable& variable : reference.variables) take(variable.value);
    for (std::size_t index = 0; index < reference.controls.size(); ++index) {
        const Control& control = reference.controls[index];
        if (!taken.contains(index) && !reading.given.contains(control.name)) borrowed_control(reading, control);
    }
}

/// Findings then speak of the submission's own names, unless two arrays would share one.
void rename_arrays(Scene& scene) {
    std::vector<BufferSpec> renamed = scene.buffers;
    for (auto launch = scene.launches.rbegin(); launch != scene.launches.rend(); ++launch) {
        for (const Binding& argument : launch->arguments) {
            const auto buffer = std::ranges::find(renamed, argument.buffer, &BufferSpec::name);
            if (!argument.is_pointer() || buffer == renamed.end()) continue;
            if (buffer->use != BufferSpec::Use::state) buffer->array_name = argument.name;
            buffer->read_only = buffer->read_only && !argument.written;
        }
    }
    std::set<std::string> names{picture_name(scene)};
    for (std::size_t index = 0; index < renamed.size(); ++index) {
        while (!names.insert(renamed[index].array_name).second)
            renamed[index].array_name += fmt::format("_{}", index + 1);
    }
    scene.buffers = std::move(renamed);
}

/// How to read a picture that is painted through another type than the reference's.
PixelFormat own_format(const Counterpart& own, const ElementType& pointee, PixelFormat theirs) {
    if (own.states_format) return own.alone.format;
    const bool one_word = pointee.members.size() == 1 && pointee.members[0].components == 1 &&
                          !is_real(pointee.members[0].scalar) && pointee.bytes == theirs.bytes();
    if (one_word || pointee.members.empty()) return theirs;
    PixelFormat format = own.alone.format;
    if (format.channels == 0 && format.element == theirs.element) format.bgr = theirs.bgr;
    return format;
}

void read_own_picture(const Counterpart& own, const LaunchSpec& theirs, const Scene& reference, Scene& scene) {
    if (reference.sizing == Sizing::fixed && own.states_size && own.alone.size != reference.size) {
        throw UnlikeReference(fmt::format("Its picture is {}, but the reference's is {}.", to_string(own.alone.size),
                                          to_string(reference.size)),
                              fmt::format("Paint {} pixels.", to_string(reference.size)));
    }
    for (std::size_t index = 0; index < own.matches.size(); ++index) {
        const Binding& model = theirs.arguments[own.matches[index]];
        const ElementType& pointee = own.launch().arguments[index].type;
        if (model.role == Binding::Role::picture && !same_layout(pointee, model.type))
            scene.format = own_format(own, pointee, reference.format);
    }
}

}  // namespace

std::vector<const Item*> read_kernels_as_reference(const Reading& reading, const Settings& settings) {
    const Scene& reference = *settings.reference;
    Scene& scene = reading.scene;
    const std::vector<Counterpart> counterparts = find_counterparts(reading, settings);
    copy_problem(reference, scene);
    std::vector<const Item*> needed;
    for (std::size_t index = 0; index < counterparts.size(); ++index) {
        const Counterpart& own = counterparts[index];
        const LaunchSpec& theirs = reference.launches[index];
        if (theirs.paints()) read_own_picture(own, theirs, reference, scene);
        LaunchSpec launch = shape_like(reading, own, index, settings);
        for (std::size_t at = 0; at < own.matches.size(); ++at) {
            launch.arguments.push_back(
                borrowed_binding(reading, own.launch().arguments[at], theirs.arguments[own.matches[at]], settings));
        }
        scene.launches.push_back(std::move(launch));
        scene.uses_time = scene.uses_time || own.alone.uses_time;
        scene.uses_mouse = scene.uses_mouse || own.alone.uses_mouse;
        scene.own_launch = scene.own_launch || own.alone.own_launch;
        needed.insert(needed.end(), own.needed.begin(), own.needed.end());
    }
    borrow_set_names(reading, reference);
    rename_arrays(scene);
    return needed;
}

void share_variables(const Reading& reading, const Scene& reference, const Items& kept) {
    Scene& scene = reading.scene;
    for (ConstantVariable variable : reference.variables) {
        const auto declares_it = [&](const Item* item) {
            return item->kind == Item::Kind::variable && item->tokens.mentions("__constant__") &&
                   std::ranges::any_of(item->declarators, [&](const Declarator& declarator) {
                       return item->scope + std::string(declarator.name.text) == variable.name &&
                              declarator.initializer.empty() &&
                              reading.values.types().of(declarator).bytes == variable.initial.size();
                   });
        };
        if (std::ranges::none_of(kept, declares_it)) continue;
        std::erase_if(scene.variables, [&](const ConstantVariable& own) { return own.name == variable.name; });
        std::erase_if(scene.notes, [&](const Note& note) {
            return note.name == variable.name || note.name.starts_with(variable.name + ".");
        });
        for (ControlSlot& slot : variable.value.slots)
            slot.control = borrowed_control(reading, reference.controls[slot.control]);
        scene.variables.push_back(std::move(variable));
    }
}

}  // namespace wf::reader
