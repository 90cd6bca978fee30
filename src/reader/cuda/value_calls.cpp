#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "reader/cuda/values.hpp"

// Values and pointers on their way from one function to another.

namespace wf::reader {

std::size_t opening_around(Tokens tokens, std::size_t at) {
    constexpr std::size_t furthest = 400;
    for (std::size_t back = 1; back <= at && back < furthest; ++back) {
        if (tokens.after(at - back) > at) return at - back;
    }
    return tokens.size() + 1;
}

bool Values::is_passed_by_reference(Tokens tokens, std::size_t at) const {
    if (!tokens[at - 1].is_any({"(", ","}) || !tokens[at + 1].is_any({")", ","})) return false;
    const std::size_t open = opening_around(tokens, at);
    const std::size_t index = tokens.slice(open + 1, at + 1).list().size() - 1;
    return std::ranges::any_of(outline_.named(tokens[open - 1].text), [&](const Item* function) {
        const auto parameters = function->parameter_list();
        return index < parameters.size() && parameters[index].reference && !parameters[index].is_const();
    });
}

Expression Values::set_by_callee(Tokens tokens, std::size_t at) {
    const std::size_t start = tokens[at - 1] == "&" ? at - 1 : at;
    if (!tokens[start - 1].is_any({"(", ","}) || !tokens[at + 1].is_any({")", ","})) return {};
    const std::size_t open = opening_around(tokens, at);
    const std::size_t index = tokens.slice(open + 1, at + 1).list().size() - 1;
    for (const Item* function : outline_.named(tokens[open - 1].text)) {
        const auto parameters = function->parameter_list();
        if (index >= parameters.size() || (start == at && !parameters[index].reference)) continue;
        const Tokens body = function->body;
        if (!afford(body.size())) return {};
        for (std::size_t word = 0; word < body.size(); word = body.after(word)) {
            const std::size_t first = word - (at - start);
            if (body[word] == parameters[index].name.text && body[word + 1] == "=" &&
                (start == at || body[first] == "*") && (first == 0 || body[first - 1].is_any({";", "}"}))) {
                // Only a default is of use, and following what a loader stores would cost much for nothing.
                const Tokens stored = right_side(body, word + 2);
                if (std::ranges::any_of(stored, &Token::is_name)) return {};
                return converted(of(stored), parameters[index].type.back());
            }
        }
    }
    return {};
}

Expression Values::passed_in(const Path& path, const Item& function) {
    const auto parameters = function.parameter_list();
    const auto found = std::ranges::find_if(parameters, [&](const Declarator& it) { return it.name == path[0]; });
    if (found == parameters.end()) return {};
    const auto index = static_cast<std::size_t>(found - parameters.begin());
    const Item* type = outline_.owner(function);
    const bool constructs = type != nullptr && type->name == function.name.text;
    auto calls = constructs ? constructions(*type) : calls_of(function.name.text);
    if (constructs) std::erase_if(calls, [&](const auto& arguments) { return !function.accepts(arguments.size()); });
    if (calls.size() > 1) ++changing_names_met_;
    for (const std::vector<Tokens>& arguments : calls) {
        const Tokens argument = index < arguments.size() ? arguments[index] : found->initializer;
        Expression value;
        if (path.size() > 1 && argument.back().is_name()) {
            ++depth_;
            value = named(fmt::format("{}.{}", argument.back().text, fmt::join(path.begin() + 1, path.end(), ".")),
                          argument.begin());
            --depth_;
        } else {
            value = component(converted(of(argument), found->type.back()), path);
        }
        if (value.known()) return value;
    }
    return {};
}

Values::Calls Values::calls_of(std::string_view function) {
    if (const auto known = calls_.find(function); known != calls_.end())
        return afford(lookup_cost * known->second.size()) ? known->second : Calls();
    if (!afford(all_.size())) return {};
    Calls& calls = calls_[std::string(function)];
    for (std::size_t at = 0; at < all_.size(); ++at) {
        if (all_[at] != function) continue;
        const std::size_t open = all_.after_angles(at + 1);
        const Item* caller = outline_.function_around(&all_[at]);
        if (all_[open] == "(" && caller != nullptr && &all_[at] >= caller->body.begin()) {
            calls.push_back(all_.inside(open).list());
        }
    }
    return calls;
}

std::string_view Values::origin_of(Tokens pointer) {
    std::string_view name;
    for (int hops = 0; hops < max_lookup_depth && !pointer.empty(); ++hops) {
        const Tokens base = pointer.slice(0, std::min(pointer.find("+"), pointer.find("[")));
        for (std::size_t at = 0; at < base.size(); ++at) {
            // In `image.ptr<uchar4>()`, neither the method nor the type is the pointer's name.
            const std::size_t next = base.after_angles(at + 1);
            if (base[at].is_name() && base[next] != "(") name = base[at].text;
            at = next - 1;
        }
        const Item* function = outline_.function_around(pointer.begin());
        if (function == nullptr) break;
        const auto parameters = function->parameter_list();
        const auto found = std::ranges::find_if(parameters, [&](const Declarator& it) { return it.name == name; });
        const auto index = static_cast<std::size_t>(found - parameters.begin());
        if (found == parameters.end()) break;
        const auto calls = calls_of(function->name.text);
        pointer = !calls.empty() && index < calls[0].size() ? calls[0][index] : Tokens();
    }
    return name;
}

}  // namespace wf::reader
