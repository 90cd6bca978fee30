#include "reader/kernel/arguments.hpp"

#include <fmt/format.h>

#include <cmath>

#include "reader/controls.hpp"
#include "reader/kernel/host_launch.hpp"
#include "reader/kernel/roles.hpp"
#include "reader/kernel/uses.hpp"

namespace wf::reader {
namespace {

using Role = Binding::Role;

constexpr std::size_t unknown_element_bytes = 64;
constexpr std::string_view one_a_pixel = "width * height";

/// A field's meaning by its own name, else by the name of what the host passes.
Meaning named_meaning(const Parameter& parameter, const Member& field) {
    const Meaning own = meaning_of(parameter.name + field.path, field);
    if ((own != Meaning::none && own != Meaning::count) || !field.path.empty()) return own;
    const Token& passed = parameter.argument.back();
    const bool single =
        parameter.argument.size() == 1 || parameter.argument[parameter.argument.size() - 2].is_any({".", "->", ")"});
    const Meaning hosts = single ? meaning_of(passed.macro.empty() ? passed.text : passed.macro, field) : Meaning::none;
    return hosts == Meaning::none ? own : hosts;
}

bool has_meaning(const Call& call, Meaning meaning) {
    return std::ranges::any_of(call.parameters, [&](const Parameter& parameter) {
        return parameter.is_small_value() && std::ranges::any_of(parameter.type.fields, [&](const Member& field) {
                   return named_meaning(parameter, field) == meaning;
               });
    });
}

/// As `named_meaning`, but with names that could mean two things settled by the rest of the kernel.
Meaning settled_meaning(const Call& call, const Parameter& parameter, const Member& field) {
    const Meaning meaning = named_meaning(parameter, field);
    const std::string path = parameter.name + field.path;
    const std::string_view name = std::string_view(path).substr(path.rfind('.') + 1);
    if (meaning == Meaning::side || meaning == Meaning::count) {
        const bool sized = has_meaning(call, Meaning::width);
        const Tokens body = call.kernel->body;
        if (meaning == Meaning::side)
            return !sized && (scales_by(body, name) || body.mentions("y")) ? meaning : Meaning::count;
        return !sized && scales_by(body, name) && body.mentions("y") && body.mentions("<") ? Meaning::side : meaning;
    }
    // Alone, a float `w` or `h` is more likely a frequency or a step.
    if (is_real(field.scalar) && name.size() == 1 && (meaning == Meaning::width || meaning == Meaning::height)) {
        return has_meaning(call, meaning == Meaning::width ? Meaning::height : Meaning::width) ? meaning
                                                                                               : Meaning::none;
    }
    return meaning;
}

/// Whether the field takes the role, which only the first of several with that meaning does.
Meaning meaning_in(const Call& call, const Parameter& parameter, const Member& field) {
    const Meaning meaning = settled_meaning(call, parameter, field);
    const bool borrowed = meaning_of(parameter.name + field.path, field) == Meaning::none;
    const bool owned_elsewhere = borrowed && std::ranges::any_of(call.parameters, [&](const Parameter& other) {
                                     return other.type.pointers == 0 && other.type.is_plain() &&
                                            meaning_of(other.name, other.type.fields[0]) == meaning;
                                 });
    return owned_elsewhere ? Meaning::none : meaning;
}

/// A row's length, if the host passes OpenCV's `step`. The steps are taken to be in the order of the pointers.
std::string opencv_step(const Call& call, const Parameter& parameter) {
    const auto is_step = [](const Parameter& it) { return it.argument.size() > 2 && it.argument.back() == "step"; };
    if (!is_step(parameter)) return {};
    auto earlier = std::count_if(call.parameters.data(), &parameter, is_step);
    for (const Parameter& pointer : call.parameters) {
        if (pointer.type.pointers == 0 || earlier-- > 0) continue;
        return fmt::format("width * {} * {}", std::max(channels_read(call.kernel->body, pointer.name), 1),
                           pointer.type.bytes);
    }
    return {};
}

void refuse_parameter(const Reading& reading, const Parameter& parameter, std::string_view why, std::string fix) {
    reading.code.fail(parameter.declarator.name, fmt::format("The parameter '{}' {}.", parameter.name, why),
                      std::move(fix), SceneError::Kind::unsupported);
}

/// Gives one field of a value its role, or makes a control of it.
void bind_field(const Reading& reading, const Call& call, const Parameter& parameter, const Member& field,
                const Expression& given, Binding& whole) {
    Scene& scene = reading.scene;
    Binding part{.name = parameter.name + field.path,
                 .bytes = bytes_of(field.scalar),
                 .scalar = field.scalar,
                 .offset = field.offset};
    const auto used = [&] { return is_used(reading.outline, call.kernel->body, parameter.name); };
    const Expression followed = in_terms_of_size(given, scene.size);
    const bool stated = reading.directives.values.contains(part.name);
    Meaning meaning = stated ? Meaning::none : meaning_in(call, parameter, field);
    // Some hosts pass the pitch in elements rather than in bytes.
    if (meaning == Meaning::pitch && given.is("/") && followed.has_variables()) meaning = Meaning::none;
    switch (meaning) {
    case Meaning::width:
    case Meaning::side: part.role = Role::width; break;
    case Meaning::height: part.role = Role::height; break;
    case Meaning::pitch: part.role = Role::pitch; break;
    case Meaning::seconds: part.role = Role::seconds; break;
    case Meaning::ticks: part.role = Role::ticks; break;
    case Meaning::mouse: part.role = Role::mouse; break;
    case Meaning::extent:
        part.role = Role::width;
        whole.members.push_back(part);
        part.role = Role::height;
        part.offset += part.bytes;
        break;
    case Meaning::count:
        if (!given.known() && !has_meaning(call, Meaning::height)) {
            part.role = Role::expression;
            part.expression = one_a_pixel;
            reading.assume(parameter.declarator.name,
                           fmt::format("'{}' is taken to be the number of pixels.", part.name), Note::About::value,
                           part.name);
            break;
        }
        [[fallthrough]];
    case Meaning::none:
        if (!stated && !given.known()) part.expression = opencv_step(call, parameter);
        if (!part.expression.empty()) {
            part.role = Role::expression;
            reading.assume(parameter.declarator.name,
                           fmt::format("'{}' is taken to be {}.", part.name, part.expression), Note::About::value,
                           part.name);
            break;
        }
        // What the host works out from the size, such as a step between pixels, goes on following it.
        if (!stated && field.components == 1 && followed.has_variables() &&
            (!given.operands.empty() || given.value > max_picture_side || is_side_name(given.label))) {
            part.role = Role::expression;
            part.expression = to_string(followed);
            break;
        }
        const Token name =
            parameter.declarator.name.text.empty() ? Token{.text = parameter.name} : parameter.declarator.name;
        const std::size_t notes = scene.notes.size();
        whole.slots.push_back(add_control(reading, name, field, given));
        // A guess at what the kernel ignores is not worth a word.
        if (scene.notes.size() > notes && !used()) scene.notes.pop_back();
        return;
    }
    scene.uses_time = scene.uses_time || ((part.role == Role::seconds || part.role == Role::ticks) && used());
    scene.uses_mouse = scene.uses_mouse || (part.role == Role::mouse && used());
    whole.members.push_back(std::move(part));
}

Binding bind_value(const Reading& reading, const Call& call, const Parameter& parameter) {
    const Type& type = parameter.type;
    if (parameter.declarator.reference) refuse_parameter(reading, parameter, "is a reference", "Pass it by value.");
    if (!type.bit_field.empty()) {
        refuse_parameter(reading, parameter,
                         fmt::format("holds the bit-field '{}', which cannot be given a value", type.bit_field),
                         "Make it a whole member, without a colon and a width.");
    }
    if (type.holds_pointer) {
        refuse_parameter(reading, parameter, "is a struct that holds a pointer",
                         "Pass the pointer as a parameter of its own.");
    }
    if (type.fields.size() > max_argument_fields) {
        refuse_parameter(reading, parameter, fmt::format("has more than {} members", max_argument_fields),
                         "Make it a __constant__ variable.");
    }
    Binding binding{.name = parameter.name, .bytes = type.bytes};
    const ValueSource source =
        host_source(reading, parameter.argument.empty() ? parameter.declarator.initializer : parameter.argument, type);
    for (const Member& field : type.fields) bind_field(reading, call, parameter, field, source(field), binding);
    if (!type.is_plain() || binding.members.size() != 1) return binding;
    binding.members[0].bytes = type.bytes;
    return binding.members[0];
}

/// The channels that the host's allocation for a pointer implies; 0 if it implies none.
int allocated_channels(const Reading& reading, const Parameter& parameter) {
    if (parameter.argument.empty()) return 0;
    const double channels = evaluate(allocated_bytes(reading, parameter.buffer)).value_or(0) /
                            static_cast<double>(reading.scene.size.area() * parameter.type.bytes);
    return channels == 1 || channels == 3 || channels == 4 ? static_cast<int>(channels) : 0;
}

bool is_image(const Reading& reading, const std::vector<Call>& calls, const Parameter& parameter) {
    const auto format = format_of(parameter.type);
    if (!format || reading.directives.buffers.contains(parameter.name)) return false;
    const bool of_bytes = format->element == Scalar::u8 && parameter.type.fields[0].scalar == Scalar::u8;
    const bool filled = std::ranges::any_of(calls, [&](const Call& call) {
        return std::ranges::any_of(call.parameters, [&](const Parameter& other) {
            return other.buffer == parameter.buffer && other.written &&
                   !(names_input(other.name) && &other == &parameter);
        });
    });
    if (filled) return false;
    if (parameter.argument.empty()) return of_bytes ? names_image(parameter.name) : names_input(parameter.name);
    // The host would have loaded a picture into it.
    const bool like_input = of_bytes || names_input(parameter.name);
    if (!allocated_bytes(reading, parameter.buffer).known()) return like_input;
    return allocated_channels(reading, parameter) != 0 &&
           (like_input || !copied_into(reading, parameter.buffer).empty());
}

/// A filter that ends where it began finds the image where it leaves the picture.
void read_in_place(const Reading& reading, const Call& call, const Parameter& picture) {
    Scene& scene = reading.scene;
    const bool loaded = picture.argument.empty() || !allocated_bytes(reading, picture.buffer).known()
                            ? names_image(picture.name)
                            : !copied_into(reading, picture.buffer).empty();
    const bool decoded = reading.code.tokens().mentions("stbi_load") || reading.code.tokens().mentions("imread");
    if (scene.uses_image || scene.uses_time || scene.uses_mouse || !loaded || scene.format.element != Scalar::u8 ||
        !(decoded || !picture.written || reads_first(call.kernel->body, picture.name))) {
        return;
    }
    scene.in_place = scene.uses_image = true;
    if (scene.format.channels == 0) scene.format.channels = channels_read(call.kernel->body, picture.name);
    reading.assume(picture.declarator.name,
                   fmt::format("The kernel filters '{}' in place, so it starts as the input image.", picture.name));
}

BufferSpec scratch_buffer(const Reading& reading, const Parameter& parameter, BufferSpec buffer) {
    const Token& place = parameter.declarator.name;
    const Expression bytes = parameter.argument.empty() ? Expression{} : allocated_bytes(reading, parameter.buffer);
    if (const auto stated = reading.directives.buffers.find(parameter.name);
        stated != reading.directives.buffers.end()) {
        buffer.count = stated->second.count;
        buffer.line = stated->second.line;
    } else if (evaluate(bytes)) {
        const Expression element = Expression::number(static_cast<double>(buffer.element_bytes));
        buffer.count = to_string(Expression::operation("/", {in_terms_of_size(bytes, reading.scene.size), element}));
    } else if (buffer.use == BufferSpec::Use::scratch) {
        buffer.count_assumed = true;
        reading.assume(place,
                       fmt::format("'{}' is a buffer of one element a pixel, zeroed each frame.", parameter.name),
                       Note::About::buffer, buffer.name);
    }
    buffer.table = host_table(reading, copied_into(reading, parameter.buffer), parameter.type);
    if (!parameter.argument.empty() && !parameter.written && buffer.table.empty()) {
        reading.assume(place, fmt::format("Host code is not run, so '{}' starts as zeros.", parameter.name),
                       Note::About::buffer, buffer.name);
    }
    return buffer;
}

Binding bind_pointer(const Reading& reading, const std::vector<Call>& calls, const Call& call,
                     const Parameter& parameter) {
    Scene& scene = reading.scene;
    if (parameter.type.pointers > 1) refuse_parameter(reading, parameter, "points to pointers", "Pass one flat array.");
    Binding binding{
        .name = parameter.name, .role = Role::picture, .bytes = parameter.type.bytes, .buffer = parameter.buffer};
    if (parameter.is_picture) return binding;

    BufferSpec buffer{.name = parameter.buffer,
                      .element_bytes = binding.bytes > 0 ? binding.bytes : unknown_element_bytes,
                      .count = std::string(one_a_pixel),
                      .line = Reading::line_of(parameter.declarator.name)};
    binding.role = Role::buffer;
    // Where `next` is a whole program's picture, `previous` is what its host made it.
    const bool paints_state = scene.own_launch && std::ranges::any_of(call.parameters, [](const Parameter& it) {
                                  return it.is_picture && state_name(it.name);
                              });
    if (const auto state = state_name(parameter.name); state && !paints_state) {
        binding.role = state->is_next ? Role::next : Role::previous;
        buffer.use = BufferSpec::Use::state;
        binding.buffer = buffer.name = "state" + state->pair;
        scene.stateful = scene.uses_time = true;
    } else if (is_image(reading, calls, parameter)) {
        binding.role = Role::image;
        buffer.use = BufferSpec::Use::image;
        buffer.format = *format_of(parameter.type);
        if (buffer.format.channels == 0) buffer.format.channels = allocated_channels(reading, parameter);
        if (buffer.format.channels == 0) buffer.format.channels = channels_read(call.kernel->body, parameter.name);
        scene.uses_image = true;
    }
    const auto same = std::ranges::find(scene.buffers, buffer.name, &BufferSpec::name);
    if (same != scene.buffers.end()) {
        same->element_bytes = std::max(same->element_bytes, buffer.element_bytes);
    } else {
        scene.buffers.push_back(binding.role == Role::image ? buffer : scratch_buffer(reading, parameter, buffer));
    }
    return binding;
}

}  // namespace

SizeArguments size_arguments(const Reading& reading, const Call& call) {
    std::map<Meaning, std::optional<double>> passed;
    for (const Parameter& parameter : call.parameters) {
        if (!parameter.is_small_value()) continue;
        const ValueSource source = host_source(reading, parameter.argument, parameter.type);
        for (const Member& field : parameter.type.fields) {
            const Meaning meaning = meaning_in(call, parameter, field);
            auto values = evaluate_all(source(field));
            values.resize(2);
            passed.emplace(meaning == Meaning::extent ? Meaning::width : meaning, values[0]);
            if (meaning == Meaning::extent) passed.emplace(Meaning::height, values[1]);
        }
    }
    SizeArguments result;
    if (passed.contains(Meaning::width) || passed.contains(Meaning::height)) {
        result.sizing = Sizing::any;
    } else if (passed.contains(Meaning::side)) {
        result.sizing = Sizing::square;
        passed[Meaning::width] = passed[Meaning::height] = passed[Meaning::side];
    }
    const auto width = passed[Meaning::width];
    auto height = passed[Meaning::height];
    if (const auto count = passed[Meaning::count]; width && !height && count && std::fmod(*count, *width) == 0) {
        height = *count / *width;
    }
    // A side of 0 is a variable that is yet to be filled from a file.
    if (!width || !height || *width == 0 || *height == 0) return result;
    const auto side = [](double length) { return static_cast<int>(std::clamp(length, -1e9, 1e9)); };
    result.size = {side(*width), side(*height)};
    return result;
}

void supply_size(const Reading& reading, const Call& call) {
    for (const Parameter& parameter : call.parameters) {
        if (parameter.type.pointers > 0 || !parameter.type.is_plain()) continue;
        const Meaning meaning = meaning_in(call, parameter, parameter.type.fields[0]);
        if (meaning != Meaning::width && meaning != Meaning::height && meaning != Meaning::side) continue;
        if (evaluate(reading.values.of(parameter.argument)).value_or(0) != 0) continue;
        const bool across = meaning == Meaning::width;
        Expression side = Expression::number(across ? reading.scene.size.width : reading.scene.size.height);
        side.label = across ? "width" : "height";
        supply_value(reading, parameter.argument, std::move(side));
    }
}

std::vector<Binding> bind_arguments(const Reading& reading, const std::vector<Call>& calls, std::size_t index) {
    const Call& call = calls[index];
    std::vector<Binding> bindings;
    for (const Parameter& parameter : call.parameters) {
        bindings.push_back(parameter.type.pointers > 0 ? bind_pointer(reading, calls, call, parameter)
                                                       : bind_value(reading, call, parameter));
        if (parameter.is_picture && reading.scene.format.channels == 0) {
            reading.scene.format.channels = allocated_channels(reading, parameter);
        }
    }
    const auto picture = std::ranges::find(call.parameters, true, &Parameter::is_picture);
    const auto first = std::ranges::find_if(calls, &Call::paints);
    if (&*first == &call && (calls.size() == 1 || reading.scene.own_launch)) read_in_place(reading, call, *picture);
    return bindings;
}

}  // namespace wf::reader
