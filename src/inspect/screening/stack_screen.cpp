#include "inspect/screening/stack_screen.hpp"

#include <algorithm>

namespace wf::inspect {
namespace {

/// Each byte takes a set of lanes to watch.
constexpr std::int64_t largest_screened_stack = 64 << 10;

bool includes(const LaneSet& whole, const LaneSet& part) {
    LaneMask missing = 0;
    for (std::size_t index = 0; index < part.masks.size(); ++index) missing |= part.masks[index] & ~whole.masks[index];
    return missing == 0;
}

}  // namespace

sim::Interest StackScreen::begin() {
    functions_ = &flow_.of(*watched.module);
    if (!arrays_) arrays_ = find_array_accesses(*watched.module);
    workers_.resize(static_cast<std::size_t>(watched.workers));
    return by_batches({.local_accesses = true});
}

bool StackScreen::wants_unset(const ptx::Function& function) {
    const FlowFunction& flow = (*functions_)[function_of(function)];
    // The compiler has folded an unset variable into a constant.
    for (const FlowStep& step : flow.steps)
        if (step.a == slots::undefined || step.b == slots::undefined || step.c == slots::undefined)
            throw Doubted{Doubt::unset};
    return flow.is_users;
}

void StackScreen::on_unset(const sim::BatchStep& /*step*/) { throw Doubted{Doubt::unset}; }

std::vector<const ptx::Operand*> StackScreen::wants_operands(const ptx::Function& /*function*/,
                                                             const ptx::Instruction& instruction) {
    const auto meant = arrays_->find(&instruction);
    if (meant == arrays_->end()) return {};
    return {instruction.address()->elements.data(), meant->second.stack_pointer};
}

void StackScreen::on_operands(const sim::BatchStep& step, std::span<const sim::Row> words) {
    const ArrayAccess& meant = arrays_->at(step.instruction);
    const std::int64_t last = static_cast<std::int64_t>(meant.array.array.bytes()) - step.instruction->access_size();
    const std::int64_t shift = step.instruction->address()->offset - meant.start;
    const auto check = [&](std::uint32_t lane) {
        const std::int64_t offset = std::int64_t{words[0][lane]} - words[2][lane] + shift;
        if (offset < 0 || offset > last || words[1][lane] != words[3][lane]) throw Doubted{Doubt::bad_access};
    };
    if (std::ranges::all_of(words, &sim::Row::uniform)) return check(0);
    step.lanes.for_each(check);
}

void StackScreen::begin_batch(const sim::WatchedBatch& batch) {
    std::ranges::fill(workers_[batch.worker].written, Written::by_none);
}

void StackScreen::on_accesses(const sim::BatchStep& step, const sim::BatchAccess& access) {
    for_each_region(step, access, [&](const RegionAccess& part) {
        if (watched.regions[part.region].space != ptx::Space::local || part.good.empty() ||
            (*functions_)[function_of(*step.function)].summarised)
            return;
        if (part.highest > largest_screened_stack) throw Doubted{Doubt::unset};
        Worker& worker = workers_[step.batch.worker];
        if (const auto end = static_cast<std::size_t>(part.highest) + access.size; end > worker.written.size()) {
            worker.written.resize(end);
            worker.lanes.resize(end);
        }
        part.lowest == part.highest ? worker.check_place(step, access, part) : worker.check_lanes(access, part);
    });
}

LaneSet& StackScreen::Worker::writers_of(std::size_t byte) {
    if (written[byte] == Written::by_none)
        std::tie(written[byte], lanes[byte]) = std::pair(Written::by_some, LaneSet());
    return lanes[byte];
}

void StackScreen::Worker::check_place(const sim::BatchStep& step, const sim::BatchAccess& access,
                                      const RegionAccess& part) {
    const auto first = static_cast<std::size_t>(part.lowest);
    for (std::size_t byte = first; byte < first + access.size; ++byte) {
        if (written[byte] == Written::by_all) continue;
        if (access.kind != AccessKind::store) {
            if (!includes(writers_of(byte), part.good)) throw Doubted{Doubt::unset};
        } else if (part.good.masks == step.batch.lanes.masks) {
            written[byte] = Written::by_all;
        } else {
            LaneSet& writers = writers_of(byte);
            for (std::size_t index = 0; index < writers.masks.size(); ++index)
                writers.masks[index] |= part.good.masks[index];
        }
    }
}

void StackScreen::Worker::check_lanes(const sim::BatchAccess& access, const RegionAccess& part) {
    const auto reached = std::span(written).subspan(static_cast<std::size_t>(part.lowest),
                                                    static_cast<std::size_t>(part.highest - part.lowest) + access.size);
    if (std::ranges::all_of(reached, [](Written state) { return state == Written::by_all; })) return;
    part.good.for_each([&](std::uint32_t lane) {
        const auto first = static_cast<std::size_t>(access.offset(lane));
        const LaneMask bit = lane_bit(static_cast<int>(lane % warp_size));
        for (std::size_t byte = first; byte < first + access.size; ++byte) {
            if (written[byte] == Written::by_all) continue;
            LaneMask& writers = writers_of(byte).masks[lane / warp_size];
            if (access.kind == AccessKind::store) writers |= bit;
            if ((writers & bit) == 0) throw Doubted{Doubt::unset};
        }
    });
}

}  // namespace wf::inspect
