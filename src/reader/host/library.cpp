#include <cmath>
#include <utility>

#include "reader/host/arithmetic.hpp"
#include "reader/host/operations.hpp"

// The few library functions that host arithmetic may call.

namespace wf::reader {
namespace {

struct Distribution {
    std::string_view kind;
    std::vector<Tokens> arguments;
};

/// The last `uniform_real_distribution<T> name(low, high)`, or the like, before that use of the name.
std::optional<Distribution> distribution_named(Tokens all, const Token& name) {
    std::optional<Distribution> found;
    for (std::size_t at = 0; at < all.size() && &all[at] != &name; ++at) {
        if (!all[at].text.ends_with("_distribution")) continue;
        const std::size_t declared = all.after_angles(at + 1);
        if (all[declared] == name.text) found = {all[at].text, all.inside(declared + 1).list()};
    }
    return found;
}

}  // namespace

std::optional<Arithmetic::Term> Arithmetic::random_number(const Token& name, Tokens list) {
    const Number share = [&effort = effort_] {
        effort.used_random = true;
        return static_cast<double>(effort.random()) * 0x1p-32;
    };
    if (name.is_any({"rand", "random", "drand48"}) && list.empty()) {
        const double scale = name == "drand48" ? 1 / (largest_random_number + 1) : 1;
        return Term{[&effort = effort_, scale] {
                        effort.used_random = true;
                        return scale * static_cast<double>(effort.random() >> 1);
                    },
                    name != "drand48"};
    }
    const auto found = list.size() == 1 ? distribution_named(reading_.code.tokens(), name) : std::nullopt;
    if (!found) return std::nullopt;
    if (found->kind == "bernoulli_distribution" && found->arguments.size() == 1)
        return Term{[share, chance = number(found->arguments[0])] { return share() < chance() ? 1.0 : 0.0; }};
    if (!found->kind.starts_with("uniform_") || found->arguments.size() != 2) throw NotArithmetic();
    const bool is_whole = found->kind == "uniform_int_distribution";
    return Term{[share, is_whole, low = number(found->arguments[0]), high = number(found->arguments[1])] {
                    return is_whole ? low() + std::floor(share() * (high() - low() + 1))
                                    : std::lerp(low(), high(), share());
                },
                is_whole};
}

Arithmetic::Term Arithmetic::by_component(std::string_view symbol, const Term& left, const Term& right) {
    const Term& vector = left.value ? right : left;
    const bool agree = left.is_number() || right.is_number() || left.numbers == right.numbers;
    if (vector.numbers > 4 || !agree || symbol.size() != 1 || symbol.find_first_of("+-*/") != 0) throw NotArithmetic();
    // A struct of the source's own means by `a * b` what its operator says, and that may be in another file.
    const auto is_declared = [&](const Item& it) {
        return it.name == "operator" && !it.has_body && *(it.parameters.begin() - 2) == symbol;
    };
    for (const Item& item : reading_.outline.items()) {
        if (symbol == "*" && !left.value && !right.value &&
            (is_declared(item) || std::ranges::any_of(reading_.outline.members(item), is_declared)))
            throw NotArithmetic();
    }
    std::vector<Step> steps;
    const Term one = whole(initialised({}, left, steps));
    const Term other = whole(initialised({}, right, steps));
    HostVariable& result = variables_.emplace_back(vector.shape());
    std::vector<Term> numbers;
    while (numbers.size() < result.slots.size()) {
        const auto part = [&](const Term& term) {
            return term.value ? term : member(term, term.variable->members[numbers.size()]);
        };
        numbers.push_back(combined(symbol, part(one), part(other)));
    }
    steps.push_back(storing(result, [] { return 0.0; }, std::move(numbers)));
    return outcome(std::move(steps), result);
}

Arithmetic::Term Arithmetic::vector_function(std::string_view name, std::vector<Term> arguments) {
    const bool takes_two = name == "dot" || name == "cross";
    if (arguments.size() != (takes_two ? 2 : 1) || (!takes_two && name != "length" && name != "normalize"))
        throw NotArithmetic();
    std::vector<Step> steps;
    for (Term& argument : arguments) argument = whole(initialised({}, argument, steps));
    HostVariable* const a = arguments.front().variable;
    HostVariable* const b = arguments.back().variable;
    const std::size_t count = a->slots.size();
    if (count != b->slots.size() || count > 4 || (name == "cross" && count != 3)) throw NotArithmetic();
    const Number dot = [a, b, count] {
        double sum = 0;
        for (std::size_t index = 0; index < count; ++index) sum += a->numbers[index] * b->numbers[index];
        return sum;
    };
    const bool gives_number = name == "dot" || name == "length";
    HostVariable& result = variables_.emplace_back(gives_number ? HostVariable::number(false) : a->like(""));
    std::vector<Term> numbers;
    for (std::size_t index = 0; index < result.slots.size(); ++index) {
        const std::size_t next = (index + 1) % 3;
        const std::size_t last = (index + 2) % 3;
        Number value = dot;
        if (name == "length") value = [dot] { return std::sqrt(dot()); };
        if (name == "normalize") value = [a, dot, index] { return a->numbers[index] / std::sqrt(dot()); };
        if (name == "cross")
            value = [a, b, next, last] {
                return a->numbers[next] * b->numbers[last] - a->numbers[last] * b->numbers[next];
            };
        numbers.push_back({std::move(value), false});
    }
    steps.push_back(storing(result, [] { return 0.0; }, std::move(numbers)));
    return outcome(std::move(steps), result);
}

Arithmetic::Term Arithmetic::call(const Token& name, Tokens list) {
    const bool is_own =
        std::ranges::any_of(reading_.outline.functions(), [&](const Item* it) { return it->name == name.text; });
    if (!is_own) {
        if (std::optional<Term> random = random_number(name, list)) return *std::move(random);
    }
    const std::vector<Tokens> parts = list.list();
    if (name == "memset" && parts.size() == 3) {
        HostVariable* variable = parts[0].size() == 1 ? find(parts[0][0].text) : nullptr;
        if (variable == nullptr || parts[1].spelling() != "0") throw NotArithmetic();
        return {[variable] {
            HostVariable& owner = variable->target != nullptr ? *variable->target : *variable;
            if (variable->offset != 0) throw NotArithmetic();
            std::ranges::fill(owner.numbers, 0);
            owner.set(0, 0);
            return 0.0;
        }};
    }
    std::vector<Term> arguments;
    for (const Tokens part : parts) {
        const Frame before = frame_;
        try {
            arguments.push_back(expression(part));
        } catch (const NotArithmetic&) {
            // A function may be handed what it needs only for other things, such as a seed or a name.
            if (!is_own || std::ranges::any_of(part, [&](const Token& it) { return find(it.text) != nullptr; })) throw;
            frame_ = before;
            arguments.emplace_back();
        }
    }
    if (is_own && frame_.self != nullptr) {
        const Term self = whole(*frame_.self);
        if (const Item* own = overload(name.text, arguments, frame_.self)) return call_own(*own, arguments, &self);
    }
    if (const Item* own = is_own ? overload(name.text, arguments, nullptr) : nullptr) return call_own(*own, arguments);
    if (name.text.starts_with("make_")) {
        const Token type{.text = name.text.substr(5), .kind = Token::Kind::name};
        std::optional<HostVariable> shape = shape_of(std::span(&type, 1));
        std::vector<Term> numbers = numbers_of(arguments);
        if (!shape) throw NotArithmetic();
        if (numbers.size() == 1) numbers.resize(shape->slots.size(), numbers[0]);
        return gathered(*std::move(shape), std::move(numbers));
    }
    if (!std::ranges::all_of(arguments, &Term::is_number)) return vector_function(name.text, std::move(arguments));
    const MathsFunction* function = maths_function(name.text);
    // Such as a library's clock, at the start.
    if (function == nullptr && arguments.empty() && reading_.values.stand_in && !is_own)
        return {[] { return 0.0; }, false};
    if (function == nullptr || function->arguments != arguments.size()) throw NotArithmetic();
    const Term second = arguments.size() > 1 ? arguments[1] : Term{[] { return 0.0; }};
    return {[function, one = arguments[0].value, other = second.value] {
                const double value = one();
                return function->apply(value, other());
            },
            arguments[0].integer && second.integer && name.is_any({"abs", "min", "max"})};
}

}  // namespace wf::reader
