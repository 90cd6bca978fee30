#pragma once

#include <chrono>
#include <functional>
#include <string_view>

namespace wf::test {

/// Asks `condition` again and again, with a pause between, and returns whether it came to hold. The deadline is so
/// generous that only a failing test reaches it.
[[nodiscard]] bool eventually(const std::function<bool()>& condition,
                              std::chrono::milliseconds pause = std::chrono::milliseconds(1));

/// The same, but it throws an Error that names `what`, which fails the test.
void wait_until(std::string_view what, const std::function<bool()>& condition);

}  // namespace wf::test
