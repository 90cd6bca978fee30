#include "inspect/memory/rerunner.hpp"

#include <algorithm>
#include <utility>

#include "inspect/memory/history_probe.hpp"

namespace wf::inspect {
namespace {

bool ends_early(const RunReport& report) {
    return std::ranges::any_of(report.faults, [](const Fault& fault) { return fault.kind == Fault::Kind::timeout; });
}

}  // namespace

/// The use of the machine. Unlike a lock, the wait for it can be cancelled.
class Rerunner::Turn {
  public:
    Turn(Rerunner& owner, const std::stop_token& stop) : owner_(owner) {
        std::unique_lock lock(owner.mutex_);
        if (!owner.freed_.wait(lock, stop, [&] { return !owner.busy_; })) throw Cancelled();
        owner.busy_ = true;
    }
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() {
        const std::scoped_lock lock(owner_.mutex_);
        owner_.busy_ = false;
        owner_.freed_.notify_all();
    }

  private:
    Rerunner& owner_;
};

Rerunner::Rerunner(const Catalogue& catalogue, std::span<const SurveyedLaunch> launches, Machine& machine)
    : catalogue_(catalogue), launches_(launches), machine_(machine), listing_(catalogue.sequence()) {}

RunReport Rerunner::run(std::size_t launch, std::span<Probe* const> probes, std::vector<std::uint64_t> blocks,
                        const std::function<std::vector<bool>()>& written, const std::stop_token& stop) {
    const SurveyedLaunch& surveyed = launches_[launch];
    machine_.restore(surveyed.before);
    for (const ArrayUse& use : surveyed.uses)
        if (use.written) machine_.note_changed(use.array);
    // A block that races with others may write, when it runs alone, to an array that the survey saw none write.
    const auto note_changes = [&] {
        const std::vector<bool> arrays = written();
        for (std::uint32_t array = 0; array < arrays.size(); ++array)
            if (arrays[array]) machine_.note_changed(array);
    };
    try {
        RunReport report = machine_.run(launch, probes, {std::move(blocks), surveyed.in_turn}, stop);
        note_changes();
        return report;
    } catch (...) {
        note_changes();
        throw;
    }
}

std::shared_ptr<const BlockRun> Rerunner::run_block(const Grid& grid, Dim3 block, const std::stop_token& stop) {
    const Turn turn(*this, stop);
    const auto known = std::ranges::find_if(kept_, [&](const std::shared_ptr<const BlockRun>& other) {
        return other->history.launch == grid.launch && other->history.block == block;
    });
    if (known != kept_.end()) {
        std::rotate(kept_.begin(), known, known + 1);
        return kept_.front();
    }

    const auto made = std::make_shared<BlockRun>(BlockHistory{grid.launch, block, {Phase()}});
    const bool others_follow = launches_[grid.launch].in_turn;
    SourceProbe sources(catalogue_, listing_, made->values, [&](Dim3 /*the one*/) {
        made->finished = true;
        if (others_follow) throw SeenEnough();
    });
    HistoryProbe history(catalogue_, sources, made->values, made->history);
    const RunReport report = run(
        grid.launch, std::array<Probe*, 2>{&sources, &history}, {flatten(block, grid.shape.grid)},
        [&] { return sources.written(); }, stop);
    made->finished = made->finished && !ends_early(report);
    made->history.truncated = made->history.truncated || !made->finished;
    made->bytes = made->values.bytes() + history.bytes();

    constexpr std::size_t most_runs = 4;
    constexpr std::size_t most_bytes = 256 << 20;
    kept_.push_front(made);
    std::size_t count = 1;
    for (std::size_t bytes = made->bytes; count < std::min(kept_.size(), most_runs); ++count) {
        bytes += kept_[count]->bytes;
        if (bytes > most_bytes) break;
    }
    kept_.resize(count);
    return made;
}

CellUsers Rerunner::search(const Grid& grid, Cell cell, std::vector<std::uint64_t> blocks,
                           const std::stop_token& stop) {
    if (blocks.empty()) return {};
    // Chosen blocks run one by one on one core, so for a large part of the launch it is quicker to run it all.
    constexpr std::size_t large_part = 8;
    if (launches_[grid.launch].in_turn || blocks.size() > std::max<std::size_t>(grid.blocks() / large_part, large_part))
        blocks.clear();
    const Turn turn(*this, stop);
    CellSearch search(catalogue_, cell);
    const RunReport report =
        run(grid.launch, std::array<Probe*, 1>{&search}, std::move(blocks), [&] { return search.written(); }, stop);
    CellUsers users = search.users();
    users.complete = users.complete && !ends_early(report);
    return users;
}

bool Rerunner::follow_blocks(const Grid& grid, const std::vector<std::uint64_t>& blocks,
                             const std::function<bool(const BlockValues&)>& take, const std::stop_token& stop) {
    if (blocks.empty()) return true;
    const Turn turn(*this, stop);
    BlockValues values;
    std::size_t taken = 0;
    SourceProbe sources(catalogue_, listing_, values, [&](Dim3 block) {
        if (!std::ranges::binary_search(blocks, flatten(block, grid.shape.grid))) return;
        if (!take(values)) throw SeenEnough();
        ++taken;
    });
    const RunReport report = run(
        grid.launch, std::array<Probe*, 1>{&sources},
        launches_[grid.launch].in_turn ? std::vector<std::uint64_t>() : blocks, [&] { return sources.written(); },
        stop);
    return taken == blocks.size() && !ends_early(report);
}

}  // namespace wf::inspect
