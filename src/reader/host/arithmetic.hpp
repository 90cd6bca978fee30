#pragma once

#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <random>
#include <string_view>
#include <vector>

#include "reader/context.hpp"
#include "reader/host/host_variable.hpp"

// Works out host statements that are plain arithmetic on numbers, structs and arrays, such as a loop that fills a
// table. It knows no addresses, no input and no library but the maths functions, so nothing of the user's is ever run.
namespace wf::reader {

/// What has gone into working out one variable, and the others that it is made from.
struct Effort {
    std::size_t terms = 0;        ///< Translated.
    std::size_t terms_aside = 0;  ///< Those of them that went into other variables, and are in no loop of this one.
    std::size_t work = 0;         ///< Terms worked out in loops.
    int open_variables = 0;       ///< Those that are being worked out, one for the sake of another.
    int open_terms = 0;           ///< Likewise, and being translated.
    std::mt19937 random{1};       // NOLINT(bugprone-random-generator-seed): the same scene must read the same.
    bool used_random = false;

    std::size_t own_terms() const { return terms - terms_aside; }
};

/// Counts one level of something that calls itself, for as long as it lives. Throws NotArithmetic past the limit.
class Nested {
  public:
    Nested(int& depth, int limit) : depth_(depth) {
        if (depth_ >= limit) throw NotArithmetic();
        ++depth_;
    }
    Nested(const Nested&) = delete;
    Nested& operator=(const Nested&) = delete;
    ~Nested() { --depth_; }

  private:
    int& depth_;
};

inline constexpr double largest_random_number = 2147483647;
inline constexpr std::size_t most_terms = 60'000;

class Arithmetic {
  public:
    Arithmetic(const Reading& reading, Effort& effort) : reading_(reading), effort_(effort) {}

    /// Makes the name mean the variable, which must outlive this.
    void name(std::string_view name, HostVariable& variable) { outermost_[name] = &variable; }
    /// Gives the variable the extents and first contents of the last declaration of that name before `use`.
    void declare_as(std::string_view name, const Token* use, HostVariable& variable);
    /// Works out one statement. A name that it does not declare has the value that the code before it gives.
    void perform(Tokens statement);
    /// Gives the variable the value of the expression.
    void assign(HostVariable& variable, Tokens value);

  private:
    enum class Flow { next, leave_loop, next_turn, leave_function };
    using Step = std::function<Flow()>;
    using Number = std::function<double()>;
    /// Null stands for a variable whose value cannot be worked out.
    using Scope = std::map<std::string_view, HostVariable*>;

    /// A translated expression: a number, a struct or a pointer. All but a number lie in a variable.
    struct Term {
        Number value;  ///< A struct has none. A pointer's is 1, as it is never null.
        bool integer = true;
        HostVariable* variable = nullptr;
        Number index;      ///< Of its first number there. It also does the work that makes a temporary.
        std::string path;  ///< Of the member that it is, within an element of the variable.
        std::size_t numbers = 1;
        bool points = false;
        std::size_t axis = 0;  ///< For a pointer into an array of arrays: how many subscripts it has had.
        bool temporary = false;

        bool is_number() const { return value && !points; }
        HostVariable shape() const {
            return variable != nullptr ? variable->like(path) : HostVariable::number(integer);
        }
    };

    /// The function that is being translated.
    struct Frame {
        Scope locals;
        HostVariable* result = nullptr;  ///< With no slots until a `return` shows its type.
        HostVariable* self = nullptr;
        int depth = 0;
    };

    // In statements.cpp.
    Step statement(Tokens tokens);
    Step block(Tokens tokens);
    /// One that stops the work when it is reached, unless the statement can change nothing that is followed.
    Step in_place_of(Tokens statement);
    static Step in_turn(std::vector<Step> steps);
    Step loop(Tokens condition, Tokens advance, Tokens body);
    Step loop_over(Tokens head, Tokens body);
    Step returning(Tokens value);
    Step effect(Tokens tokens);
    Step simple_statement(Tokens tokens);
    /// Stores the numbers side by side, from the index that `first` gives.
    static Step storing(HostVariable& variable, Number first, std::vector<Term> numbers);

    // In declarations.cpp.
    Step declaration(Tokens tokens);
    /// Fills an array from what follows its name, such as `[3] = {1, 2, 3}`, or a vector's `(count, value)`.
    Step first_elements(HostVariable& array, Tokens rest);
    /// A new variable or a parameter, with the step that gives it its value.
    HostVariable& initialised(const Declarator& declarator, const Term& value, std::vector<Step>& steps);
    /// What a declaration's `= value`, `(a, b)` or `{a, b}` gives a variable of that type.
    Term first_value(Tokens type, Tokens rest);
    /// A variable that the statement does not declare, as the code before it leaves it.
    HostVariable& outside(const Token& name);
    /// Nothing if the compiler does not know the type, as with `auto`.
    std::optional<HostVariable> shape_of(Tokens type);

    // In own_calls.cpp.
    /// The source's function or operator of that name which takes the arguments. With an `object`, its method.
    const Item* overload(std::string_view name, const std::vector<Term>& arguments, const HostVariable* object);
    Term call_own(const Item& function, const std::vector<Term>& arguments, const Term* object = nullptr);
    /// A value of that type, by one of its constructors or else member by member.
    Term make(Tokens type, const std::vector<Term>& arguments);
    void start_members(const Item& type, const Item* constructor, std::vector<Step>& steps);
    Scope pass(const Item& function, const std::vector<Term>& arguments, std::vector<Step>& steps);
    /// The whole of `result` after the steps.
    static Term outcome(std::vector<Step> steps, HostVariable& result);

    // In terms.cpp.
    Term expression(Tokens tokens);
    Number number(Tokens tokens);
    std::vector<Term> arguments_in(Tokens list);
    /// The numbers of a value that may be a list, a vector or a struct.
    std::vector<Term> numbers_of(Tokens tokens);
    static std::vector<Term> numbers_of(const std::vector<Term>& terms);
    /// A temporary of that shape with those numbers.
    Term gathered(HostVariable shape, std::vector<Term> numbers);
    Term assignment(const Term& target, std::string_view symbol, const Term& source);
    Term combined(std::string_view symbol, const Term& left, const Term& right);
    Term binary(Tokens tokens, std::size_t& at, int lowest);
    Term unary(Tokens tokens, std::size_t& at);
    Term cast(Tokens type, Term operand);

    // In places.cpp.
    Term postfix(Tokens tokens, std::size_t& at);
    Term named(Tokens tokens, std::size_t& at);
    Term variable_named(Tokens tokens, std::size_t start, std::size_t& at);
    Term subscripted(const Term& term, Number subscript);
    Term method(const Term& object, std::string_view name, const std::vector<Term>& arguments);
    static Term place(HostVariable& variable, Number index, std::string path = {});
    static Term whole(HostVariable& variable);
    static Term member(const Term& object, const std::string& path);
    static Term pointee(const Term& pointer);
    /// Null if no scope has the name.
    HostVariable* find(std::string_view name) const;

    // In library.cpp.
    Term call(const Token& name, Tokens list);
    std::optional<Term> random_number(const Token& name, Tokens list);
    Term vector_function(std::string_view name, std::vector<Term> arguments);
    /// The operation on each component, where a number counts for all of them.
    Term by_component(std::string_view symbol, const Term& left, const Term& right);

    const Reading& reading_;
    Effort& effort_;
    std::deque<HostVariable> variables_;
    Scope outermost_;
    Scope borrowed_;  ///< What `outside` has given this statement.
    Frame frame_;
    const Token* overwritten_ = nullptr;  ///< The name before the last `=`, which needs no value of its own.
};

/// The index after the statement that starts there.
std::size_t after_statement(Tokens tokens, std::size_t at);

/// Fills the variable as the host has by the time that it reaches `use`, which names it. Throws NotArithmetic.
void work_out_before(const Reading& reading, Effort& effort, Tokens use, HostVariable& variable);

}  // namespace wf::reader
