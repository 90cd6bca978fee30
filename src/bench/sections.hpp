#pragma once

#include <array>
#include <string_view>

#include "bench/report.hpp"

namespace wf::bench {

// Each runs its own baselines, and says why it skips what this machine cannot measure.
std::vector<BenchSection> gpu_sections(const Options& options);
std::vector<BenchSection> simulator_sections(const Options& options);
std::vector<BenchSection> edit_sections(const Options& options);
std::vector<BenchSection> window_sections(const Options& options);
std::vector<BenchSection> reading_sections(const Options& options);
std::vector<BenchSection> export_sections(const Options& options);
std::vector<BenchSection> check_sections(const Options& options);
std::vector<BenchSection> trace_sections(const Options& options);
std::vector<BenchSection> program_sections(const Options& options);

struct Suite {
    std::string_view name;
    std::vector<BenchSection> (*run)(const Options&);
};

inline constexpr auto suites = std::to_array<Suite>({
    {"gpu", gpu_sections},
    {"sim", simulator_sections},
    {"edit", edit_sections},
    {"window", window_sections},
    {"reading", reading_sections},
    {"export", export_sections},
    {"check", check_sections},
    {"trace", trace_sections},
    {"programs", program_sections},
});

}  // namespace wf::bench
