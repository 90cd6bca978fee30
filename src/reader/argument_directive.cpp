#include "reader/argument_directive.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "reader/arrays/buffer_directive.hpp"

namespace wf::reader {
namespace {

std::string_view leading_word(std::string_view text) { return text.substr(0, text.find_first_of(" \t[")); }

std::string_view without_remark(std::string_view text) { return trim(text.substr(0, text.find("//"))); }

/// Nothing if the line is documentation. Throws Error.
std::optional<StatedArgument> parse_argument_line(const Directive& directive) {
    const std::string_view text = without_remark(directive.rest);
    std::string_view rest = trim(text.substr(leading_word(text).size()));
    const std::string_view role = rest.starts_with("format") ? "" : leading_word(rest);
    rest = trim(rest.substr(role.size()));
    const bool has_format = rest.starts_with("format") && rest.find('=') != std::string_view::npos;
    if (role.starts_with("role=")) throw Error("Write the role alone, as in @argument w width.");
    if (!has_format && (!rest.empty() || role.empty() || role != lowercase(role) || role.ends_with('.')))
        return std::nullopt;
    StatedArgument stated;
    if (!role.empty()) stated.role = parse_argument_role(role);
    for (const DirectiveOption& option : directive.options(text.size() - rest.size())) {
        if (option.key != "format")
            throw Error(fmt::format("@argument has no setting '{}=': it takes a role and format=.", option.key));
        stated.format = parse_pixel_format(option.value());
    }
    return stated;
}

std::string parameter_of(const std::string& name) { return name.substr(0, name.find('.')); }

bool is_any_kernels(const Outline& outline, const std::string& name) {
    return std::ranges::any_of(outline.kernels(),
                               [&](const Item* kernel) { return kernel->parameters.mentions(parameter_of(name)); });
}

std::string buffer_words(const std::string& name, const StatedArgument& stated) {
    return fmt::format("{}{}{}{}", name, stated.shape,
                       stated.contents.empty() ? "" : " init=", quoted_if_needed(stated.contents));
}

/// Throws Error.
void apply_array_setting(const std::string& name, const StatedArgument& stated, const Source& source,
                         StatedDirectives& directives) {
    const std::string words = buffer_words(name, stated);
    if (!stated.shape.empty() && !(stated.shape.starts_with('[') && stated.shape.ends_with(']')))
        throw Error(fmt::format("'{}' is not a shape. Write it as in C, such as [20][12].", stated.shape));
    StatedDirectives alone;
    read_buffer_directive({.name = "buffer", .rest = words}, source, alone);
    const StatedBuffer& wanted = alone.buffers.at(name);
    StatedBuffer& buffer = directives.buffers[name];
    buffer.must_exist = true;
    if (wanted.contents) buffer.contents = wanted.contents;
    if (stated.shape.empty()) return;
    buffer.shape = wanted.shape;
    buffer.counted = false;
}

/// Why the parameter cannot be what is stated; empty if it can.
std::string misfit_of(const std::string& name, const StatedArgument& stated, const Binding& argument) {
    if (argument.is_pointer()) {
        const bool fits = name == argument.name && (!stated.role || is_for_pointers(*stated.role));
        return fits ? "" : "it is a pointer";
    }
    if (stated.format || (stated.role && is_for_pointers(*stated.role))) return "it is no pointer";
    const std::string path = name.substr(argument.name.size());
    const auto member = std::ranges::find(argument.type.members, path, &Member::path);
    if (member == argument.type.members.end()) {
        if (argument.type.members.empty()) return {};
        return path.empty()
                   ? fmt::format("it is a struct. Name a member, such as {}{}", name, argument.type.members[0].path)
                   : "there is no such member";
    }
    const bool is_pair = stated.role == ArgumentRole::size || stated.role == ArgumentRole::mouse;
    if (!stated.role || stated.role == ArgumentRole::value || member->components == (is_pair ? 2 : 1)) return {};
    return is_pair ? "that takes two numbers, as an int2 holds" : "that takes one number";
}

std::string argument_words(const std::string& name, const StatedArgument& stated) {
    std::string words = name;
    if (stated.role) words += fmt::format(" {}", to_string(*stated.role));
    if (stated.format) words += fmt::format(" format={}", to_string(*stated.format));
    return words;
}

const Directive* directive_about(const std::vector<Directive>& directives, std::string_view kind,
                                 const std::string& name) {
    const auto found = std::ranges::find_if(directives, [&](const Directive& it) {
        return it.name == kind && leading_word(it.rest) == name && (kind != "argument" || parse_argument_line(it));
    });
    return found == directives.end() ? nullptr : &*found;
}

void edit_buffer_line(const Directive& line, const std::string& name, const StatedArgument& stated,
                      ArgumentEdits& edits) {
    std::size_t head = name.size();
    while (trim(line.rest.substr(head)).starts_with('[')) head = line.rest.find(']', head) + 1;
    const std::vector<DirectiveOption> options = line.options(head, "output");
    std::string words = stated.shape.empty() ? std::string(line.rest.substr(0, head)) : name + stated.shape;
    if (!stated.contents.empty()) words += " init=" + quoted_if_needed(stated.contents);
    edits.replaced.emplace_back(line.rest.substr(0, head), words);
    for (const DirectiveOption& option : options) {
        if (option.key == "output" || (option.key == "init" ? stated.contents : stated.shape).empty()) continue;
        edits.replaced.emplace_back(
            std::string_view(option.key.data() - 1, option.written.data() + option.written.size()), "");
    }
}

}  // namespace

void read_argument_directive(const Directive& directive, StatedDirectives& directives) {
    const std::optional<StatedArgument> stated = parse_argument_line(directive);
    if (!stated) return;
    const std::string name(leading_word(directive.rest));
    if (const auto earlier = directives.argument_places.find(name); earlier != directives.argument_places.end()) {
        throw Error(fmt::format("{} already has an @argument, on line {}. Say it all on one line.", name,
                                earlier->second.line));
    }
    directives.arguments[name] = *stated;
    directives.argument_places[name] = directive.comment;
}

void apply_arguments(const Code& code, const Outline& outline, const Source& source, const Settings& settings,
                     StatedDirectives& directives) {
    for (const auto& [name, wanted] : settings.arguments) {
        if (!is_any_kernels(outline, name)) continue;
        StatedArgument& stated = directives.arguments[name];
        if (wanted.role) stated.role = wanted.role;
        if (wanted.format) stated.format = wanted.format;
        if (wanted.shape.empty() && wanted.contents.empty()) continue;
        try {
            apply_array_setting(name, wanted, source, directives);
        } catch (const Error& error) {
            code.fail({}, error.what());
        }
    }
    for (const auto& [name, stated] : directives.arguments) {
        if (!stated.role || !is_any_kernels(outline, name)) continue;
        if (stated.role == ArgumentRole::picture || stated.role == ArgumentRole::image) directives.buffers.erase(name);
        if (stated.role == ArgumentRole::output) directives.buffers[name].must_exist = true;
        if (const auto buffer = directives.buffers.find(name); buffer != directives.buffers.end())
            buffer->second.output = stated.role == ArgumentRole::output;
    }
}

void check_arguments(const Reading& reading) {
    for (const auto& [name, stated] : reading.directives.arguments) {
        const auto line = reading.directives.argument_places.find(name);
        const Token place = line == reading.directives.argument_places.end() ? Token{} : line->second;
        if (!is_any_kernels(reading.outline, name)) {
            reading.code.fail(place, fmt::format("No kernel has a parameter called {}.", parameter_of(name)));
        }
        for (const LaunchSpec& launch : reading.scene.launches) {
            const auto argument = std::ranges::find(launch.arguments, parameter_of(name), &Binding::name);
            const std::string why = argument == launch.arguments.end() ? "" : misfit_of(name, stated, *argument);
            if (why.empty()) continue;
            reading.code.fail(
                place,
                fmt::format("'{}' cannot have {}: {}.", name,
                            stated.role ? fmt::format("the role {}", to_string(*stated.role)) : "a format", why));
        }
    }
}

ArgumentEdits argument_edits(const std::vector<Directive>& directives, const Scene& scene, const Settings& settings) {
    ArgumentEdits edits;
    for (const auto& [name, wanted] : settings.arguments) {
        const bool exists = std::ranges::any_of(scene.launches, [&](const LaunchSpec& launch) {
            return std::ranges::count(launch.arguments, parameter_of(name), &Binding::name) > 0;
        });
        if (!exists) continue;
        if (const Directive* line = directive_about(directives, "argument", name)) {
            StatedArgument stated = parse_argument_line(*line).value();
            if (wanted.role) stated.role = wanted.role;
            if (wanted.format) stated.format = wanted.format;
            edits.replaced.emplace_back(without_remark(line->rest), argument_words(name, stated));
        } else if (wanted.role || wanted.format) {
            edits.new_lines.push_back("// @argument " + argument_words(name, wanted));
        }
        if (wanted.shape.empty() && wanted.contents.empty()) continue;
        if (const Directive* line = directive_about(directives, "buffer", name)) {
            edit_buffer_line(*line, name, wanted, edits);
        } else {
            edits.new_lines.push_back("// @buffer " + buffer_words(name, wanted));
        }
    }
    return edits;
}

}  // namespace wf::reader
