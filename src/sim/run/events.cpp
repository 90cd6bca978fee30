#include "sim/run/events.hpp"

#include <algorithm>

#include "sim/run/access.hpp"
#include "sim/run/batch_events.hpp"
#include "sim/run/handlers.hpp"
#include "sim/run/interpreter.hpp"

namespace wf::sim {
namespace {

/// What an observer is taken to spend on an event, so that an endless loop ends about as soon when it is watched.
constexpr std::uint64_t event_work = 32;
constexpr std::uint64_t access_event_work = 256;

class WarpView final : public WarpState {
  public:
    WarpView(Interpreter& interpreter, const CallFrame& frame) : interpreter_(interpreter), frame_(frame) {}

    void select(std::uint32_t warp) { first_lane_ = warp * warp_lanes; }

    PerLane<std::uint64_t> read(const ptx::Operand& operand) const override {
        PerLane<std::uint64_t> values;
        if (operand.kind == ptx::Operand::Kind::reg) {
            values = read_register(operand.index);
            if (operand.negated) std::ranges::for_each(values, [](std::uint64_t& value) { value ^= 1; });
        } else if (operand.kind == ptx::Operand::Kind::special) {
            for (std::uint32_t lane = 0; lane < warp_lanes; ++lane) values[lane] = special(operand.name, lane);
        } else {
            values.fill(operand.bits);
        }
        return values;
    }

    PerLane<std::uint64_t> read_register(std::uint32_t index) const override {
        const std::uint32_t size = ptx::size_of(frame_.routine->function->registers.at(index).type);
        const RowSlot slot = frame_.routine->registers[index];
        const Word* const low = words(slot);
        PerLane<std::uint64_t> values;
        if (size >= 8) {
            const Word* const high = words(slot + 1);
            for (std::uint32_t lane = 0; lane < warp_lanes; ++lane) {
                values[lane] = std::uint64_t{high[lane]} << 32 | low[lane];
            }
        } else {
            const Word bits = size == 0 ? 1 : all_lanes >> (32 - 8 * size);
            for (std::uint32_t lane = 0; lane < warp_lanes; ++lane) values[lane] = low[lane] & bits;
        }
        return values;
    }

    bool read_memory(int lane, std::uint64_t at, std::span<std::byte> bytes) const override {
        return peek(interpreter_, frame_, first_lane_ + lane % warp_lanes, at, bytes);
    }

    Place locate(ptx::Space space, std::uint64_t at) const override {
        if (space == ptx::Space::shared || space == ptx::Space::local) {
            const std::uint64_t zone = space == ptx::Space::shared ? address::shared_zone : address::stack_zone;
            at = address::start_of(zone) | static_cast<Word>(at);
        }
        return interpreter_.job.memory.locate(at);
    }

    std::span<const std::byte> bytes_of(std::uint32_t region) const override {
        return {host_address(interpreter_, {region, 0}, first_lane_), interpreter_.job.memory.regions()[region].size};
    }

  private:
    const Word* words(RowSlot slot) const { return interpreter_.row(slot, frame_).warp(first_lane_ / warp_lanes); }

    std::uint64_t special(std::string_view name, std::uint32_t lane) const {
        const LaunchShape& shape = interpreter_.job.shape;
        const auto axis = static_cast<std::uint32_t>(name.back() - 'x');
        if (name.starts_with("%tid.")) return along(index_in(shape.block, first_lane_ + lane), axis);
        if (name.starts_with("%ctaid.")) return along(interpreter_.observed_block, axis);
        if (name.starts_with("%ntid.")) return along(shape.block, axis);
        if (name.starts_with("%nctaid.")) return along(shape.grid, axis);
        if (name == "%warpid") return first_lane_ / warp_lanes;
        return name == "%laneid" ? lane : 0;
    }

    Interpreter& interpreter_;
    const CallFrame& frame_;
    std::uint32_t first_lane_ = 0;
};

template <typename Tell>
const Op* tell_warps(Interpreter& interpreter, const Op& op, const CallFrame& frame, const LaneSet& lanes, Tell tell) {
    const OpSource& site = *op.site;
    WarpView view(interpreter, frame);
    Step step{.worker = interpreter.worker,
              .block = interpreter.observed_block,
              .function = site.function,
              .instruction = site.instruction,
              .depth = frame.depth,
              .user_line = interpreter.user_line(op, frame),
              .in_library = site.instruction->position.file != interpreter.job.program.module->main_file,
              .state = &view};
    for (const std::uint32_t warp : SetBits{lanes.warps}) {
        view.select(warp);
        step.warp = warp;
        step.lanes = lanes.masks[warp];
        step.alive = interpreter.scheduler.alive().masks[warp];
        interpreter.watchdog.charge(event_work);
        tell(*interpreter.job.observer, step);
    }
    return &op + 1;
}

template <typename Tell>
const Op* tell_active(Interpreter& interpreter, const Op& op, Tell tell) {
    return tell_warps(interpreter, op, interpreter.scheduler.frame(), interpreter.scheduler.active(), tell);
}

/// Puts the access of a lane of the batch into `access`, as that of `lane` of a warp.
Verdict place_lane(Interpreter& interpreter, const Op& op, std::uint32_t batch_lane, std::uint32_t lane,
                   Access& access) {
    const Place place = interpreter.job.memory.locate(interpreter.input_64(op, 0, batch_lane) + op.immediate);
    const Verdict verdict = judge(interpreter, interpreter.scheduler.frame(), place, access.size, access.kind);
    access.region[lane] = place.region;
    access.offset[lane] = place.offset;
    if (verdict != Verdict::fine)
        (verdict == Verdict::misaligned ? access.misaligned : access.out_of_bounds) |= 1U << lane;
    return verdict;
}

}  // namespace

void tell_access(Interpreter& interpreter, const Op& op, Access::Kind kind, const CommonRegion& reach) {
    const Interest& interest = interpreter.job.interest;
    if (!interest.batches.empty()) return tell_batch_access(interpreter, op, kind, reach);
    const Row low = interpreter.row(op.in[0]);
    const auto wanted = [&](std::uint32_t region) {
        return region != MemoryMap::parameter_region &&
               (region == MemoryMap::stack_region ? interest.local_accesses : interest.accesses);
    };
    if (reach.valid && !wanted(reach.first.region)) return;
    Access access;
    access.kind = kind;
    access.size = op.access_size;
    tell_active(interpreter, op, [&](Observer& observer, const Step& step) {
        const std::uint32_t first = step.warp * warp_lanes;
        bool any_wanted = reach.valid;
        access.out_of_bounds = access.misaligned = 0;
        if (reach.valid) {
            access.region.fill(reach.first.region);
            const Word* const words = low.warp(step.warp);
            const std::int64_t base = reach.first.offset - reach.lowest;
            for (std::uint32_t lane = 0; lane < warp_lanes; ++lane) access.offset[lane] = base + words[lane];
        } else {
            for (const std::uint32_t lane : SetBits{step.lanes}) {
                const Verdict verdict = place_lane(interpreter, op, first + lane, lane, access);
                any_wanted = any_wanted || verdict != Verdict::fine || wanted(access.region[lane]);
            }
        }
        interpreter.watchdog.charge(access_event_work);
        if (any_wanted) observer.on_access(step, access);
    });
}

void tell_texels(Interpreter& interpreter, const Op& op, const TexelLoads& loads) {
    if (!interpreter.job.interest.batches.empty()) return tell_batch_texels(interpreter, op, loads);
    Access access;
    access.size = loads.size;
    access.region.fill(loads.region);
    tell_warps(interpreter, op, interpreter.scheduler.frame(), loads.lanes, [&](Observer& observer, const Step& step) {
        std::copy_n(&loads.offsets[step.warp * warp_lanes], warp_lanes, access.offset.begin());
        observer.on_access(step, access);
    });
}

void tell_call(Interpreter& interpreter, const Op& op, const LaneSet& lanes, const ptx::Function& callee) {
    tell_warps(interpreter, op, interpreter.scheduler.frame(), lanes,
               [&](Observer& observer, const Step& step) { observer.on_call(step, callee); });
}

void tell_sync(Interpreter& interpreter, const Op& op, const CallFrame& frame, const LaneSet& lanes) {
    tell_warps(interpreter, op, frame, lanes, [&](Observer& observer, const Step& step) {
        const Row& named = interpreter.row(op.in[0], frame);
        // Lanes that name different masks or barriers are told apart.
        for (LaneMask left = step.lanes; left != 0;) {
            const Word word = named[step.warp * warp_lanes + *SetBits{left}];
            Step part = step;
            part.lanes = lanes_holding(named, step.warp, left, word);
            left &= ~part.lanes;
            observer.on_sync(part, op.run == run_barrier ? Sync{Sync::Kind::block, word % barriers_in_block, 0}
                                                         : Sync{Sync::Kind::warp, 0, word});
        }
    });
}

void tell_arrival(Interpreter& interpreter, const Op& op) {
    if (!interpreter.job.interest.batches.empty()) tell_batch_barrier(interpreter, op);
    if (interpreter.job.interest.syncs)
        tell_sync(interpreter, op, interpreter.scheduler.frame(), interpreter.scheduler.active());
}

void tell_release_of_all(Interpreter& interpreter, std::uint32_t barrier) {
    if (interpreter.job.interest.batches.empty()) return tell_release(interpreter, barrier);
    const LaneSet& active = interpreter.scheduler.active();
    const WatchedBatch& batch = interpreter.watched_batch;
    if (active.masks == batch.lanes.masks) return tell_batch_releases(interpreter, batch.blocks);
    std::uint32_t blocks = 0;
    std::uint32_t block_end = 0;
    active.for_each([&](std::uint32_t lane) {
        if (lane < block_end) return;
        ++blocks;
        block_end = (lane / batch.stride + 1) * batch.stride;
    });
    tell_batch_releases(interpreter, blocks);
}

void tell_release(Interpreter& interpreter, std::uint32_t barrier) {
    if (!interpreter.job.interest.batches.empty()) tell_batch_releases(interpreter, 1);
    if (interpreter.job.interest.syncs)
        interpreter.job.observer->on_barrier_release(interpreter.worker, interpreter.observed_block, barrier);
}

const Op* run_line_event(Interpreter& interpreter, const Op& op) {
    const auto count = static_cast<std::uint32_t>(op.immediate);
    return tell_active(interpreter, op, [&](Observer& observer, const Step& step) { observer.on_line(step, count); });
}

const Op* run_before_event(Interpreter& interpreter, const Op& op) {
    return tell_active(interpreter, op, [](Observer& observer, const Step& step) { observer.before(step); });
}

const Op* run_after_event(Interpreter& interpreter, const Op& op) {
    return tell_active(interpreter, op, [](Observer& observer, const Step& step) { observer.after(step); });
}

const Op* run_branch_event(Interpreter& interpreter, const Op& op) {
    const Row choice = interpreter.row(op.in[0]);
    LaneSet taken;
    LaneSet not_taken;
    if (op.immediate == 0) interpreter.kernels.split(choice, interpreter.scheduler.active(), taken, not_taken);
    return tell_active(interpreter, op, [&](Observer& observer, const Step& step) {
        const Word lowest = choice[step.warp * warp_lanes + *SetBits{step.lanes}];
        observer.on_branch(
            step, op.immediate == 0 ? taken.masks[step.warp] : lanes_holding(choice, step.warp, step.lanes, lowest));
    });
}

const Op* run_return_event(Interpreter& interpreter, const Op& op) {
    return tell_active(interpreter, op, [](Observer& observer, const Step& step) { observer.on_return(step); });
}

}  // namespace wf::sim
