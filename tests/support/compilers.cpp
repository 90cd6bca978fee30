#include "support/compilers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>

#include "core/text.hpp"
#include "support/waiting.hpp"

namespace wf::test {
namespace {

/// The lines of the process's `status` file, by name. Empty if it has gone.
std::map<std::string, std::string> process_status(int process) {
    std::map<std::string, std::string> status;
    std::ifstream file(fmt::format("/proc/{}/status", process));
    for (std::string name, value; std::getline(file, name, ':') && std::getline(file, value);)
        status[name] = trim(value);
    return status;
}

}  // namespace

std::vector<int> compilers_of(int parent) {
    std::vector<int> found;
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        const auto id = to_number<int>(entry.path().filename().string());
        if (!id) continue;
        auto status = process_status(*id);
        if (status["Name"] == "warpfield-nvrtc" && status["PPid"] == std::to_string(parent) && is_running(*id))
            found.push_back(*id);
    }
    std::ranges::sort(found);
    return found;
}

int wait_for_busy_compiler(int parent) {
    // No small compile grows by this much.
    constexpr int busy_kilobytes = 80'000;
    std::map<int, int> first_kilobytes;
    int busy = 0;
    wait_until("a long compile", [&] {
        for (const int id : compilers_of(parent)) {
            const int kilobytes = to_number<int>(split(process_status(id)["VmRSS"], " ")[0]).value_or(0);
            if (kilobytes > first_kilobytes.emplace(id, kilobytes).first->second + busy_kilobytes) busy = id;
        }
        return busy != 0;
    });
    return busy;
}

bool is_running(int process) {
    const std::string state = process_status(process)["State"];
    return !state.empty() && state[0] != 'Z' && state[0] != 'X';
}

}  // namespace wf::test
