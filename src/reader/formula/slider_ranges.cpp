#include "reader/formula/slider_ranges.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <set>
#include <utility>

namespace wf::reader {
namespace {

/// What a part of a formula measures.
enum class Quantity {
    fixed,  ///< It is the same at every pixel and time.
    position,
    distance,
    area,
    pixels,
    angle,
    time,
    other,
};

/// What a part of a formula measures, and what its sliders do in it.
struct Measured {
    /// A slider that multiplies a quantity, as `f` does in `2 pi f t`.
    struct Rate {
        Quantity of;
        double scale;
    };

    Quantity quantity = Quantity::fixed;
    double scale = 1;               ///< The size of the plain numbers that multiply it.
    bool scaled = false;            ///< A slider multiplies the quantity, so its size is unknown.
    std::set<std::size_t> factors;  ///< Where it is fixed: the sliders that it grows with.
    std::set<std::size_t> offsets;  ///< The sliders that are added to it.
    std::map<std::size_t, Rate> rates;

    bool is_length() const { return !scaled && (quantity == Quantity::position || quantity == Quantity::distance); }
};

/// The next of 1, 2, 4, 5, 8, 10, 20 and so on.
double round_reach(double reach) {
    const double decade = std::pow(10.0, std::floor(std::log10(reach)));
    for (const double step : {1, 2, 4, 5, 8}) {
        if (step * decade >= reach * 0.999) return step * decade;
    }
    return 10 * decade;
}

class RangeGuesser {
    using Kind = FormulaNode::Kind;
    using Locals = std::map<std::string, Measured>;

  public:
    explicit RangeGuesser(Sheet& sheet) : sheet_(sheet), measured_(sheet.entries.size()) {
        for (const std::size_t index : sheet.order) {
            const SheetEntry& entry = sheet.entries[index];
            if (entry.kind() == SheetLine::Kind::point) {
                measured_[index].quantity = Quantity::position;
            } else if (entry.is_control()) {
                measured_[index].factors = {index};
            } else if (entry.kind() != SheetLine::Kind::function || index == sheet.drawn) {
                Locals inputs;
                for (const std::string& name : entry.line.about.parameters) inputs[name] = variable(name);
                measured_[index] = measure(entry.value, inputs);
            }
        }
    }

  private:
    /// A guess that leaves out the slider's own value is plainly wrong.
    void suggest(std::size_t slider, Range range) {
        SheetEntry& entry = sheet_.entries[slider];
        const double value = entry.initial[0];
        if (value < 0 && range.low >= 0) range.low = -range.high;
        if (entry.type == Scalar::i32) range = {std::ceil(range.low), std::ceil(range.high)};
        if (!entry.range && entry.type != Scalar::boolean && value >= range.low && value <= range.high &&
            range.low < range.high)
            entry.range = range;
    }
    void suggest(const Measured& part, Range range) {
        for (const std::size_t slider : part.factors) suggest(slider, range);
    }

    /// `part` is added to `other` or compared with it, and so measures the same.
    void match(const Measured& part, const Measured& other) {
        if (other.scaled || other.scale != 1) return;
        if (other.quantity == Quantity::position) suggest(part, {-2, 2});
        if (other.quantity == Quantity::distance || other.quantity == Quantity::area) suggest(part, {0, 2});
        if (other.quantity == Quantity::pixels) suggest(part, {0, 1000});
        if (other.quantity == Quantity::angle) suggest(part, {-std::numbers::pi, std::numbers::pi});
        if (other.quantity == Quantity::time) suggest(part, {0, 10});
    }

    Measured added(Measured left, Measured right) {
        match(left, right);
        match(right, left);
        if (left.quantity == Quantity::fixed) std::swap(left, right);
        left.rates.merge(right.rates);
        left.offsets.merge(right.offsets);
        (left.quantity == Quantity::fixed ? left.factors : left.offsets).merge(right.factors);
        // In `r - c t`, the speed is in the units of r.
        if (left.scaled && !right.scaled && right.quantity != Quantity::fixed) {
            left.quantity = right.quantity;
            left.scaled = false;
            left.scale = right.scale;
        }
        return left;
    }

    static Measured multiplied(Measured left, Measured right) {
        if (left.quantity == Quantity::fixed) std::swap(left, right);
        left.scale *= right.scale;
        left.offsets.clear();
        if (left.quantity == Quantity::fixed) {
            left.factors.merge(right.factors);
        } else if (right.quantity != Quantity::fixed) {
            left.quantity = left.is_length() && right.is_length() ? Quantity::area : Quantity::other;
            left.rates.merge(right.rates);
        } else {
            for (auto& [slider, rate] : left.rates) rate.scale *= right.scale;
            // What `k (r - c t)` does to c depends on k.
            if (!right.factors.empty() && !left.scaled) left.rates.clear();
            for (const std::size_t slider : right.factors) left.rates[slider] = {left.quantity, left.scale};
            left.scaled = left.scaled || !right.factors.empty();
        }
        return left;
    }

    Measured divided(Measured left, const Measured& right) {
        if (left.is_length() || (left.quantity == Quantity::area && !left.scaled)) suggest(right, {0.02, 2});
        if (left.quantity == Quantity::pixels && !left.scaled) suggest(right, {1, 100});
        if (left.quantity == Quantity::time && !left.scaled) suggest(right, {0.1, 10});
        if (right.quantity != Quantity::fixed) return {.quantity = Quantity::other};
        const bool scaled = left.quantity != Quantity::fixed && (left.scaled || !right.factors.empty());
        left = multiplied(std::move(left), {.scale = 1 / right.scale});
        left.scaled = scaled;
        return left;
    }

    /// `part` is the argument of something that repeats after `period`.
    void repeat(const Measured& part, double period) {
        const double turn = 2 * std::numbers::pi;
        for (const auto& [slider, rate] : part.rates) {
            const double radians = rate.of == Quantity::time     ? 10
                                   : rate.of == Quantity::angle  ? 20
                                   : rate.of == Quantity::pixels ? 1
                                                                 : 40;
            const double reach = radians / rate.scale * period / turn;
            if (std::isnormal(reach)) suggest(slider, {0, round_reach(std::max(reach, 1.0))});
        }
        for (const std::size_t slider : part.offsets) suggest(slider, {0, period});
        if (part.scale == 1) suggest(part, {0, period});
    }

    Measured called(std::string_view name, const std::vector<Measured>& arguments) {
        const auto is = [&](std::initializer_list<std::string_view> names) {
            return std::ranges::count(names, name) > 0;
        };
        const Measured& first = arguments[0];
        if (is({"sin", "cos", "tan", "sinc", "j0", "j1"})) repeat(first, 2 * std::numbers::pi);
        for (const Measured& argument : arguments) {
            if (is({"fract", "floor", "noise", "fbm"})) repeat({.rates = argument.rates}, std::numbers::pi);
            if (is({"rgb", "hsv"}) && argument.scale == 1) suggest(argument, {0, 1});
            if (is({"dist"})) suggest(argument, {-2, 2});
        }
        if (is({"mix"}) && arguments[2].scale == 1) suggest(arguments[2], {0, 1});
        if (is({"mod", "fmod"})) divided(first, arguments[1]);
        if (is({"min", "max", "clamp", "step", "smoothstep"})) {
            Measured all = first;
            for (const Measured& argument : std::span(arguments).subspan(1)) all = added(all, argument);
            if (!is({"step", "smoothstep"})) return all;
        }
        if (is({"square"})) return multiplied(first, first);
        if (is({"atan2"})) return {.quantity = Quantity::angle};
        if (is({"dist"}) || (is({"abs", "hypot", "length"}) && first.is_length()) ||
            (is({"sqrt"}) && first.quantity == Quantity::area && !first.scaled))
            return {.quantity = Quantity::distance};
        return varying_with(arguments);
    }

    static Measured varying_with(const std::vector<Measured>& parts) {
        const auto fixed = std::ranges::count(parts, Quantity::fixed, &Measured::quantity);
        return {.quantity = fixed == std::ssize(parts) ? Quantity::fixed : Quantity::other};
    }

    static Measured variable(std::string_view name) {
        if (name == "r") return {.quantity = Quantity::distance};
        if (name == "t") return {.quantity = Quantity::time};
        if (name == "theta") return {.quantity = Quantity::angle};
        if (name == "px" || name == "py") return {.quantity = Quantity::pixels};
        return {.quantity = name == "width" || name == "height" ? Quantity::fixed : Quantity::position};
    }

    Measured summed(const FormulaNode& node, Locals locals) {
        for (const FormulaNode& end : std::span(node.operands).first(2)) {
            const Measured measured = measure(end, locals);
            if (end.kind == Kind::entry) {
                SheetEntry& entry = sheet_.entries[end.entry];
                if (entry.type == Scalar::f32 && entry.initial.size() == 1 && is_small_whole(entry.initial[0]))
                    entry.type = Scalar::i32;
            }
            suggest(measured, {&end == node.operands.data() ? 0.0 : 1.0, 32});
        }
        locals[node.name] = {};
        return varying_with({measure(node.operands[2], locals)});
    }

    Measured measure(const FormulaNode& node, const Locals& locals) {
        if (node.kind == Kind::number || node.kind == Kind::variable) {
            const std::optional<double> value = constant_value(node);
            return value ? Measured{.scale = std::abs(*value)} : variable(node.name);
        }
        if (node.kind == Kind::local) return locals.at(node.name);
        if (node.kind == Kind::entry) return measured_[node.entry];
        if (node.kind == Kind::launch_index) return {.quantity = Quantity::other};
        if (node.kind == Kind::sum) return summed(node, locals);
        std::vector<Measured> parts;
        parts.reserve(node.operands.size());
        for (const FormulaNode& operand : node.operands) parts.push_back(measure(operand, locals));
        if (node.kind == Kind::call) return called(node.function->name, parts);
        if (node.kind == Kind::entry_call) {
            const SheetEntry& function = sheet_.entries[node.entry];
            Locals arguments;
            for (std::size_t index = 0; index < parts.size(); ++index)
                arguments[function.line.about.parameters[index]] = std::move(parts[index]);
            return measure(function.value, arguments);
        }
        if (node.kind == Kind::power && constant_value(node.operands[1]) == 2) return multiplied(parts[0], parts[0]);
        if (node.kind == Kind::prefix || node.kind == Kind::component || node.kind == Kind::pair) return parts[0];
        if (node.kind != Kind::chain) return varying_with(parts);
        Measured result = std::move(parts[0]);
        for (std::size_t index = 1; index < parts.size(); ++index) {
            const std::string& symbol = node.operators[index - 1];
            result = symbol == "*"   ? multiplied(std::move(result), parts[index])
                     : symbol == "/" ? divided(std::move(result), parts[index])
                                     : added(std::move(result), parts[index]);
            if (symbol.find_first_of("+-*/") != 0) result = varying_with({result});
        }
        return result;
    }

    Sheet& sheet_;
    std::vector<Measured> measured_;  ///< By entry.
};

}  // namespace

void guess_slider_ranges(Sheet& sheet) {
    const RangeGuesser guesser(sheet);
    for (SheetEntry& entry : sheet.entries) {
        if (entry.range || entry.kind() != SheetLine::Kind::slider || !entry.has_line() ||
            entry.type == Scalar::boolean)
            continue;
        const double value = entry.initial[0];
        const double least = entry.type == Scalar::i32 ? 10 : value == 0 ? 1 : 0;
        const double reach = round_reach(std::max(2 * std::abs(value), least));
        entry.range = {value <= 0 ? -reach : 0, reach};
    }
}

}  // namespace wf::reader
