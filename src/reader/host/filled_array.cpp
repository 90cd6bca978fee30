#include "reader/host/filled_array.hpp"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "reader/host/arithmetic.hpp"

namespace wf::reader {
namespace {

/// A stretch of one function that runs before the array is used, and the array's name there.
struct Stretch {
    Tokens body;
    const Token* end;
    std::string_view name;
};

/// The array in `a`, `(void*)a`, `&a[0]` or `a.data()`.
std::string_view array_named_by(Tokens use) {
    std::size_t at = 0;
    while (at < use.size() && !use[at].is_name()) at = use.after(at);
    const Tokens rest = use.slice(at + 1);
    return rest.empty() || rest[1].is_any({"data", "0"}) ? use[at].text : std::string_view();
}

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
        place = calls[0][index].begin();
    }
    return name.empty() ? std::vector<Stretch>() : stretches;
}

bool is_harmless_call(const Token& function) {
    return function.text.starts_with("cuda") ||
           function.is_any({"sizeof", "free", "if", "assert", "printf", "fprintf", "fwrite", "while", "for"});
}

/// Whether the code may store into the array, itself or in a function that it calls.
bool may_fill(const Outline& outline, Tokens code, std::string_view name, int depth = 0) {
    constexpr int deepest = 3;
    const bool is_global = !outline.named(name).empty();
    for (std::size_t at = 0; at < code.size(); ++at) {
        if (code[at] == name && code[at - 1] == "*" && code[at + 1] == "=" && !code[at - 2].is_name()) return true;
        if (code[at] == name && code[at + 1].is_any({"[", ".", "->"}) &&
            !(code[at - 1].is_name() && code[at - 1] != "else")) {
            std::size_t next = at + 1;
            while (code[next].is_any({"[", ".", "->"})) next = code[next] == "[" ? code.after(next) : next + 2;
            if (code[next].is_any({"=", "+=", "-=", "*=", "/=", "|=", "++", "--"}) || code[at - 1] == ">>") return true;
        }
        if (code[at] == name && code[at + 1] == "." && code[at + 3] == "(" &&
            !code[at + 2].is_any({"size", "data", "resize", "reserve", "empty"}))
            return true;
        // Under another name it cannot be followed.
        if (code[at] == name && code[at - 1] == "=" && (code[at + 1].is_any({";", "+", ","}) || code[at - 3] == "&"))
            return true;
        if (code[at] == name && code[at - 1] == "&" && code[at - 2] == "=") return true;
        if (!code[at].is_name() || code[at + 1] != "(" || is_harmless_call(code[at])) continue;
        const auto& functions = outline.named(code[at].text);
        const auto own = std::ranges::find_if(functions, &Item::has_body);
        const auto arguments = code.inside(at + 1).list();
        for (std::size_t index = 0; index < arguments.size(); ++index) {
            const Tokens argument = arguments[index];
            const bool points_into =
                argument[0] == "&" ? argument[1] == name : argument[0] == name && argument[1] != "[";
            if (array_named_by(argument) != name && !points_into) continue;
            if (own == functions.end() || depth == deepest) return true;
            const auto parameters = (*own)->parameter_list();
            if (index >= parameters.size() || may_fill(outline, (*own)->body, parameters[index].name.text, depth + 1))
                return true;
        }
        if (is_global && own != functions.end() && depth == 0 && may_fill(outline, (*own)->body, name, deepest))
            return true;
    }
    return false;
}

void perform_stretch(const Reading& reading, const Stretch& stretch, Arithmetic& arithmetic) {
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
        } else if (may_fill(reading.outline, statement, stretch.name) ||
                   (statement.mentions(stretch.name) && statement.mentions("+="))) {
            // The second is a sum of the elements, which they are then divided by.
            arithmetic.perform(statement);
        }
    }
}

struct Filled {
    HostVariable variable;
    bool is_random = false;
};

std::optional<Filled> work_out(const Reading& reading, Tokens use, const Type& type, bool is_array) {
    const std::vector<Stretch> stretches = use.empty() ? std::vector<Stretch>() : stretches_before(reading, use);
    if (stretches.empty()) return std::nullopt;
    try {
        Arithmetic arithmetic(reading);
        HostVariable variable = HostVariable::of(type);
        variable.is_array = is_array;
        arithmetic.declare_as(stretches[0].name, stretches[0].end - 1, variable);
        for (const Stretch& stretch : stretches) {
            arithmetic.name(stretch.name, variable);
            perform_stretch(reading, stretch, arithmetic);
        }
        if (variable.is_set.empty()) return std::nullopt;
        return Filled{std::move(variable), arithmetic.used_random_numbers()};
    } catch (const NotArithmetic&) {
        return std::nullopt;
    }
}

}  // namespace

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
    if (!filled) return {};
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
