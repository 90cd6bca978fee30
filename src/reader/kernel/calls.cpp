#include "reader/kernel/calls.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.hpp"
#include "reader/arrays/buffers.hpp"
#include "reader/kernel/held_pointers.hpp"
#include "reader/kernel/host_copies.hpp"
#include "reader/kernel/host_launch.hpp"
#include "reader/kernel/host_loop.hpp"
#include "reader/kernel/launch_order.hpp"
#include "reader/kernel/overloads.hpp"
#include "reader/kernel/painter.hpp"
#include "reader/kernel/roles.hpp"
#include "reader/kernel/surfaces.hpp"
#include "reader/kernel/textures.hpp"
#include "reader/kernel/uses.hpp"

namespace wf::reader {
namespace {

constexpr std::size_t max_own_launches = 256;
constexpr std::size_t max_parameters = 128;
constexpr std::size_t max_passed_values = 256;
constexpr std::size_t longest_configuration = 256;

/// How many tokens spell the chevrons there. Some editors reformat `<<<` as `<< <`.
std::size_t chevrons_at(Tokens tokens, std::size_t at, std::string_view three) {
    if (tokens[at] == three) return 1;
    return tokens[at] == three.substr(1) && tokens[at + 1] == three.substr(2) ? 2 : 0;
}

const Item* kernel_named(const Outline& outline, std::string_view name, std::string_view scope = {}) {
    for (const Item* item : outline.named(name)) {
        if (item->is_kernel && item->has_body && item->scope.ends_with(scope)) return item;
    }
    return nullptr;
}

/// The template argument that the host's arguments imply, or that the kernel gives as a default.
std::string implied_argument(const Reading& reading, const Call& call, Tokens parameter) {
    const std::size_t equals = parameter.find("=");
    const std::string_view name = parameter[equals - 1].text;
    const auto declarators = call.kernel->parameter_list();
    for (std::size_t index = 0; index < std::min(declarators.size(), call.arguments.size()); ++index) {
        if (!declarators[index].type.mentions(name)) continue;
        const Tokens type = reading.values.declared_type(reading.values.origin_of(call.arguments[index]));
        if (!type.empty()) return type.spelling();
    }
    if (equals < parameter.size()) return parameter.slice(equals + 1).spelling();
    reading.code.fail(
        call.kernel->name,
        fmt::format("Nothing says what the template parameter {} of {} is.", name, call.kernel->name.text),
        fmt::format("Name the kernel in full, as in // @launch kernel={}<{}>.", call.kernel->name.text,
                    parameter[0].is_any({"typename", "class"}) ? "float" : "16"));
}

/// Adds what holds for any parameter, be it declared or held by a struct.
void complete_parameter(const Reading& reading, const Call& call, Parameter& parameter) {
    if (const auto stated = reading.directives.arguments.find(parameter.name);
        stated != reading.directives.arguments.end())
        parameter.stated = stated->second;
    if (parameter.is_null) {
        parameter.type = {.bytes = sizeof(std::uint64_t)};
        parameter.buffer = parameter.host_name = "";
        parameter.written = false;
    }
    parameter.of_pointers = parameter.type.pointers > 1;
    if (parameter.of_pointers) parameter.type = {.bytes = sizeof(std::uint64_t), .pointers = 1, .holds_pointer = true};
    const auto unwritten = reading.observed.unwritten.find(call.kernel->full_name());
    if (unwritten != reading.observed.unwritten.end() && unwritten->second.contains(parameter.name))
        parameter.written = false;
    if (parameter.type.pointers == 0 && parameter.type.is_plain() && !parameter.argument.empty())
        parameter.open_name = reading.values.open_name(parameter.argument);
}

void read_parameters(const Reading& reading, Call& call) {
    const auto templates = call.kernel->template_parameters.list(Tokens::Angles::enclose);
    for (std::size_t index = call.template_arguments.size(); index < templates.size(); ++index) {
        call.template_arguments.push_back(implied_argument(reading, call, templates[index]));
    }
    bind_template(reading, call);
    std::size_t values = 0;
    for (Declarator& declarator : call.kernel->parameter_list()) {
        const std::size_t index = call.parameters.size();
        if (index == max_parameters) {
            reading.code.fail(declarator.name, fmt::format("A kernel may have at most {} parameters.", max_parameters));
        }
        if (!declarator.extents.empty()) ++declarator.pointers;
        Parameter parameter{.declarator = declarator,
                            .type = reading.values.types().of(declarator),
                            .name = declarator.name.text.empty() ? fmt::format("argument{}", index + 1)
                                                                 : std::string(declarator.name.text),
                            .argument = index < call.arguments.size() ? call.arguments[index] : Tokens()};
        if (is_surface(declarator)) parameter.type = {.pointers = 1};
        read_texture(reading, call, parameter);
        for (const Member& field : parameter.type.fields) {
            if (const auto role = reading.directives.role_of(parameter.name + field.path))
                parameter.stated_roles[field.path] = *role;
        }
        if (parameter.type.pointers > 0) {
            parameter.buffer = reading.values.origin_of(parameter.argument);
            if (parameter.buffer.empty()) parameter.buffer = parameter.name;
            parameter.host_name = parameter.buffer;
            parameter.written = (!parameter.type.is_const || parameter.type.pointers > 1) &&
                                may_write(reading.outline, call.kernel->body, parameter.name);
        }
        // A struct that is too large by itself is refused only if its kernel is launched.
        if (parameter.is_small_value()) values += parameter.type.fields.size();
        if (values > max_passed_values) {
            reading.code.fail(
                declarator.name,
                fmt::format("A kernel's parameters may have at most {} members in all.", max_passed_values),
                "Make a large struct a __constant__ variable.");
        }
        call.parameters.push_back(std::move(parameter));
    }
    add_held_pointers(reading, call);
    for (Parameter& parameter : call.parameters) complete_parameter(reading, call, parameter);
}

bool is_stated_array(const Reading& reading, const Parameter& parameter) {
    const StatedBuffer* stated = stated_buffer(reading, parameter);
    return stated != nullptr && stated->must_exist;
}

/// The last call that is given an output.
std::optional<std::size_t> last_with_output(const Reading& reading, const std::vector<Call>& calls) {
    for (std::size_t index = calls.size(); index-- > 0;) {
        for (const Parameter& parameter : calls[index].parameters) {
            const StatedBuffer* stated = stated_buffer(reading, parameter);
            if (stated != nullptr && stated->output) return index;
        }
    }
    return std::nullopt;
}

/// Whether the call has a pointer left that could be a picture.
bool can_paint(const Reading& reading, const Call& call, bool has_format) {
    const Parameter* picture = picture_candidate(reading, call);
    if (picture == nullptr || picture->stated.role) return picture != nullptr;
    const bool writes_array = std::ranges::any_of(
        call.parameters, [&](const Parameter& it) { return it.written && is_stated_array(reading, it); });
    if (!picture->written && writes_array) return false;
    // A type that we do not know may well be a mistake, which the compiler will explain.
    return has_format || picture->type.bytes == 0 || format_of(picture->type);
}

void mark_picture(const Reading& reading, std::vector<Call>& calls, std::size_t painter) {
    const Parameter* picture = picture_candidate(reading, calls[painter]);
    for (Call& call : calls) {
        // Launches that state no host names may call the picture by different ones.
        const Parameter* own = picture_candidate(reading, call);
        const bool renamed =
            own != nullptr && call.configuration.empty() && !takes_buffer(call, picture->buffer) &&
            format_of(own->type) == format_of(picture->type) &&
            std::ranges::count_if(calls, [&](const Call& it) { return takes_buffer(it, own->buffer); }) == 1;
        for (Parameter& parameter : call.parameters) {
            parameter.is_picture = parameter.buffer == picture->buffer || (renamed && &parameter == own);
        }
        call.adjustable = call.paints();
    }
}

/// Settles whether the scene has a picture, and marks it if so. `main` is the call that would paint it.
void choose_picture(const Reading& reading, std::vector<Call>& calls, std::size_t main, bool has_format) {
    reading.scene.has_picture = !last_with_output(reading, calls) && can_paint(reading, calls[main], has_format);
    if (reading.scene.has_picture) mark_picture(reading, calls, main);
}

/// Of kernels that nothing launches, the one that the `@buffer` lines are written for, if there are any.
std::optional<std::size_t> taker_of_arrays(const Reading& reading, const std::vector<Call>& calls) {
    const auto wanted =
        std::ranges::count_if(reading.directives.buffers, [](const auto& it) { return it.second.must_exist; });
    std::optional<std::size_t> taker;
    for (std::size_t index = 0; index < calls.size() && wanted > 0; ++index) {
        const auto is_array = [&](const Parameter& it) { return is_stated_array(reading, it); };
        if (std::ranges::count_if(calls[index].parameters, is_array) == wanted) taker = index;
    }
    return taker ? taker : last_with_output(reading, calls);
}

Call named_call(const Reading& reading, const std::string& name, const Token& place) {
    std::vector<Token> spelled = tokenize(name);
    const Tokens tokens = match_brackets(spelled).token == nullptr ? Tokens(spelled) : Tokens();
    const std::size_t angle = tokens.find("<");
    Call call{.kernel = kernel_named(reading.outline, tokens[angle - 1].text, tokens.slice(0, angle - 1).spelling())};
    if (call.kernel == nullptr) {
        reading.code.fail(place, fmt::format("There is no kernel '{}'. Choose from {}.", name,
                                             fmt::join(reading.scene.kernels, ", ")));
    }
    for (const Tokens argument : tokens.slice(angle + 1, tokens.size() - 1).list(Tokens::Angles::enclose)) {
        call.template_arguments.push_back(argument.spelling());
    }
    return call;
}

Call likeliest_kernel(const Reading& reading) {
    std::vector<Call> calls;
    const auto kernels = reading.outline.kernels();
    for (const Item* kernel : kernels) {
        if (calls.size() == max_own_launches || !kernel->template_parameters.empty()) continue;
        read_parameters(reading, calls.emplace_back(Call{.kernel = kernel}));
    }
    const auto taker = taker_of_arrays(reading, calls);
    const Item* chosen =
        calls.empty() ? kernels.back() : calls[taker.value_or(likeliest_painter(reading, calls))].kernel;
    if (kernels.size() > 1) {
        reading.assume(chosen->name,
                       fmt::format("Of the {} kernels, {} is the one that {}.", kernels.size(), chosen->name.text,
                                   taker ? "runs" : "paints"),
                       Note::About::kernel);
    }
    return {.kernel = chosen};
}

std::vector<Call> stated_calls(const Reading& reading, const std::string& wanted, bool has_format) {
    std::vector<StatedLaunch> launches = reading.directives.launches;
    if (launches.empty()) launches.emplace_back();
    if (!wanted.empty()) {
        const auto same =
            std::ranges::find(launches, wanted, [](const StatedLaunch& it) { return it.settings.kernel; });
        launches = {same != launches.end() ? *same : launches.back()};
        launches[0].settings.kernel = wanted;
    }
    const auto kernels = reading.outline.kernels();
    std::vector<Call> calls;
    for (const StatedLaunch& launch : launches) {
        const std::string& name = launch.settings.kernel;
        Call call = !name.empty() ? named_call(reading, name, wanted.empty() ? launch.comment : Token{})
                    : launches.size() == kernels.size() ? Call{.kernel = kernels[calls.size()]}
                                                        : likeliest_kernel(reading);
        call.stated = launch;
        call.place = launch.comment;
        read_parameters(reading, calls.emplace_back(std::move(call)));
    }
    choose_picture(reading, calls, likeliest_painter(reading, calls), has_format);
    return calls;
}

/// Every `kernel<<<...>>>(...)` of a kernel that the source defines.
std::vector<Call> find_own_launches(const Code& code, const Outline& outline) {
    const Tokens all = code.tokens();
    std::vector<Call> calls;
    for (std::size_t at = 0; at < all.size() && calls.size() < max_own_launches; ++at) {
        const Item* kernel = all[at].is_name() ? kernel_named(outline, all[at].text) : nullptr;
        if (kernel == nullptr) continue;
        const std::size_t chevrons = all.after_angles(at + 1);
        const std::size_t start = chevrons + chevrons_at(all, chevrons, "<<<");
        if (start == chevrons) continue;
        std::size_t end = start;
        while (end < start + longest_configuration && chevrons_at(all, end, ">>>") == 0) end = all.after(end);
        const std::size_t open = end + chevrons_at(all, end, ">>>");
        const auto configuration = all.slice(start, end).list();
        if (open == end || all[open] != "(" || configuration.size() < 2) {
            code.fail(all[chevrons], "This launch is incomplete.", "Write kernel<<<blocks, threads>>>(arguments).");
        }
        calls.push_back({.kernel = kernel,
                         .place = all[chevrons],
                         .configuration = configuration,
                         .arguments = all.inside(open).list()});
        calls.back().written_templates = all.slice(at + 2, chevrons - 1);
    }
    return calls;
}

/// The `in` of a pointer that is passed as `in.data`; empty for any other.
std::string_view holder_of(const Parameter& pointer) {
    const Tokens passed = pointer.argument;
    const bool is_member = passed[passed.size() - 2].is_any({".", "->"}) && passed[passed.size() - 3].is_name();
    return pointer.type.pointers > 0 && !pointer.held_at && is_member ? passed[passed.size() - 3].text
                                                                      : std::string_view();
}

/// Where one launch is passed `in.data` and `out.data`, such pointers are known by their holders.
void tell_members_apart(std::vector<Call>& launches) {
    std::set<std::string> shared;
    for (const Call& launch : launches) {
        std::map<std::string, std::string_view> holders;
        for (const Parameter& pointer : launch.parameters) {
            const std::string_view holder = holder_of(pointer);
            if (!holder.empty() && holders.emplace(pointer.buffer, holder).first->second != holder)
                shared.insert(pointer.buffer);
        }
    }
    for (Call& launch : launches) {
        for (Parameter& pointer : launch.parameters) {
            if (shared.contains(pointer.buffer) && !holder_of(pointer).empty())
                pointer.buffer = pointer.host_name = holder_of(pointer);
        }
    }
}

/// The `1` of a pointer that is passed as `buffers[1]`; empty for any other.
std::string subscript_of(const Parameter& pointer) {
    const Tokens passed = pointer.argument;
    const bool is_element = passed[0].is_name() && passed[1] == "[" && passed.after(1) == passed.size();
    std::string subscript;
    if (pointer.type.pointers > 0 && !pointer.held_at && is_element)
        for (const Token& word : passed.inside(1)) subscript += word.text;
    return subscript;
}

/// Where one launch is passed `buffers[0]` and `buffers[1]`, the pointers of that array are known by their subscripts.
void tell_elements_apart(std::vector<Call>& launches) {
    std::set<std::string> arrays;
    for (const Call& launch : launches) {
        std::map<std::string, std::string> subscripts;
        for (const Parameter& pointer : launch.parameters) {
            const std::string subscript = subscript_of(pointer);
            if (!subscript.empty() && subscripts.emplace(pointer.buffer, subscript).first->second != subscript)
                arrays.insert(pointer.buffer);
        }
    }
    for (Call& launch : launches) {
        for (Parameter& pointer : launch.parameters) {
            if (arrays.contains(pointer.buffer) && !subscript_of(pointer).empty())
                pointer.buffer = fmt::format("{}::{}", subscript_of(pointer), pointer.buffer);
        }
    }
}

std::vector<Call> find_calls(const Reading& reading, const std::string& wanted, bool has_format) {
    if (!reading.directives.launches.empty()) return stated_calls(reading, wanted, has_format);
    std::vector<Call> launches = find_own_launches(reading.code, reading.outline);
    put_in_host_order(reading.outline, launches);
    std::optional<std::size_t> chosen;
    if (!wanted.empty()) {
        const Call named = named_call(reading, wanted, {});
        const auto found = std::ranges::find(launches, named.kernel, &Call::kernel);
        if (found == launches.end()) return stated_calls(reading, wanted, has_format);
        found->template_arguments = named.template_arguments;
        chosen = found - launches.begin();
    }
    if (launches.empty()) return stated_calls(reading, wanted, has_format);

    for (Call& launch : launches) {
        launch.kernel = choose_overload(reading, launch);
        const auto written = launch.written_templates.list(Tokens::Angles::enclose);
        for (std::size_t index = launch.template_arguments.size(); index < written.size(); ++index) {
            // A constant that is local to the host function means nothing to the device compiler.
            const bool local = std::ranges::any_of(written[index], [&](const Token& token) {
                return token.is_name() && reading.outline.named(token.text).empty() && !token.is_any({"true", "false"});
            });
            const auto number = local ? evaluate(reading.values.of(written[index])) : std::nullopt;
            launch.template_arguments.push_back(number ? fmt::format("{:.0f}", *number) : written[index].spelling());
        }
        read_parameters(reading, launch);
    }
    tell_members_apart(launches);
    follow_swaps(reading, launches);
    tell_elements_apart(launches);
    const std::vector<CopyDoubt> doubts = follow_copies(reading, launches);
    const std::size_t painter = chosen ? *chosen : likeliest_painter(reading, launches);
    choose_picture(reading, launches, painter, has_format);
    reading.scene.own_launch = true;
    const bool runs_all = !reading.scene.has_picture && !chosen;
    std::vector<Call> calls = runs_all ? launches : with_its_inputs(reading, launches, painter);
    note_doubts(reading, calls, doubts);
    if (!chosen && !runs_all) note_other_painters(reading, launches, painter, calls);
    return calls;
}

}  // namespace

void bind_template(const Reading& reading, const Call& call) {
    const auto parameters = call.kernel->template_parameters.list(Tokens::Angles::enclose);
    reading.values.types().aliases.clear();
    for (std::size_t index = 0; index < std::min(parameters.size(), call.template_arguments.size()); ++index) {
        const Token& name = parameters[index][parameters[index].find("=") - 1];
        reading.values.types().aliases[std::string(name.text)] = call.template_arguments[index];
    }
}

std::vector<Call> choose_calls(const Reading& reading, const Settings& settings) {
    const StatedDirectives& directives = reading.directives;
    const std::string& wanted = settings.kernel.empty() ? directives.options.settings.kernel : settings.kernel;
    std::vector<Call> calls = find_calls(reading, wanted, settings.format || directives.stated(&Settings::format));
    refuse_mixed_overloads(reading, calls);
    check_buffers_exist(reading, calls, !wanted.empty());
    check_textures_exist(reading);
    if (!reading.scene.has_picture)
        calls[last_with_output(reading, calls).value_or(calls.size() - 1)].adjustable = true;
    return calls;
}

}  // namespace wf::reader
