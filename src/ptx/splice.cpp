#include "ptx/splice.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace wf::ptx {

void Splice::add_parameters(const Module& module, const Function& function, std::string_view declarations) {
    const Extent between = function.parameters_extent;
    const bool has_brackets = module.text[between.begin - 1] == '(';
    insert(between.end, has_brackets ? fmt::format("{}{}", function.parameter_count > 0 ? ", " : "", declarations)
                                     : fmt::format("({})", declarations));
}

std::string Splice::apply(std::string_view original) {
    std::ranges::stable_sort(changes_, {},
                             [](const Change& change) { return std::pair(change.extent.begin, change.extent.end); });
    std::string result;
    std::size_t copied = 0;
    for (const auto& [extent, text] : changes_) {
        result.append(original.substr(copied, extent.begin - copied)).append(text);
        copied = extent.end;
    }
    return result.append(original.substr(copied));
}

}  // namespace wf::ptx
