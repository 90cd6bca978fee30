#include "reader/host/filled_array.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "reader/host/arithmetic.hpp"
#include "reader/host/stores.hpp"

namespace wf::reader {
namespace {

/// A stretch of one function that runs before the array is used, and the array's name there.
struct Stretch {
    Tokens body;
    const Token* end;
    std::string_view name;
    Tokens passed;  ///< What the caller gives a parameter of that name, where that is more than a name.
};

/// From the outermost function that has the array to the one that uses it.
std::vector<Stretch> stretches_before(const Reading& reading, Tokens use) {
    constexpr std::size_t most_functions = 4;
    std::vector<Stretch> stretches;
    std::string_view name = array_named_by(use);
    for (const Token* place = use.begin(); !name.empty() && stretches.size() < most_functions;) {
        const Item* function = reading.outline.function_around(place);
        if (function == nullptr) break;
        stretches.insert(stretches.begin(), {function->body, place, name});
        const auto parameters = function->parameter_list();
        const auto found = std::ranges::find_if(parameters, [&](const Declarator& it) { return it.name == name; });
        const auto index = static_cast<std::size_t>(found - parameters.begin());
        const auto calls = reading.values.calls_of(function->name.text);
        if (found == parameters.end()) {
            // A global may be filled in `main`, before any callback runs.
            const auto& mains = reading.outline.named("main");
            if (!reading.outline.named(name).empty() && !mains.empty() && mains.back() != function)
                stretches.insert(stretches.begin(), {mains.back()->body, mains.back()->body.end(), name});
            break;
        }
        if (calls.empty() || index >= calls[0].size()) return {};
        name = array_named_by(calls[0][index]);
        if (name.empty() || calls[0][index][1].is_any({"(", "{"})) {
            stretches.front().passed = calls[0][index];
            return stretches;
        }
        place = calls[0][index].begin();
    }
    return name.empty() ? std::vector<Stretch>() : stretches;
}

/// The index of the `=` in `a = make(...)` or `T* a = make(...)`, where that is one of the source's functions; else 0.
std::size_t made_by_function(const Outline& outline, Tokens statement, std::string_view name) {
    const std::size_t equals = statement.find("=");
    std::size_t called = equals + 1;
    while (statement[called + 1] == "::") called += 2;
    const auto& items = outline.named(statement[called].text);
    const auto fills = [&](const Item* it) { return it->kind == Item::Kind::function && it->body.mentions("["); };
    return statement[equals - 1] == name && statement[called + 1] == "(" && std::ranges::any_of(items, fills) ? equals
                                                                                                              : 0;
}

/// After `settings.zoom = ask();`, the rest of the struct is still known. Throws if it is any other statement.
void forget_member(Tokens statement, std::string_view name, HostVariable& variable) {
    const std::size_t equals = statement.find("=");
    if (statement[0] != name || statement[1] != "." || equals == statement.size()) throw NotArithmetic();
    std::string path;
    for (const Token& word : statement.slice(1, equals)) path += word.text;
    const std::size_t first = variable.slot_of(path);
    // Whatever is worked out from such a number is none either.
    for (std::size_t slot = first; slot < first + variable.like(path).slots.size(); ++slot)
        variable.at(static_cast<double>(slot)) = std::numeric_limits<double>::quiet_NaN();
}

void perform_stretch(const Reading& reading, const Stretch& stretch, HostVariable& variable, Arithmetic& arithmetic) {
    std::vector<std::string_view> aliases;
    const auto matters = [&](Tokens statement) {
        const Outline& outline = reading.outline;
        const auto changes = [&](auto it) {
            return may_fill(outline, statement, it) || may_assign(outline, statement, it);
        };
        if (std::ranges::any_of(aliases, changes)) return true;
        if (!variable.is_array) return may_assign(outline, statement, stretch.name);
        // The second is a sum of the elements, which they are then divided by.
        return may_fill(outline, statement, stretch.name) ||
               (statement.mentions(stretch.name) && statement.mentions("+="));
    };
    const auto perform = [&](Tokens statement) {
        try {
            arithmetic.perform(statement);
        } catch (const NotArithmetic&) {
            if (variable.is_array) throw;
            forget_member(statement, stretch.name, variable);
        }
        const std::size_t equals = statement.find("=");
        if (statement[equals - 2].is_any({"&", "*"}) && statement[0].is_name())
            aliases.push_back(statement[equals - 1].text);
        // A copy of a pointer, which has the array's elements under a name that is not followed.
        if (variable.is_array && statement[equals + 1] == stretch.name && statement[equals + 2].is_any({";", "+"}) &&
            !statement[equals - 2].is_any({"&", "*"}))
            throw NotArithmetic();
    };
    Tokens code = stretch.body;
    for (std::size_t at = 0; at < code.size();) {
        const std::size_t end = after_statement(code, at);
        const Tokens statement = code.slice(at, end);
        at = end;
        if (statement.end() > stretch.end) {
            // Go on in the block that holds the use, if one does.
            std::size_t open = 0;
            while (open < statement.size() && statement.begin() + statement.after(open) <= stretch.end)
                open = statement.after(open);
            if (statement[open] != "{") return;
            code = statement.inside(open);
            at = 0;
        } else if (const std::size_t equals = made_by_function(reading.outline, statement, stretch.name);
                   equals > 0 && variable.is_array) {
            arithmetic.perform(statement.slice(equals - 1));
        } else if (matters(statement)) {
            perform(statement);
        }
    }
}

struct Filled {
    HostVariable variable;
    bool is_random = false;
};

std::optional<Filled> work_out(const Reading& reading, Tokens use, const Type& type, bool is_array) {
    if (use.empty()) return std::nullopt;
    try {
        Effort effort;
        HostVariable variable = HostVariable::of(type);
        variable.is_array = is_array;
        const bool is_named = use.size() == 1 || use[use.size() - 2] == "&";
        if (is_array || is_named) {
            work_out_before(reading, effort, use, variable);
        } else {
            Arithmetic(reading, effort).assign(variable, use);
        }
        if (variable.is_set.empty()) return std::nullopt;
        return Filled{std::move(variable), effort.used_random};
    } catch (const NotArithmetic&) {
        return std::nullopt;
    }
}

}  // namespace

void work_out_before(const Reading& reading, Effort& effort, Tokens use, HostVariable& variable) {
    const std::vector<Stretch> stretches = stretches_before(reading, use);
    if (stretches.empty()) throw NotArithmetic();
    Arithmetic arithmetic(reading, effort);
    if (stretches[0].passed.empty()) {
        arithmetic.declare_as(stretches[0].name, stretches[0].end - 1, variable);
    } else {
        arithmetic.assign(variable, stretches[0].passed);
    }
    for (const Stretch& stretch : stretches) {
        arithmetic.name(stretch.name, variable);
        perform_stretch(reading, stretch, variable, arithmetic);
    }
}

std::vector<Expression> filled_fields(const Reading& reading, Tokens use, const Type& type) {
    const auto filled = work_out(reading, use, type, false);
    if (!filled) return {};
    const HostVariable& variable = filled->variable;
    std::vector<Expression> fields;
    std::size_t slot = 0;
    for (const Member& field : type.fields) {
        std::vector<Expression> parts;
        for (int component = 0; component < field.components; ++component, ++slot) {
            const bool is_set = slot < variable.is_set.size() && variable.is_set[slot];
            if (slot < variable.numbers.size() && std::isnan(variable.numbers[slot])) continue;
            // What the host leaves of an array unset, the kernel is not meant to read.
            if (is_set || field.path.find('[') != std::string::npos)
                parts.push_back(Expression::number(is_set ? variable.numbers[slot] : 0, !is_real(field.scalar)));
        }
        fields.push_back(std::ssize(parts) < field.components ? Expression{}
                         : parts.size() == 1                  ? parts[0]
                                                              : Expression::list(std::move(parts)));
    }
    return fields;
}

std::vector<std::byte> filled_array(const Reading& reading, Tokens use, const Type& element, const std::string& name) {
    const bool is_one = use[use.size() - 2] == "&";
    const auto filled = work_out(reading, use, element, !is_one);
    if (!filled || std::ranges::any_of(filled->variable.numbers, [](double it) { return std::isnan(it); })) return {};
    const HostVariable& array = filled->variable;
    const std::size_t each = array.slots.size();
    std::vector<std::byte> bytes(divide_up(array.numbers.size(), each) * element.bytes);
    for (std::size_t index = 0; index < array.numbers.size(); ++index) {
        const NumberSlot& slot = array.slots[index % each];
        store(slot.scalar, array.numbers[index], &bytes[index / each * element.bytes + slot.offset]);
    }
    const bool guesses = static_cast<bool>(reading.values.stand_in);
    reading.note(guesses ? Origin::guessed : Origin::read, use[0],
                 fmt::format("What the host puts into '{}' is worked out from its code{}{}.", name,
                             guesses ? ", with guesses for what it learns as it runs" : "",
                             filled->is_random ? ", with other random numbers than its own" : ""),
                 Note::About::contents, name);
    return bytes;
}

}  // namespace wf::reader
