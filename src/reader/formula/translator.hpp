#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "reader/formula/terms.hpp"

namespace wf::reader {

/// A value as C++.
struct Translation {
    std::vector<std::string> loops;  ///< The lines that work out its sums.
    std::string expression;          ///< Empty if the loops leave the value in the definition's own variable.
    FormulaTerm::Type type = FormulaTerm::Type::number;
    FormulaNeeds needs;
};

/// One of the sheet's functions, for the types of argument that it is called with.
struct TranslatedFunction {
    std::size_t entry = 0;
    std::vector<FormulaTerm::Type> argument_types;
    std::vector<std::string> parameters;  ///< Declarations: its own, and then those for `passed`.
    std::vector<std::string> passed;      ///< The inputs and definitions that it reads, which its caller hands on.
    Translation body;
};

/// Turns a sheet's values into C++, and checks their types. Throws SceneError.
class Translator {
  public:
    /// Translates every definition. The sheet must outlive it.
    explicit Translator(const Sheet& sheet);

    /// A value to draw, which is a float or a colour.
    Translation result(const FormulaNode& node);

    /// The user's name for the entry, with an underscore after it if CUDA has taken it.
    const std::string& name(std::size_t entry) const { return names_[entry]; }
    const Translation& definition(std::size_t entry) const { return definitions_.at(entry); }
    /// Each comes after those that it calls.
    const std::vector<TranslatedFunction>& functions() const { return functions_; }

  private:
    using Term = FormulaTerm;
    struct Scope;

    void choose_names();
    bool is_reserved(const std::string& name) const;
    void add_names_in(const FormulaNode& node, std::set<std::string>& names) const;
    std::string local_name(const std::string& wanted, const FormulaNode& extent, const Scope& scope) const;
    std::size_t function_for(std::size_t entry, const std::vector<Term::Type>& types);

    Term term(const FormulaNode& node, Scope& scope);
    Term entry_term(const FormulaNode& node, Scope& scope) const;
    Term entry_call(const FormulaNode& node, std::vector<Term> arguments, Scope& scope);
    Term sum(const FormulaNode& node, std::string total, Scope& scope);

    const Sheet& sheet_;
    std::set<std::string> helper_names_;
    std::vector<std::string> names_;
    std::vector<std::set<std::string>> names_in_functions_;
    std::map<std::size_t, Translation> definitions_;
    std::vector<TranslatedFunction> functions_;
    std::set<std::string> field_totals_;  ///< The variables that sums have taken outside functions.
};

}  // namespace wf::reader
