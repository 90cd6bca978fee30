#include "diagram/excerpt.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "core/text.hpp"
#include "inspect/source/listing.hpp"
#include "lexer/tokens.hpp"

namespace wf::diagram {

std::string printable(std::string_view text) {
    constexpr std::size_t longest = 400;
    std::string line = with_replaced(text.substr(0, longest), "\t", "    ");
    std::erase_if(line, [](char character) { return character >= 0 && character < ' '; });
    return line;
}

std::vector<SourceLine> excerpt_of(const LaunchSequence& sequence, const inspect::BlockHistory& history) {
    const inspect::SourceFile file(sequence.sources.front());
    std::set<int> ran{sequence.launches[history.launch].kernel_line};
    for (const inspect::Phase& phase : history.phases) ran.insert(phase.lines.begin(), phase.lines.end());

    std::set<int> shown;
    for (const int line : ran) {
        const Tokens body = line > 0 && !shown.contains(line) ? file.function_body(line) : Tokens();
        if (body.empty()) continue;
        // The head starts after whatever ends the declaration before it.
        const Token* head = body.begin() - 1;
        while (head != file.tokens().begin() && !(head - 1)->is_any({";", "}", "{"})) --head;
        const int last = body.end() == file.tokens().end() ? body.back().line : body.end()->line;
        for (int number = head->line; number <= last; ++number) shown.insert(number);
    }

    const std::string_view text = file.text();
    std::map<int, std::size_t> comments;
    for (const Token& token : tokenize(text))
        if (token.kind == Token::Kind::comment && token.text.starts_with("//")) comments[token.line] = token.begin;
    const std::vector<std::string_view> lines = split(text, "\n");
    std::vector<SourceLine> excerpt;
    for (const int number : shown) {
        if (std::cmp_greater(number, lines.size())) break;
        const std::string_view line = lines[number - 1];
        const auto comment = comments.find(number);
        const std::size_t cut =
            comment == comments.end()
                ? line.size()
                : std::min(comment->second - static_cast<std::size_t>(line.data() - text.data()), line.size());
        excerpt.push_back({number, printable(line.substr(0, cut)), printable(line.substr(cut))});
    }
    return excerpt;
}

}  // namespace wf::diagram
