#pragma once

#include <string_view>
#include <vector>

namespace wf::ui {

struct Term {
    std::vector<std::string_view> names;
    std::string_view meaning;
};

/// The CUDA terms of `assets/glossary.txt`.
const std::vector<Term>& glossary();
/// Ignores case. Empty if it is no term.
std::string_view meaning_of(std::string_view term);

}  // namespace wf::ui
