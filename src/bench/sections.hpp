#pragma once

#include <array>
#include <string_view>

#include "bench/report.hpp"

namespace wf::bench {

// Each runs its own baselines, and says why it skips what this machine cannot measure.
std::vector<Section> gpu_sections(const Options& options);
std::vector<Section> simulator_sections(const Options& options);
std::vector<Section> edit_sections(const Options& options);
std::vector<Section> export_sections(const Options& options);
std::vector<Section> check_sections(const Options& options);

struct Suite {
    std::string_view name;
    std::vector<Section> (*run)(const Options&);
};

inline constexpr auto suites = std::to_array<Suite>({
    {"gpu", gpu_sections},
    {"sim", simulator_sections},
    {"edit", edit_sections},
    {"export", export_sections},
    {"check", check_sections},
});

}  // namespace wf::bench
