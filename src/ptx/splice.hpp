#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ptx/module.hpp"

namespace wf::ptx {

/// Collects changes to a text, all in terms of its original offsets. Replaced extents must not overlap.
class Splice {
  public:
    /// Insertions at one place keep their order, and come before a replacement that starts there.
    void insert(std::size_t at, std::string text) { replace({at, at}, std::move(text)); }
    void replace(Extent extent, std::string text) { changes_.push_back({extent, std::move(text)}); }
    /// Adds to the end of a function's parameters, such as `.param .u64 a, .param .u32 b`.
    void add_parameters(const Module& module, const Function& function, std::string_view declarations);

    std::string apply(std::string_view original);

  private:
    struct Change {
        Extent extent;
        std::string text;
    };

    std::vector<Change> changes_;
};

}  // namespace wf::ptx
