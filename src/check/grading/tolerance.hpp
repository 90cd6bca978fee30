#pragma once

#include <string_view>

namespace wf::check {

/// How far a result may lie from the reference's. One of the two is 0.
struct Tolerance {
    double share = 0;  ///< Of a number's size, or of a colour's 255 levels.
    double units = 0;

    bool is_exact() const { return share == 0 && units == 0; }
};

/// `0.01` and `1%` are shares. A number of 1 or more is in units. Throws Error.
Tolerance parse_tolerance(std::string_view text);

}  // namespace wf::check
