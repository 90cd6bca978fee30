#include <fstream>
#include <string>

#include "bench/report.hpp"

namespace wf::bench {
namespace {

double status_megabytes(std::string_view field) {
    std::ifstream status("/proc/self/status");
    double kibibytes = 0;
    for (std::string word; status >> word;) {
        if (word == field) status >> kibibytes;
    }
    return kibibytes * 1024 / 1e6;
}

}  // namespace

double peak_megabytes_added(const std::function<void()>& work) {
    std::ofstream("/proc/self/clear_refs") << 5;  // Restarts the peak from what is resident now.
    const double before = status_megabytes("VmRSS:");
    work();
    return status_megabytes("VmHWM:") - before;
}

}  // namespace wf::bench
