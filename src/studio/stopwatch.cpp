#include "studio/stopwatch.hpp"

#include <chrono>

namespace wf::studio {
namespace {

double steady_seconds() {
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

Stopwatch::Stopwatch() : start_(steady_seconds()) {}

double Stopwatch::seconds() const { return steady_seconds() - start_; }

double Stopwatch::lap() {
    const double elapsed = seconds();
    start_ += elapsed;
    return elapsed;
}

}  // namespace wf::studio
