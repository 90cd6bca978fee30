#include "inspect/memory/trace.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "inspect/memory/rerunner.hpp"

namespace wf::inspect {
namespace {

constexpr std::size_t max_sources = 1 << 22;
constexpr std::size_t every_phase = std::numeric_limits<std::size_t>::max();

template <typename Value>
void keep_each_once(std::vector<Value>& values) {
    std::ranges::sort(values);
    values.erase(std::ranges::unique(values).begin(), values.end());
}

/// Answers one selection.
class Tracer {
  public:
    Tracer(const Survey& survey, const Selection& selection, const std::stop_token& stop)
        : survey_(survey),
          stop_(stop),
          launches_(launches_for(selection, survey)),
          answer_{selection, launches_.back()} {}

    Trace answer(std::optional<std::size_t> step) {
        const std::optional<Cell> cell = answer_.selection.cell;
        if (!cell)
            show(Dim3{0, 0, 0});
        else if (array_of(*cell).space == ptx::Space::shared)
            trace_shared(*cell, step.value_or(every_phase));
        else
            trace_global(*cell);
        if (stop_.stop_requested()) throw Cancelled();
        keep_each_once(answer_.sources);
        keep_each_once(answer_.read_unwritten);
        keep_each_once(answer_.bad_reads);
        return std::move(answer_);
    }

  private:
    const Grid& grid() const { return survey_.numbering().grids()[answer_.launch]; }
    const SurveyedArray& array_of(Cell cell) const { return survey_.arrays()[cell.array]; }
    Dim3 block_of(ThreadId thread) const { return survey_.numbering().place(thread).block(); }

    /// Gives the answer the history of the selection's own block, or else of that one.
    std::shared_ptr<const BlockRun> show(Dim3 block) {
        auto run = survey_.rerunner().run_block(grid(), answer_.selection.block.value_or(block), stop_);
        answer_.history = {run, &run->history};
        return run;
    }

    /// Visits the kind and the thread of each access to the cell in one phase, while `visit` returns true.
    template <typename Visit>
    bool for_each_use(const Phase& phase, Cell cell, Visit visit) const {
        const auto first = static_cast<std::int64_t>(array_of(cell).offset_of(cell.element));
        const std::int64_t end = first + static_cast<std::int64_t>(array_of(cell).element.bytes);
        for (const WarpAccess& access : phase.accesses) {
            if (access.array != cell.array) continue;
            const ThreadId warp_start = grid().thread_id(answer_.history->block, access.warp);
            for (const std::uint32_t lane : sim::SetBits{access.lanes & ~access.dropped}) {
                const std::int64_t offset = access.offsets[lane];
                if (offset < end && offset + access.size > first && !visit(access.kind, warp_start + lane))
                    return false;
            }
        }
        return true;
    }

    void note_writer(const CellWrite& write, Dim3 block) {
        answer_.writer = grid().thread_id(block, 0) + write.thread;
        answer_.line = write.line;
    }

    /// Returns the cells.
    std::vector<Source> note_mistakes(ValueSources sources, bool of_history) {
        answer_.bad_reads.insert(answer_.bad_reads.end(), sources.bad_reads.begin(), sources.bad_reads.end());
        for (const Cell cell : sources.unstored)
            if (of_history && array_of(cell).space == ptx::Space::shared) answer_.read_unwritten.push_back(cell);
        return std::move(sources.cells);
    }

    void trace_shared(Cell cell, std::size_t step) {
        const std::shared_ptr<const BlockRun> run = show(Dim3{0, 0, 0});
        const std::vector<Phase>& phases = run->history.phases;
        // The readers are those of the value that it holds at the step, whether they come before that or after.
        bool lasts = true;
        for (std::size_t phase = 0; phase < phases.size() && lasts; ++phase) {
            lasts = for_each_use(phases[phase], cell, [&](AccessKind kind, ThreadId thread) {
                if (kind != AccessKind::load && phase >= step) return false;
                if (kind != AccessKind::load) answer_.readers.clear();
                (kind == AccessKind::load ? answer_.readers : answer_.writers).push_back(thread);
                return true;
            });
        }
        keep_each_once(answer_.readers);
        keep_each_once(answer_.writers);
        answer_.complete = !lasts || !run->history.truncated;

        const CellOrigin origin = run->values.origin_of(cell, array_of(cell).element.bytes, step);
        if (origin.last == nullptr) return;
        note_writer(*origin.last, run->history.block);
        answer_.sources = note_mistakes(run->values.graph.sources(origin.values, std::nullopt), true);
    }

    ThreadId last_writer(std::size_t launch, Cell cell) const {
        const std::span<const ThreadId> writers = survey_.writers(launch, cell.array);
        return writers.empty() ? no_thread : writers[cell.element];
    }

    std::vector<std::uint64_t> blocks_near(Cell cell) const {
        const SurveyedLaunch& launch = survey_.launch(answer_.launch);
        std::vector<std::uint64_t> blocks = launch.blocks_near(cell, false, array_of(cell), grid());
        if (last_writer(answer_.launch, cell) == no_thread) return blocks;
        for (const std::uint64_t block : launch.blocks_near(cell, true, array_of(cell), grid()))
            blocks.push_back(block);
        keep_each_once(blocks);
        return blocks;
    }

    CellUsers search(Cell cell) const { return survey_.rerunner().search(grid(), cell, blocks_near(cell), stop_); }

    /// Settles the launch, and finds who touches the cell in it.
    CellUsers find_users(Cell cell) {
        for (auto launch = launches_.rbegin(); launch != launches_.rend(); ++launch) {
            if (last_writer(*launch, cell) == no_thread) continue;
            answer_.launch = *launch;
            return search(cell);
        }
        CellUsers users;
        for (const std::size_t launch : launches_) {
            answer_.launch = launch;
            users = search(cell);
            if (!users.readers.empty()) break;
        }
        return users;
    }

    /// Blocks that race may do otherwise in each run, so within its block the history has the last word.
    void agree_with_history(Cell cell) {
        if (answer_.history->truncated) return;
        const ThreadId first = grid().thread_id(answer_.history->block, 0);
        for (std::vector<ThreadId>* threads : {&answer_.readers, &answer_.writers})
            std::erase_if(*threads, [&](ThreadId thread) { return thread - first < grid().block_threads; });
        std::vector<bool> listed(2 * std::size_t{grid().block_threads});
        for (const Phase& phase : answer_.history->phases) {
            for_each_use(phase, cell, [&](AccessKind kind, ThreadId thread) {
                listed[2 * (thread - first) + (kind == AccessKind::load ? 0 : 1)] = true;
                return true;
            });
        }
        for (const std::size_t writes : {0, 1}) {
            std::vector<ThreadId> own;
            for (ThreadId thread = 0; thread < grid().block_threads; ++thread)
                if (listed[2 * thread + writes]) own.push_back(first + thread);
            std::vector<ThreadId>& threads = writes != 0 ? answer_.writers : answer_.readers;
            threads.insert(std::ranges::lower_bound(threads, first), own.begin(), own.end());
        }
    }

    void add_sources(const BlockValues& values, const CellOrigin& origin, Cell cell, bool of_history) {
        for (const Source& source : note_mistakes(values.graph.sources(origin.values, cell), of_history)) {
            // Another block's shared memory is not the one that the history shows.
            if (of_history && source.phase < answer_.history->phases.size())
                answer_.sources.push_back(source);
            else if (of_history || array_of(source.cell).space != ptx::Space::shared)
                answer_.sources.push_back({source.cell});
        }
    }

    void trace_global(Cell cell) {
        CellUsers users = find_users(cell);
        answer_.readers = std::move(users.readers);
        answer_.writers = std::move(users.writers);
        answer_.complete = users.complete;
        const ThreadId writer = last_writer(answer_.launch, cell);
        const ThreadId first_user = writer != no_thread || answer_.readers.empty() ? writer : answer_.readers.front();
        const std::shared_ptr<const BlockRun> shown =
            show(first_user == no_thread ? Dim3{0, 0, 0} : block_of(first_user));
        agree_with_history(cell);
        if (writer == no_thread) return;

        const std::shared_ptr<const BlockRun> run = survey_.rerunner().run_block(grid(), block_of(writer), stop_);
        const std::size_t bytes = array_of(cell).element.bytes;
        const CellOrigin origin = run->values.origin_of(cell, bytes, every_phase);
        answer_.writer = writer;
        answer_.complete = answer_.complete && run->finished && origin.last != nullptr;
        if (origin.last == nullptr) return;
        if (run->finished) note_writer(*origin.last, run->history.block);
        // In a run that was cut short, the last store that was seen need not be the one whose value stayed.
        if (!run->finished && !origin.only_updated) return;
        add_sources(run->values, origin, cell, run == shown);
        if (origin.only_updated) add_other_blocks(cell, *shown, run->history.block);
    }

    /// Adds what the other blocks' atomics brought.
    void add_other_blocks(Cell cell, const BlockRun& shown, Dim3 done) {
        const std::size_t bytes = array_of(cell).element.bytes;
        if (shown.history.block != done) {
            add_sources(shown.values, shown.values.origin_of(cell, bytes, every_phase), cell, true);
            answer_.complete = answer_.complete && shown.finished;
        }
        std::vector<std::uint64_t> blocks;
        for (const ThreadId thread : answer_.writers) {
            const std::uint32_t block = survey_.numbering().place(thread).block_number;
            if (blocks.empty() || blocks.back() != block) blocks.push_back(block);
        }
        for (const Dim3 block : {done, shown.history.block}) std::erase(blocks, flatten(block, grid().shape.grid));
        const auto take = [&](const BlockValues& values) {
            if (answer_.sources.size() >= max_sources) return false;
            add_sources(values, values.origin_of(cell, bytes, every_phase), cell, false);
            return true;
        };
        if (!survey_.rerunner().follow_blocks(grid(), blocks, take, stop_)) answer_.complete = false;
    }

    const Survey& survey_;
    const std::stop_token& stop_;
    std::vector<std::size_t> launches_;  ///< Those that the selection may mean.
    Trace answer_;
};

}  // namespace

Trace trace(const Survey& survey, const Selection& selection, std::optional<std::size_t> step,
            const std::stop_token& stop) {
    return Tracer(survey, selection, stop).answer(step);
}

}  // namespace wf::inspect
