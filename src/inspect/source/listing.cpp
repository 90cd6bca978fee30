#include "inspect/source/listing.hpp"

#include <algorithm>

namespace wf::inspect {

SourceFile::SourceFile(const SourceText& source)
    : name_(source.name), kind_(source.kind), text_(normalized(source.text)) {
    std::vector<Token> all = tokenize(text_);
    std::erase_if(all, [](const Token& token) { return token.kind == Token::Kind::comment; });
    const Tokens view(all);
    const auto is_number = [&](std::size_t index) { return view[index].kind == Token::Kind::number; };
    bool in_directive = false;
    for (std::size_t at = 0; at < view.size(); ++at) {
        if (view[at].starts_line) in_directive = view[at] == "#";
        if (!in_directive) tokens_.push_back(view[at]);
        if (in_directive && view[at] == "define" && is_number(at + 2) && view[at + 3].line != view[at].line)
            constants_.emplace(view[at + 1].text, view[at + 2].text);
        if (view[at].is_any({"const", "constexpr"}) && view[at + 3] == "=" && is_number(at + 4) && view[at + 5] == ";")
            constants_.emplace(view[at + 2].text, view[at + 4].text);
    }
    // Both sides of an `#if` may open a bracket. Then no bracket is trusted to reach its partner.
    if (match_brackets(tokens_).token != nullptr)
        for (Token& token : tokens_) token.reach = 0;
}

Tokens SourceFile::line(int number) const {
    const auto found = std::ranges::equal_range(tokens_, number, {}, &Token::line);
    return std::span(found.begin(), found.end());
}

Tokens SourceFile::statement(int number) const {
    const Tokens own = line(number);
    if (own.empty()) return own;
    const Token* begin = own.begin();
    const Token* end = own.end();
    while (begin != tokens_.data() && !begin[-1].is_any({";", "{", "}", ")", "else", "do"})) --begin;
    const auto complete = [&] {
        const Tokens so_far(std::span(begin, end));
        if (std::count(begin, end, "(") > std::count(begin, end, ")")) return false;
        return end[-1].is_any({";", "{", "}", "else"}) || (end[-1] == ")" && has_control_keyword(so_far));
    };
    constexpr std::ptrdiff_t longest = 400;
    while (end != tokens_.data() + tokens_.size() && end - begin < longest && !complete()) ++end;
    return std::span(begin, end);
}

Tokens SourceFile::function_body(int line) const {
    const Tokens all = tokens();
    for (std::size_t at = 1; at < all.size(); ++at)
        if (all[at] == "{" && all[at - 1].is_any({")", "const"}) && all[at + all[at].reach].line >= line)
            return all.inside(at);
    return {};
}

Listing::Listing(const LaunchSequence& sequence) {
    for (const SourceText& source : sequence.sources) files_.emplace_back(source);
}

const SourceFile* Listing::file_of(const ptx::Module& module, ptx::Position position) const {
    const auto path = module.files.find(position.file);
    if (path == module.files.end()) return nullptr;
    const auto found = std::ranges::find_if(files_, [&](const SourceFile& file) {
        return path->second == file.name() || path->second.ends_with("/" + file.name());
    });
    return found == files_.end() ? nullptr : &*found;
}

bool Listing::is_users(const ptx::Module& module, ptx::Position position) const {
    const SourceFile* file = file_of(module, position);
    return file != nullptr && file->kind() != SourceText::Kind::generated;
}

bool has_control_keyword(Tokens tokens) {
    return std::ranges::any_of(tokens,
                               [](const Token& token) { return token.is_any({"if", "for", "while", "switch"}); });
}

std::string spell(Tokens tokens) {
    std::string text;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (at > 0 && tokens[at].begin > tokens[at - 1].end) text += ' ';
        text += tokens[at].text;
    }
    return text;
}

}  // namespace wf::inspect
