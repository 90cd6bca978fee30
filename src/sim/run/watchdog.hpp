#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "sim/program.hpp"

namespace wf::sim {

/// The work of running that many ops. Dispatching one takes about as long as two warps do.
inline std::uint64_t block_work(std::uint64_t ops, std::uint64_t times, std::uint64_t warps_in_all) {
    return ops * (2 * times + warps_in_all);
}

/// What an op adds to that if it rounds in another way than to the nearest.
inline constexpr std::uint64_t rounding_work = 24;

/// Tells an endless loop from a long one, by counting work and never by the clock. The count starts again whenever the
/// batch stores further out in a buffer than it has before: one thread that paints a whole picture is getting
/// somewhere, and it cannot do so for ever.
class Watchdog {
  public:
    /// A backward jump or a call.
    struct Turn {
        const Op* op = nullptr;
        int depth = 0;
        std::ptrdiff_t length = 0;  ///< How far it jumps back.
        int line = 0;
        std::uint32_t lane = 0;
    };

    Watchdog(std::uint64_t limit, std::size_t regions) : limit_(limit), reaches_(regions) {}

    void start_batch();
    void charge(std::uint64_t work) { spent_ += work; }
    std::uint64_t spent() const { return spent_; }
    void note_store(std::uint32_t region, std::int64_t lowest, std::int64_t highest);
    /// Another block, which this one may be waiting for, has ended.
    void note_progress() { last_progress_ = spent_; }

    /// True now and then, and always near the limit.
    bool due() const { return spent_ >= next_look_; }
    std::uint64_t until_due() const { return due() ? 0 : next_look_ - spent_; }
    /// Returns the loop to blame if the limit has been reached; otherwise null.
    const Turn* look(const Turn& turn);

  private:
    struct CommonRegion {
        std::uint64_t batch = 0;
        std::int64_t lowest = 0;
        std::int64_t highest = 0;
    };

    std::uint64_t spent_ = 0;
    std::uint64_t next_look_ = 0;
    std::uint64_t last_progress_ = 0;
    std::uint64_t batch_ = 0;
    std::uint64_t limit_;
    std::vector<CommonRegion> reaches_;
    Turn outermost_;
};

}  // namespace wf::sim
