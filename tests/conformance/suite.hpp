#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "launch/executor.hpp"

namespace wf::conformance {

/// One `CASE` of a file in kernels/.
struct Case {
    enum class Values { exact, floats, doubles };

    std::string name;
    LaunchShape shape{{8}, {256}};
    Values values = Values::exact;
    double relative = 0;
    double floor = 0;
    std::optional<Texture> texture;

    bool agrees(std::uint64_t a, std::uint64_t b) const;
};

/// For each `put` of a case, what every thread recorded. The last row is the scratch memory, if the case used it.
using Results = std::vector<std::vector<std::uint64_t>>;

std::vector<Case> cases_of(std::string_view source);
Results run_case(Executor& executor, Module& module, const Case& test);

/// What is kept of the GPU's results: a hash of each row if they are exact, and every value if not.
std::vector<std::uint64_t> digest(const Case& test, const Results& results);

/// Kernels of random expressions and control flow, free of undefined behaviour. The same seed gives the same text.
std::string random_kernels(unsigned seed, int count);

}  // namespace wf::conformance
