#include "sim/run/watchdog.hpp"

#include <algorithm>
#include <tuple>

namespace wf::sim {

void Watchdog::start_batch() {
    spent_ = next_look_ = last_progress_ = 0;
    ++batch_;
    look({});
}

void Watchdog::note_store(std::uint32_t region, std::int64_t lowest, std::int64_t highest) {
    CommonRegion& reach = reaches_[region];
    if (reach.batch != batch_) {
        reach = {batch_, lowest, highest};
    } else if (lowest < reach.lowest || highest > reach.highest) {
        reach = {batch_, std::min(lowest, reach.lowest), std::max(highest, reach.highest)};
        last_progress_ = spent_;
    }
}

const Watchdog::Turn* Watchdog::look(const Turn& turn) {
    constexpr std::uint64_t interval = 1 << 18;
    const std::uint64_t idle = spent_ - last_progress_;
    const std::uint64_t last_stretch = limit_ - limit_ / 8;
    if (idle < last_stretch) {
        next_look_ = spent_ + std::min(interval, last_stretch - idle);
        outermost_ = {};
        return nullptr;
    }
    // The loops inside an endless one turn more often than it does, so blame the outermost that is still turning.
    const auto rank = [](const Turn& t) { return std::tuple(t.length > 0, -t.depth, t.length); };
    if (outermost_.op == nullptr || rank(turn) > rank(outermost_)) outermost_ = turn;
    return idle >= limit_ ? &outermost_ : nullptr;
}

}  // namespace wf::sim
