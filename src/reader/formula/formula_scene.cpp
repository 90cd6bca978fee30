#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "core/text.hpp"
#include "reader/formula/formula.hpp"
#include "reader/formula/formula_parser.hpp"
#include "reader/formula/layout.hpp"
#include "reader/formula/translator.hpp"

namespace wf::reader {
namespace {

/// Lays out a sheet's code: its controls, its functions, and a field.
class FieldWriter {
  public:
    explicit FieldWriter(std::string_view text)
        : sheet_(read_sheet(text)), translator_(sheet_), drawn_(drawn_value()) {}

    Formula formula() {
        Formula formula{.colour = drawn_.type == FormulaTerm::Type::colour, .notes = sheet_.notes};
        for (std::size_t index = 0; index < sheet_.entries.size(); ++index) {
            const SheetEntry& entry = sheet_.entries[index];
            if (entry.is_control()) formula.sliders.push_back(entry.name());
            if (!entry.has_line()) continue;
            SheetLine& line = formula.lines.emplace_back(entry.line.about);
            line.drawn = index == sheet_.drawn;
            if (const auto alone = shown_alone(index)) line.alone = alone->text;
        }
        return formula;
    }

    std::string file() const {
        const bool several = sheet_.entries.size() > 1 && sheet_.entries[1].has_line();
        const std::string controls = control_declarations();
        return (several && !controls.empty() ? "\n" : "") + controls + field("field", drawn_, sheet_.drawn, {});
    }

    std::string field_alone(std::string_view name) {
        const auto index = sheet_.find(name);
        const auto alone = index ? shown_alone(*index) : std::nullopt;
        return alone ? field(alone_field_name, alone->value, std::nullopt, all_needs(drawn_)) : "";
    }

  private:
    struct Shown {
        std::string text;
        Translation value;
    };

    /// `text` is ours, so its mistakes are laid at the entry's name.
    Translation translated(const std::string& text, const SheetEntry& entry) {
        std::vector<FormulaToken> tokens = formula_tokens(text);
        std::erase_if(tokens, [](const FormulaToken& token) { return token.kind == FormulaToken::Kind::comment; });
        FormulaNode node = parse_formula_value(tokens, {}, sheet_).node;
        node.at = entry.line.first;
        return translator_.result(node);
    }

    Translation drawn_value() {
        const SheetEntry& entry = sheet_.entries[sheet_.drawn];
        if (entry.kind() == SheetLine::Kind::value) return translator_.result(entry.value);
        if (entry.kind() != SheetLine::Kind::function) return translated(entry.name(), entry);
        return translated(fmt::format("{}({})", entry.name(), fmt::join(entry.line.about.parameters, ", ")), entry);
    }

    /// The function's calls that make sense outside their place, and then calls with the pixel's coordinates.
    std::vector<std::string> calls_to_show(std::size_t function) const {
        std::vector<std::string> calls;
        for (const SheetEntry& entry : sheet_.entries) {
            for_each_node(entry.value, [&](const FormulaNode& node) {
                if (node.kind != FormulaNode::Kind::entry_call || node.entry != function || !calls.empty()) return;
                bool local = false;
                for_each_node(node, [&](const FormulaNode& part) { local |= part.kind == FormulaNode::Kind::local; });
                if (!local) calls.push_back(sheet_.text.substr(node.at.begin, node.end - node.at.begin));
            });
        }
        const SheetEntry& entry = sheet_.entries[function];
        const std::vector<std::string>& parameters = entry.line.about.parameters;
        const bool names_inputs = std::ranges::any_of(parameters, is_formula_variable);
        std::vector<std::string> arguments;
        for (const std::string& parameter : parameters) {
            const std::size_t place = arguments.size();
            arguments.push_back(is_formula_variable(parameter) ? parameter
                                : names_inputs || place > 2    ? "1"
                                                               : std::string(1, "xyt"[place]));
        }
        calls.push_back(fmt::format("{}({})", entry.name(), fmt::join(arguments, ", ")));
        if (parameters.size() == 1) calls.push_back(entry.name() + "((0, 0))");
        return calls;
    }

    std::optional<Shown> shown_alone(std::size_t index) {
        const SheetEntry& entry = sheet_.entries[index];
        std::vector<std::string> texts;
        if (entry.kind() == SheetLine::Kind::function) texts = calls_to_show(index);
        if (entry.kind() == SheetLine::Kind::definition) {
            const bool point = translator_.definition(index).type == FormulaTerm::Type::point;
            texts = {point ? fmt::format("dist({})", entry.name()) : entry.name()};
        }
        for (const std::string& text : texts) {
            try {
                return Shown{text, translated(text, entry)};
            } catch (const SceneError&) {
                continue;  // The function takes or gives a point.
            }
        }
        return std::nullopt;
    }

    static std::string comment_lines(const SheetEntry& entry, std::string_view indent, bool with_help) {
        std::vector<std::string> comments = entry.line.heading;
        if (with_help) comments.push_back(entry.line.about.help);
        std::string text;
        for (const std::string& comment : comments) {
            if (const std::string line = copied_comment(comment); !line.empty())
                text += fmt::format("{}{}\n", indent, line);
        }
        return text;
    }

    std::string control_declarations() const {
        std::string text;
        for (std::size_t index = 0; index < sheet_.entries.size(); ++index) {
            const SheetEntry& entry = sheet_.entries[index];
            if (!entry.is_control()) continue;
            const auto number = [&](std::size_t part) {
                return float_literal(static_cast<float>(entry.initial[part]));
            };
            const std::string& name = translator_.name(index);
            std::string declaration = fmt::format("float {} = {}", name, number(0));
            std::string comment = entry.range ? " @range " + to_string(*entry.range) : "";
            if (entry.type == Scalar::i32) declaration = fmt::format("int {} = {:.0f}", name, entry.initial[0]);
            if (entry.type == Scalar::boolean) declaration = fmt::format("bool {} = {}", name, entry.initial[0] != 0);
            if (entry.kind() == SheetLine::Kind::point) {
                declaration = fmt::format("float2 {} = {{{}, {}}}", name, number(0), number(1));
                comment = " @point";
            }
            if (const std::string help = copied_comment(entry.line.about.help); !help.empty())
                comment += help.substr(2);
            text += fmt::format("{}__constant__ {};{}{}\n", comment_lines(entry, "", false), declaration,
                                comment.empty() ? "" : "  //", comment);
        }
        return text;
    }

    /// With the needs of the definitions that it reads, and of those that they read.
    FormulaNeeds all_needs(const Translation& value) const {
        std::set<std::size_t> used = value.needs.definitions;
        for (auto index = sheet_.order.rbegin(); index != sheet_.order.rend(); ++index) {
            if (!used.contains(*index)) continue;
            const std::set<std::size_t>& others = translator_.definition(*index).needs.definitions;
            used.insert(others.begin(), others.end());
        }
        FormulaNeeds needs;
        for (const std::size_t index : used) needs.add(translator_.definition(index).needs);
        needs.add(value.needs);
        return needs;
    }

    static std::string constant_lines(const FormulaNeeds& needs) {
        return std::string(needs.variables.contains("pi") ? "    const float pi = 3.14159265f;\n" : "") +
               (needs.variables.contains("e") ? "    const float e = 2.71828183f;\n" : "");
    }

    /// `start` is `return` or the left side of a declaration.
    static std::string statements(const Translation& value, std::string_view start) {
        std::string text;
        for (const std::string& line : value.loops) text += wrapped_statement("    " + line) + "\n";
        if (value.expression.empty()) return text;
        return text + wrapped_statement(fmt::format("    {} {};", start, value.expression)) + "\n";
    }

    static std::string head(const Translation& value, std::string_view name,
                            const std::vector<std::string>& parameters) {
        return wrapped_statement(
            fmt::format("__device__ {} {}({}) {{", cuda_type(value.type), name, fmt::join(parameters, ", ")));
    }

    /// A field that returns the value, after the functions that it needs and that are not `written` already.
    std::string field(std::string_view name, const Translation& value, std::optional<std::size_t> line,
                      const FormulaNeeds& written) const {
        const FormulaNeeds needs = all_needs(value);
        std::string text;
        for (const FormulaHelper* helper : needs.helpers) {
            if (std::ranges::count(written.helpers, helper) == 0) text += fmt::format("\n{}\n", helper->code);
        }
        for (const std::size_t index : needs.functions) {
            if (written.functions.contains(index)) continue;
            const TranslatedFunction& function = translator_.functions()[index];
            text += fmt::format("\n{}{}\n{}{}}}\n", comment_lines(sheet_.entries[function.entry], "", true),
                                head(function.body, translator_.name(function.entry), function.parameters),
                                constant_lines(function.body.needs), statements(function.body, "return"));
        }

        std::vector<std::string> parameters{"float x", "float y", "float t"};
        for (const char* input : {"px", "py", "width", "height", "mouse_x", "mouse_y"}) {
            if (needs.variables.contains(input)) parameters.push_back(fmt::format("float {}", input));
        }
        text += fmt::format("\n{}\n{}", head(value, name, parameters), constant_lines(needs));
        if (needs.variables.contains(std::string(pixel_point_name)))
            text += fmt::format("    float2 {} = make_float2(x, y);\n", pixel_point_name);
        if (needs.variables.contains("r")) text += "    float r = sqrtf(x * x + y * y);\n";
        if (needs.variables.contains("theta")) text += "    float theta = atan2f(y, x);\n";
        for (const std::size_t index : sheet_.order) {
            if (!needs.definitions.contains(index)) continue;
            const Translation& definition = translator_.definition(index);
            text += comment_lines(sheet_.entries[index], "    ", true) +
                    statements(definition, fmt::format("{} {} =", cuda_type(definition.type), translator_.name(index)));
        }
        if (line && sheet_.entries[*line].kind() == SheetLine::Kind::value)
            text += comment_lines(sheet_.entries[*line], "    ", true);
        return text + statements(value, "return") + "}\n";
    }

    Sheet sheet_;
    Translator translator_;
    Translation drawn_;
};

}  // namespace

Formula translate_formula(std::string_view text) { return FieldWriter(text).formula(); }

std::string formula_scene_text(std::string_view text) {
    const std::string code = FieldWriter(text).file();
    return formula_directives(text) + code;
}

std::string formula_directives(std::string_view text) {
    std::string lines;
    for (const std::string_view typed : split(trim(text), "\n")) {
        std::string line(typed);
        std::ranges::replace_if(line, [](char byte) { return byte >= 0 && byte < ' ' && byte != '\t'; }, ' ');
        line.erase(line.find_last_not_of(" \t") + 1);
        lines += fmt::format("// @formula{}{}\n", line.empty() ? "" : " ", line);
    }
    return lines;
}

std::string alone_field_text(std::string_view text, std::string_view name) {
    return FieldWriter(text).field_alone(name);
}

}  // namespace wf::reader
