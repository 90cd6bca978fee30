#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include <chrono>
#include <optional>
#include "inspect/maps/costs.hpp"
#include "inspect/maps/write_map.hpp"
#include "inspect/report.hpp"
#include "inspect/run/each_worker.hpp"
#include "inspect/screening/doubt.hpp"
#include "launch/sequence.hpp"
#include "sim/executor.hpp"
#include "sim/loaded_code.hpp"

namespace wf::inspect {

/// All that watching a launch sequence reveals.
struct Inspection {
    Report report;
    /// For each array of the sequence. Empty, and `costs` incomplete, unless the launches ran to their end.
    std::vector<std::shared_ptr<const WriteMap>> writes;
    Costs costs;
    /// For each array, what the optimised code left in it, in a simulator's buffer. As `writes`, it may be empty.
    std::vector<std::shared_ptr<const Buffer>> results;
    /// If the report `is_sampled`: about how long it would take to watch every block.
    std::chrono::duration<double> time_for_all{};
    std::optional<Doubt> doubt;                     ///< Why the screens were not enough, if they were tried.
    BlockOrder block_order = BlockOrder::in_order;  ///< In which the blocks were then watched.

    /// Null if there is no such map.
    std::shared_ptr<const WriteMap> writes_of(std::string_view array) const;
};

struct InspectionOptions {
    std::stop_token stop;
    std::uint64_t instruction_limit = sim::usual_instruction_limit;
    /// If it is set, large launches that cannot pass the screens by then are watched only in a sample of their blocks.
    /// `check::examine_frame` then goes on to the rest, if they can be done by this time.
    std::optional<std::chrono::steady_clock::time_point> watch_until;
    std::string measured_kernel;  ///< If it is named, the statistics are of its launches alone.
    bool cost_maps = false;  ///< Whether `Costs` is to have what each thread and each warp of the optimised code did.
    bool screens = true;     ///< Without them the result is the same, and takes far longer.
    std::shared_ptr<sim::CodeCache> code = std::make_shared<sim::CodeCache>();  ///< For all its runs.

    /// For a run with that limit.
    sim::Options simulator(std::uint64_t limit) const { return {.instruction_limit = limit, .code = code}; }
};

/// Whatever the threads do wrong becomes a finding, in the order of the kinds. Throws Cancelled, and a SceneError if
/// the sequence cannot be compiled, launched or watched.
Inspection examine(const LaunchSequence& sequence, const InspectionOptions& options = {});

/// Only the findings that show in where the optimised code writes, which takes far less time. Throws as `examine` does.
std::vector<Finding> explain_writes(const LaunchSequence& sequence, const std::stop_token& stop = {});

}  // namespace wf::inspect
