#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "reader/model.hpp"

namespace wf::reader {

struct FormulaToken {
    enum class Kind { number, name, symbol, end };

    Kind kind = Kind::end;
    std::string text;  ///< In plain ASCII: `π` is the name `pi`, and `**` is the symbol `^`.
    int column = 0;
    bool spaced = false;  ///< Blank space comes before it.
};

/// The last token is `end`. Throws SceneError.
std::vector<FormulaToken> formula_tokens(std::string_view text);

[[noreturn]] void refuse_formula(int column, std::string message, std::string fix = {});

}  // namespace wf::reader
