#include "inspect/maps/slow_motion.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace wf::inspect {

SlowMotion::SlowMotion(std::shared_ptr<const WriteMap> writes, const Schedule* schedule) : writes_(std::move(writes)) {
    const Numbering& numbering = writes_->numbering;
    recorded_ = schedule != nullptr && schedule->grid == writes_->grid().shape.grid &&
                schedule->blocks.size() == writes_->grid().blocks();
    done_at_.resize(numbering.warps());
    block_starts_.resize(numbering.blocks());
    for (const Grid& grid : numbering.grids()) {
        const bool paints =
            grid.launch == writes_->pattern.launch || std::ranges::any_of(writes_->writers, [&](ThreadId writer) {
                return writer - grid.first_thread < grid.threads();
            });
        if (!paints) continue;
        const auto run_of = [&](std::uint32_t block) {
            return recorded_ && grid.launch == writes_->pattern.launch
                       ? schedule->blocks[block]
                       : BlockRun{0, static_cast<double>(block), block + 1.0};
        };
        // Only a block's start and end are recorded, so its warps are spread evenly between them.
        const auto time_of = [&](std::uint32_t warp) {
            const BlockRun run = run_of(warp / grid.block_warps);
            return run.start + (run.end - run.start) * (warp % grid.block_warps + 1) / grid.block_warps;
        };
        std::vector<std::uint32_t> warps(std::size_t{grid.blocks()} * grid.block_warps);
        std::iota(warps.begin(), warps.end(), 0U);
        if (recorded_) std::ranges::stable_sort(warps, {}, time_of);
        const std::uint32_t before = length();
        for (const std::uint32_t warp : warps) {
            order_.push_back(grid.first_warp + warp);
            done_at_[order_.back()] = length();
        }
        for (std::uint32_t block = 0; block < grid.blocks(); ++block) {
            const auto earlier = std::ranges::upper_bound(warps, run_of(block).start, {}, time_of) - warps.begin();
            block_starts_[grid.first_block + block] = before + static_cast<std::uint32_t>(earlier);
        }
    }
}

ThreadPlace SlowMotion::latest(std::uint32_t position) const {
    return writes_->numbering.place(writes_->numbering.first_of_warp(order_[position - 1]));
}

SlowMotion::State SlowMotion::state(const ThreadPlace& thread, std::uint32_t position) const {
    const std::uint32_t done = done_at_[thread.warp_id()];
    if (done <= position) return done == position && position < length() ? State::just_painted : State::painted;
    return block_starts_[thread.block_id()] <= position ? State::block_running : State::waiting;
}

bool SlowMotion::ends_block(std::uint32_t position) const {
    const ThreadPlace warp = latest(position);
    return warp.warp() + 1 == warp.grid->block_warps;
}

std::uint32_t SlowMotion::next_block(std::uint32_t position) const {
    for (++position; position < length(); ++position)
        if (ends_block(position)) return position;
    return length();
}

std::uint32_t SlowMotion::previous_block(std::uint32_t position) const {
    for (; position > 1; --position)
        if (ends_block(position - 1)) return position - 1;
    return 0;
}

/// position = `warps_at_first_pace` * (e^(growth * progress) - 1), which reaches the length at progress 1.
constexpr double warps_at_first_pace = 12;

double SlowMotion::growth() const { return std::log1p(length() / warps_at_first_pace); }

std::uint32_t SlowMotion::position_at(double progress) const {
    const double position = warps_at_first_pace * std::expm1(growth() * std::clamp(progress, 0.0, 1.0));
    return std::min(length(), static_cast<std::uint32_t>(std::llround(position)));
}

double SlowMotion::progress_at(std::uint32_t position) const {
    return std::log1p(position / warps_at_first_pace) / growth();
}

}  // namespace wf::inspect
