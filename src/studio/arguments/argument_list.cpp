#include "studio/arguments/argument_list.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "play/arrays.hpp"

namespace wf::studio {
namespace {

using scene::ArgumentRole;
using scene::Binding;

ArgumentRole role_in(const scene::Scene& scene, const Binding& binding) {
    switch (binding.role) {
    case Binding::Role::picture: return ArgumentRole::picture;
    case Binding::Role::image: return ArgumentRole::image;
    case Binding::Role::previous: return ArgumentRole::previous;
    case Binding::Role::next: return ArgumentRole::next;
    case Binding::Role::width: return scene.sizing == scene::Sizing::square ? ArgumentRole::side : ArgumentRole::width;
    case Binding::Role::height: return ArgumentRole::height;
    case Binding::Role::pitch: return ArgumentRole::pitch;
    case Binding::Role::seconds: return ArgumentRole::seconds;
    case Binding::Role::ticks: return ArgumentRole::ticks;
    case Binding::Role::mouse: return ArgumentRole::mouse;
    default: break;
    }
    if (binding.is_pointer()) return ArgumentRole::array;
    return binding.expression == "width * height" ? ArgumentRole::count : ArgumentRole::value;
}

std::string contents_word(const scene::Contents& contents) {
    switch (contents.kind) {
    case scene::Contents::Kind::zeros: return "zeros";
    case scene::Contents::Kind::random:
        if (const auto range = contents.drawn_from) return fmt::format("random({}..{})", range->low, range->high);
        return "random";
    case scene::Contents::Kind::index: return "index";
    default: return contents.file.filename().string();
    }
}

KernelArgument pointer_argument(const scene::Scene& scene, const Binding& binding, std::span<const Array> arrays) {
    KernelArgument argument{.name = binding.name,
                            .declared = binding.declared,
                            .type = binding.type,
                            .writable = binding.written || binding.declared.find("const") == std::string::npos,
                            .role = role_in(scene, binding),
                            .origin = binding.origin};
    if (const auto index = play::array_index(scene, binding); index && *index < arrays.size()) {
        argument.array = arrays[*index];
        argument.origin = std::min({argument.origin, arrays[*index].shape_origin, arrays[*index].format_origin});
    }
    const auto buffer = std::ranges::find(scene.buffers, binding.buffer, &scene::BufferSpec::name);
    if (argument.role == ArgumentRole::picture || buffer == scene.buffers.end()) return argument;
    if (buffer->output) argument.role = ArgumentRole::output;
    argument.shape = fmt::format("[{}]", fmt::join(buffer->shape, "]["));
    argument.contents = contents_word(buffer->contents);
    return argument;
}

KernelArgument number_argument(const scene::Scene& scene, const scene::Settings& settings, const Binding& whole,
                               const Member& member) {
    const ElementType type = ElementType::of(member.scalar, member.components);
    KernelArgument argument{.name = whole.name + member.path,
                            .declared = member.path.empty() ? whole.declared : to_string(type),
                            .type = type};
    argument.value_name = argument.name;
    if (const auto slot = std::ranges::find(whole.slots, member.offset, &scene::ControlSlot::offset);
        slot != whole.slots.end()) {
        const scene::Control& control = scene.controls[slot->control];
        argument.value = scene::to_string(control, scene::value_of(control, settings));
        argument.value_name = control.name;
        argument.origin = settings.values.contains(control.name) ? Origin::stated : control.origin;
        return argument;
    }
    const auto part = std::ranges::find(whole.members, member.offset, &Binding::offset);
    const Binding& binding = part == whole.members.end() ? whole : *part;
    const bool is_pair = member.components == 2 && binding.role == Binding::Role::width;
    argument.role = is_pair ? ArgumentRole::size : role_in(scene, binding);
    argument.origin = binding.origin;
    argument.value = binding.expression;
    if (const auto set = settings.values.find(argument.name);
        set != settings.values.end() && binding.role == Binding::Role::expression) {
        argument.role = ArgumentRole::value;
        argument.value = set->second;
        argument.origin = Origin::stated;
    }
    return argument;
}

}  // namespace

std::vector<ArgumentRole> KernelArgument::possible_roles() const {
    using enum ArgumentRole;
    if (is_pointer())
        return writable ? std::vector{picture, image, array, output, previous, next}
                        : std::vector{image, array, previous};
    const Member& number = type.members.front();
    if (number.components == 2) return {ArgumentRole::value, size, mouse};
    if (number.components != 1 || number.scalar == Scalar::boolean) return {ArgumentRole::value};
    if (is_real(number.scalar)) return {ArgumentRole::value, seconds, width, height};
    return {ArgumentRole::value, width, height, side, count, pitch, ticks};
}

std::optional<PixelFormat> KernelArgument::format() const {
    if (!array || array->pixels) return array ? array->pixels : std::nullopt;
    for (const NamedFormat& named : pixel_formats())
        if (ElementType::of(named.format.element, named.format.channels) == array->element) return named.format;
    return std::nullopt;
}

std::vector<KernelArgument> list_arguments(const scene::Scene& scene, const scene::Settings& settings,
                                           std::span<const Array> arrays) {
    std::vector<KernelArgument> list;
    if (scene.kind != scene::Kind::kernel) return list;
    const std::vector<scene::Note> notes = scene::standing_notes(scene, settings);
    const auto add = [&](KernelArgument argument) {
        for (const scene::Note& note : notes)
            if (note.name == argument.name && note.is_uncertain())
                argument.origin = std::min(argument.origin, note.origin);
        if (std::ranges::count(list, argument.name, &KernelArgument::name) == 0) list.push_back(std::move(argument));
    };
    for (const scene::LaunchSpec& launch : scene.launches) {
        for (const Binding& binding : launch.arguments) {
            if (binding.is_pointer()) {
                add(pointer_argument(scene, binding, arrays));
                continue;
            }
            for (const Member& member : binding.type.members) add(number_argument(scene, settings, binding, member));
        }
    }
    return list;
}

std::string summary_of(const KernelArgument& argument) {
    if (argument.role == ArgumentRole::value) return argument.value;
    std::string role(to_string(argument.role));
    if (!argument.array) return role;
    if (argument.array->pixels) return fmt::format("{}, {}", role, to_string(*argument.array->pixels));
    return fmt::format("{} [{}]", role, fmt::join(argument.array->shape, "]["));
}

std::string_view meaning_of(ArgumentRole role) {
    constexpr auto meanings = std::to_array<std::string_view>({
        "The pixels that the kernel paints.",
        "The input image: a photo of yours, or the test card.",
        "What the last tick wrote to 'next'. It starts as zeros.",
        "What this tick writes, and the next reads as 'previous'.",
        "Memory that starts afresh each frame.",
        "An array whose every element must be written. The scene then has no picture.",
        "The picture's width in pixels.",
        "The picture's height in pixels.",
        "The side of a square picture.",
        "The picture's width and height.",
        "The number of pixels.",
        "The bytes in one row of the picture.",
        "The time in seconds.",
        "The time in ticks, 60 to a second.",
        "Where the pointer is, in pixels.",
        "A number of your choice, with a slider.",
    });
    static_assert(meanings.size() == static_cast<std::size_t>(ArgumentRole::value) + 1);
    return meanings[static_cast<std::size_t>(role)];
}

}  // namespace wf::studio
