#include "reader/kernel/arguments.hpp"

#include <fmt/format.h>

#include <cmath>

#include "reader/arrays/open_shapes.hpp"
#include "reader/controls.hpp"
#include "reader/kernel/host_launch.hpp"
#include "reader/kernel/pointers.hpp"
#include "reader/kernel/roles.hpp"
#include "reader/kernel/uses.hpp"

namespace wf::reader {
namespace {

using Role = Binding::Role;

constexpr std::string_view one_a_pixel = "width * height";

std::optional<Meaning> stated_meaning(const Parameter& parameter, const Member& field) {
    const auto stated = parameter.stated_roles.find(field.path);
    if (stated == parameter.stated_roles.end()) return std::nullopt;
    switch (stated->second) {
    case ArgumentRole::width: return Meaning::width;
    case ArgumentRole::height: return Meaning::height;
    case ArgumentRole::side: return Meaning::side;
    case ArgumentRole::size: return Meaning::extent;
    case ArgumentRole::count: return Meaning::count;
    case ArgumentRole::pitch: return Meaning::pitch;
    case ArgumentRole::seconds: return Meaning::seconds;
    case ArgumentRole::ticks: return Meaning::ticks;
    case ArgumentRole::mouse: return Meaning::mouse;
    default: return Meaning::none;
    }
}

/// A field's meaning as stated, else by its own name, else by the name of what the host passes.
Meaning named_meaning(const Parameter& parameter, const Member& field) {
    if (const auto stated = stated_meaning(parameter, field)) return *stated;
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
    if (const auto stated = stated_meaning(parameter, field)) return *stated;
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

/// Whether the meaning is a length that, in a scene with no picture, only an array's shape can give.
bool is_array_length(const Scene& scene, Meaning meaning) {
    if (scene.has_picture) return false;
    if (meaning == Meaning::count || meaning == Meaning::side || meaning == Meaning::pitch) return true;
    return !scene.takes_size() &&
           (meaning == Meaning::width || meaning == Meaning::height || meaning == Meaning::extent);
}

/// What `@set` gives an argument, if that is arithmetic on the size rather than a number.
std::string stated_arithmetic(const Reading& reading, const std::string& name) {
    const auto stated = reading.directives.values.find(name);
    if (stated == reading.directives.values.end()) return {};
    const Expression value = parse_expression(stated->second);
    return value.has_variables() && evaluate(value, {default_size, default_block}) ? stated->second : "";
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
    const bool has_role = parameter.stated_roles.contains(field.path);
    Meaning meaning = stated && !has_role ? Meaning::none : meaning_in(call, parameter, field);
    if (!has_role && meaning != Meaning::none && meaning_of(part.name, field) == Meaning::none)
        part.origin = Origin::read;
    if (is_array_length(scene, meaning)) {
        const bool open = !given.known() && !is_real(field.scalar) && !scene.buffers.empty();
        if (open) return follow_shape(reading, call, parameter, meaning, std::move(part), whole);
        meaning = Meaning::none;
    }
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
        if (has_role || (!given.known() && !has_meaning(call, Meaning::height))) {
            part.role = Role::expression;
            part.expression = one_a_pixel;
            if (has_role) break;
            reading.assume(parameter.declarator.name,
                           fmt::format("'{}' is taken to be the number of pixels.", part.name), Note::About::value,
                           part.name);
            break;
        }
        [[fallthrough]];
    case Meaning::none:
        if (field.components == 1) part.expression = stated_arithmetic(reading, part.name);
        if (!part.expression.empty()) {
            part.role = Role::expression;
            break;
        }
        if (!stated && !given.known()) part.expression = opencv_step(call, parameter);
        if (!part.expression.empty()) {
            part.role = Role::expression;
            part.origin = Origin::guessed;
            reading.assume(parameter.declarator.name,
                           fmt::format("'{}' is taken to be {}.", part.name, part.expression), Note::About::value,
                           part.name);
            break;
        }
        // What the host works out from the size, such as a step between pixels, goes on following it.
        if (!stated && !has_role && field.components == 1 && followed.has_variables() &&
            (!given.operands.empty() || given.value > max_picture_side || is_side_name(given.label))) {
            part.role = Role::expression;
            part.expression = to_string(followed);
            part.origin = Origin::read;
            break;
        }
        const Token name =
            parameter.declarator.name.text.empty() ? Token{.text = parameter.name} : parameter.declarator.name;
        whole.slots.push_back(add_control(reading, name, field, given, stated || used()));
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
    binding.origin = origin_of_parts(binding, reading.scene);
    if (!type.is_plain() || binding.members.size() != 1) return binding;
    binding.members[0].bytes = type.bytes;
    return binding.members[0];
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
        if (parameter.type.pointers > 1)
            refuse_parameter(reading, parameter, "points to pointers", "Pass one flat array.");
        bindings.push_back(parameter.type.pointers > 0 ? bind_pointer(reading, calls, call, parameter)
                                                       : bind_value(reading, call, parameter));
        Binding& binding = bindings.back();
        binding.type = {parameter.type.bytes, parameter.type.fields};
        binding.declared = parameter.declarator.type.spelling() + std::string(parameter.declarator.pointers, '*');
        binding.written = parameter.written;
    }
    if (!reading.scene.has_picture) return bindings;
    const auto picture = std::ranges::find(call.parameters, true, &Parameter::is_picture);
    const auto first = std::ranges::find_if(calls, &Call::paints);
    if (&*first == &call && (calls.size() == 1 || reading.scene.own_launch)) read_in_place(reading, call, *picture);
    return bindings;
}

}  // namespace wf::reader
