#include "check/grading/tolerance.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace wf::check {

Tolerance parse_tolerance(std::string_view text) {
    const bool percent = text.ends_with('%');
    const auto number = to_number<double>(text.substr(0, text.size() - (percent ? 1 : 0)));
    if (!number || *number < 0) {
        throw Error(fmt::format(
            "'{}' is not a tolerance. Write a share such as 0.01 or 1%, or a plain difference such as 3.", text));
    }
    if (percent) return {.share = *number / 100};
    return *number < 1 ? Tolerance{.share = *number} : Tolerance{.units = *number};
}

}  // namespace wf::check
