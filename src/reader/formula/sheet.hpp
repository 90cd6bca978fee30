#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reader/formula/lines.hpp"
#include "reader/formula/vocabulary.hpp"

namespace wf::reader {

/// A part of a formula, with its names looked up.
struct FormulaNode {
    enum class Kind {
        number,
        variable,      ///< A built-in one, such as `x` or `pi`.
        launch_index,  ///< Such as `threadIdx.x`.
        local,         ///< A function's parameter, or what a sum counts with.
        entry,         ///< A slider, a point or a definition.
        entry_call,    ///< Of one of the sheet's functions.
        call,          ///< Of a built-in function.
        sum,           ///< `name` counts from the first operand to the second, and the third is the term.
        prefix,        ///< `-` or `!`.
        chain,         ///< Operators of one precedence, from left to right. It is flat, to keep the tree shallow.
        power,
        choice,
        pair,       ///< `(a, b)`
        component,  ///< `name` is `x` or `y`.
    };

    Kind kind = Kind::number;
    FormulaToken at;  ///< Its first token.
    std::string name;
    std::vector<FormulaNode> operands;
    std::vector<std::string> operators;  ///< Of a chain: those between its operands.
    double value = 0;
    std::size_t end = 0;    ///< Of a call: the byte after its closing bracket.
    std::size_t entry = 0;  ///< Index into `Sheet::entries`.
    const FormulaFunction* function = nullptr;
};

/// A line of a sheet, or a slider that has no line.
struct SheetEntry {
    CutLine line;
    FormulaNode value;  ///< Unless it is a control.
    int nesting = 0;

    // Of a control:
    Scalar type = Scalar::f32;
    Value initial;
    std::optional<Range> range;  ///< As written, or else guessed. Unset: the one that any `__constant__` gets.

    SheetLine::Kind kind() const { return line.about.kind; }
    const std::string& name() const { return line.about.name; }
    bool has_line() const { return !line.value.empty(); }
    bool is_control() const { return kind() == SheetLine::Kind::slider || kind() == SheetLine::Kind::point; }
};

/// A formula after parsing.
struct Sheet {
    std::string text;
    std::vector<SheetEntry> entries;  ///< The lines, and then the other sliders in order of first use.
    std::vector<std::size_t> order;   ///< Of all entries, each after those that it uses.
    std::size_t drawn = 0;
    std::vector<Diagnostic> notes;

    std::optional<std::size_t> find(std::string_view name) const;
};

/// Throws SceneError.
Sheet read_sheet(std::string_view text);

/// Calls `visit` with the node and with each one within it.
template <typename Visit>
void for_each_node(const FormulaNode& node, const Visit& visit) {
    visit(node);
    for (const FormulaNode& operand : node.operands) for_each_node(operand, visit);
}

/// Whether an `int` holds it, with room to count on.
bool is_small_whole(double value);
/// The value of numbers, `pi` and `e`, and arithmetic on them.
std::optional<double> constant_value(const FormulaNode& node);

}  // namespace wf::reader
