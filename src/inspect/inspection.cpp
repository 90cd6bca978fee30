#include "inspect/inspection.hpp"

#include <algorithm>
#include <future>
#include <optional>

#include <fmt/format.h>
#include "core/compile_limits.hpp"
#include "core/parallel.hpp"
#include "inspect/explain/evidence.hpp"
#include "inspect/explain/failures.hpp"
#include "inspect/explain/not_finite.hpp"
#include "inspect/explain/repeated_work.hpp"
#include "inspect/probes/cost_probe.hpp"
#include "inspect/probes/divergence_probe.hpp"
#include "inspect/probes/sightings.hpp"
#include "inspect/probes/write_probe.hpp"
#include "inspect/run/observed_run.hpp"
#include "inspect/run/sampling.hpp"
#include "inspect/screening/screening.hpp"

namespace wf::inspect {
namespace {

/// The optimiser may delete an endless loop that has no effect, and watching one for the full limit takes minutes.
/// `-G` code that runs this many times longer than any optimised batch is watched no further.
constexpr std::uint64_t debug_slowdown = 200;
constexpr std::uint64_t least_debug_limit = 10'000'000;

/// Measuring and screening seldom take less than this many times the plain run.
constexpr double screening_slowdown = 3;

struct SampleStuck {};

/// Runs one block, and looks at nothing.
class WatchedBlocks final : public Probe {
  public:
    explicit WatchedBlocks(Dim3 block) : block_(block) {}

  private:
    sim::Interest begin() override { return {.only_block = block_}; }

    Dim3 block_;
};

bool has_several_loops(const SourceFile& source) {
    return std::ranges::count_if(source.tokens(), [](const Token& token) { return token.is_any({"for", "while"}); }) >
           1;
}

class Inspector {
  public:
    Inspector(const LaunchSequence& sequence, const InspectionOptions& options, Inspection& result)
        : sequence_(sequence), options_(options), listing_(sequence), numbering_(sequence), result_(result) {}

    void run() {
        const std::shared_future<void> debug_code =
            std::async(std::launch::async, [this, limits = current_compile_limits()] {
                const CompileScope scope(limits);
                options_.code->load(sequence_.debug_code().ptx);
            });
        repeated_ = find_repeated_work(sequence_, listing_, numbering_, options_.stop, {.code = options_.code});
        if (repeated_ && is_too_long(*repeated_, numbering_)) {
            result_.report.findings = {finding_of(*repeated_, sequence_, listing_, numbering_)};
            return;
        }
        const std::unique_ptr<Executor> executor = sim::make_executor(options_.simulator(options_.instruction_limit));
        Replay plain(*executor, sequence_, Replay::Code::optimised, Replay::Numbers::keep);
        const bool sampled = std::ranges::any_of(
            sequence_.launches, [](const KernelLaunch& launch) { return !launch.sampled_blocks.empty(); });
        const RunReport run = sampled ? RunReport() : plain.run(options_.stop);
        if (ends_early(run)) {
            const Fault* timeout = timeout_in(run);
            if (timeout == nullptr || !has_several_loops(listing_.main_file())) return;
            // The optimiser merges nested loops, so only the `-G` program can say which of them is endless.
            const RunReport again = run_block(timeout->block, options_.instruction_limit / 4);
            if (timeout_in(again) != nullptr) ends_early(again);
            return;
        }
        for (std::unique_ptr<Buffer>& buffer : plain.take_buffers()) result_.results.push_back(std::move(buffer));
        if (options_.watch_until && !sampled) sample_ = sample_of(sequence_, run);
        if (options_.screens && !sampled && run.faults.empty() && passes_screens(run, debug_code)) return;
        if (sample_ || longest_batch_ == 0) measure(watched(), TimeScreen(std::nullopt));
        debug_code.get();
        find_mistakes();
        if (sample_) admit_sample();
    }

  private:
    const LaunchSequence& watched() const { return sample_ ? *sample_ : sequence_; }

    void admit_sample() {
        std::uint64_t blocks = 0;
        for (const KernelLaunch& launch : sample_->launches)
            blocks += launch.sampled_blocks.empty() ? launch.shape.grid.count() : launch.sampled_blocks.size();
        result_.time_for_all = watching_time_ * numbering_.blocks() / blocks;
        result_.report.findings.push_back(
            {.kind = Kind::sampled,
             .message = fmt::format(
                 "Of {}, {} were watched thread by thread: some along the grid's edges, and a sample of the rest. "
                 "All were checked for bad accesses and for what they leave unwritten. Other counts, and the "
                 "statistics, are of those that were watched.",
                 counted(numbering_.blocks(), "block"), fmt::group_digits(blocks)),
             .fix = result_.report.has_error() ? "See to the other findings, and check it again."
                                               : "Check it at a smaller size, or raise --time-limit."});
    }

    /// Whether threads were cut short, so that what they left undone says nothing.
    bool ends_early(const RunReport& run) {
        result_.report.findings = findings_of(run, listing_.main_file(), numbering_);
        return !result_.report.findings.empty();
    }

    RunReport run_block(Dim3 block, std::uint64_t instruction_limit) const {
        WatchedBlocks choice(block);
        return observe(sequence_, Replay::Code::debug, {&choice}, options_.stop, options_.simulator(instruction_limit));
    }

    /// The optimiser also turns a long loop that does end into a sum, and that is no mistake.
    void excuse_finite_loop(const Fault& timeout) {
        if (timeout_in(run_block(timeout.block, options_.instruction_limit)) != nullptr) return;
        Finding& finding = *std::ranges::find(result_.report.findings, Kind::timeout, &Finding::kind);
        finding = {.kind = Kind::unsupported,
                   .line = finding.line,
                   .message = "This loop ends, but it has too many rounds to be watched. The optimiser removes it.",
                   .fix = "This need not be a mistake. Give it fewer rounds to have the rest checked."};
    }

    void measure(const LaunchSequence& sequence, TimeScreen time) {
        if (options_.cost_maps) result_.costs.make_maps(numbering_.threads(), numbering_.warps());
        CostProbe costs(options_.measured_kernel, result_.costs, statistics_);
        longest_batch_ = observe(sequence, Replay::Code::optimised, {&time, &costs}, options_.stop,
                                 options_.simulator(4 * options_.instruction_limit))
                             .longest_batch;
    }

    /// For the `-G` code, given the work of the optimised code's longest batch.
    sim::Options debug_limit_for(std::uint64_t longest_batch) const {
        return options_.simulator(std::max(least_debug_limit, debug_slowdown * longest_batch));
    }
    sim::Options debug_limit() const { return debug_limit_for(longest_batch_); }

    /// If the screens doubt nothing, they have seen enough for the whole report.
    bool passes_screens(const RunReport& plain, const std::shared_future<void>& debug_code) {
        // A launch that can be sampled keeps some time for that.
        std::optional<std::chrono::steady_clock::time_point> until;
        if (sample_) {
            const auto now = std::chrono::steady_clock::now();
            const auto allowed = (options_.watch_until.value() - now) * 3 / 4;
            if (std::chrono::duration<double>(screening_slowdown * plain.seconds) > allowed) return false;
            until = now + allowed;
        }
        const sim::Options limit = debug_limit_for(plain.longest_batch);
        std::optional<Screened> seen;
        std::array<std::optional<Doubt>, 2> doubts;
        // Each run has steps that only one core can take, which the other then hides.
        run_side_by_side(2, [&](int part) {
            try {
                if (part == 0) return measure(sequence_, TimeScreen(until));
                debug_code.get();
                seen = screen(sequence_, listing_, result_.costs, TimeScreen(until), options_.stop, limit);
            } catch (const Doubted& doubted) {
                doubts.at(part) = doubted.doubt;
            }
        });
        result_.doubt = doubts[0] ? doubts[0] : doubts[1];
        if (result_.doubt && result_.doubt != Doubt::time)
            result_.block_order = find_block_order(sequence_, TimeScreen(until), options_.stop, limit);
        if (result_.doubt || !seen) return false;
        sample_.reset();
        keep(std::move(seen->writes));
        explain({.accesses = std::move(seen->accesses)});
        return true;
    }

    void count_divergent_warps() {
        for (const Grid& grid : numbering_.grids()) {
            if (!options_.measured_kernel.empty() && grid.kernel != options_.measured_kernel) continue;
            const auto splits = std::span(result_.costs.warp_splits).subspan(grid.first_warp, grid.warps());
            statistics_.divergent_warps += splits.size() - static_cast<std::uint64_t>(std::ranges::count(splits, 0U));
        }
    }

    void keep(std::vector<WriteMap> writes) {
        for (WriteMap& map : writes) result_.writes.push_back(std::make_shared<const WriteMap>(std::move(map)));
        count_divergent_warps();
        result_.report.statistics = statistics_;
    }

    void find_mistakes() {
        const auto start = std::chrono::steady_clock::now();
        Sightings seen = watch_warps(watched(), listing_, result_.block_order, options_.stop, debug_limit());
        watching_time_ = std::chrono::steady_clock::now() - start;
        const Fault* const timeout = timeout_in(seen.run);
        // The whole launch ended, so a block of the sample has been waiting for one that was left out.
        if (sample_ && timeout != nullptr) throw SampleStuck();
        if (ends_early(seen.run)) {
            if (timeout != nullptr) excuse_finite_loop(*timeout);
            return;
        }
        map_writes_and_lines();
        // What is worked on in place may be read, and rightly left as it is, by a block that was not watched.
        for (auto& [array, elements] : seen.accesses.read_elements)
            for (std::size_t element = 0; sample_ && element < result_.writes[array]->count; ++element)
                elements.add(element);
        explain(std::move(seen));
    }

    /// The launches are known to end.
    void map_writes_and_lines() {
        sim::Options options = debug_limit();
        options.instruction_limit *= flow_slowdown;
        // Where a racing thread goes may depend on the order.
        if (result_.block_order == BlockOrder::in_order) options.threads = 1;
        WriteProbe writes(sequence_);
        DivergenceProbe divergence(listing_, numbering_, result_.costs);
        if (sample_) {
            observe(*sample_, Replay::Code::debug, {&divergence}, options_.stop, options);
            return keep(map_all_writes(sequence_, options_.stop));
        }
        observe(sequence_, Replay::Code::debug, {&writes, &divergence}, options_.stop, options);
        keep(writes.take());
    }

    void explain(Sightings seen) {
        const Evidence evidence{.sequence = watched(),
                                .numbering = numbering_,
                                .listing = listing_,
                                .writes = result_.writes,
                                .lines = result_.costs.lines,
                                .reads_memory = statistics_.global_loads > 0,
                                .accesses = std::move(seen.accesses),
                                .conflicts = std::move(seen.conflicts),
                                .barriers = std::move(seen.barriers),
                                .flow = std::move(seen.flow),
                                .sums = std::move(seen.sums),
                                .repeated = repeated_ ? &*repeated_ : nullptr};
        std::vector<Finding>& findings = result_.report.findings;
        explain_indexing(evidence, findings);
        explain_ordering(evidence, findings);
        explain_wrapping(evidence, findings);
        // In a launch that is wrong, a long index may get no further than a coordinate does.
        if (seen.truncated && !result_.report.has_error()) findings.push_back(std::move(*seen.truncated));
        // The compiler makes a NaN of an unset float, which is no second mistake.
        if (result_.report.find(Kind::uninitialised) == nullptr)
            explain_not_finite(evidence, result_.results, debug_limit(), options_.stop, findings);
    }

    const LaunchSequence& sequence_;
    const InspectionOptions& options_;
    Listing listing_;
    Numbering numbering_;
    Inspection& result_;
    Statistics statistics_;
    std::uint64_t longest_batch_ = 0;
    std::optional<RepeatedWork> repeated_;
    std::optional<LaunchSequence> sample_;
    std::chrono::duration<double> watching_time_{};
};

}  // namespace

std::shared_ptr<const WriteMap> Inspection::writes_of(std::string_view array) const {
    const auto found =
        std::find_if(writes.rbegin(), writes.rend(), [&](const auto& map) { return map->array.name == array; });
    return found == writes.rend() ? nullptr : *found;
}

std::vector<Finding> explain_writes(const LaunchSequence& sequence, const std::stop_token& stop) {
    std::vector<std::shared_ptr<const WriteMap>> writes;
    for (WriteMap& map : map_all_writes(sequence, stop))
        writes.push_back(std::make_shared<const WriteMap>(std::move(map)));
    const Numbering numbering(sequence);
    const Listing listing(sequence);
    const std::vector<LineCount> lines;
    std::vector<Finding> findings;
    explain_indexing({sequence, numbering, listing, writes, lines, true}, findings);
    return findings;
}

Inspection examine(const LaunchSequence& sequence, const InspectionOptions& options) {
    check_watchable(sequence);
    Inspection result{.report = {.scene = sequence.name}};
    try {
        Inspector(sequence, options, result).run();
    } catch (const SampleStuck&) {
        InspectionOptions whole = options;
        whole.watch_until.reset();
        return examine(sequence, whole);
    }
    std::ranges::stable_sort(result.report.findings, {}, &Finding::kind);
    return result;
}

}  // namespace wf::inspect
