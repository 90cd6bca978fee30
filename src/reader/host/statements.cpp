#include <cmath>
#include <utility>

#include "reader/host/arithmetic.hpp"

namespace wf::reader {
namespace {

constexpr double most_numbers = 1 << 23;
/// In terms worked out: enough to fill a grid of a million cells, in about a third of a second.
constexpr std::size_t most_work = 60'000'000;
constexpr int deepest_statement = 40;

/// The number as a variable of that type holds it.
double as_held(Scalar scalar, double number) {
    if (scalar == Scalar::f64) return number;
    if (is_real(scalar)) return static_cast<float>(number);
    if (scalar == Scalar::boolean) return number != 0 ? 1 : 0;
    if (!(std::abs(number) < 0x1p53)) throw NotArithmetic();
    const auto whole = static_cast<std::int64_t>(number);
    switch (scalar) {
    case Scalar::i8: return static_cast<std::int8_t>(whole);
    case Scalar::u8: return static_cast<std::uint8_t>(whole);
    case Scalar::i16: return static_cast<std::int16_t>(whole);
    case Scalar::u16: return static_cast<std::uint16_t>(whole);
    case Scalar::i32: return static_cast<std::int32_t>(whole);
    case Scalar::u32: return static_cast<std::uint32_t>(whole);
    default: return static_cast<double>(whole);
    }
}

bool declares(Tokens tokens) {
    const std::size_t word = tokens[1] == "::" ? 2 : 0;
    const bool points = tokens[word + 1].is_any({"*", "&"}) && tokens[word + 3] == "=";
    return tokens[word].is_name() && (tokens[word + 1].is_name() || points);
}

}  // namespace

HostVariable HostVariable::of(const Type& element) {
    if (element.fields.empty() || element.holds_pointer) throw NotArithmetic();
    HostVariable variable{.slots = number_slots({element.bytes, element.fields})};
    for (const Member& field : element.fields) {
        for (std::size_t component = 0; std::cmp_less(component, field.components); ++component)
            variable.members.push_back(field.components == 1 ? field.path : field.path + '.' + "xyzw"[component % 4]);
    }
    return variable;
}

bool is_within(std::string_view member, std::string_view path) {
    return member.starts_with(path) &&
           (member.size() == path.size() || member[path.size()] == '.' || member[path.size()] == '[');
}

void HostVariable::point_at(HostVariable& other, double index) {
    HostVariable* const owner = other.target != nullptr ? other.target : &other;
    if (owner == this) throw NotArithmetic();
    offset = other.offset + index;
    target = owner;
}

HostVariable HostVariable::member(const std::string& path) {
    HostVariable part;
    for (std::size_t slot = 0; slot < members.size(); ++slot) {
        if (!is_within(members[slot], path)) continue;
        if (part.slots.empty()) part.point_at(*this, static_cast<double>(slot));
        part.slots.push_back(slots[slot]);
        part.members.push_back(members[slot].substr(path.size()));
    }
    if (part.slots.empty()) throw NotArithmetic();
    return part;
}

double& HostVariable::at(double index) {
    if (target != nullptr) return target->at(offset + index);
    if (!(index >= 0 && index < most_numbers)) throw NotArithmetic();
    const auto place = static_cast<std::size_t>(index);
    if (place >= numbers.size()) numbers.resize(place + 1);
    return numbers[place];
}

void HostVariable::set(double index, double value) {
    if (target != nullptr) return target->set(offset + index, value);
    double& number = at(index);
    number = as_held(slots[slots.size() == 1 ? 0 : static_cast<std::size_t>(index) % slots.size()].scalar, value);
    is_set.resize(numbers.size());
    is_set[static_cast<std::size_t>(index)] = true;
}

std::size_t after_statement(Tokens tokens, std::size_t at) {
    int open_ifs = 0;
    for (; at < tokens.size();) {
        if (tokens[at].is_any({"for", "while", "if", "switch"})) {
            open_ifs += tokens[at] == "if" ? 1 : 0;
            at = tokens.after(at + 1);
            continue;
        }
        at = tokens[at] == "{" ? tokens.after(at) : tokens.find(";", at) + 1;
        if (tokens[at] != "else" || open_ifs-- == 0) break;
        ++at;
    }
    return std::min(at, tokens.size());
}

void Arithmetic::declare_as(std::string_view name, const Token* use, HostVariable& variable) {
    const Tokens all = reading_.code.tokens();
    const Item* user = reading_.outline.around(use);
    std::size_t found = 0;
    for (std::size_t at = 1; at < all.size(); ++at) {
        if (all[at] != name) continue;
        const bool after_type = all[at - 1].is_name() ? !all[at - 1].is_any({"return", "else", "sizeof"})
                                                      : all[at - 1].is_any({">", "*"}) && all[at + 1] != "[";
        const Item* item =
            after_type || !type_before_list(all, at).empty() ? reading_.outline.around(&all[at]) : nullptr;
        const bool is_local = item == user && &all[at] < use;
        if (item != nullptr && (is_local || (found == 0 && item->kind == Item::Kind::variable))) found = at;
    }
    if (found == 0) return;
    std::size_t end = found + 1;
    for (; all[end] == "["; end = all.after(end)) {
        if (end > found + 1) variable.rows.push_back(expression(all.inside(end)).value());
    }
    const std::size_t open = all[end] == "=" ? end + 1 : end;
    std::vector<Term> numbers;
    if (all[open] == "{") {
        numbers = numbers_of(all.slice(open, all.after(open)));
    } else if (!variable.is_array && all[end].is_any({"=", "("})) {
        numbers = numbers_of(all.slice(all[end] == "=" ? open : found - 1, all.find(";", end)));
    } else if (all[found - 1] == ">" && all[end] == "(" && all.inside(end).list().size() > 1) {
        // A vector of copies.
        const std::vector<Tokens> arguments = all.inside(end).list();
        const double count = expression(arguments[0]).value();
        const double value = expression(arguments[1]).value();
        for (int index = 0; index < count; ++index) variable.set(index, value);
    }
    // `= {0}` only clears what the host goes on to fill.
    if (numbers.size() == 1 && all[open] == "{" && numbers[0].value() == 0) return;
    if (numbers.size() % variable.slots.size() != 0) throw NotArithmetic();
    storing(variable, [] { return 0.0; }, std::move(numbers))();
}

void Arithmetic::perform(Tokens tokens) {
    depth_ = 0;
    result_ = nullptr;
    locals_.clear();
    statement(tokens)();
    for (const auto& [local, variable] : locals_) outermost_[local] = variable;
}

HostVariable& Arithmetic::new_variable(const Declarator& declarator) {
    if (declarator.pointers > 1) throw NotArithmetic();
    const Type type = reading_.values.types().of(Declarator{.type = declarator.type, .name = declarator.name});
    HostVariable& variable = variables_.emplace_back(HostVariable::of(type));
    variable.is_array = !declarator.extents.empty() || declarator.pointers > 0;
    for (std::size_t axis = 1; axis < declarator.extents.size(); ++axis)
        variable.rows.push_back(expression(declarator.extents[axis]).value());
    return variable;
}

Arithmetic::Step Arithmetic::in_turn(std::vector<Step> steps) {
    if (steps.size() == 1) return std::move(steps[0]);
    return [steps = std::move(steps)] {
        for (const Step& step : steps) {
            if (const Flow flow = step(); flow != Flow::next) return flow;
        }
        return Flow::next;
    };
}

Arithmetic::Step Arithmetic::storing(HostVariable& variable, std::function<double()> first, std::vector<Term> numbers) {
    return [&variable, first = std::move(first), numbers = std::move(numbers)] {
        double index = first();
        for (const Term& number : numbers) variable.set(index++, number.value());
        return Flow::next;
    };
}

Arithmetic::Step Arithmetic::initialising(HostVariable& variable, const Declarator& declarator, Tokens value) {
    if (declarator.pointers > 0 || (declarator.reference && !declarator.is_const())) {
        const std::optional<Term> place = declarator.pointers > 0 ? pointee(value) : place_of(value);
        if (!place || place->numbers != variable.slots.size()) throw NotArithmetic();
        return [&variable, other = place->variable, index = place->index] {
            variable.point_at(*other, index());
            return Flow::next;
        };
    }
    std::vector<Term> numbers;
    if (declarator.constructed) {
        // `Ball ball(1, 2)` starts with the words of `Ball(1, 2)`.
        value = std::span(declarator.type.end() - 1, value.end());
        if (value[1].begin != declarator.name.begin) throw NotArithmetic();
    }
    if (!value.empty()) numbers = numbers_of(value);
    if (numbers.size() % variable.slots.size() != 0) throw NotArithmetic();
    return storing(variable, [] { return 0.0; }, std::move(numbers));
}

Arithmetic::Step Arithmetic::declaration(Tokens tokens) {
    std::vector<Step> steps;
    for (const Declarator& declarator : parse_declarators(tokens)) {
        HostVariable& variable = new_variable(declarator);
        steps.push_back(initialising(variable, declarator, declarator.initializer));
        locals_[declarator.name.text] = &variable;
    }
    return in_turn(std::move(steps));
}

/// An expression that is there for what it assigns.
Arithmetic::Step Arithmetic::effect(Tokens tokens) {
    HostVariable* variable = find(tokens[0].text);
    const std::size_t equals = tokens.find("=");
    if (variable != nullptr && tokens[2].is_any({"push_back", "emplace_back"})) {
        std::vector<Term> numbers = numbers_of(tokens.slice(3));
        if (numbers.size() != variable->slots.size()) throw NotArithmetic();
        return storing(
            *variable, [variable] { return static_cast<double>(variable->numbers.size()); }, std::move(numbers));
    }
    const auto place = equals < tokens.size() ? place_of(tokens.slice(0, equals)) : std::nullopt;
    if (place && place->numbers > 1) {
        std::vector<Term> numbers = numbers_of(tokens.slice(equals + 1));
        if (numbers.size() != place->numbers) throw NotArithmetic();
        return storing(*place->variable, place->index, std::move(numbers));
    }
    return [value = expression(tokens).value] {
        value();
        return Flow::next;
    };
}

Arithmetic::Step Arithmetic::simple_statement(Tokens tokens) {
    if (declares(tokens)) return declaration(tokens);
    std::vector<Step> steps;
    for (const Tokens part : tokens.list()) {
        if (!part.empty()) steps.push_back(effect(part));
    }
    return in_turn(std::move(steps));
}

Arithmetic::Step Arithmetic::block(Tokens tokens) {
    const Scope outer = locals_;
    std::vector<Step> steps;
    for (std::size_t at = 0, end = 0; at < tokens.size(); at = end) {
        end = after_statement(tokens, at);
        steps.push_back(statement(tokens.slice(at, end)));
    }
    locals_ = outer;
    return in_turn(std::move(steps));
}

Arithmetic::Step Arithmetic::loop(Tokens condition, Tokens advance, Tokens body) {
    const std::size_t before = terms_;
    auto goes_on = expression(condition).value;
    Step turn = block(body);
    Step next = simple_statement(advance);
    return
        [this, goes_on = std::move(goes_on), turn = std::move(turn), next = std::move(next), cost = terms_ - before] {
            for (; goes_on() != 0; next()) {
                work_ += cost;
                if (work_ > most_work) throw NotArithmetic();
                const Flow flow = turn();
                if (flow == Flow::leave_function) return flow;
                if (flow == Flow::leave_loop) break;
            }
            return Flow::next;
        };
}

Arithmetic::Step Arithmetic::statement(Tokens tokens) {
    if (++depth_ > deepest_statement) throw NotArithmetic();
    const Tokens head = tokens.inside(1);
    const Tokens rest = tokens.slice(tokens.after(1));
    const Tokens plain = tokens.slice(0, tokens.find(";"));
    Step step;
    if (tokens[0] == "{") {
        step = block(tokens.inside(0));
    } else if (tokens[0] == "if") {
        const std::size_t end = after_statement(rest, 0);
        step = [holds = expression(head).value, yes = block(rest.slice(0, end)), no = block(rest.slice(end + 1))] {
            return holds() != 0 ? yes() : no();
        };
    } else if (tokens[0] == "while") {
        step = loop(head, {}, rest);
    } else if (tokens[0] == "for") {
        const Scope outer = locals_;
        const std::size_t first = head.find(";");
        const std::size_t second = head.find(";", first + 1);
        Step start = simple_statement(head.slice(0, first));
        step = [start = std::move(start), turns = loop(head.slice(first + 1, second), head.slice(second + 1), rest)] {
            start();
            return turns();
        };
        locals_ = outer;
    } else if (tokens[0].is_any({"break", "continue"})) {
        step = [flow = tokens[0] == "break" ? Flow::leave_loop : Flow::next_turn] { return flow; };
    } else if (tokens[0] == "return") {
        if (result_ == nullptr) throw NotArithmetic();
        std::vector<Term> numbers = plain.size() > 1 ? numbers_of(plain.slice(1)) : std::vector<Term>();
        if (!numbers.empty() && numbers.size() != result_->slots.size()) throw NotArithmetic();
        step = [store = storing(
                    *result_, [] { return 0.0; }, std::move(numbers))] {
            store();
            return Flow::leave_function;
        };
    } else if (tokens[0].is_any({"printf", "puts", "cout", "srand", "assert"}) || tokens[2].is_any({"cout", "srand"})) {
        step = [] { return Flow::next; };
    } else {
        step = simple_statement(plain);
    }
    --depth_;
    return step;
}

}  // namespace wf::reader
