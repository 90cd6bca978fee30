#include "support/waiting.hpp"

#include <fmt/format.h>

#include <thread>

#include "core/error.hpp"

namespace wf::test {

bool eventually(const std::function<bool()>& condition, std::chrono::milliseconds pause) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(90);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline) return false;
        std::this_thread::sleep_for(pause);
    }
    return true;
}

void wait_until(std::string_view what, const std::function<bool()>& condition) {
    if (!eventually(condition)) throw Error(fmt::format("We waited in vain for {}.", what));
}

}  // namespace wf::test
