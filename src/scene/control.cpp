#include "scene/control.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/error.hpp"
#include "core/text.hpp"
#include "picture/view.hpp"
#include "scene/expression.hpp"

namespace wf::scene {
Value value_of(const Control& control, const Settings& settings) {
    const auto found = settings.values.find(control.name);
    if (found == settings.values.end()) return control.initial;
    try {
        return parse_value(control, found->second);
    } catch (const Error&) {
        // It was set before an edit changed the control's type.
        return control.initial;
    }
}

void set_value(Settings& settings, const Control& control, std::span<const double> value) {
    settings.values[control.name] = to_string(control, value);
    settings.plays.erase(control.name);
}

Value parse_value(const Control& control, std::string_view text) {
    if (control.type == Scalar::boolean) return {parse_switch(text) ? 1.0 : 0.0};
    const auto parts = split(text, ",");
    Value value;
    for (const std::string_view part : parts) {
        auto number = to_number<double>(part);
        if (!number) number = evaluate(parse_expression(tokenize(part), {}));
        if (number && (is_real(control.type) || *number == std::trunc(*number))) value.push_back(*number);
    }
    if (value.size() == parts.size() && value.size() == control.initial.size()) return value;
    const char* kind = is_real(control.type) ? "number" : "whole number";
    const std::string form =
        control.initial.size() == 1 ? fmt::format("one {}", kind) : fmt::format("{} {}s", control.initial.size(), kind);
    throw Error(fmt::format("'{}' is not a value for {}, which takes {}, such as {}.", text, control.name, form,
                            to_string(control, control.initial)));
}

std::string to_string(const Control& control, std::span<const double> value) {
    std::vector<std::string> parts;
    for (const double number : value) {
        if (control.type == Scalar::boolean) {
            parts.emplace_back(number != 0 ? "true" : "false");
        } else if (!is_real(control.type)) {
            parts.push_back(fmt::format("{:.0f}", number + 0.0));
        } else {
            parts.push_back(control.type == Scalar::f64 ? fmt::to_string(number)
                                                        : fmt::to_string(static_cast<float>(number)));
        }
    }
    return fmt::format("{}", fmt::join(parts, ","));
}

}  // namespace wf::scene
