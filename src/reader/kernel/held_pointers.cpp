#include "reader/kernel/held_pointers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "reader/kernel/host_launch.hpp"

namespace wf::reader {
namespace {

constexpr std::size_t most_held_pointers = 24;

constexpr std::string_view holding_helper =
    "template <class S> __device__ __forceinline__ S wf_holding(S value, int offset, void* pointer) "
    "{ memcpy(reinterpret_cast<char*>(&value) + offset, &pointer, sizeof pointer); return value; }\n";

/// The `p` of the last `holder.member = p;` before the launch; empty if there is none.
Tokens assigned_pointer(Tokens before, std::string_view holder, std::string_view member) {
    for (std::size_t at = before.size(); at-- > 0;) {
        if (before[at] == holder && before[at + 2] == member && before[at + 3] == "=")
            return right_side(before, at + 4);
    }
    return {};
}

/// The allocated pointers among the values that the struct is made from, as in `Image image{width, height, p}`.
std::vector<Tokens> listed_pointers(const Reading& reading, Tokens before, Tokens passed) {
    std::vector<Tokens> values;
    const auto take_list = [&](Tokens words) {
        const std::size_t open = std::min(words.find("("), words.find("{"));
        if (open < words.size()) values = words.inside(open).list();
    };
    take_list(passed);
    for (std::size_t at = 0; at < before.size() && passed.size() == 1; ++at) {
        if (before[at] == passed[0].text && before[at + 1].is_any({"(", "{", "="}))
            take_list(before.slice(at + 1, before.find(";", at)));
    }
    std::erase_if(values, [&](Tokens value) {
        const std::string name(reading.values.origin_of(value));
        return name.empty() || value.mentions(".") || !is_allocated(reading, {.buffer = name, .argument = value});
    });
    return values;
}

/// Gives each pointer of one struct the host's name for its buffer.
void name_held_buffers(const Reading& reading, const Parameter& holder, bool has_twin, std::span<Parameter> pointers) {
    const Tokens passed = holder.argument;
    const Item* launcher = passed.empty() ? nullptr : reading.outline.function_around(passed.begin());
    const Tokens before = launcher == nullptr ? Tokens() : Tokens(std::span(launcher->body.begin(), passed.begin()));
    const std::vector<Tokens> listed = listed_pointers(reading, before, passed);
    std::string owner(reading.values.origin_of(passed));
    if (owner.empty()) owner = holder.name;
    for (std::size_t index = 0; index < pointers.size(); ++index) {
        Parameter& pointer = pointers[index];
        const std::string member = pointer.name.substr(pointer.name.rfind('.') + 1);
        Tokens given = assigned_pointer(before, passed.back().text, member);
        if (given.empty() && listed.size() == pointers.size()) given = listed[index];
        const std::string_view source = reading.values.origin_of(given);
        pointer.is_null = given.size() == 1 && given[0].is_any({"nullptr", "NULL", "0"});
        if (!source.empty() && !given.mentions(".")) {
            pointer.argument = given;
            pointer.buffer = source;
        } else {
            pointer.buffer = pointers.size() == 1 ? owner : has_twin ? fmt::format("{}.{}", owner, member) : member;
        }
        pointer.host_name = pointer.buffer;
    }
    // Where the host allocates some and never touches the rest, the kernel may well test those for null.
    const auto allocated = [&](const Parameter& it) { return is_allocated(reading, it); };
    if (launcher == nullptr || !listed.empty() || std::ranges::none_of(pointers, allocated)) return;
    for (Parameter& pointer : pointers) {
        const std::string_view path = std::string_view(pointer.name).substr(pointer.name.rfind('.') + 1);
        const auto touches = [&](const Item* it) {
            return !it->on_device && it->tokens.mentions(path.substr(0, path.find('[')));
        };
        pointer.is_null = pointer.is_null || std::ranges::none_of(reading.outline.functions(), touches);
    }
}

void edit_kernel(const Item& kernel, const LaunchSpec& launch, FileEdits& edits) {
    std::string parameters;
    std::string statements;
    for (const Declarator& declarator : kernel.parameter_list()) {
        const std::string name(declarator.name.text);
        std::string value = "wf_given_" + name;
        const std::size_t added = parameters.size();
        for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
            const Binding& argument = launch.arguments[index];
            if (name.empty() || !argument.name.starts_with(name + ".")) continue;
            parameters += fmt::format(", void* wf_held_{} = nullptr", index);
            value = fmt::format("wf_holding({}, {}, wf_held_{})", value, argument.offset, index);
        }
        if (parameters.size() == added) continue;
        edits[kernel.name.file].push_back({declarator.name.begin, declarator.name.end, "wf_given_" + name});
        statements += fmt::format(" [[maybe_unused]] decltype(wf_given_{0}) {0} = {1};", name, value);
    }
    if (parameters.empty()) return;
    const Token& closing = *kernel.parameters.end();
    const Token& opening = *(kernel.body.begin() - 1);
    edits[kernel.name.file].push_back({closing.begin, closing.end, parameters + ")"});
    edits[kernel.name.file].push_back({opening.begin, opening.end, "{" + statements});
}

}  // namespace

void add_held_pointers(const Reading& reading, Call& call) {
    // What a macro spells cannot be edited.
    if (!call.kernel->parameters.end()->macro.empty() || !(call.kernel->body.begin() - 1)->macro.empty()) return;
    const std::vector<Parameter> declared = call.parameters;
    for (const Parameter& holder : declared) {
        const Token& name = holder.declarator.name;
        if (holder.type.pointers > 0 || holder.type.held.size() > most_held_pointers || name.text.empty() ||
            !name.macro.empty())
            continue;
        std::vector<Parameter> pointers;
        for (const ptx::HeldPointer& held : holder.type.held) {
            Parameter& pointer =
                pointers.emplace_back(Parameter{.declarator = holder.declarator,
                                                .type = reading.values.types().of_member(holder.declarator, held.path),
                                                .name = holder.name + held.path,
                                                .argument = holder.argument,
                                                .held_at = held.offset});
            pointer.written = !pointer.type.is_const;
        }
        // Such as a private member, or the table of a class with virtual functions.
        if (std::ranges::any_of(pointers, [](const Parameter& it) { return it.type.pointers == 0; })) continue;
        const bool has_twin = std::ranges::count_if(declared, [&](const Parameter& it) {
                                  return it.type.bytes == holder.type.bytes && it.type.held.size() == pointers.size();
                              }) > 1;
        name_held_buffers(reading, holder, has_twin, pointers);
        std::ranges::move(pointers, std::back_inserter(call.parameters));
    }
}

const Parameter* first_held_by(const Call& call, const Parameter& holder) {
    const auto found = std::ranges::find_if(
        call.parameters, [&](const Parameter& it) { return it.held_at && it.name.starts_with(holder.name + "."); });
    return found == call.parameters.end() ? nullptr : &*found;
}

const Parameter* stepped_by(const Call& call, const Parameter& holder, const Member& field) {
    const bool measures_rows = field.path == ".step" || field.path == ".pitch";
    return measures_rows && !is_real(field.scalar) && holder.type.held.size() == 1 ? first_held_by(call, holder)
                                                                                   : nullptr;
}

void pass_held_pointers(const Reading& reading, const Items& kept, FileEdits& edits) {
    bool any = false;
    for (const Item* kernel : reading.outline.kernels()) {
        const auto launch = std::ranges::find_if(reading.scene.launches, [&](const LaunchSpec& it) {
            return it.kernel.substr(0, it.kernel.find('<')) == kernel->full_name();
        });
        if (launch == reading.scene.launches.end() || !kept.contains(kernel) ||
            launch->arguments.size() == kernel->parameter_list().size())
            continue;
        edit_kernel(*kernel, *launch, edits);
        any = true;
    }
    if (any) reading.scene.prelude += holding_helper;
}

}  // namespace wf::reader
