#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/geometry.hpp"
#include "core/origin.hpp"
#include "core/scalar.hpp"
#include "scene/settings.hpp"

namespace wf::scene {

struct TextSpan {
    std::size_t begin = 0;
    std::size_t end = 0;

    bool operator==(const TextSpan&) const = default;
};

/// One number for each component.
using Value = std::vector<double>;

/// A value that the user can change with no recompile: a `__constant__`, a kernel's argument or a member of one.
struct Control {
    std::string name;  ///< `wavelength`, or `params.zoom` for a member.
    Scalar type = Scalar::f32;
    Value initial;        ///< One to four components.
    Range range;          ///< From `@range`, or else around `initial`. It bounds the slider, not the value.
    bool colour = false;  ///< Three or four components, to be shown as a colour picker over `range`.
    bool point = false;   ///< Two reals, in the units of a field's x and y, to be dragged on the picture.
    std::string help;     ///< The comment beside it.
    int line = 0;
    Origin origin = Origin::stated;  ///< Of `initial`.

    /// Where each component of `initial` is written in `Scene::text`, if it is.
    std::vector<TextSpan> places;
    std::optional<Play> play;  ///< From `@play`.

    bool operator==(const Control&) const = default;
};

/// The value in `settings`, or the initial one where there is none that fits the control.
Value value_of(const Control& control, const Settings& settings);
/// A slider that was playing stops there.
void set_value(Settings& settings, const Control& control, std::span<const double> value);
/// Throws an Error that shows the expected form.
Value parse_value(const Control& control, std::string_view text);
/// The shortest text that `parse_value` reads back.
std::string to_string(const Control& control, std::span<const double> value);

}  // namespace wf::scene
