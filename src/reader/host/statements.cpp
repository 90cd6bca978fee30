#include <utility>

#include "reader/host/arithmetic.hpp"
#include "reader/host/stores.hpp"

namespace wf::reader {
namespace {

/// In terms worked out: enough to fill a grid of a million cells, in about a third of a second.
constexpr std::size_t most_work = 60'000'000;
constexpr int deepest_statement = 40;

/// Whether a type comes first, and then a name.
bool declares(Tokens tokens) {
    std::size_t at = 0;
    while (tokens[at + 1] == "::") at += 2;
    if (!tokens[at].is_name() || tokens[at].is_any({"return", "delete", "else", "throw"})) return false;
    at = tokens.after_angles(at + 1);
    return tokens[at].is_name() || (tokens[at].is_any({"*", "&"}) && tokens[at + 2].is_any({"=", "", ","}));
}

}  // namespace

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

void Arithmetic::perform(Tokens tokens) {
    frame_ = {};
    borrowed_.clear();
    statement(tokens)();
    for (const auto& [local, variable] : frame_.locals) outermost_[local] = variable;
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

Arithmetic::Step Arithmetic::storing(HostVariable& variable, Number first, std::vector<Term> numbers) {
    return [&variable, first = std::move(first), numbers = std::move(numbers)] {
        double index = first();
        for (const Term& number : numbers) variable.set(index++, number.value());
        return Flow::next;
    };
}

/// An expression that is there for what it assigns.
Arithmetic::Step Arithmetic::effect(Tokens tokens) {
    const Term term = expression(tokens);
    return [work = term.is_number() ? term.value : term.index] {
        work();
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

Arithmetic::Step Arithmetic::in_place_of(Tokens tokens) {
    const bool is_declaration = declares(tokens);
    const auto is_own_function = [&](const Token& name) {
        return std::ranges::count(reading_.outline.functions(), name.text,
                                  [](const Item* it) { return it->name.text; });
    };
    bool matters = false;
    bool calls_own = false;
    bool mentions_variable = frame_.self != nullptr;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const Token& word = tokens[at];
        if (!word.is_name()) continue;
        matters = matters || word.is_any({"return", "break", "continue", "goto"});
        calls_own = calls_own || (tokens[at + 1] == "(" && is_own_function(word) > 0);
        const auto is_followed = [&](const Scope& scope) {
            const auto found = scope.find(word.text);
            return found != scope.end() && found->second != nullptr;
        };
        const bool is_member = frame_.self != nullptr && std::ranges::any_of(frame_.self->members, [&](const auto& it) {
                                   return is_within(it, "." + std::string(word.text));
                               });
        if (!is_member && !is_followed(frame_.locals) && !is_followed(outermost_) && !is_followed(borrowed_)) continue;
        mentions_variable = true;
        const bool is_array = !is_member && find(word.text) != nullptr && find(word.text)->is_array;
        matters = matters || (is_array ? may_fill(reading_.outline, tokens, word.text)
                                       : may_assign(reading_.outline, tokens, word.text));
    }
    // A function may fill a global array without being handed it.
    for (const auto& [global, variable] : outermost_) {
        if (calls_own && variable != nullptr) matters = matters || may_fill(reading_.outline, tokens, global);
    }
    matters = matters || (calls_own && mentions_variable && frame_.self != nullptr);
    if (is_declaration) {
        for (const Declarator& declarator : parse_declarators(tokens.slice(0, tokens.find(";"))))
            frame_.locals[declarator.name.text] = nullptr;
    }
    if (matters) return []() -> Flow { throw NotArithmetic(); };
    return [] { return Flow::next; };
}

Arithmetic::Step Arithmetic::block(Tokens tokens) {
    const Scope outer = frame_.locals;
    std::vector<Step> steps;
    for (std::size_t at = 0, end = 0; at < tokens.size(); at = end) {
        end = after_statement(tokens, at);
        const Frame before = frame_;
        try {
            steps.push_back(statement(tokens.slice(at, end)));
        } catch (const NotArithmetic&) {
            if (effort_.terms > most_terms || before.depth >= deepest_statement) throw;
            frame_ = before;
            steps.push_back(in_place_of(tokens.slice(at, end)));
        }
    }
    frame_.locals = outer;
    return in_turn(std::move(steps));
}

Arithmetic::Step Arithmetic::loop(Tokens condition, Tokens advance, Tokens body) {
    const std::size_t before = effort_.own_terms();
    Number goes_on = number(condition);
    Step turn = block(body);
    Step next = simple_statement(advance);
    return [&work = effort_.work, goes_on = std::move(goes_on), turn = std::move(turn), next = std::move(next),
            cost = effort_.own_terms() - before] {
        for (; goes_on() != 0; next()) {
            work += cost;
            if (work > most_work) throw NotArithmetic();
            const Flow flow = turn();
            if (flow == Flow::leave_function) return flow;
            if (flow == Flow::leave_loop) break;
        }
        return Flow::next;
    };
}

/// `for (auto& cell : cells)`, over a vector whose length is known.
Arithmetic::Step Arithmetic::loop_over(Tokens head, Tokens body) {
    const std::size_t before = effort_.own_terms();
    const std::size_t colon = head.find(":");
    const Term array = expression(head.slice(colon + 1));
    const std::vector<Declarator> declared = parse_declarators(head.slice(0, colon));
    if (!array.points || array.variable->target != nullptr || !array.variable->rows.empty() || declared.size() != 1)
        throw NotArithmetic();
    HostVariable& counter = variables_.emplace_back(HostVariable::number(true));
    std::vector<Step> steps;
    frame_.locals[declared[0].name.text] = &initialised(declared[0], subscripted(array, whole(counter).value), steps);
    steps.push_back(block(body));
    return [&work = effort_.work, &counter, &elements = *array.variable, turn = in_turn(std::move(steps)),
            cost = effort_.own_terms() - before] {
        const std::size_t count = elements.numbers.size() / elements.slots.size();
        work += count * cost;
        if (count == 0 || work > most_work) throw NotArithmetic();
        Flow flow = Flow::next;
        for (std::size_t index = 0; index < count && flow != Flow::leave_loop && flow != Flow::leave_function;
             ++index) {
            counter.set(0, static_cast<double>(index));
            flow = turn();
        }
        return flow == Flow::leave_function ? flow : Flow::next;
    };
}

Arithmetic::Step Arithmetic::returning(Tokens value) {
    if (frame_.result == nullptr) throw NotArithmetic();
    std::vector<Step> steps;
    if (!value.empty()) {
        const Term term = expression(value);
        HostVariable& result = *frame_.result;
        if (result.slots.empty()) result = term.shape();
        if (term.points) {
            result.is_array = true;
            steps.emplace_back([&result, term] {
                result.point_at(*term.variable, term.index());
                return Flow::next;
            });
        } else {
            std::vector<Term> numbers = numbers_of(std::vector{term});
            if (numbers.size() != result.slots.size()) throw NotArithmetic();
            steps.push_back(storing(result, [] { return 0.0; }, std::move(numbers)));
        }
    }
    steps.emplace_back([] { return Flow::leave_function; });
    return in_turn(std::move(steps));
}

Arithmetic::Step Arithmetic::statement(Tokens tokens) {
    if (++frame_.depth > deepest_statement) throw NotArithmetic();
    const Tokens head = tokens.inside(1);
    const Tokens rest = tokens.slice(tokens.after(1));
    const Tokens plain = tokens.slice(0, tokens.find(";"));
    Step step;
    if (tokens[0] == "{") {
        step = block(tokens.inside(0));
    } else if (tokens[0] == "if") {
        const std::size_t end = after_statement(rest, 0);
        step = [holds = number(head), yes = block(rest.slice(0, end)), no = block(rest.slice(end + 1))] {
            return holds() != 0 ? yes() : no();
        };
    } else if (tokens[0] == "while") {
        step = loop(head, {}, rest);
    } else if (tokens[0] == "for") {
        const Scope outer = frame_.locals;
        const std::size_t first = head.find(";");
        const std::size_t second = head.find(";", first + 1);
        if (first == head.size()) {
            step = loop_over(head, rest);
        } else {
            const Step start = simple_statement(head.slice(0, first));
            step = in_turn({start, loop(head.slice(first + 1, second), head.slice(second + 1), rest)});
        }
        frame_.locals = outer;
    } else if (tokens[0].is_any({"break", "continue"})) {
        step = [flow = tokens[0] == "break" ? Flow::leave_loop : Flow::next_turn] { return flow; };
    } else if (tokens[0] == "return") {
        step = returning(plain.slice(1));
    } else if (tokens[0].is_any({"printf", "puts", "cout", "srand", "assert"}) || tokens[2].is_any({"cout", "srand"})) {
        step = [] { return Flow::next; };
    } else {
        step = simple_statement(plain);
    }
    --frame_.depth;
    return step;
}

}  // namespace wf::reader
