#pragma once

#include <deque>
#include <functional>
#include <map>
#include <random>
#include <string_view>
#include <vector>

#include "reader/context.hpp"

// Works out host statements that are plain arithmetic on numbers and arrays, such as a loop that fills a table. It
// knows no addresses, no input and no library but the maths functions, so nothing of the user's is ever run.
namespace wf::reader {

/// Thrown for anything else, and when the work allowed runs out.
struct NotArithmetic {};

/// A number or an array of the host's.
struct HostVariable {
    std::vector<NumberSlot> slots;     ///< The numbers of one element.
    std::vector<std::string> members;  ///< Their names, such as `x`; empty for a plain number.
    bool is_array = false;
    std::vector<double> rows;  ///< The extents after the first.
    std::vector<double> numbers;
    std::vector<bool> is_set;  ///< For each of `numbers`.
    /// A pointer or a reference has no numbers of its own, but those of this variable, from `offset` on.
    HostVariable* target = nullptr;
    double offset = 0;

    static HostVariable of(const Type& element);
    /// Grows the array as far as that.
    double& at(double index);
    void set(double index, double value);
    void point_at(HostVariable& other, double index);
    /// A reference to the member with that path, such as `.centre`.
    HostVariable member(const std::string& path);
};

class Arithmetic {
  public:
    explicit Arithmetic(const Reading& reading) : reading_(reading) {}

    /// Makes the name mean the variable, which must outlive this.
    void name(std::string_view name, HostVariable& variable) { outermost_[name] = &variable; }
    /// Gives the variable the extents and first contents of the last declaration of that name before `use`.
    void declare_as(std::string_view name, const Token* use, HostVariable& variable);
    /// Works out one statement. Names that it does not declare have the values that `Values` finds.
    void perform(Tokens statement);
    bool used_random_numbers() const { return used_random_; }

  private:
    enum class Flow { next, leave_loop, next_turn, leave_function };
    using Step = std::function<Flow()>;
    using Scope = std::map<std::string_view, HostVariable*>;

    /// A translated expression. If it can be assigned to, `variable` and `index` say where.
    struct Term {
        std::function<double()> value;
        bool integer = true;
        HostVariable* variable = nullptr;
        std::function<double()> index;
        std::size_t numbers = 1;  ///< From `index` on. A vector or a struct has several, and no `value`.
    };

    // In statements.cpp.
    Step statement(Tokens tokens);
    Step block(Tokens tokens);
    static Step in_turn(std::vector<Step> steps);
    Step loop(Tokens condition, Tokens advance, Tokens body);
    Step declaration(Tokens tokens);
    Step effect(Tokens tokens);
    Step simple_statement(Tokens tokens);
    /// Stores the numbers side by side, from the index that `first` gives.
    static Step storing(HostVariable& variable, std::function<double()> first, std::vector<Term> numbers);
    HostVariable& new_variable(const Declarator& declarator);
    /// Gives a new variable or a parameter its value.
    Step initialising(HostVariable& variable, const Declarator& declarator, Tokens value);

    // In own_calls.cpp.
    /// Translates the arguments, and returns the names by which the function knows them.
    Scope pass(const Item& function, const std::vector<Tokens>& arguments, std::vector<Step>& steps);
    /// The numbers that one of the source's own functions returns.
    std::vector<Term> call_own(const Item& function, const std::vector<Tokens>& arguments);
    /// The numbers of a struct that one of its constructors makes. Empty if it has none.
    std::vector<Term> construct(const Item& type, const std::vector<Tokens>& arguments);
    /// The numbers of `result` after the steps.
    static std::vector<Term> outcome(std::vector<Step> steps, HostVariable& result);

    // In terms.cpp.
    Term expression(Tokens tokens);
    /// The numbers of a value that may be a list, a vector or a struct.
    std::vector<Term> numbers_of(Tokens tokens);
    Term assignment(Tokens target, std::string_view symbol, Tokens source);
    Term binary(Tokens tokens, std::size_t& at, int lowest);
    Term unary(Tokens tokens, std::size_t& at);
    Term named(Tokens tokens, std::size_t& at);
    Term call(const Token& name, const std::vector<Tokens>& arguments);
    /// Of a variable whose name, with any `*` before it, ends just before `at`.
    Term element(HostVariable& variable, Tokens tokens, std::size_t& at, bool starred = false);
    /// All of `a`, `*a` or `a[i].b`, if that is a part of a variable.
    std::optional<Term> place_of(Tokens tokens);
    /// What `a`, `a + i` or `&a[i]` points to.
    Term pointee(Tokens tokens);
    HostVariable* find(std::string_view name) const;

    const Reading& reading_;
    std::deque<HostVariable> variables_;
    Scope outermost_;
    Scope locals_;
    HostVariable* result_ = nullptr;      ///< Of the function that is being translated.
    const Token* overwritten_ = nullptr;  ///< The name before the last `=`, which needs no value of its own.
    int depth_ = 0;
    std::size_t terms_ = 0;
    std::size_t work_ = 0;
    std::mt19937 random_{1};  // NOLINT(bugprone-random-generator-seed): the same scene must read the same.
    bool used_random_ = false;
};

/// The source's own function of that name which takes so many arguments; null if it has none.
const Item* own_function(const Outline& outline, std::string_view name, std::size_t arguments);
/// Whether the member's path is that one, or lies within it.
bool is_within(std::string_view member, std::string_view path);

/// The index after the statement that starts there.
std::size_t after_statement(Tokens tokens, std::size_t at);

}  // namespace wf::reader
