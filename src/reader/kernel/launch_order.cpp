#include "reader/kernel/launch_order.hpp"

#include <algorithm>
#include <map>

#include "reader/host/arithmetic.hpp"

namespace wf::reader {
namespace {

constexpr std::size_t most_sites = 6;

/// Two places in one function, in the order of the source.
struct Parting {
    Tokens body;
    const Token* first;
    const Token* second;
};

/// Where the ways to two launches part.
std::optional<Parting> parting_of(const Outline& outline, const Sites& one, const Sites& other) {
    const auto [mine, theirs] = std::ranges::mismatch(one, other);
    if (mine == one.end() || theirs == other.end()) return std::nullopt;
    const Item* function = outline.function_around(*mine);
    if (function == nullptr || function != outline.function_around(*theirs)) return std::nullopt;
    return Parting{function->body, std::min(*mine, *theirs), std::max(*mine, *theirs)};
}

/// The statement of the block that holds the token.
Tokens statement_with(Tokens block, const Token* token) {
    for (std::size_t at = 0, end = 0; at < block.size(); at = end) {
        end = after_statement(block, at);
        if (block.begin() + end > token) return block.slice(at, end);
    }
    return {};
}

}  // namespace

CallOrder::CallOrder(const Outline& outline) : outline_(outline) {
    for (const Item* function : outline.functions()) {
        const Tokens body = function->on_device ? Tokens() : function->body;
        for (std::size_t at = 0; at < body.size(); ++at) {
            if (body[at].is_name() && body[at + 1] == "(" && function->name != body[at].text)
                first_calls_.emplace(body[at].text, &body[at]);
        }
    }
}

Sites CallOrder::sites_of(const Token* place) const {
    Sites sites{place};
    while (sites.size() < most_sites) {
        const Item* function = outline_.function_around(sites.front());
        const auto call = function == nullptr ? first_calls_.end() : first_calls_.find(function->name.text);
        if (call == first_calls_.end()) break;
        sites.insert(sites.begin(), call->second);
    }
    return sites;
}

void put_in_host_order(const Outline& outline, std::vector<Call>& launches) {
    const CallOrder order(outline);
    for (Call& launch : launches) launch.sites = order.sites_of(launch.configuration[0].begin());
    const auto root = [&](const Call& it) { return outline.function_around(it.sites.front()); };
    if (std::ranges::all_of(launches, [&](const Call& it) { return root(it) == root(launches.front()); }))
        std::ranges::stable_sort(launches, {}, &Call::sites);
}

bool are_alternatives(const Outline& outline, const Sites& one, const Sites& other) {
    const auto parting = parting_of(outline, one, other);
    if (!parting) return false;
    const auto [body, first, second] = *parting;
    const Tokens between(std::span(first, second));
    Tokens block = body;
    for (int depth = 0; depth < max_nesting; ++depth) {
        const Tokens statement = statement_with(block, first);
        if (statement.empty() || statement.end() <= second) return false;
        if (statement[0] == "switch")
            return between.mentions("break") && (between.mentions("case") || between.mentions("default"));
        if (statement[0] == "{" || statement[0] == "try") {
            block = statement.inside(statement.find("{"));
        } else if (statement[0] == "if") {
            const Tokens rest = statement.slice(statement.after(1));
            const std::size_t otherwise = after_statement(rest, 0);
            if (first < rest.begin() + otherwise && second > rest.begin() + otherwise) return true;
            block = first < rest.begin() + otherwise ? rest.slice(0, otherwise) : rest.slice(otherwise + 1);
        } else {
            return false;
        }
    }
    return false;
}

bool is_cleared_between(const Reading& reading, std::string_view buffer, const Call& earlier, const Call& later) {
    const auto parting = parting_of(reading.outline, earlier.sites, later.sites);
    const Tokens between = parting ? Tokens(std::span(parting->first, parting->second)) : Tokens();
    for (std::size_t at = 0; at < between.size(); ++at) {
        if (between[at] != "cudaMemset") continue;
        const std::vector<Tokens> arguments = between.inside(at + 1).list();
        // With an offset, it clears only a part.
        if (arguments.size() == 3 && arguments[0].size() == 1 &&
            reading.values.origin_of(arguments[0]) == host_variable(buffer))
            return true;
    }
    return false;
}

}  // namespace wf::reader
