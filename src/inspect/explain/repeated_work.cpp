#include "inspect/explain/repeated_work.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "inspect/explain/index_names.hpp"
#include "inspect/run/observed_run.hpp"
#include "inspect/source/statements.hpp"

namespace wf::inspect {
namespace {

constexpr std::uint64_t fewest_repeated = 16;
constexpr std::uint64_t most_watched_stores = 20'000'000;
/// A thread is followed for this many instructions of its block, and longer for as long as stores keep coming.
constexpr std::uint64_t first_allowance = 1'000'000;
constexpr std::uint64_t allowance_a_store = 20'000;
constexpr std::uint64_t largest_allowance = 50'000'000;

/// Collects the elements that one thread stores in the first output that it writes, and then ends the run.
class OneThreadProbe final : public Probe {
  public:
    struct Done {};

    explicit OneThreadProbe(ThreadPlace thread) : thread_(thread) {}

    RepeatedWork stored{.cut_short = true};

    bool needs_other_blocks() const override { return false; }

    void on_line(const sim::Step& /*step*/, std::uint32_t count) override {
        instructions_ += count;
        if (instructions_ > allowance_) throw Done();
    }

    void on_return(const sim::Step& step) override {
        if (step.depth > 0 || !follows(step.warp, step.lanes)) return;
        stored.cut_short = false;
        throw Done();
    }

    /// With barriers between them, threads may rightly take turns at the same elements.
    void on_barrier_release(int /*worker*/, Dim3 /*block*/, std::uint32_t /*barrier*/) override {
        if (is_its_launch()) throw Done();
    }

    void on_access(const sim::Step& step, const sim::Access& access) override {
        if (access.kind != AccessKind::store) return;
        allowance_ = std::min(allowance_ + allowance_a_store, largest_allowance);
        if (!follows(step.warp, good_lanes(step, access))) return;
        const WatchedArray& target = watched.arrays[access.region[thread_.lane()]];
        if (!target.output) return;
        if (stored.line == 0) std::tie(stored.array, stored.line) = std::pair(target.index, step.user_line);
        if (target.index == stored.array)
            target.for_each_element(access.offset[thread_.lane()], access.size,
                                    [&](std::size_t element) { stored.elements.add(element); });
    }

  private:
    sim::Interest begin() override {
        if (!is_its_launch()) return {.lines = true, .only_block = Dim3{0, 0, 0}};
        return {.lines = true, .calls = true, .accesses = true, .syncs = true, .only_block = thread_.block()};
    }

    bool is_its_launch() const { return watched.grid->launch == thread_.grid->launch; }
    bool follows(std::uint32_t warp, LaneMask lanes) const {
        return warp == thread_.warp() && (lanes & lane_bit(thread_.lane())) != 0;
    }

    ThreadPlace thread_;
    std::uint64_t instructions_ = 0;
    std::uint64_t allowance_ = first_allowance;
};

RepeatedWork stores_of(const LaunchSequence& sequence, ThreadPlace thread, const std::stop_token& stop,
                       const sim::Options& options) {
    OneThreadProbe probe(thread);
    try {
        observe(sequence, Replay::Code::optimised, {&probe}, stop, options);
    } catch (const OneThreadProbe::Done&) {
        return std::move(probe.stored);
    }
    return {};
}

/// The threads that come after a launch's first along x and along y.
std::vector<ThreadId> neighbours_in(const Grid& grid) {
    const LaunchShape& shape = grid.shape;
    std::vector<ThreadId> threads;
    if (shape.block.x > 1 || shape.grid.x > 1)
        threads.push_back(grid.first_thread + (shape.block.x > 1 ? 1 : grid.block_threads));
    if (shape.block.y > 1 || shape.grid.y > 1)
        threads.push_back(grid.first_thread + (shape.block.y > 1 ? shape.block.x : shape.grid.x * grid.block_threads));
    return threads;
}

bool holds_all(const IndexSet& whole, const IndexSet& part, std::size_t size) {
    for (std::size_t element = 0; element < size; ++element)
        if (part.contains(element) && !whole.contains(element)) return false;
    return true;
}

}  // namespace

std::optional<RepeatedWork> find_repeated_work(const LaunchSequence& sequence, const Listing& listing,
                                               const Numbering& numbering, const std::stop_token& stop,
                                               const sim::Options& options) {
    const auto is_output = [&](const LaunchArgument& it) { return it.array && sequence.arrays[*it.array].output; };
    const auto grid = std::find_if(numbering.grids().rbegin(), numbering.grids().rend(), [&](const Grid& it) {
        return std::ranges::any_of(sequence.launches[it.launch].arguments, is_output);
    });
    const SourceFile& source = listing.main_file();
    if (grid == numbering.grids().rend() || (!source.tokens().mentions("for") && !source.tokens().mentions("while")))
        return std::nullopt;
    const RepeatedWork first = stores_of(sequence, numbering.place(grid->first_thread), stop, options);
    if (first.elements.count() < fewest_repeated || loops_around(source.function_body(first.line), first.line).empty())
        return std::nullopt;
    for (const ThreadId neighbour : neighbours_in(*grid)) {
        RepeatedWork work = stores_of(sequence, numbering.place(neighbour), stop, options);
        if (work.array != first.array || work.elements.count() < fewest_repeated ||
            (!work.cut_short && work.elements.count() != first.elements.count()) ||
            !holds_all(first.elements, work.elements, sequence.arrays[work.array].count()))
            continue;
        work.one = grid->first_thread;
        work.other = neighbour;
        return work;
    }
    return std::nullopt;
}

bool is_too_long(const RepeatedWork& work, const Numbering& numbering) {
    return work.cut_short || work.elements.count() * numbering.place(work.one).grid->threads() > most_watched_stores;
}

Explanation explain_repeated_work(const RepeatedWork& work, const LaunchSequence& sequence, const Listing& listing,
                                  const Numbering& numbering) {
    const Array& array = sequence.arrays[work.array];
    const SourceFile& source = listing.main_file();
    const Grid& grid = *numbering.place(work.one).grid;
    const KernelLaunch& launch = sequence.launches[grid.launch];
    const std::string_view noun = array.pixels ? "pixel" : "element";
    const int loop_line = loops_around(source.function_body(work.line), work.line).at(0)[0].line;
    const bool has_rows = grid.shape.block.y * grid.shape.grid.y > 1;
    return {
        .cause = fmt::format("The CPU's loops are still there, from line {}: {} and {} each go through the same {}{}.",
                             loop_line, numbering.name(work.one), numbering.name(work.other),
                             counted(work.elements.count(), noun), work.cut_short ? " or more" : ""),
        .fix = fmt::format("The grid takes the place of the loops: let each thread work out its own {} from "
                           "blockIdx and threadIdx, and write only that.",
                           noun),
        .fix_line = loop_line,
        .proposals = index_proposer(source, launch, array, work.line).shared_loops(has_rows),
        .slip = true,
        // Where nothing speaks of a launch, it may be meant for a single thread.
        .particular_launch = launch.line == launch.kernel_line};
}

Finding finding_of(const RepeatedWork& work, const LaunchSequence& sequence, const Listing& listing,
                   const Numbering& numbering) {
    const Array& array = sequence.arrays[work.array];
    Finding finding{.kind = Kind::overwritten,
                    .count = work.elements.count(),
                    .line = work.line,
                    .array = array.name,
                    .of_picture = array.pixels.has_value(),
                    .elements = {{work.array, work.elements.flags(array.count())}},
                    .thread = work.other,
                    .basis = {.behaviour = Basis::Behaviour::stores, .memory = {work.array}, .launch = true}};
    tell(finding, explain_repeated_work(work, sequence, listing, numbering));
    finding.message += " The other threads were not run, because that would take too long.";
    return finding;
}

}  // namespace wf::inspect
