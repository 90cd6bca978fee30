#include "reader/kernel/meanings.hpp"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <tuple>

#include "reader/controls.hpp"
#include "reader/kernel/host_launch.hpp"
#include "reader/kernel/uses.hpp"

namespace wf::reader {
namespace {

Meaning meaning_of_role(ArgumentRole role) {
    switch (role) {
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

/// A role that was stated or observed.
std::optional<FieldMeaning> known_role(const Reading& reading, const Parameter& parameter, const Member& field) {
    if (const auto stated = parameter.stated_roles.find(field.path); stated != parameter.stated_roles.end())
        return FieldMeaning{meaning_of_role(stated->second)};
    const auto seen = reading.observed.roles.find(parameter.name + field.path);
    if (seen == reading.observed.roles.end()) return std::nullopt;
    return FieldMeaning{meaning_of_role(seen->second.role), seen->second.origin};
}

/// By the field's own name, else by the name of what the host passes.
FieldMeaning named_meaning(const Reading& reading, const Parameter& parameter, const Member& field) {
    if (const auto known = known_role(reading, parameter, field)) return *known;
    const Meaning own = meaning_of(parameter.name + field.path, field);
    // An OpenCV image has rows of `cols` pixels, whatever the kernel calls that.
    const Meaning opencvs = parameter.open_name.ends_with(".cols")   ? Meaning::width
                            : parameter.open_name.ends_with(".rows") ? Meaning::height
                                                                     : Meaning::none;
    if (opencvs != Meaning::none && opencvs != own) return {opencvs, Origin::read};
    if ((own != Meaning::none && own != Meaning::count) || !field.path.empty()) return {own};
    const Token& passed = parameter.argument.back();
    const bool single =
        parameter.argument.size() == 1 || parameter.argument[parameter.argument.size() - 2].is_any({".", "->", ")"});
    const Meaning hosts = single ? meaning_of(passed.macro.empty() ? passed.text : passed.macro, field) : Meaning::none;
    return hosts == Meaning::none ? FieldMeaning{own} : FieldMeaning{hosts, Origin::read};
}

/// What the host passes for a field.
struct PassedValue {
    std::optional<double> value;  ///< Of its first component.
    bool changes = false;         ///< As the program runs.
};

PassedValue passed_for(const Reading& reading, const Parameter& parameter, const Member& field) {
    const std::size_t before = reading.values.changing_names_met();
    const auto values = evaluate_all(host_source(reading, parameter.argument, parameter.type)(field));
    return {values.empty() ? std::nullopt : values[0], reading.values.changing_names_met() != before};
}

/// Whether the host passes a value that cannot be what the name says.
bool is_contradicted(Meaning meaning, const Member& field, const PassedValue& passed) {
    if (!passed.value) return false;
    const double value = *passed.value;
    if (meaning == Meaning::seconds || meaning == Meaning::ticks || meaning == Meaning::mouse) return !passed.changes;
    // A side of 0 is a variable that is yet to be filled from a file.
    if (value == 0 || (meaning != Meaning::width && meaning != Meaning::height && meaning != Meaning::side))
        return false;
    const bool may_be_short = meaning != Meaning::side && !is_real(field.scalar);
    return value != std::trunc(value) || (value < smallest_side && !may_be_short);
}

/// How many of a product's factors the host learns as it runs.
int open_factors_in(const Expression& product) {
    if (!product.is("*") && !product.is("int")) return product.has_variables() ? 1 : 0;
    int count = 0;
    for (const Expression& factor : product.operands) count += open_factors_in(factor);
    return count;
}

/// Whether the host passes something like `width * height`, which is no side, whatever it is called.
bool is_area(const Reading& reading, const Parameter& parameter) {
    const Expression passed = reading.values.with_open_names(parameter.argument);
    return open_factors_in(passed) > 1 || (passed.is("*") && evaluate(passed).value_or(0) > max_picture_side);
}

/// Whether `n` or `size` is a side of something square, or else the number of its elements.
Meaning side_or_count(const Reading& reading, const Call& call, std::string_view name, Meaning named) {
    if (has_meaning(reading, call, Meaning::width)) return Meaning::count;
    // A trial run tells for a picture. An array's length is needed before anything can run.
    if (reading.scene.has_picture) return named;
    return scales_by(call.kernel->body, name) && call.kernel->body.mentions("y") ? Meaning::side : Meaning::count;
}

template <typename Visit>
void for_each_field(const Call& call, const Visit& visit) {
    for (const Parameter& parameter : call.parameters) {
        if (!parameter.is_small_value()) continue;
        for (const Member& field : parameter.type.fields) visit(parameter, field);
    }
}

/// The number that `@set` gives an argument.
std::optional<double> stated_number(const Reading& reading, const std::string& name) {
    const auto stated = reading.directives.values.find(name);
    if (stated == reading.directives.values.end()) return std::nullopt;
    const Expression value = parse_expression(stated->second);
    return value.has_variables() ? std::nullopt : evaluate(value);
}

/// Of several values that are named like one side: the largest, since the others are those of a filter or a tile.
std::optional<int> longest(const std::vector<double>& lengths) {
    if (lengths.empty() || std::ranges::max(lengths) == 0) return std::nullopt;
    return static_cast<int>(std::clamp(std::ranges::max(lengths), -1e9, 1e9));
}

}  // namespace

bool has_meaning(const Reading& reading, const Call& call, Meaning meaning) {
    bool found = false;
    for_each_field(call, [&](const Parameter& parameter, const Member& field) {
        found = found || (named_meaning(reading, parameter, field).meaning == meaning &&
                          (parameter.stated_roles.contains(field.path) ||
                           !is_contradicted(meaning, field, passed_for(reading, parameter, field))));
    });
    return found;
}

FieldMeaning meaning_in(const Reading& reading, const Call& call, const Parameter& parameter, const Member& field) {
    if (const auto known = known_role(reading, parameter, field)) return *known;
    const FieldMeaning named = named_meaning(reading, parameter, field);
    if (named.meaning == Meaning::none) return {};
    if (is_contradicted(named.meaning, field, passed_for(reading, parameter, field))) return {};

    if (named.meaning == Meaning::side && field.path.empty() && is_area(reading, parameter))
        return {Meaning::count, Origin::read};
    const std::string path = parameter.name + field.path;
    const std::string_view name = std::string_view(path).substr(path.rfind('.') + 1);
    if (named.meaning == Meaning::side || named.meaning == Meaning::count)
        return {side_or_count(reading, call, name, named.meaning), named.origin};
    // Beside a whole number that is the side in pixels, a float of such a name is a length in the scene.
    if (is_real(field.scalar) && (named.meaning == Meaning::width || named.meaning == Meaning::height)) {
        bool in_pixels = false;
        for_each_field(call, [&](const Parameter& other, const Member& its) {
            in_pixels =
                in_pixels || (!is_real(its.scalar) && meaning_in(reading, call, other, its).meaning == named.meaning);
        });
        if (in_pixels) return {};
    }
    // A float `w` or `h` is more likely a frequency or a step, unless it has a partner like itself.
    if (is_real(field.scalar) && name.size() == 1 && named.meaning != Meaning::seconds) {
        bool paired = false;
        for_each_field(call, [&](const Parameter& other, const Member& its) {
            const Meaning partner = named.meaning == Meaning::width ? Meaning::height : Meaning::width;
            paired = paired || (is_real(its.scalar) && named_meaning(reading, other, its).meaning == partner);
        });
        if (!paired) return {};
    }
    // A meaning that is borrowed from the host's name yields to a parameter that has it as its own.
    const bool taken =
        named.origin == Origin::read && std::ranges::any_of(call.parameters, [&](const Parameter& other) {
            if (&other == &parameter || other.type.pointers > 0 || !other.type.is_plain()) return false;
            const FieldMeaning its = named_meaning(reading, other, other.type.fields[0]);
            return its.meaning == named.meaning && its.origin != Origin::read &&
                   meaning_in(reading, call, other, other.type.fields[0]).meaning == named.meaning;
        });
    return taken ? FieldMeaning{} : named;
}

SizeArguments size_arguments(const Reading& reading, const Call& call) {
    SizeArguments result;
    std::map<Meaning, std::vector<double>> passed;
    for_each_field(call, [&](const Parameter& parameter, const Member& field) {
        const Meaning meaning = meaning_in(reading, call, parameter, field).meaning;
        if (meaning == Meaning::none) return;
        auto values = evaluate_all(host_source(reading, parameter.argument, parameter.type)(field));
        values.resize(2);
        const bool is_side = meaning == Meaning::width || meaning == Meaning::height || meaning == Meaning::side;
        if (const auto stated = stated_number(reading, parameter.name + field.path); stated && is_side) {
            if (is_real(field.scalar)) return;
            std::tie(values[0], result.origin) = std::pair(stated, Origin::stated);
        }
        passed[meaning == Meaning::extent ? Meaning::width : meaning].push_back(values[0].value_or(0));
        if (meaning == Meaning::extent) passed[Meaning::height].push_back(values[1].value_or(0));
    });
    result.takes_height = passed.contains(Meaning::height);
    if (passed.contains(Meaning::width) || passed.contains(Meaning::height)) {
        result.sizing = Sizing::any;
    } else if (passed.contains(Meaning::side)) {
        result.sizing = Sizing::square;
        passed[Meaning::width] = passed[Meaning::height] = passed[Meaning::side];
    }
    result.width = longest(passed[Meaning::width]);
    result.height = longest(passed[Meaning::height]);
    const auto count = longest(passed[Meaning::count]);
    if (result.width && !result.height && count && *count % *result.width == 0) result.height = *count / *result.width;
    return result;
}

void supply_size(const Reading& reading, const Call& call) {
    // A height that is worked out from an open width is open too.
    std::vector<std::pair<Tokens, Expression>> sides;
    std::vector<std::pair<std::string, Expression>> members;
    for_each_field(call, [&](const Parameter& parameter, const Member& field) {
        const Meaning meaning = meaning_in(reading, call, parameter, field).meaning;
        if (meaning != Meaning::width && meaning != Meaning::height && meaning != Meaning::side) return;
        if (passed_for(reading, parameter, field).value.value_or(0) != 0) return;
        const bool across = meaning == Meaning::width;
        Expression side = Expression::number(across ? reading.scene.size.width : reading.scene.size.height);
        side.label = across ? "width" : "height";
        if (field.path.empty()) {
            sides.emplace_back(parameter.argument, std::move(side));
        } else if (parameter.argument.size() == 1) {
            const std::string path = fmt::format("{}{}", parameter.argument[0].text, field.path);
            const auto read = [&] { return reading.values.named(path, parameter.argument.begin()); };
            members.emplace_back(only_variable(reading.values.with_open_names(read)), side);
            members.emplace_back(path, std::move(side));
        }
    });
    for (const auto& [path, side] : members) reading.values.bound[path] = side;
    for (const auto& [variable, side] : sides) {
        // The grid may be made from `image.cols` where the kernel is passed a copy of it.
        if (const std::string source = reading.values.open_name(variable); !source.empty())
            reading.values.bound[source] = side;
        supply_value(reading, variable, side);
    }
}

bool is_told_one_side(const Reading& reading, const Call& call, const Expression& allocated) {
    std::map<Meaning, std::string> sources;
    for_each_field(call, [&](const Parameter& parameter, const Member& field) {
        if (field.path.empty())
            sources[meaning_in(reading, call, parameter, field).meaning] = reading.values.open_name(parameter.argument);
    });
    const std::string& width = sources[Meaning::width];
    if (width.empty()) return false;
    if (sources.contains(Meaning::height)) return sources[Meaning::height] == width;
    return open_factors_in(allocated) == 2 && variables_in(allocated) == std::set{width};
}

std::vector<std::string> possible_sides(const Reading& reading, const Call& call) {
    const bool named = has_meaning(reading, call, Meaning::width) || has_meaning(reading, call, Meaning::extent);
    if (named || !reading.observed.roles.empty()) return {};
    std::vector<std::string> names;
    for_each_field(call, [&](const Parameter& parameter, const Member& field) {
        const std::string name = parameter.name + field.path;
        const Meaning meaning = meaning_in(reading, call, parameter, field).meaning;
        const bool open = meaning == Meaning::none || meaning == Meaning::side || meaning == Meaning::count;
        if (!open || is_real(field.scalar) || bytes_of(field.scalar) == 1 || field.components != 1 ||
            parameter.stated_roles.contains(field.path) || reading.directives.values.contains(name))
            return;
        if (passed_for(reading, parameter, field).value.value_or(smallest_side) >= smallest_side) names.push_back(name);
    });
    return names;
}

}  // namespace wf::reader
