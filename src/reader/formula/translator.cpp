#include "reader/formula/translator.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/text.hpp"

namespace wf::reader {
namespace {

constexpr double max_sum_terms = 10'000;

}  // namespace

/// The function or the line that is being translated.
struct Translator::Scope {
    Translation code;
    std::vector<std::pair<std::string, Term>> locals;  ///< By the user's name, the innermost last.
    std::set<std::string>* totals = nullptr;
    std::string indent;
};

Translator::Translator(const Sheet& sheet) : sheet_(sheet), names_in_functions_(sheet.entries.size()) {
    choose_names();
    for (const std::size_t index : sheet.order) {
        const SheetEntry& entry = sheet.entries[index];
        if (entry.kind() == SheetLine::Kind::function) add_names_in(entry.value, names_in_functions_[index]);
        if (entry.kind() != SheetLine::Kind::definition) continue;
        Scope scope{.totals = &field_totals_};
        if (entry.value.kind == FormulaNode::Kind::sum) {
            sum(entry.value, names_[index], scope);
        } else {
            Term value = as_value(term(entry.value, scope));
            scope.code.expression = std::move(value.code);
            scope.code.type = value.type;
        }
        definitions_[index] = std::move(scope.code);
    }
}

Translation Translator::result(const FormulaNode& node) {
    Scope scope{.totals = &field_totals_};
    Term value = term(node, scope);
    const bool colour = value.type == Term::Type::colour;
    scope.code.type = colour ? Term::Type::colour : Term::Type::number;
    scope.code.expression = colour ? std::move(value.code) : number_code(std::move(value));
    return std::move(scope.code);
}

void Translator::choose_names() {
    for (const SheetEntry& entry : sheet_.entries) {
        for_each_node(entry.value, [&](const FormulaNode& node) {
            if (node.kind != FormulaNode::Kind::call) return;
            const std::string name(node.function->cuda);
            helper_names_.insert(name);
            if (name == "dist") helper_names_.emplace(pixel_point_name);
            for (const FormulaHelper* helper = find_formula_helper(name + "/2"); helper != nullptr;
                 helper = find_formula_helper(helper->needs))
                helper_names_.emplace(helper->name.substr(0, helper->name.find('/')));
        });
    }
    for (const SheetEntry& entry : sheet_.entries) {
        // A control's name is its variable's, less one underscore at the end.
        const bool loses_underscore = entry.is_control() && entry.has_line() && entry.name().ends_with('_');
        const std::string name = entry.name() + (is_reserved(entry.name()) || loses_underscore ? "_" : "");
        if (!name.empty() && std::ranges::count(names_, name) > 0) {
            refuse_formula(entry.line.first, fmt::format("In CUDA, two of the sheet's names would both be {}.", name),
                           "Choose another for this one.");
        }
        names_.push_back(name);
    }
}

bool Translator::is_reserved(const std::string& name) const {
    return is_taken_name(name) || helper_names_.contains(name);
}

/// Adds every name from outside that the node's code might read.
void Translator::add_names_in(const FormulaNode& node, std::set<std::string>& names) const {
    using Kind = FormulaNode::Kind;
    for_each_node(node, [&](const FormulaNode& part) {
        if (part.kind == Kind::variable) names.insert(part.name);
        if (part.kind != Kind::entry && part.kind != Kind::entry_call) return;
        names.insert(names_[part.entry]);
        names.insert(names_in_functions_[part.entry].begin(), names_in_functions_[part.entry].end());
    });
}

/// The user's name for a parameter or a counter, unless that would hide something that `extent` reads.
std::string Translator::local_name(const std::string& wanted, const FormulaNode& extent, const Scope& scope) const {
    std::set<std::string> hidden = *scope.totals;
    add_names_in(extent, hidden);
    for (const auto& [name, local] : scope.locals) hidden.insert(local.code);
    std::string name = wanted + (is_reserved(wanted) ? "_" : "");
    while (hidden.contains(name)) name += '_';
    return name;
}

std::size_t Translator::function_for(std::size_t entry, const std::vector<Term::Type>& types) {
    for (std::size_t index = 0; index < functions_.size(); ++index) {
        if (functions_[index].entry == entry && functions_[index].argument_types == types) return index;
    }
    const SheetEntry& source = sheet_.entries[entry];
    TranslatedFunction function{.entry = entry, .argument_types = types};
    std::set<std::string> totals;
    Scope scope{.totals = &totals};
    for (std::size_t index = 0; index < types.size(); ++index) {
        const std::string& parameter = source.line.about.parameters[index];
        const std::string name = local_name(parameter, source.value, scope);
        scope.locals.emplace_back(parameter, Term{.code = name, .type = types[index]});
        function.parameters.push_back(fmt::format("{} {}", cuda_type(types[index]), name));
    }
    Term value = as_value(term(source.value, scope));
    function.body = std::move(scope.code);
    function.body.expression = std::move(value.code);
    function.body.type = value.type;

    const auto pass = [&](Term::Type type, const std::string& name) {
        function.passed.push_back(name);
        function.parameters.push_back(fmt::format("{} {}", cuda_type(type), name));
    };
    FormulaNeeds& needs = function.body.needs;
    for (const FormulaVariable& variable : formula_variables()) {
        const std::string name(variable.name);
        if (needs.variables.contains(name) && name != "pi" && name != "e") pass(Term::Type::number, name);
    }
    if (const std::string here(pixel_point_name); needs.variables.contains(here)) pass(Term::Type::point, here);
    for (const std::size_t used : needs.definitions) pass(definition(used).type, names_[used]);
    functions_.push_back(std::move(function));
    return functions_.size() - 1;
}

FormulaTerm Translator::term(const FormulaNode& node, Scope& scope) {
    using Kind = FormulaNode::Kind;
    if (node.kind == Kind::number) return {float_literal(to_number<float>(node.at.text).value_or(0)), &node};
    if (node.kind == Kind::launch_index) return {node.name, &node, Term::Binding::atom, Term::Type::whole};
    if (node.kind == Kind::entry) return entry_term(node, scope);
    if (node.kind == Kind::sum) return sum(node, {}, scope);
    if (node.kind == Kind::variable) {
        scope.code.needs.variables.insert(node.name);
        return {node.name, &node};
    }
    if (node.kind == Kind::local) {
        const auto local = std::find_if(scope.locals.rbegin(), scope.locals.rend(),
                                        [&](const auto& it) { return it.first == node.name; });
        return {local->second.code, &node, Term::Binding::atom, local->second.type};
    }
    std::vector<Term> operands;
    operands.reserve(node.operands.size());
    for (const FormulaNode& operand : node.operands)
        operands.push_back(operands.empty() && is_power_of_e(node) ? Term{} : term(operand, scope));
    if (node.kind == Kind::entry_call) return entry_call(node, std::move(operands), scope);
    return combine_terms(node, std::move(operands), scope.code.needs);
}

FormulaTerm Translator::entry_term(const FormulaNode& node, Scope& scope) const {
    const SheetEntry& entry = sheet_.entries[node.entry];
    Term term{names_[node.entry], &node};
    if (entry.kind() == SheetLine::Kind::point) term.type = Term::Type::point;
    if (entry.type == Scalar::i32) term.type = Term::Type::whole;
    if (entry.type == Scalar::boolean) term.type = Term::Type::truth;
    if (!entry.is_control()) {
        term.type = definition(node.entry).type;
        scope.code.needs.definitions.insert(node.entry);
    }
    return term;
}

FormulaTerm Translator::entry_call(const FormulaNode& node, std::vector<Term> arguments, Scope& scope) {
    std::vector<Term::Type> types;
    std::vector<std::string> codes;
    for (Term& argument : arguments) {
        // C++ converts a whole number or a truth by itself.
        types.push_back(argument.type >= Term::Type::point ? argument.type : Term::Type::number);
        codes.push_back(std::move(argument.code));
    }
    const std::size_t index = function_for(node.entry, types);
    const TranslatedFunction& function = functions_[index];
    codes.insert(codes.end(), function.passed.begin(), function.passed.end());
    FormulaNeeds needs = function.body.needs;
    // It has constants of its own.
    for (const char* constant : {"pi", "e"}) needs.variables.erase(constant);
    needs.functions.insert(index);
    scope.code.needs.add(needs);
    return {fmt::format("{}({})", names_[node.entry], fmt::join(codes, ", ")), &node, Term::Binding::atom,
            function.body.type};
}

/// Adds the loop to the scope. With no `total`, it adds into a new variable.
FormulaTerm Translator::sum(const FormulaNode& node, std::string total, Scope& scope) {
    const std::optional<double> first = constant_value(node.operands[0]);
    const std::optional<double> last = constant_value(node.operands[1]);
    if (first && last && !(*last - *first < max_sum_terms))
        refuse_formula(node.at, fmt::format("A sum may have at most {} terms.", max_sum_terms));
    const auto end = [&](const FormulaNode& operand, std::optional<double> value, std::string_view form) {
        if (value && is_small_whole(*value)) return fmt::format("{:.0f}", *value);
        Term bound = term(operand, scope);
        // A thread's index is unsigned, and would make a negative counter huge.
        if (bound.type == Term::Type::whole && operand.kind != FormulaNode::Kind::launch_index) return bound.code;
        return fmt::format(fmt::runtime(form), number_code(std::move(bound), Term::Binding::sum));
    };
    const std::string from = end(node.operands[0], first, "ceilf({})");
    const std::string to = end(node.operands[1], last, "{}");

    const auto is_in_use = [&](const std::string& name) {
        return scope.totals->contains(name) || std::ranges::count(names_, name) > 0 ||
               std::ranges::any_of(scope.locals, [&](const auto& local) { return local.second.code == name; });
    };
    for (int count = 1; total.empty(); ++count) {
        if (const std::string name = count == 1 ? "total" : fmt::format("total{}", count); !is_in_use(name))
            total = name;
    }
    scope.totals->insert(total);
    const std::string counter = local_name(node.name, node, scope);
    const std::string indent = std::exchange(scope.indent, scope.indent + "    ");
    std::vector<std::string>& loops = scope.code.loops;
    loops.push_back(fmt::format("{}float {} = 0.0f;", indent, total));
    loops.push_back(fmt::format("{0}for (int {1} = {2}; {1} <= {3}; ++{1}) {{", indent, counter, from, to));
    scope.locals.emplace_back(node.name, Term{.code = counter, .type = Term::Type::whole});
    const std::string addend = number_code(term(node.operands[2], scope));
    scope.locals.pop_back();
    loops.push_back(fmt::format("{}{} += {};", scope.indent, total, addend));
    loops.push_back(indent + "}");
    scope.indent = indent;
    return {std::move(total), &node};
}

}  // namespace wf::reader
