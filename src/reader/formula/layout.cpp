#include "reader/formula/layout.hpp"

#include <algorithm>

#include "core/text.hpp"

namespace wf::reader {

std::string wrapped_statement(std::string_view statement) {
    constexpr std::size_t widest = 72;
    const std::size_t indent = statement.find_first_not_of(' ');
    std::string done;
    std::string line(statement);
    while (line.size() > widest) {
        // The break goes at the loosest operator, where the reader would pause.
        std::size_t best = 0;
        int loosest = 0;
        int depth = 0;
        for (std::size_t at = 0; at < widest; ++at) {
            depth += line[at] == '(' ? 1 : line[at] == ')' ? -1 : 0;
            const std::size_t rank = std::string_view(":?|&,+-*/").find(line[at]);
            if (rank == std::string_view::npos || line[at + 1] != ' ' || at < indent + 16) continue;
            const int tightness = 4 * depth + (rank < 4 ? 0 : rank < 5 ? 1 : rank < 7 ? 2 : 3);
            if (best > 0 && tightness > loosest) continue;
            best = at + 1;
            loosest = tightness;
        }
        // Rather than break within brackets, give the value a line of its own.
        const std::size_t value = done.empty() ? line.find(" = ") : std::string::npos;
        if (loosest >= 4 && value < line.find('(') && indent + 8 + line.size() - (value + 3) <= widest)
            best = value + 2;
        if (best == 0) break;
        done += line.substr(0, best) + "\n";
        line.replace(0, best + 1, indent + 8, ' ');
    }
    return done + line;
}

std::string copied_comment(std::string_view comment) {
    std::string text(comment);
    std::erase_if(text, [](char byte) { return byte == '@' || byte == '\\' || (byte >= 0 && byte < ' '); });
    return trim(text).empty() ? "" : "// " + std::string(trim(text));
}

}  // namespace wf::reader
