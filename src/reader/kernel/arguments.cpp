#include "reader/kernel/arguments.hpp"

#include <fmt/format.h>

#include "reader/arrays/open_shapes.hpp"
#include "reader/controls.hpp"
#include "reader/kernel/held_pointers.hpp"
#include "reader/kernel/host_launch.hpp"
#include "reader/kernel/meanings.hpp"
#include "reader/kernel/painter.hpp"
#include "reader/kernel/pointers.hpp"
#include "reader/kernel/roles.hpp"
#include "reader/kernel/uses.hpp"
#include "reader/stand_ins.hpp"

namespace wf::reader {
namespace {

using Role = Binding::Role;

constexpr std::string_view one_a_pixel = "width * height";

/// The pointer whose rows have OpenCV's `step` for their length: the one that is allocated with it, else the one at the
/// same place among the pointers as the parameter is among the steps.
const Parameter* pointer_with_step(const Reading& reading, const std::vector<Call>& calls, const Call& call,
                                   const Parameter& parameter) {
    const std::string step = stepped_image(reading, parameter);
    if (step.empty()) return nullptr;
    for (const Call& other : calls) {
        for (const Parameter& pointer : other.parameters) {
            const auto allocated = [&] { return allocated_bytes(reading, pointer); };
            if (pointer.type.pointers > 0 && variables_in(reading.values.with_open_names(allocated)).contains(step))
                return &pointer;
        }
    }
    auto earlier = std::count_if(call.parameters.data(), &parameter,
                                 [&](const Parameter& it) { return !stepped_image(reading, it).empty(); });
    for (const Parameter& pointer : call.parameters) {
        if (pointer.type.pointers > 0 && earlier-- == 0) return &pointer;
    }
    return nullptr;
}

/// A row's length, if the host passes OpenCV's `step`.
std::string opencv_step(const Reading& reading, const std::vector<Call>& calls, const Call& call,
                        const Parameter& parameter, const Member& field) {
    const Parameter* pointer = stepped_by(call, parameter, field);
    if (pointer == nullptr) pointer = pointer_with_step(reading, calls, call, parameter);
    if (pointer == nullptr) return {};
    const bool counts_numbers = pointer->type.is_plain() && pointer->type.fields[0].components == 1;
    const int channels = counts_numbers ? std::max(observed_channels(reading, *pointer), 1) : 1;
    return fmt::format("width * {}", static_cast<std::size_t>(channels) * pointer->type.bytes);
}

/// Whether the host passes another value than the picture's own for something that is named like a side or a pitch.
bool differs_from_picture(const Scene& scene, const Call& call, Meaning meaning, const Expression& given) {
    const double passed = evaluate(given).value_or(0);
    // Where the size is ours, the host's own sides have been given it, so another value is something else's side.
    if (passed == 0 || (scene.size_is_default && meaning != Meaning::width && meaning != Meaning::height)) return false;
    if (meaning == Meaning::width || meaning == Meaning::side) return passed != scene.size.width;
    if (meaning == Meaning::height) return passed != scene.size.height;
    // Some hosts pass the pitch in elements. One that is longer than a row is only padded.
    const auto picture = std::ranges::find(call.parameters, true, &Parameter::is_picture);
    const std::size_t element = picture == call.parameters.end() ? 1 : picture->type.bytes;
    return meaning == Meaning::pitch && passed < static_cast<double>(element) * scene.size.width;
}

/// Whether the picture has its size from what `@set` gives the argument, which then goes on being its side.
bool sets_side(const Reading& reading, Meaning meaning, const std::string& name) {
    const Scene& scene = reading.scene;
    const bool is_side = meaning == Meaning::width || meaning == Meaning::height || meaning == Meaning::side;
    return is_side && scene.has_picture && !reading.directives.stated(&Settings::size) &&
           evaluate(parse_expression(reading.directives.values.at(name))) ==
               (meaning == Meaning::height ? scene.size.height : scene.size.width);
}

void note_observed_role(const Reading& reading, const Parameter& parameter, const std::string& name) {
    const auto seen = reading.observed.roles.find(name);
    const auto is_noted = [&](const Note& note) { return note.about == Note::About::role && note.name == name; };
    if (seen == reading.observed.roles.end() || std::ranges::any_of(reading.scene.notes, is_noted)) return;
    const auto [role, origin] = seen->second;
    const std::string_view what = role == ArgumentRole::count ? "number of pixels" : to_string(role);
    reading.note(
        origin, parameter.declarator.name,
        origin == Origin::observed
            ? fmt::format("In a trial run, '{}' was the picture's {}.", name, what)
            : fmt::format("In a trial run, '{}' was a side of the picture. It is taken to be the {}.", name, what),
        Note::About::role, name);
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

/// What the host works out for a number from what it learns as it runs, if those things are guessed.
Expression from_guessed_inputs(const Reading& reading, const Parameter& parameter, const Member& field) {
    if (!reading.scene.has_picture || parameter.argument.empty() || field.components != 1) return {};
    if (!field.path.empty() && !parameter.argument.back().is_name()) return {};
    const auto read = [&] {
        return field.path.empty()
                   ? reading.values.of(parameter.argument)
                   : reading.values.named(fmt::format("{}{}", parameter.argument.back().text, field.path),
                                          parameter.argument.begin());
    };
    const Expression open = reading.values.with_open_names(read);
    // Of an input that is only handed on, the parameter's name and type say more.
    if (!only_variable(open).empty()) return {};
    const GuessedInputs guessed(reading);
    const Expression value = read();
    return open.has_variables() && evaluate(value).value_or(0) == 0 ? Expression{} : value;
}

/// Gives one field of a value its role, or makes a control of it.
void bind_field(const Reading& reading, const std::vector<Call>& calls, const Call& call, const Parameter& parameter,
                const Member& field, const Expression& given, Binding& whole) {
    Scene& scene = reading.scene;
    Binding part{.name = parameter.name + field.path,
                 .bytes = bytes_of(field.scalar),
                 .scalar = field.scalar,
                 .offset = field.offset};
    const auto used = [&] { return is_used(reading.outline, call.kernel->body, parameter.name); };
    const Expression followed = in_terms_of_size(given, scene.size);
    const bool stated = reading.directives.values.contains(part.name);
    const bool has_role = parameter.stated_roles.contains(field.path);
    auto [meaning, origin] = meaning_in(reading, call, parameter, field);
    if (!has_role && (stated ? !sets_side(reading, meaning, part.name)
                             : scene.has_picture && differs_from_picture(scene, call, meaning, given)))
        meaning = Meaning::none;
    if (meaning != Meaning::none) {
        part.origin = origin;
        if (!has_role) note_observed_role(reading, parameter, part.name);
    }
    if (is_array_length(scene, meaning)) {
        const bool open = !given.known() && !is_real(field.scalar) && !scene.buffers.empty();
        if (open) return follow_shape(reading, call, parameter, meaning, std::move(part), whole);
        meaning = Meaning::none;
    }
    // Some hosts pass the pitch in elements rather than in bytes.
    if (meaning == Meaning::pitch && given.is("/") && followed.has_variables()) meaning = Meaning::none;
    if (meaning == Meaning::pitch && !has_role && stepped_by(call, parameter, field) != nullptr)
        meaning = Meaning::none;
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
        if (has_role || (!given.known() && !has_meaning(reading, call, Meaning::height))) {
            part.role = Role::expression;
            part.expression = one_a_pixel;
            if (has_role || reading.observed.roles.contains(part.name)) break;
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
        const Expression guessed =
            stated || given.known() ? Expression{} : from_guessed_inputs(reading, parameter, field);
        if (!stated && !given.known()) part.expression = opencv_step(reading, calls, call, parameter, field);
        if (const Expression sized = in_terms_of_size(guessed, scene.size);
            sized.has_variables() && !has_role && part.expression.empty())
            part.expression = to_string(sized);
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
        whole.slots.push_back(add_control(reading, name, field, given, stated || used(), evaluate(guessed)));
        return;
    }
    scene.uses_time = scene.uses_time || ((part.role == Role::seconds || part.role == Role::ticks) && used());
    scene.uses_mouse = scene.uses_mouse || (part.role == Role::mouse && used());
    whole.members.push_back(std::move(part));
}

Binding bind_value(const Reading& reading, const std::vector<Call>& calls, const Call& call,
                   const Parameter& parameter) {
    const Type& type = parameter.type;
    if (parameter.is_null) return {.name = parameter.name, .bytes = type.bytes, .origin = Origin::read};
    if (parameter.declarator.reference) refuse_parameter(reading, parameter, "is a reference", "Pass it by value.");
    if (parameter.declarator.type.mentions("cudaTextureObject_t")) {
        refuse_parameter(
            reading, parameter, "is a texture, and nothing says what its texels are",
            "Fetch from it by name and always in one way, as in tex2D<float4>(input, x, y). Or run the whole program.");
    }
    if (!type.bit_field.empty()) {
        refuse_parameter(reading, parameter,
                         fmt::format("holds the bit-field '{}', which cannot be given a value", type.bit_field),
                         "Make it a whole member, without a colon and a width.");
    }
    if (type.holds_pointer && first_held_by(call, parameter) == nullptr) {
        refuse_parameter(reading, parameter, "is a struct that holds a pointer which cannot be given a buffer",
                         "Pass the pointer as a parameter of its own, or run the whole program with --run.");
    }
    if (type.fields.size() > max_argument_fields) {
        refuse_parameter(reading, parameter, fmt::format("has more than {} members", max_argument_fields),
                         "Make it a __constant__ variable.");
    }
    Binding binding{.name = parameter.name, .bytes = type.bytes};
    const ValueSource source =
        host_source(reading, parameter.argument.empty() ? parameter.declarator.initializer : parameter.argument, type);
    for (const Member& field : type.fields) bind_field(reading, calls, call, parameter, field, source(field), binding);
    binding.origin = origin_of_parts(binding, reading.scene);
    if (!type.is_plain() || binding.members.size() != 1) return binding;
    binding.members[0].bytes = type.bytes;
    return binding.members[0];
}

/// Whether a kernel fills the table of pointers, as one does that makes a ray tracer's objects with `new`.
bool is_filled_on_card(const Reading& reading, const std::vector<Call>& calls, const Parameter& table) {
    if (!copied_into(reading, table).empty()) return false;
    const Call& first = *std::ranges::find_if(calls, [&](const Call& it) { return takes_buffer(it, table.buffer); });
    const std::string& name = std::ranges::find(first.parameters, table.buffer, &Parameter::buffer)->name;
    const Tokens body = first.kernel->body;
    for (std::size_t at = 0; at < body.size(); ++at) {
        const bool subscripted = body[at + 1] == "[" && body[body.after(at + 1)] == "=";
        const bool starred = body[at - 1] == "*" && body[at - 2] != "*" && body[at + 1] == "=";
        if (body[at] == name && (subscripted || starred)) return true;
    }
    return &first != &calls.back() &&
           std::ranges::any_of(reached_from(reading.outline, {first.kernel}),
                               [](const Item* item) { return item->tokens.mentions("new"); });
}

/// An array of structs gets none of the pointers that the host would put into them.
void note_hosts_pointers(const Reading& reading, const std::vector<Call>& calls, const Parameter& array) {
    if (array.type.pointers == 0 || !array.type.holds_pointer || array.of_pointers || array.argument.empty()) return;
    const Call& first = *std::ranges::find_if(calls, [&](const Call& it) { return takes_buffer(it, array.buffer); });
    const Parameter& receiver = *std::ranges::find(first.parameters, array.buffer, &Parameter::buffer);
    const bool is_made_on_card = receiver.written && &first != &calls.back() && copied_into(reading, array).empty();
    if (&receiver != &array || is_made_on_card) return;
    reading.assume(array.declarator.name,
                   fmt::format("Host code is not run, so the pointers in '{}' are null.", array.name),
                   Note::About::role);
}

}  // namespace

std::vector<Binding> bind_arguments(const Reading& reading, const std::vector<Call>& calls, std::size_t index) {
    const Call& call = calls[index];
    std::vector<Binding> bindings;
    for (const Parameter& parameter : call.parameters) {
        if (parameter.of_pointers && !is_filled_on_card(reading, calls, parameter)) {
            refuse_parameter(reading, parameter, "points to pointers, which no kernel is seen to set",
                             "Pass one flat array, or run the whole program with --run.");
        }
        bindings.push_back(parameter.type.pointers > 0 ? bind_pointer(reading, calls, call, parameter)
                                                       : bind_value(reading, calls, call, parameter));
        Binding& binding = bindings.back();
        note_hosts_pointers(reading, calls, parameter);
        binding.type = {parameter.type.bytes, parameter.type.fields};
        binding.declared = parameter.declarator.type.spelling() + std::string(parameter.declarator.pointers, '*');
        binding.written = parameter.written;
        if (!parameter.held_at) continue;
        binding.offset = *parameter.held_at;
        binding.declared = parameter.type.fields.empty() ? "void*" : to_string(binding.type) + "*";
    }
    return bindings;
}

}  // namespace wf::reader
