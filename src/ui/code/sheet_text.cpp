#include "ui/code/sheet_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "core/text.hpp"
#include "lexer/formula_tokens.hpp"
#include "reader/formula/vocabulary.hpp"
#include "scene/playing.hpp"

namespace wf::ui {
namespace {

using LineKind = reader::SheetLine::Kind;

bool is_control_line(const reader::SheetLine& line) {
    return line.kind == LineKind::slider || line.kind == LineKind::point;
}

void place_in_bytes(Diagnostic& diagnostic, const TextModel& model) {
    diagnostic.line = std::clamp(diagnostic.line, 1, static_cast<int>(model.line_count()));
    const TextSpan line = model.line(static_cast<std::size_t>(diagnostic.line) - 1);
    std::size_t offset = line.begin;
    for (int column = 1; column < diagnostic.column && offset < line.end; ++column) offset = model.next(offset);
    if (diagnostic.column > 0) diagnostic.column = static_cast<int>(offset - line.begin) + 1;
}

std::vector<KnownName> names_in_sheet(const std::vector<reader::SheetLine>& lines, const TextModel& sheet) {
    std::vector<KnownName> names;
    for (const reader::SheetLine& line : lines) {
        if (line.name.empty()) continue;
        // The help is shown after the name, so the line is given from its `=` on.
        const std::string_view whole = sheet.text({line.begin, line.end});
        const std::size_t sign = whole.find('=');
        KnownName own{line.name, std::nullopt,
                      line.help.empty() ? std::string(whole.substr(sign == whole.npos ? 0 : sign)) : line.help};
        if (line.kind == LineKind::function) own.parameters = fmt::format("{}", fmt::join(line.parameters, ", "));
        names.push_back(std::move(own));
        if (line.kind != LineKind::point) continue;
        for (const char axis : {'x', 'y'})
            names.push_back(
                {fmt::format("{}.{}", line.name, axis), std::nullopt, fmt::format("The point's {}.", axis)});
    }
    const auto add = [&](KnownName name) {
        if (find_name(names, name.name) == nullptr) names.push_back(std::move(name));
    };
    for (const reader::FormulaVariable& variable : reader::formula_variables())
        add({std::string(variable.name), std::nullopt, std::string(variable.meaning)});
    for (const reader::FormulaFunction& function : reader::formula_functions())
        add({std::string(function.name), std::string(function.parameters), std::string(function.meaning)});
    return names;
}

/// The first of the letters that the sheet does not use, or else one with a number.
std::string unused_letter(std::string_view sheet, std::string_view letters) {
    const std::vector<FormulaToken> tokens = formula_tokens(sheet);
    for (std::size_t index = 0;; ++index) {
        std::string name = index < letters.size() ? std::string(1, letters[index])
                                                  : fmt::format("{}{}", letters[0], index - letters.size() + 2);
        if (std::ranges::count(tokens, name, &FormulaToken::text) == 0) return name;
    }
}

}  // namespace

SheetReading read_sheet(const TextModel& sheet) {
    SheetReading reading;
    try {
        reader::Formula formula = reader::translate_formula(sheet.text());
        reading = {std::move(formula.lines), std::move(formula.notes), true, {}};
    } catch (const SceneError& error) {
        reading.lines = reader::sheet_lines(sheet.text());
        if (!trim(sheet.text()).empty()) reading.diagnostics = error.diagnostics();
    }
    for (Diagnostic& diagnostic : reading.diagnostics) place_in_bytes(diagnostic, sheet);
    reading.names = names_in_sheet(reading.lines, sheet);
    return reading;
}

bool ends_unfinished_name(const SheetReading& reading, const TextModel& sheet) {
    const std::vector<FormulaToken> tokens = formula_tokens(sheet.text());
    const auto token = std::ranges::find(tokens, sheet.selection().caret, &FormulaToken::end);
    if (token == tokens.end() || token->kind != FormulaToken::Kind::name) return false;
    const KnownName* const known = find_name(reading.names, token->text);
    return known == nullptr || known->parameters.has_value();
}

std::vector<EditorLink> alone_links(const SheetReading& reading, std::string_view sheet, std::string_view alone) {
    std::vector<EditorLink> links;
    const std::vector<FormulaToken> tokens = formula_tokens(sheet);
    for (const reader::SheetLine& line : reading.lines) {
        if (line.alone.empty() || line.drawn || is_control_line(line)) continue;
        const auto name = std::ranges::lower_bound(tokens, line.begin, {}, &FormulaToken::begin);
        if (name == tokens.end()) continue;
        const bool on = line.name == alone;
        links.push_back(
            {{name->begin, name->end},
             line.name,
             on,
             on ? "Click to see the whole formula again." : fmt::format("Click to see {} alone.", line.alone)});
    }
    return links;
}

std::map<int, std::string> moved_controls(const SheetReading& reading, const scene::Scene& scene,
                                          const scene::Settings& settings) {
    std::map<int, std::string> moved;
    for (const reader::SheetLine& line : reading.lines) {
        const auto control = std::ranges::find(scene.controls, line.name, &scene::Control::name);
        if (!is_control_line(line) || control == scene.controls.end()) continue;
        const scene::Value value = scene::value_of(*control, settings);
        const bool plays = scene::play_of(*control, settings).has_value();
        if (!plays && to_string(*control, value) == to_string(*control, control->initial)) continue;
        std::string& words = moved[line.line];
        if (!words.empty()) words += ", ";
        words += plays              ? "playing"
                 : value.size() > 1 ? fmt::format("now ({:.4g})", fmt::join(value, ", "))
                                    : "now " + to_string(*control, value);
    }
    return moved;
}

void add_control_line(TextModel& sheet, LineKind kind) {
    const std::vector<reader::SheetLine> lines = reader::sheet_lines(sheet.text());
    const auto rest = std::ranges::find_if_not(lines, is_control_line);
    std::size_t at = lines.empty() ? 0 : sheet.line_at(lines.front().begin).begin;
    if (rest != lines.begin()) at = sheet.next(sheet.line_at(rest[-1].end).end);
    // A value that shares its line with the sliders must stay the last.
    if (rest != lines.end()) at = std::min(at, sheet.line_at(rest->begin).begin);
    if (rest == lines.end() && !lines.empty()) at = sheet.line_at(lines.back().begin).begin;

    const std::string name = unused_letter(sheet.text(), kind == LineKind::point ? "pq" : "kabc");
    std::string line = name + " = 1";  // With no range, it gets one that suits its use.
    if (kind == LineKind::point) {
        // Each new point lies apart from the few before it.
        constexpr const char* places[] = {"0.5, 0", "-0.5, 0", "0, 0.5", "0, -0.5"};
        const auto count = static_cast<std::size_t>(std::ranges::count(lines, kind, &reader::SheetLine::kind));
        line = fmt::format("{0} = ({1})  # use dist({0})", name, places[count % std::size(places)]);
    }
    sheet.replace({at, at}, line.append(sheet.newline()), {at, at + name.size()});
}

}  // namespace wf::ui
