#include <utility>

#include "reader/host/arithmetic.hpp"

namespace wf::reader {
namespace {

constexpr int deepest_call = 40;

bool takes_so_many(const Item& function, std::size_t arguments) {
    return function.kind == Item::Kind::function && function.has_body && function.accepts(arguments);
}

Tokens returned_type(const Item& function) {
    Tokens words(std::span(function.tokens.begin(), function.parameters.begin() - 2));
    while (words[0].is_any({"static", "inline", "constexpr", "extern"}) || words[0].text.starts_with("__"))
        words = words.slice(1);
    return words;
}

}  // namespace

const Item* own_function(const Outline& outline, std::string_view name, std::size_t arguments) {
    for (const Item* function : outline.named(name)) {
        if (!function->is_member && takes_so_many(*function, arguments)) return function;
    }
    return nullptr;
}

Arithmetic::Scope Arithmetic::pass(const Item& function, const std::vector<Tokens>& arguments,
                                   std::vector<Step>& steps) {
    Scope inner;
    std::size_t index = 0;
    for (Declarator parameter : function.parameter_list()) {
        const Tokens argument = index < arguments.size() ? arguments[index++] : parameter.initializer;
        if (!parameter.extents.empty()) parameter.pointers = 1;
        HostVariable* const whole = argument.size() == 1 || argument[2] == "data" ? find(argument[0].text) : nullptr;
        HostVariable*& variable = inner[parameter.name.text];
        // A whole array keeps its rows, and a vector can grow.
        if (whole != nullptr && whole->is_array && (parameter.pointers > 0 || parameter.reference)) {
            variable = whole;
        } else {
            variable = &new_variable(parameter);
            steps.push_back(initialising(*variable, parameter, argument));
        }
    }
    return inner;
}

std::vector<Arithmetic::Term> Arithmetic::outcome(std::vector<Step> steps, HostVariable& result) {
    std::vector<Term> numbers;
    numbers.reserve(result.slots.size());
    for (const NumberSlot& slot : result.slots) {
        numbers.push_back({[&result, index = static_cast<double>(numbers.size())] { return result.at(index); },
                           !is_real(slot.scalar)});
    }
    numbers[0].value = [work = in_turn(std::move(steps)), &result] {
        work();
        return result.at(0);
    };
    return numbers;
}

std::vector<Arithmetic::Term> Arithmetic::call_own(const Item& function, const std::vector<Tokens>& arguments) {
    if (++depth_ > deepest_call) throw NotArithmetic();
    std::vector<Step> steps;
    const Scope inner = pass(function, arguments, steps);
    const Tokens type = returned_type(function);
    HostVariable& result =
        variables_.emplace_back(type.mentions("void") ? HostVariable{.slots = {{Scalar::f64, 0}}}
                                                      : HostVariable::of(reading_.values.types().of(type)));
    const Scope outer = std::exchange(locals_, inner);
    HostVariable* const outer_result = std::exchange(result_, &result);
    steps.push_back(block(function.body));
    locals_ = outer;
    result_ = outer_result;
    --depth_;
    return outcome(std::move(steps), result);
}

std::vector<Arithmetic::Term> Arithmetic::construct(const Item& type, const std::vector<Tokens>& arguments) {
    std::vector<Item> constructors = split_items(type.body);
    for (const Item* item : reading_.outline.named(type.name.text)) constructors.push_back(*item);
    std::erase_if(constructors, [&](const Item& it) {
        return it.name != type.name.text || !takes_so_many(it, arguments.size()) || *(it.parameters.begin() - 3) == "~";
    });
    if (constructors.empty()) return {};
    if (++depth_ > deepest_call) throw NotArithmetic();
    const Item& constructor = constructors[0];
    std::vector<Step> steps;
    Scope inner = pass(constructor, arguments, steps);
    HostVariable& made =
        variables_.emplace_back(HostVariable::of(reading_.values.types().of(std::span(&type.name, 1))));
    Scope members;
    for (const std::string& path : made.members) {
        const std::string_view name = std::string_view(path).substr(1, path.find_first_of(".[", 1) - 1);
        if (!members.contains(name)) members[name] = &variables_.emplace_back(made.member('.' + std::string(name)));
    }
    inner.insert(members.begin(), members.end());
    HostVariable& itself = variables_.emplace_back(made);
    itself.is_array = true;
    itself.point_at(made, 0);
    inner["this"] = &itself;

    const Scope outer = std::exchange(locals_, inner);
    HostVariable* const outer_result = std::exchange(result_, nullptr);
    const Tokens rest(std::span(constructor.parameters.end(), constructor.body.begin() - 1));
    for (const Tokens entry : rest.slice(rest.find(":") + 1).list()) {
        const auto member = members.find(entry[0].text);
        std::vector<Term> numbers = numbers_of(entry.slice(1));
        if (member == members.end() || (!numbers.empty() && numbers.size() != member->second->slots.size()))
            throw NotArithmetic();
        steps.push_back(storing(*member->second, [] { return 0.0; }, std::move(numbers)));
    }
    steps.push_back(block(constructor.body));
    locals_ = outer;
    result_ = outer_result;
    --depth_;
    return outcome(std::move(steps), made);
}

}  // namespace wf::reader
