#include "editor/known_names.hpp"

#include <algorithm>

#include "core/resources.hpp"
#include "core/text.hpp"

namespace wf::ui {
namespace {

/// These run every frame, so they look no farther than any name or call is likely to be long.
constexpr std::size_t longest_name = 200;
constexpr std::size_t longest_call = 2000;

std::string_view without_underscores(std::string_view name) {
    return name.substr(std::min(name.find_first_not_of('_'), name.size()));
}

}  // namespace

KnownNames cuda_names() {
    static const std::vector<KnownName> names = [] {
        std::vector<KnownName> read;
        for (const std::string_view line : split(resource("assets/cuda_names.txt"), "\n")) {
            if (line.empty() || line.starts_with('#')) continue;
            const std::string_view head = line.substr(0, line.find(':'));
            const std::size_t open = head.find('(');
            KnownName& known = read.emplace_back();
            known.name = head.substr(0, open);
            if (open != std::string_view::npos) known.parameters = head.substr(open + 1, head.size() - open - 2);
            known.help = trim(line.substr(head.size() + 1));
        }
        return read;
    }();
    return names;
}

TextSpan name_at(const TextModel& model, Highlighter& highlighter, std::size_t offset) {
    const std::string& text = model.text();
    const auto in_name = [&](std::size_t at) {
        if (at >= text.size() || (!is_word_byte(text[at]) && text[at] != '.')) return false;
        const Syntax syntax = highlighter.at(model, at);
        return syntax != Syntax::number && syntax != Syntax::string && syntax != Syntax::comment &&
               syntax != Syntax::directive;
    };
    TextSpan name{offset, offset};
    if (!in_name(offset)) return name;
    while (name.size() < longest_name && in_name(name.begin - 1)) --name.begin;
    while (name.size() < longest_name && in_name(name.end)) ++name.end;
    return name;
}

const KnownName* find_name(KnownNames names, std::string_view name) {
    const auto found = std::ranges::find(names, name, &KnownName::name);
    return found == names.end() ? nullptr : &*found;
}

std::vector<KnownName> completions(KnownNames names, std::string_view typed) {
    const std::string wanted = lowercase(typed);
    std::vector<KnownName> found;
    std::ranges::copy_if(names, std::back_inserter(found), [&](const KnownName& known) {
        const std::string name = lowercase(known.name);
        return name.starts_with(wanted) || without_underscores(name).starts_with(wanted);
    });
    std::ranges::stable_sort(found, {}, [&](const KnownName& known) {
        return known.name == typed ? 0 : known.name.starts_with(typed) ? 1 : 2;
    });
    return found;
}

void complete(TextModel& model, TextSpan typed, const KnownName& name) {
    std::string text = name.name;
    const bool has_bracket = std::string_view(model.text()).substr(typed.end).starts_with('(');
    if (name.parameters && !has_bracket) text += name.parameters->empty() ? "()" : "(";
    model.replace(typed, text, Selection::at(typed.begin + text.size()));
}

std::optional<NameHelp> help_at_caret(const TextModel& model, Highlighter& highlighter, KnownNames names) {
    const auto known_at = [&](std::size_t offset) {
        const TextSpan name = name_at(model, highlighter, offset);
        return name.empty() ? nullptr : find_name(names, model.text(name));
    };
    const std::size_t caret = model.selection().caret;
    if (const KnownName* name = known_at(caret - 1)) return NameHelp{name, std::nullopt};

    // A formula's call ends with its line.
    const std::size_t first = std::max(highlighter.language() == Language::formula ? model.line_at(caret).begin : 0,
                                       caret - std::min(caret, longest_call));
    std::size_t commas = 0;
    int depth = 0;
    for (std::size_t at = caret; at-- > first;) {
        if (highlighter.at(model, at) != Syntax::sign) continue;
        const char byte = model.text()[at];
        if (byte == ';' || byte == '{' || byte == '}') break;
        if (byte == ',' && depth == 0) ++commas;
        if (byte == ')' || byte == ']') ++depth;
        if (byte != '(' && byte != '[') continue;
        if (depth > 0) {
            --depth;
            continue;
        }
        const KnownName* name = byte == '(' ? known_at(at - 1) : nullptr;
        if (name != nullptr && name->parameters) return NameHelp{name, commas};
        commas = 0;
    }
    return std::nullopt;
}

}  // namespace wf::ui
