#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "check/grading/tolerance.hpp"
#include "inspect/report.hpp"

namespace wf::runner {

/// What a reference prints, to hold other programs' output to. Words must be the same and numbers close, while spaces
/// and empty lines do not count.
class ExpectedOutput {
  public:
    /// From two runs of the reference. On a line whose numbers differ between them, such as a time, any numbers will
    /// do. Throws an Error if they differ in more than that.
    ExpectedOutput(std::string first, std::string_view second);

    bool is_empty() const { return varies_.empty(); }
    /// The `mismatch`, if there is one.
    std::optional<inspect::Finding> compare(std::string_view output,
                                            const std::optional<check::Tolerance>& tolerance) const;

  private:
    std::string text_;
    std::vector<bool> varies_;  ///< For each line that is not empty.
};

}  // namespace wf::runner
