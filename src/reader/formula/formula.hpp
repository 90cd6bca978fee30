#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "reader/model.hpp"

// A formula is a sheet of one or more lines: sliders, points, definitions, functions and the value that is drawn.
namespace wf::reader {

inline constexpr std::size_t max_formula_bytes = 10'000;
inline constexpr int max_formula_nesting = 200;

/// One line of a sheet, which may run on over several lines of the text, or share one with others after a `;`.
struct SheetLine {
    enum class Kind {
        slider,      ///< `k = 20 [0..40]`, `int n = 3` or `on = true`: the control of that name.
        point,       ///< `p = (0.3, -0.2)`: the control of that name, whose two components are in the units of x and y.
        definition,  ///< `d = dist(p)`
        function,    ///< `wave(u) = sin(k u)`
        value,       ///< It has no name.
    };

    Kind kind = Kind::value;
    std::string name;
    std::vector<std::string> parameters;
    int line = 0;
    std::size_t begin = 0;  ///< Its bytes in the sheet's text, without its comment.
    std::size_t end = 0;
    std::string help;    ///< The comment after it.
    bool drawn = false;  ///< It gives the sheet's value.
    /// What is drawn when `Settings::alone` is its name: `d`, or for a function a call such as `wave(d)`. Empty if it
    /// cannot be drawn alone.
    std::string alone;
};

/// What a sheet holds.
struct Formula {
    std::vector<SheetLine> lines;
    std::vector<std::string> sliders;  ///< The names of all its controls, with those that no line defines.
    bool colour = false;
    std::vector<Diagnostic> notes;  ///< What is allowed, but may have been meant otherwise.
};

/// Throws a SceneError with the line, and a column that counts characters, not bytes.
Formula translate_formula(std::string_view text);

/// The lines of a sheet that may have mistakes, without `drawn` and `alone`. Never fails.
std::vector<SheetLine> sheet_lines(std::string_view text);

/// The field file that stands for a formula: its `// @formula` lines, a `__constant__` for each control, and `field`.
std::string formula_scene_text(std::string_view text);
/// The `// @formula` lines alone.
std::string formula_directives(std::string_view text);

inline constexpr std::string_view alone_field_name = "field_alone";
/// Code to follow that file: a second field, which draws that line's `SheetLine::alone`. Empty if there is none.
std::string alone_field_text(std::string_view text, std::string_view name);

}  // namespace wf::reader
