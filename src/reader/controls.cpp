#include "reader/controls.hpp"

#include <fmt/format.h>

#include <cmath>
#include <sstream>

#include "core/text.hpp"
#include "reader/host/filled_array.hpp"
#include "reader/kernel/host_launch.hpp"
#include "reader/kernel/roles.hpp"
#include "reader/stand_ins.hpp"
#include "scene/directives.hpp"

namespace wf::reader {
namespace {

constexpr std::size_t max_controls = 256;
constexpr std::size_t max_struct_controls = 64;

bool contains_any(std::string_view name, std::initializer_list<std::string_view> parts) {
    const std::string lower = lowercase(name);
    return std::ranges::any_of(parts, [&](std::string_view part) { return lower.find(part) != std::string::npos; });
}

Range default_range(const Control& control) {
    if (control.type == Scalar::boolean) return {0, 1};
    if (control.point) return {-2, 2};
    if (control.colour) return {0, is_real(control.type) ? 1.0 : 255.0};
    const auto [low, high] = std::ranges::minmax(control.initial);
    double reach = 4 * std::max(-low, high);
    if (!is_real(control.type)) reach = std::max(reach, 10.0);
    if (control.type == Scalar::u8) reach = 255;
    if (reach == 0) return {-1, 1};
    return {low < 0 ? -reach : 0, reach};
}

/// The comment after a declaration or, failing that, a directive on the line above it.
const Token* comment_for(const Code& code, const Token& name) {
    const Token* above = nullptr;
    for (const Token& comment : code.comments()) {
        if (comment.file != name.file) continue;
        if (comment.line == name.line && comment.begin > name.begin) return &comment;
        const std::string_view text = comment_text(comment);
        if (comment.line == name.line - 1 && comment.starts_line &&
            (text.starts_with("@range") || text.starts_with("@colo") || text.starts_with("@point"))) {
            above = &comment;
        }
    }
    return above;
}

/// Takes the range, `@colour`, `@point` and the help from the comment beside a control.
void annotate(const Code& code, const Token& name, Control& control) {
    std::optional<Range> range;
    bool marked = false;
    if (const Token* comment = comment_for(code, name)) {
        std::istringstream words{std::string(comment_text(*comment))};
        for (std::string word; words >> word;) {
            if (word == "@colour" || word == "@color") {
                marked = true;
            } else if (word == "@point") {
                control.point = control.initial.size() == 2 && is_real(control.type);
            } else if (word == "@range") {
                words >> word;
                try {
                    range = parse_range(word);
                } catch (const Error& error) {
                    code.fail(*comment, error.what());
                }
            } else {
                control.help.append(control.help.empty() ? "" : " ").append(word);
            }
        }
    }
    control.colour = control.initial.size() >= 3 && (marked || contains_any(control.name, {"colour", "color", "tint"}));
    control.range = range.value_or(default_range(control));
}

std::optional<Value> components_of(const Expression& given, int components) {
    const auto numbers = evaluate_all(given);
    if (given.has_variables() || std::ssize(numbers) > components) return std::nullopt;
    Value value(static_cast<std::size_t>(components));
    for (std::size_t index = 0; index < numbers.size(); ++index) {
        if (!numbers[index]) return std::nullopt;
        value[index] = *numbers[index];
    }
    return value;
}

/// The number after C++ has converted it to the type, so that `int red = 0xFF0000FF` keeps its bits.
double held_as(Scalar scalar, double number) {
    if (is_real(scalar)) return number;
    if (scalar == Scalar::boolean) return number != 0 ? 1 : 0;
    number = std::trunc(number);
    if (bytes_of(scalar) == sizeof(std::int64_t)) return number;
    const double span = std::exp2(8.0 * static_cast<double>(bytes_of(scalar)));
    const double lowest = scalar == Scalar::i8 || scalar == Scalar::i16 || scalar == Scalar::i32 ? -span / 2 : 0;
    return number - span * std::floor((number - lowest) / span);
}

/// Whether a control, which holds doubles, would keep every bit of the value at every step of working it out.
bool stays_exact(const Expression& given, Scalar scalar) {
    constexpr double exact_below = 0x1p53;
    if (is_real(scalar)) return true;
    const double value = evaluate(given).value_or(0);
    return std::abs(value) < exact_below && (scalar != Scalar::u64 || value >= 0) &&
           std::ranges::all_of(given.operands, [](const Expression& part) { return stays_exact(part, Scalar::i64); });
}

/// Whether both are one number, but for the rounding to a float.
bool is_close(const Expression& one, const Expression& other) {
    const auto first = evaluate(one);
    const auto second = evaluate(other);
    return first && second && static_cast<float>(*first) == static_cast<float>(*second);
}

/// The runs of tokens that give each number of an initialiser, however its braces nest.
void collect_numbers(Tokens initializer, std::vector<Tokens>& numbers) {
    const bool called = initializer[0].text.starts_with("make_") || (initializer[0].is_name() && initializer[1] == "{");
    const std::size_t open = called ? 1 : 0;
    if ((called || initializer[0] == "{") && initializer.after(open) == initializer.size()) {
        for (const Tokens part : initializer.inside(open).list()) collect_numbers(part, numbers);
    } else {
        numbers.push_back(initializer);
    }
}

std::vector<TextSpan> places_of(const Declarator& declarator, std::size_t components) {
    std::vector<Tokens> numbers;
    collect_numbers(declarator.initializer[0] == "(" && declarator.constructed ? declarator.initializer.inside(0)
                                                                               : declarator.initializer,
                    numbers);
    std::vector<TextSpan> places;
    std::size_t earliest = declarator.name.end;
    for (const Tokens number : numbers) {
        // Within a macro's use, several numbers share one place.
        if (number.empty() || number[0].file != 0 || number[0].begin < earliest) return {};
        places.push_back({number[0].begin, number.back().end});
        earliest = number.back().end;
    }
    return places.size() == components ? places : std::vector<TextSpan>();
}

void read_initialised(const Reading& reading, const Declarator& declarator, const Type& type,
                      ConstantVariable& variable) {
    if (!type.is_plain()) return;
    const Member& field = type.fields[0];
    const Expression given = reading.values.initial(declarator);
    if (!components_of(given, field.components) || !stays_exact(given, field.scalar)) return;
    variable.value.slots.push_back(add_control(reading, declarator.name, field, given));
    Control& control = reading.scene.controls[variable.value.slots[0].control];
    control.origin = Origin::stated;
    if (!reading.directives.values.contains(control.name))
        control.places = places_of(declarator, control.initial.size());
}

/// What a `cudaMemcpyToSymbol` with those arguments puts into an array or a large struct.
std::vector<std::byte> copied_table(const Reading& reading, const Declarator& declarator, const Type& type,
                                    const std::vector<Tokens>& arguments) {
    const std::string name(declarator.name.text);
    HostTable table{name, reading.values.types().of(Declarator{.type = declarator.type, .name = declarator.name}),
                    arguments[1], Expression::number(static_cast<double>(type.bytes))};
    std::vector<std::byte> bytes = filled_array(reading, table.source, table.element, name);
    if (!bytes.empty()) return bytes;
    if (arguments.size() > 2) {
        const GuessedInputs guessed(reading);
        table.bytes = reading.values.of(arguments[2]);
    }
    StandIn stand_in = stand_in_for(reading, table);
    if (stand_in.bytes.empty() || !stand_in.what.empty()) {
        reading.assume(declarator.name,
                       fmt::format("The host computes '{}', and host code is not run, so it is {}.", name,
                                   stand_in.what.empty() ? "zero" : stand_in.what),
                       Note::About::variable, name);
    }
    return std::move(stand_in.bytes);
}

void read_copied(const Reading& reading, const Declarator& declarator, const Type& type, ConstantVariable& variable) {
    for (const std::vector<Tokens>& arguments : reading.values.calls_of("cudaMemcpyToSymbol")) {
        if (arguments.size() < 2 || !arguments[0].mentions(declarator.name.text)) continue;
        if (!type.bit_field.empty()) {
            reading.code.fail(declarator.name,
                              fmt::format("'{}' holds the bit-field '{}', which cannot be given a value.",
                                          declarator.name.text, type.bit_field),
                              "Make it a whole member, without a colon and a width.", SceneError::Kind::unsupported);
        }
        if (!declarator.extents.empty() || type.fields.size() > max_struct_controls) {
            variable.initial = copied_table(reading, declarator, type, arguments);
            return;
        }
        const Tokens from = arguments[1].slice(arguments[1].find("&") + 1);
        const ValueSource source = host_source(reading, from, type);
        for (const Member& field : type.fields) {
            const Expression given = source(field);
            const Expression followed = in_terms_of_size(given, reading.scene.size);
            const std::string name = fmt::format("{}{}", declarator.name.text, field.path);
            // A photo brings its own size, which the kernel must then be told.
            if (reading.scene.size_is_default && field.components == 1 && followed.has_variables() &&
                !reading.directives.values.contains(name)) {
                variable.value.members.push_back({.name = name,
                                                  .role = Binding::Role::expression,
                                                  .bytes = bytes_of(field.scalar),
                                                  .scalar = field.scalar,
                                                  .expression = to_string(followed),
                                                  .offset = field.offset,
                                                  .origin = Origin::read});
            } else {
                variable.value.slots.push_back(add_control(reading, declarator.name, field, given));
            }
        }
        return;
    }
}

/// A variable that holds pointers gets nothing from the host, so a kernel's access through them is not its mistake.
void note_unset_pointers(const Reading& reading, const Declarator& declarator) {
    const auto sets_it = [&](const Item* it) { return !it->on_device && it->body.mentions(declarator.name.text); };
    if (std::ranges::none_of(reading.outline.functions(), sets_it)) return;
    reading.assume(
        declarator.name,
        fmt::format("Host code is not run, so '{}' is zero, and its pointers are null.", declarator.name.text),
        Note::About::role);
}

}  // namespace

ValueSource host_source(const Reading& reading, Tokens argument, const Type& type) {
    if (argument.empty()) return [](const Member&) { return Expression{}; };
    Expression passed = reading.values.of(argument);
    const bool is_whole_number = type.is_plain() && type.fields[0].components == 1 && !is_real(type.fields[0].scalar);
    const bool is_settled = is_whole_number || (type.is_plain() && components_of(passed, type.fields[0].components));
    return [&values = reading.values, argument, &type, whole = std::move(passed),
            filled =
                is_settled ? std::vector<Expression>() : filled_fields(reading, argument, type)](const Member& field) {
        const auto index = static_cast<std::size_t>(&field - type.fields.data());
        const auto as_filled = [&] { return index < filled.size() ? filled[index] : Expression{}; };
        if (field.path.find('[') != std::string::npos && as_filled().known()) return as_filled();
        if (field.components > 1 && as_filled().known()) return as_filled();
        const auto member = [&](std::string_view suffix) {
            const std::string path = fmt::format("{}{}{}", argument.back().text, field.path, suffix);
            return argument.back().is_name() ? values.named(path, argument.begin()) : Expression{};
        };
        if (field.components > 1) {
            std::vector<Expression> parts;
            for (const char* axis : {".x", ".y", ".z", ".w"}) {
                if (std::ssize(parts) < field.components) parts.push_back(member(axis));
            }
            if (std::ranges::all_of(parts, &Expression::known)) return Expression::list(std::move(parts));
        }
        if (field.path.empty()) return as_filled().known() ? as_filled() : whole;
        // This one keeps how the number came about, so that it can follow the size.
        if (Expression assigned = member("");
            assigned.known() && (!as_filled().known() || is_close(assigned, as_filled())))
            return assigned;
        const bool listed = whole.kind == Expression::Kind::list && whole.operands.size() == type.fields.size();
        // A constructor need not take the members in their order.
        const bool agrees = listed && (!as_filled().known() || is_close(whole.operands[index], as_filled()));
        return agrees ? whole.operands[index] : as_filled();
    };
}

ControlSlot add_control(const Reading& reading, const Token& name, const Member& field, const Expression& given,
                        bool uses_it, std::optional<double> guess) {
    std::vector<Control>& controls = reading.scene.controls;
    Control control{
        .name = fmt::format("{}{}", name.text, field.path), .type = field.scalar, .line = Reading::line_of(name)};
    // A formula's slider gains an underscore where CUDA has taken its name.
    if (reading.scene.kind == Kind::formula && control.name.ends_with('_')) control.name.pop_back();
    auto value = components_of(given, field.components);
    if (value) std::ranges::transform(*value, value->begin(), [&](double it) { return held_as(control.type, it); });

    // Launches share a control by name, unless the host passes them different values.
    const std::string stem = control.name;
    for (int count = 2; reading.given.contains(control.name); ++count) {
        const auto same = std::ranges::find(controls, control.name, &Control::name);
        if (same->type == control.type && std::ssize(same->initial) == field.components &&
            (!value || reading.given[control.name] == value)) {
            return {static_cast<std::size_t>(same - controls.begin()), field.offset};
        }
        control.name = fmt::format("{}_{}", stem, count);
    }
    reading.given[control.name] = value;
    if (controls.size() == max_controls) {
        reading.code.fail(name, fmt::format("A scene may have at most {} controls.", max_controls));
    }

    const auto stated = reading.directives.values.find(control.name);
    const auto tried = reading.observed.guesses.find(control.name);
    if (tried != reading.observed.guesses.end()) guess = tried->second;
    control.initial = value.value_or(
        Value(static_cast<std::size_t>(field.components), guess.value_or(guess_for(control.name, field.scalar))));
    control.origin = stated != reading.directives.values.end() ? Origin::stated
                     : value                                   ? Origin::read
                                                               : Origin::guessed;
    if (stated != reading.directives.values.end()) {
        try {
            control.initial = parse_value(control, stated->second);
        } catch (const Error& error) {
            reading.code.fail(reading.directives.value_places.at(control.name),
                              fmt::format("In @set: {}", error.what()));
        }
    } else if (!value && uses_it) {
        reading.assume(
            name,
            fmt::format("Nothing gives '{}' a value, so it starts at {}{}.", control.name,
                        to_string(control, control.initial),
                        tried == reading.observed.guesses.end() ? "" : ", at which a trial run showed some detail"),
            Note::About::value, control.name);
    }
    annotate(reading.code, name, control);
    controls.push_back(std::move(control));
    return {controls.size() - 1, field.offset};
}

void read_variables(const Reading& reading, const Items& kept) {
    for (const Item* item : kept) {
        if (item->kind != Item::Kind::variable || item->is_constant) continue;
        const bool in_constant_memory = item->tokens.mentions("__constant__");
        // What the host copies to a `__device__` variable is set once, which will do unless a kernel changes it.
        if (!in_constant_memory && (!item->tokens.mentions("__device__") || !reading.scene.has_picture)) continue;
        for (const Declarator& declarator : item->declarators) {
            const Type type = reading.values.types().of(declarator);
            if (type.pointers > 0 || type.holds_pointer) note_unset_pointers(reading, declarator);
            if (type.pointers > 0 || type.holds_pointer || type.bytes == 0 || declarator.type.mentions("extern"))
                continue;
            ConstantVariable variable{.name = item->scope + std::string(declarator.name.text),
                                      .value = {.bytes = type.bytes}};
            if (declarator.initializer.empty()) {
                read_copied(reading, declarator, type, variable);
            } else if (in_constant_memory) {
                read_initialised(reading, declarator, type, variable);
            }
            if (variable.value.slots.empty() && variable.value.members.empty() && variable.initial.empty()) continue;
            variable.initial.resize(type.bytes);
            reading.scene.variables.push_back(std::move(variable));
        }
    }
}

}  // namespace wf::reader
