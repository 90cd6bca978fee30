#include "reader/formula/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "core/text.hpp"
#include "reader/formula/formula_parser.hpp"
#include "reader/formula/helpers.hpp"
#include "reader/formula/slider_ranges.hpp"

namespace wf::reader {
namespace {

using LineKind = SheetLine::Kind;

/// The compiler copies a function into each place that calls it, so twenty short lines can mean a million steps.
constexpr std::size_t max_formula_steps = 20'000;

/// The `=` of its left side is not among a line's tokens, so one with no name in it starts where its value does.
bool has_left_side(const CutLine& line) { return line.first.begin != line.value[0].begin; }

[[noreturn]] void refuse_input_as_result(const CutLine& line) {
    const std::string name = lowercase(line.first.text);
    refuse_formula(
        line.first,
        fmt::format("'{0} =' is ambiguous: {0} is an input, and a formula gives the height over each point.", name),
        fmt::format("Write z = ... for a surface, or {} < ... to fill one side of the curve.", name));
}

void check_left_side(const CutLine& line, const Sheet& earlier) {
    if (!has_left_side(line)) return;
    const std::string& name = line.first.text;
    const bool alone = line.about.kind == LineKind::value;
    const std::string_view left = std::string_view(earlier.text).substr(0, line.value[0].begin).substr(line.first.end);
    const FormulaFunction* function = trim(left).starts_with('(') ? find_formula_function(lowercase(name)) : nullptr;
    if (function != nullptr && !function->only_when_called &&
        (alone || (name == function->name && find_formula_helper(function->cuda) == nullptr))) {
        refuse_formula(line.first, fmt::format("{} is built in, and a formula is one value, not an equation.", name),
                       "To compare, write ==. To define a function, choose another name.");
    }
    if (alone) {
        if (is_formula_variable(lowercase(name)) && lowercase(name) != "height") refuse_input_as_result(line);
        return;
    }
    if (name == "x" || name == "y" || name == "t") refuse_input_as_result(line);
    if (name.starts_with('_')) refuse_formula(line.first, "A name must start with a letter.");
    if (const auto other = earlier.find(name)) {
        refuse_formula(line.first,
                       fmt::format("{} is already defined, on line {}.", name, earlier.entries[*other].line.about.line),
                       "A name has one value in the whole sheet. Choose another.");
    }
    for (const std::string& parameter : line.about.parameters) {
        if (parameter.starts_with('_')) refuse_formula(line.first, "A parameter's name must start with a letter.");
        if (std::ranges::count(line.about.parameters, parameter) > 1)
            refuse_formula(line.first, fmt::format("{} has two parameters called {}.", name, parameter));
    }
}

double stated_number(const FormulaNode& node, std::string_view what) {
    const std::optional<double> value = constant_value(node);
    if (!value || !std::isfinite(static_cast<float>(*value)))
        refuse_formula(node.at, fmt::format("{} must be a plain number, such as 20, -0.5 or 2 pi.", what));
    return *value;
}

void read_sheet_control(SheetEntry& entry) {
    const CutLine& line = entry.line;
    Sheet no_names;
    const auto parsed = [&](const std::vector<FormulaToken>& tokens) {
        return parse_formula_value(tokens, {}, no_names).node;
    };
    const FormulaNode value = parsed(line.value);
    const bool is_switch =
        value.kind == FormulaNode::Kind::entry && (value.at.text == "true" || value.at.text == "false");
    if ((is_switch || entry.kind() == LineKind::point) && (line.whole || !line.low.empty()))
        refuse_formula(line.first, "Only a slider of one number can have a range, or be an int.");
    if (is_switch) {
        entry.type = Scalar::boolean;
        entry.initial = {value.at.text == "true" ? 1.0 : 0.0};
    } else if (entry.kind() == LineKind::point) {
        for (const FormulaNode& part : value.operands) entry.initial.push_back(stated_number(part, "A coordinate"));
    } else {
        entry.initial = {stated_number(value, "A slider's value")};
    }
    if (line.whole) {
        entry.type = Scalar::i32;
        if (!is_small_whole(entry.initial[0]))
            refuse_formula(value.at, "An int is a whole number of at most nine digits.",
                           "Leave out int for any number.");
    }
    if (line.low.empty()) return;
    // `0...1` could end at 1 or at .1.
    if (line.high[0].text.starts_with('.') && !line.high[0].spaced)
        refuse_formula(line.high[0], "Three dots are ambiguous.", "Write [0..1] or [0..0.1].");
    entry.range = {stated_number(parsed(line.low), "The end of a range"),
                   stated_number(parsed(line.high), "The end of a range")};
    if (entry.range->low >= entry.range->high)
        refuse_formula(line.low[0], "This range is empty: its first number must be the smaller.");
}

bool names_an_entry(const FormulaNode& node) {
    return node.kind == FormulaNode::Kind::entry || node.kind == FormulaNode::Kind::entry_call;
}

/// Puts the entries in order, and refuses circles and what would grow too large.
class SheetOrdering {
  public:
    explicit SheetOrdering(Sheet& sheet) : sheet_(sheet), states_(sheet.entries.size()) {
        for (std::size_t index = 0; index < states_.size(); ++index) visit(index);
    }

    bool is_used(std::size_t index) const { return states_[index].used; }

  private:
    struct State {
        bool started = false;
        bool done = false;
        bool used = false;
        std::size_t steps = 0;  ///< These two take in the functions that it calls.
        int nesting = 0;
    };

    void visit(std::size_t index) {
        State& state = states_[index];
        if (std::exchange(state.started, true)) return;
        const SheetEntry& entry = sheet_.entries[index];
        std::vector<const FormulaNode*> uses;
        for_each_node(entry.value, [&](const FormulaNode& node) {
            ++state.steps;
            if (names_an_entry(node)) uses.push_back(&node);
        });
        for (const FormulaNode* use : uses) {
            visit(use->entry);
            State& other = states_[use->entry];
            other.used = true;
            if (!other.done) {
                refuse_formula(use->at, use->entry == index
                                            ? fmt::format("{} is defined by itself.", entry.name())
                                            : fmt::format("{} and {} are defined by each other.",
                                                          sheet_.entries[use->entry].name(), entry.name()));
            }
            if (use->kind != FormulaNode::Kind::entry_call) continue;
            state.steps += other.steps;
            state.nesting = std::max(state.nesting, other.nesting);
        }
        state.nesting += entry.nesting;
        if (state.nesting > max_formula_nesting)
            refuse_formula(entry.line.first,
                           fmt::format("The formula is nested more than {} deep.", max_formula_nesting));
        if (entry.kind() != LineKind::function) steps_ += state.steps;
        if (std::max(steps_, state.steps) > max_formula_steps) {
            refuse_formula(entry.line.first,
                           fmt::format("With its functions written out, the formula passes the limit of {} steps.",
                                       max_formula_steps));
        }
        state.done = true;
        sheet_.order.push_back(index);
    }

    Sheet& sheet_;
    std::vector<State> states_;
    std::size_t steps_ = 0;
};

/// The last line, passing over what only serves the others, so that a slider can be added below the value.
std::size_t drawn_entry(const Sheet& sheet, std::size_t lines, const SheetOrdering& ordering) {
    for (std::size_t index = lines; index-- > 0;) {
        const SheetEntry& entry = sheet.entries[index];
        if (entry.is_control() || ordering.is_used(index)) continue;
        if (std::ranges::all_of(entry.line.about.parameters, is_formula_variable)) return index;
    }
    const SheetEntry& last = sheet.entries[lines - 1];
    if (last.kind() == LineKind::function || last.kind() == LineKind::point) {
        refuse_formula(last.line.first, "No line gives a value to draw.",
                       fmt::format(fmt::runtime(last.is_control() ? "Add a last line, such as dist({})."
                                                                  : "Add a last line that calls {}."),
                                   last.name()));
    }
    return lines - 1;
}

}  // namespace

std::optional<std::size_t> Sheet::find(std::string_view name) const {
    const auto found = std::ranges::find(entries, name, &SheetEntry::name);
    return found == entries.end() ? std::nullopt : std::optional<std::size_t>(found - entries.begin());
}

Sheet read_sheet(std::string_view text) {
    if (text.size() > max_formula_bytes) {
        refuse_formula({.line = 1}, fmt::format("The formula is longer than the limit of {} bytes.", max_formula_bytes),
                       "Write it as a field file.");
    }
    for (const FormulaToken& token : formula_tokens(text)) {
        // In the saved file, it would carry the comment on over the next line.
        if (token.kind == FormulaToken::Kind::comment && token.text.ends_with('\\'))
            refuse_formula(token, "A comment cannot end with a backslash.");
    }
    Sheet sheet{.text = std::string(text)};
    for (CutLine& line : cut_lines(text)) {
        check_left_side(line, sheet);
        sheet.entries.push_back({.line = std::move(line)});
    }
    const std::size_t lines = sheet.entries.size();
    if (lines == 0) refuse_formula(formula_tokens(text).back(), "The formula is empty.", "Try sin(20*r - 4*t).");
    for (std::size_t index = 0; index < lines; ++index) {
        if (sheet.entries[index].is_control()) {
            read_sheet_control(sheet.entries[index]);
            continue;
        }
        // Parsing adds entries, which moves this one.
        const CutLine line = sheet.entries[index].line;
        ParsedValue parsed = parse_formula_value(line.value, line.about.parameters, sheet);
        sheet.entries[index].value = std::move(parsed.node);
        sheet.entries[index].nesting = parsed.nesting;
    }

    sheet.drawn = drawn_entry(sheet, lines, SheetOrdering(sheet));
    const SheetEntry& drawn = sheet.entries[sheet.drawn];
    if (drawn.name() == "r" || drawn.name() == "theta") {
        if (!drawn.is_control()) refuse_input_as_result(drawn.line);
    }
    for (const SheetEntry& entry : sheet.entries) {
        if (entry.kind() != LineKind::value || &entry == &drawn) continue;
        sheet.notes.push_back(formula_note(entry.line.first,
                                           fmt::format("This value is not drawn: line {} is.", drawn.line.about.line),
                                           "To use it there, give it a name, as in a = ..."));
    }
    guess_slider_ranges(sheet);
    return sheet;
}

bool is_small_whole(double value) { return value == std::trunc(value) && std::abs(value) < 1e9; }

std::optional<double> constant_value(const FormulaNode& node) {
    using Kind = FormulaNode::Kind;
    if (node.kind == Kind::number) return node.value;
    if (node.kind == Kind::variable && node.name == "pi") return std::numbers::pi;
    if (node.kind == Kind::variable && node.name == "e") return std::numbers::e;
    if (node.kind != Kind::chain && node.kind != Kind::power && (node.kind != Kind::prefix || node.name != "-"))
        return std::nullopt;
    double result = 0;
    for (std::size_t index = 0; index < node.operands.size(); ++index) {
        const std::optional<double> value = constant_value(node.operands[index]);
        if (!value) return std::nullopt;
        const std::string symbol = index == 0 ? "+" : node.kind == Kind::power ? "^" : node.operators[index - 1];
        if (symbol.find_first_of("+-*/^") != 0) return std::nullopt;
        result = symbol == "+"   ? result + *value
                 : symbol == "-" ? result - *value
                 : symbol == "*" ? result * *value
                 : symbol == "/" ? result / *value
                                 : std::pow(result, *value);
    }
    return node.kind == Kind::prefix ? -result : result;
}

}  // namespace wf::reader
