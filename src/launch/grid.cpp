#include "launch/grid.hpp"

#include <fmt/format.h>

namespace wf {

std::optional<Fault> oversized_launch(const LaunchShape& shape) {
    constexpr std::uint64_t most_threads = std::uint64_t{1} << 32;
    constexpr std::uint64_t most_blocks = std::uint64_t{1} << 29;
    const std::uint64_t blocks = shape.grid.count();
    if (blocks <= most_blocks && blocks * shape.block.count() <= most_threads) return std::nullopt;
    return Fault{
        .kind = Fault::Kind::timeout,
        .message = fmt::format("A grid of {} blocks of {} threads would run for too long, so it was not started.",
                               to_string(shape.grid), to_string(shape.block))};
}

}  // namespace wf
