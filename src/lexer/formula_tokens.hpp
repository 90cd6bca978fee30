#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// A formula is cut by rules of its own: `2x` is two tokens, `x--1` has two minus signs, and `π` is a name.
namespace wf {

struct FormulaToken {
    /// A `comment` runs from `#` or `//` to the end of its line. A `stray` is one character that a formula cannot
    /// contain.
    enum class Kind { number, name, symbol, comment, stray, end };

    Kind kind = Kind::end;
    std::string text;  ///< What it means: `π` is the name `pi`, `**` is the symbol `^`, and `[` is `(`.
    int line = 0;
    int column = 0;  ///< In characters.
    /// The bytes that were typed, with the `f` of `0.5f` and without the `np.` of `np.sin`.
    std::size_t begin = 0;
    std::size_t end = 0;
    bool spaced = false;  ///< Blank space comes before it.
};

/// Never fails. The last token is `end`.
std::vector<FormulaToken> formula_tokens(std::string_view text);

}  // namespace wf
