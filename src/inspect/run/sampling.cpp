#include "inspect/run/sampling.hpp"

#include <algorithm>
#include <random>
#include <set>

#include "inspect/run/numbering.hpp"

namespace wf::inspect {
namespace {

// In the simulator's units of work.
constexpr double cost_worth_sampling = 40e6;
constexpr double cost_of_a_sample = 4e6;
constexpr double cost_of_a_warp = 100;

}  // namespace

std::vector<std::uint64_t> sample_blocks(Dim3 grid, std::uint64_t count) {
    const std::uint64_t all = grid.count();
    count = std::min(count, all);
    std::set<std::uint64_t> chosen;
    for (const std::uint64_t corner : {std::uint64_t{0}, all - 1, std::uint64_t{grid.x} - 1, all - grid.x})
        if (chosen.size() < count) chosen.insert(corner);

    // Up to half of them, evenly along the four sides.
    const std::uint64_t rows = all / grid.x;
    const std::uint64_t across = std::min<std::uint64_t>(count / 8, grid.x);
    for (std::uint64_t step = 0; step < across && rows > 1; ++step)
        chosen.insert({step * grid.x / across, all - grid.x + step * grid.x / across});
    const std::uint64_t down = std::min(count / 8, rows);
    for (std::uint64_t step = 0; step < down; ++step)
        chosen.insert({step * rows / down * grid.x, (step * rows / down + 1) * grid.x - 1});

    // In pairs, since it is neighbours that race.
    std::mt19937_64 random(all);
    while (chosen.size() < count) {
        const std::uint64_t block = random() % all;
        chosen.insert({block, (block + 1) % all});
    }
    return {chosen.begin(), chosen.end()};
}

std::optional<LaunchSequence> sample_of(const LaunchSequence& sequence, const RunReport& plain) {
    const Numbering numbering(sequence);
    // Unwatched, small blocks share a warp's lanes. Watched, each has a warp to itself.
    const double warps = numbering.warps();
    const double cost =
        static_cast<double>(plain.work) * warps * warp_size / numbering.threads() + warps * cost_of_a_warp;
    if (cost <= cost_worth_sampling) return std::nullopt;

    LaunchSequence sample = sequence;
    bool leaves_out = false;
    for (KernelLaunch& launch : sample.launches) {
        const Dim3 grid = launch.shape.grid;
        const auto share = static_cast<std::uint64_t>(static_cast<double>(grid.count()) * cost_of_a_sample / cost);
        std::vector<std::uint64_t> blocks = sample_blocks(grid, std::max<std::uint64_t>(share, 2));
        for (const Fault& fault : plain.faults) {
            const std::uint64_t block = flatten(fault.block, grid);
            const auto place = std::ranges::lower_bound(blocks, block);
            if (block < grid.count() && (place == blocks.end() || *place != block)) blocks.insert(place, block);
        }
        if (blocks.size() == grid.count()) continue;
        launch.sampled_blocks = std::move(blocks);
        leaves_out = true;
    }
    return leaves_out ? std::optional(std::move(sample)) : std::nullopt;
}

}  // namespace wf::inspect
