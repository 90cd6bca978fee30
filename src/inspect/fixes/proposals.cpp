#include "inspect/fixes/proposals.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "inspect/fixes/writing.hpp"
#include "inspect/source/statements.hpp"

namespace wf::inspect::propose {
namespace {

constexpr std::string_view barrier_code = "__syncthreads();";

std::vector<Tokens> statements_at(const SourceFile& source, int line) {
    return statements_around(source.function_body(line), line);
}

/// The line's innermost statement, without the `if` or `for` that it is the body of.
Tokens plain_statement(const SourceFile& source, int line) {
    const std::vector<Tokens> chain = statements_at(source, line);
    Tokens statement = chain.empty() ? Tokens() : chain.back();
    while (statement[0].is_any({"if", "for", "while"})) statement = statement.slice(statement.after(1));
    return statement.slice(0, statement.find(";"));
}

/// The name, number or bracket there, with the calls, subscripts and members that follow it.
Tokens operand_at(Tokens tokens, std::size_t at) {
    std::size_t end = tokens.after(at);
    while (tokens[end].is_any({"(", "[", ".", "->"})) end = tokens[end].reach > 0 ? tokens.after(end) : end + 2;
    return tokens.slice(at, end);
}

/// The arithmetic that ends just before `end`.
Tokens operand_before(Tokens tokens, std::size_t end) {
    std::size_t at = end;
    for (int depth = 0; at > 0; --at) {
        const Token& token = tokens[at - 1];
        depth += token.is_any({")", "]"}) ? 1 : token.is_any({"(", "["}) ? -1 : 0;
        if (depth < 0 || (depth == 0 && token.is_any({"&&", "||", "?", ":", "=", ",", ";", "{", "}", "return"}))) break;
    }
    return tokens.slice(at, end);
}

/// The variables and parameters, up to the end of `body`, that are declared with an unsigned type.
std::set<std::string_view> unsigned_names(Tokens file, Tokens body) {
    std::set<std::string_view> names{"threadIdx", "blockIdx"};
    const Tokens tokens(std::span(file.begin(), body.end()));
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (!tokens[at].is_any({"unsigned", "size_t", "uint", "uint32_t", "uint64_t", "auto"})) continue;
        std::size_t name = at + 1;
        while (tokens[name].is_any({"int", "long", "const"})) ++name;
        if (!tokens[name].is_name() || tokens[name].is_any({"char", "short"})) continue;
        for (; name < tokens.size() && !tokens[name].is_any({";", ")", "{"}); name = tokens.after(name))
            if (!tokens[name - 1].is_any({"=", "+", "-", "*", "/", "."}) &&
                tokens[name + 1].is_any({"=", ",", ";", ")"}))
                names.insert(tokens[name].text);
    }
    return names;
}

bool names_byte(Tokens type) {
    const std::string name = spell(type);
    return name == "unsigned char" || name == "uchar" || name == "uint8_t" || name == "std::uint8_t" || name == "char";
}

std::vector<Tokens> cast_to_bytes(Tokens statement) {
    std::vector<Tokens> values;
    for (std::size_t at = 0; at < statement.size(); ++at) {
        if (statement[at] == "(" && names_byte(statement.inside(at)))
            values.push_back(operand_at(statement, statement.after(at)));
        const std::size_t open = statement.after_angles(at + 1);
        if (statement[at] == "static_cast" && names_byte(statement.slice(at + 2, open - 1)))
            values.push_back(statement.inside(open));
    }
    return values;
}

}  // namespace

std::vector<Proposal> barrier_between(const SourceFile& source, int earlier, int later) {
    // The outermost that starts after the write is the likeliest to be reached by every thread.
    for (const Tokens statement : statements_at(source, later))
        if (statement[0].line > earlier) return {{{statement_before(source, statement, barrier_code)}}};
    return {};
}

std::vector<Proposal> barrier_after(const SourceFile& source, int line) {
    std::vector<Proposal> proposals;
    const std::vector<Tokens> chain = statements_at(source, line);
    // The outermost is the loop itself.
    for (const Tokens statement : chain | std::views::drop(1))
        proposals.push_back({{statement_after(source, statement, barrier_code)}});
    return proposals;
}

std::vector<Proposal> atomic_update(const SourceFile& source, int line) {
    const Tokens statement = plain_statement(source, line);
    const std::size_t plus = statement.find("+=");
    const Tokens place = statement[0] == "++"       ? statement.slice(1)
                         : statement.back() == "++" ? statement.slice(0, statement.size() - 1)
                         : plus < statement.size()  ? statement.slice(0, plus)
                                                    : Tokens();
    if (place.empty()) return {};
    const std::string code = fmt::format("atomicAdd(&{}, {})", spell(unbracketed(place)),
                                         plus < statement.size() ? spell(statement.slice(plus + 1)) : "1");
    return {{{in_place_of(statement, code)}, fmt::format("Threads that update one place must take turns: {}.", code)}};
}

std::vector<Proposal> first_value(const SourceFile& source, int line, std::string_view variable) {
    const std::vector<Tokens> mentions = occurrences(source.function_body(line), variable);
    if (mentions.empty() || !mentions[0].end()->is_any({";", ","})) return {};
    return {{{in_place_of(mentions[0], fmt::format("{} = 0", variable))},
             fmt::format("Give it a value where it is declared: {} = 0.", variable)}};
}

std::vector<Proposal> signed_tests(const SourceFile& source, int line) {
    const Tokens body = source.function_body(line);
    if (body.empty()) return {};
    const std::set<std::string_view> names = unsigned_names(source.tokens(), body);
    Proposal proposal{.fix = "Compare it as a signed number, with (int), or declare the coordinates as int."};
    for (std::size_t at = 0; at < body.size(); ++at) {
        const bool tests = body[at].is_any({">=", "<"}) && body[at + 1] == "0";
        if (!tests && (body[at] != "," || body[at + 1] != "0" || body[at + 2] != ")")) continue;
        const Tokens value = operand_before(body, at);
        if (value.empty() || (!tests && value.begin()[-2] != "max") ||
            std::ranges::none_of(value, [&](const Token& token) { return names.contains(token.text); }))
            continue;
        proposal.replacements.push_back(in_place_of(value, "(int)" + as_operand(value)));
        if (proposal.cause.empty())
            proposal.cause = fmt::format(
                "On line {}, {} is unsigned, so it is never below 0: one less than 0 is a huge number instead.",
                value[0].line, spell(value));
    }
    if (proposal.replacements.empty()) return {};
    return {std::move(proposal)};
}

std::vector<Proposal> ordered_test(const SourceFile& source, int line) {
    const std::vector<Tokens> tests = occurrences(source.statement(line), "!=");
    if (tests.size() != 1) return {};
    return {{{in_place_of(tests[0], "<")}}};
}

std::vector<Proposal> real_division(const SourceFile& source, int line) {
    std::vector<Proposal> proposals;
    Proposal all;
    const Tokens tokens = source.line(line);
    for (std::size_t at = 0; at + 1 < tokens.size(); ++at) {
        if (tokens[at] != "/" || tokens[at + 1].kind == Token::Kind::number) continue;
        all.replacements.push_back({tokens[at + 1].begin, tokens[at + 1].begin, "(float)"});
        proposals.push_back({{all.replacements.back()}});
    }
    if (proposals.size() > 1) proposals.push_back(std::move(all));
    return proposals;
}

std::vector<Proposal> wider_sums(const SourceFile& source, const std::set<int>& lines) {
    std::map<const Token*, Tokens> types;
    for (const int line : lines) {
        const Tokens tokens = source.line(line);
        const Tokens body = source.function_body(line);
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            if (!tokens[at].is_name() || tokens[at - 1] == ".") continue;
            const std::vector<Tokens> mentions = occurrences(body, tokens[at].text);
            if (mentions.empty()) continue;
            const bool grows =
                tokens[at + 1] == "+=" || (tokens[at + 1] == "=" && tokens[at + 2].text == tokens[at].text);
            // A sum that is declared as one is cut short only where it is used.
            const Tokens rest(std::span(mentions[0].end(), body.end()));
            if (!grows && (rest[0] != "=" || rest.find("+") >= std::min(rest.find(","), rest.find(";")))) continue;
            const Token* first = mentions[0].begin();
            while (first != body.begin() && !first[-1].is_any({";", "{", "}"})) --first;
            const Token* name = first;
            while (name != mentions[0].begin() && name[1].is_name()) ++name;
            const Tokens type(std::span(first, name));
            const auto is_wide = [](const Token& word) { return word.is_any({"int", "float", "double"}); };
            if (!type.empty() && std::ranges::none_of(type, is_wide)) types[first] = type;
        }
    }
    Proposal proposal;
    for (const auto& [first, type] : types) proposal.replacements.push_back(in_place_of(type, "int"));
    if (proposal.replacements.empty()) return {};
    return {std::move(proposal)};
}

std::vector<Tokens> narrowed_values(const SourceFile& source, const std::set<int>& lines, unsigned channels) {
    std::vector<Tokens> values;
    for (const int line : lines) {
        const Tokens statement = plain_statement(source, line);
        const Tokens assigned = statement.slice(statement[0] == "return" ? 1 : statement.find("=") + 1);
        const bool makes_pixel = assigned[0].is_any({"make_uchar3", "make_uchar4"});
        std::vector<Tokens> parts = makes_pixel ? assigned.inside(1).list() : std::vector{assigned};
        parts.resize(std::min<std::size_t>(parts.size(), 3));
        for (std::size_t channel = 0; channel < parts.size(); ++channel) {
            Tokens part = parts[channel];
            while (part.find("=") < part.size()) part = part.slice(part.find("=") + 1);
            if (makes_pixel && channels != 0 && (channels >> channel & 1) == 0) continue;
            const std::vector<Tokens> cast = cast_to_bytes(part);
            for (const Tokens value : cast.empty() ? std::vector{part} : cast)
                if (std::ranges::any_of(value, &Token::is_name) && value.find(",") == value.size())
                    values.push_back(value);
        }
    }
    return values;
}

}  // namespace wf::inspect::propose
