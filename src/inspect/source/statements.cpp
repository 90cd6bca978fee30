#include "inspect/source/statements.hpp"

#include <algorithm>

namespace wf::inspect {
namespace {

bool spans_line(Tokens tokens, int line) { return tokens[0].line <= line && line <= tokens.back().line; }

/// What the statement's own braces around the line enclose; nothing if it has none.
Tokens block_around(Tokens statement, int line) {
    if (!statement[0].is_any({"{", "if", "for", "while", "do", "switch"})) return {};
    for (std::size_t at = statement.find("{"); at < statement.size(); at = statement.find("{", statement.after(at)))
        if (spans_line(statement.inside(at), line)) return statement.inside(at);
    return {};
}

}  // namespace

std::size_t statement_end(Tokens tokens, std::size_t at) {
    for (int open_ifs = 0; at < tokens.size();) {
        if (tokens[at].is_any({"if", "for", "while", "switch"})) {
            open_ifs += tokens[at] == "if" ? 1 : 0;
            at = tokens.after(tokens.find("(", at));
            continue;
        }
        at = tokens[at] == "{" ? tokens.after(at) : tokens.find(";", at) + 1;
        if (open_ifs-- == 0 || tokens[at] != "else") break;
        ++at;
    }
    return std::min(at, tokens.size());
}

std::vector<Tokens> statements_around(Tokens body, int line) {
    std::vector<Tokens> chain;
    for (std::size_t at = 0; at < body.size();) {
        const Tokens statement = body.slice(at, statement_end(body, at));
        at += statement.size();
        if (!spans_line(statement, line)) continue;
        // Of several on the line, the last is the one that uses what the others have worked out.
        if (body[at].line == line) continue;
        chain.push_back(statement);
        body = block_around(statement, line);
        at = 0;
    }
    return chain;
}

std::vector<Tokens> loops_around(Tokens body, int line) {
    std::vector<Tokens> loops;
    for (std::size_t at = 0; at < body.size() && body[at].line <= line; ++at) {
        if (!body[at].is_any({"for", "while", "do"})) continue;
        if (const Tokens loop = body.slice(at, statement_end(body, at)); spans_line(loop, line)) loops.push_back(loop);
    }
    return loops;
}

std::vector<Tokens> occurrences(Tokens tokens, std::string_view code) {
    const std::vector<Token> wanted = tokenize(code);
    std::vector<Tokens> found;
    for (std::size_t at = 0; at < tokens.size() && !wanted.empty(); ++at) {
        const Tokens here = tokens.slice(at, at + wanted.size());
        if (std::ranges::equal(here, wanted, {}, &Token::text, &Token::text)) found.push_back(here);
    }
    return found;
}

std::vector<WrittenAssignment> assignments_in(Tokens tokens) {
    std::vector<WrittenAssignment> found;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (!tokens[at].is_name() || tokens[at + 1] != "=" || tokens[at - 1].is_any({".", "->"})) continue;
        std::size_t end = at + 2;
        while (end < tokens.size() && !tokens[end].is_any({",", ";", ")"})) end = tokens.after(end);
        if (end > at + 2) found.push_back({&tokens[at], tokens.slice(at + 2, end)});
    }
    return found;
}

Tokens unbracketed(Tokens expression) {
    while (expression[0] == "(" && expression.after(0) == expression.size()) expression = expression.inside(0);
    return expression;
}

}  // namespace wf::inspect
