#include "support/display.hpp"

#include <cstdlib>
#include <fstream>

#include "core/error.hpp"
#include "core/text.hpp"
#include "support/waiting.hpp"

namespace wf::test {
namespace {

bool uses_given_display() { return std::getenv("WARPFIELD_TEST_DISPLAY") && std::getenv("DISPLAY"); }

}  // namespace

bool VirtualDisplay::available() { return uses_given_display() || run({"Xvfb", "-help"}).status != 127; }

VirtualDisplay::VirtualDisplay(Size size) {
    if (uses_given_display()) {
        name_ = std::getenv("DISPLAY");
        return;
    }
    // The server picks a free number, and prints it on a line of its own when it is ready. `xvfb-run` can give two
    // tests that start together the same number.
    const std::filesystem::path log = scratch_ / "xvfb.log";
    start_logged(server_,
                 {"Xvfb", "-displayfd", "1", "-screen", "0", to_string(size) + "x24", "-nolisten", "tcp", "-noreset"},
                 log);
    const auto ready_or_ended = [&] {
        std::ifstream lines(log);
        for (std::string line; std::getline(lines, line) && !lines.eof();) {
            if (to_number<int>(line)) name_ = ":" + line;
        }
        return !name_.empty() || !server_.wait(reproc::milliseconds(0)).second;
    };
    if (!eventually(ready_or_ended) || name_.empty()) throw Error("Xvfb did not start: " + read(log));
}

}  // namespace wf::test
