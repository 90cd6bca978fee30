#include "sim/run/shuffled.hpp"

#include <map>
#include <optional>
#include <utility>

#include "core/error.hpp"
#include "sim/run/sync.hpp"
#include "sim/run/turns.hpp"

namespace wf::sim {
namespace {

/// A block of one warp has no other warp to race with, so a missing barrier would never show. CUDA also lets a warp's
/// lanes run apart. That is done only for those that share memory, and whose code does not work with the warp as such.
bool shuffles_lanes(const Job& job) {
    return job.shape.block.count() <= warp_lanes && job.memory.shared_size() > 0 && !job.program.uses_warps;
}

/// A block that has started. Its warps run one at a time, each until it waits, spins or ends.
class StartedBlock {
  public:
    enum class State { spinning, ended };

    StartedBlock(Interpreter& interpreter, WarpTurns turns, std::uint64_t block)
        : interpreter_(&interpreter), turns_(turns) {
        interpreter.scheduler.yield(interpreter.begin_batch(block));
    }

    Interpreter& interpreter() const { return *interpreter_; }

    /// Goes on until the block ends, or until a round in which a warp spins: it may be waiting for another block.
    State run() {
        Scheduler& scheduler = interpreter_->scheduler;
        while (true) {
            while (const std::optional<WarpLanes> lanes = turns_.next()) {
                run_turn(*lanes);
                if (interpreter_->halted) return State::ended;
            }
            const bool spins = scheduler.has_yielded();
            if (!spins && scheduler.blocked().empty()) return State::ended;
            const bool released = release_barriers(*interpreter_);
            turns_.start_round(released);
            if (spins) return State::spinning;
            if (released) continue;
            report_deadlock(*interpreter_);
            return State::ended;
        }
    }

  private:
    void run_turn(WarpLanes lanes) {
        Scheduler& scheduler = interpreter_->scheduler;
        scheduler.give_turn(lanes);
        while (true) {
            for (const Op* op = scheduler.resume(); op != nullptr;) op = op->run(*interpreter_, *op);
            if (interpreter_->halted) return;
            const LaneSet freed = complete_exchanges(*interpreter_);
            if (freed.empty()) return;
            scheduler.release(freed);
        }
    }

    Interpreter* interpreter_;
    WarpTurns turns_;
};

class ShuffledLaunch {
  public:
    ShuffledLaunch(std::uint32_t seed, const LaunchShape& shape, const std::function<const Job*(std::uint64_t)>& job_of)
        : seed_(seed), shape_(shape), job_of_(job_of), blocks_(seed, shape) {}

    /// A block that spins takes turns with the earliest block that has not started. So the earliest unfinished block
    /// always gets to run, and a launch in which blocks wait for earlier ones ends as it does in order.
    void run(Outcome& total) {
        std::optional<StartedBlock> running = start(&BlockTurns::next, 0);
        std::optional<StartedBlock> waiting;
        while (running) {
            Interpreter& interpreter = running->interpreter();
            if (running->run() == StartedBlock::State::spinning) {
                if (!waiting) waiting = start(&BlockTurns::earliest, 1 - interpreter.worker);
                if (waiting) std::swap(running, waiting);
                continue;
            }
            interpreter.end_batch();
            if (interpreter.halted) break;
            if (waiting) waiting->interpreter().watchdog.note_progress();
            running = waiting ? std::exchange(waiting, std::nullopt) : start(&BlockTurns::next, 0);
        }
        if (waiting) waiting->interpreter().end_batch();
        for (const auto& [key, interpreter] : interpreters_) total.merge(interpreter.outcome);
    }

  private:
    std::optional<StartedBlock> start(std::optional<std::uint64_t> (BlockTurns::*take)(), int worker) {
        while (const std::optional<std::uint64_t> block = (blocks_.*take)()) {
            const Job* const job = job_of_(*block);
            if (job == nullptr) continue;
            if (job->stop.stop_requested()) throw Cancelled();
            Interpreter& interpreter = interpreters_.try_emplace({job, worker}, *job, worker).first->second;
            interpreter.shuffled_place = started_++;
            return StartedBlock(interpreter, WarpTurns(seed_, shape_, *block, shuffles_lanes(*job)), *block);
        }
        return std::nullopt;
    }

    std::uint32_t seed_;
    LaunchShape shape_;
    const std::function<const Job*(std::uint64_t)>& job_of_;
    BlockTurns blocks_;
    std::uint64_t started_ = 0;
    std::map<std::pair<const Job*, int>, Interpreter> interpreters_;  ///< By job and worker.
};

}  // namespace

void run_shuffled(std::uint32_t seed, const LaunchShape& shape, const std::function<const Job*(std::uint64_t)>& job_of,
                  Outcome& total) {
    ShuffledLaunch(seed, shape, job_of).run(total);
}

}  // namespace wf::sim
