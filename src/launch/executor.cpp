#include "launch/executor.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "core/error.hpp"

namespace wf {
namespace {

constexpr std::uint32_t max_block_threads = 1024;

struct Side {
    const char* name;
    std::uint32_t value;
    std::uint32_t limit;
};

}  // namespace

void Executor::set_shuffle(Shuffle shuffle) {
    if (shuffle) throw SceneError(SceneError::Kind::launch, {{.message = std::string(shuffle_needs_simulator)}});
}

void check_launch(const LaunchShape& shape, const std::string& file, int line, std::uint32_t shared_limit) {
    const auto refuse = [&](std::string message, std::string fix) {
        throw SceneError(SceneError::Kind::launch,
                         {{.file = file, .line = line, .message = std::move(message), .fix = std::move(fix)}});
    };
    const auto& [grid, block, shared_bytes] = shape;
    const char* const smaller_blocks = "Use a smaller block, such as 16 x 16, and launch more blocks.";
    const double threads = static_cast<double>(block.x) * block.y * block.z;
    if (threads > max_block_threads) {
        refuse(fmt::format("A block of {} has {:.0f} threads, and CUDA's limit is {} threads a block.",
                           to_string(block), threads, max_block_threads),
               smaller_blocks);
    }
    const std::array<Side, 6> sides{{{"blockDim.x", block.x, 1024},
                                     {"blockDim.y", block.y, 1024},
                                     {"blockDim.z", block.z, 64},
                                     {"gridDim.x", grid.x, 2147483647},
                                     {"gridDim.y", grid.y, 65535},
                                     {"gridDim.z", grid.z, 65535}}};
    for (const auto& [name, value, limit] : sides) {
        if (value == 0) {
            refuse(fmt::format("{} is 0, and CUDA needs at least 1.", name),
                   "If it comes from a division, round up: (n + block - 1) / block.");
        }
        if (value > limit) {
            refuse(fmt::format("{} is {}, and CUDA's limit is {}.", name, value, limit),
                   "Spread the work over the other dimensions.");
        }
    }
    if (shared_bytes > shared_limit) {
        refuse(fmt::format("The launch asks for {} bytes of shared memory, and CUDA's limit is {} bytes a block.",
                           shared_bytes, shared_limit),
               "Use smaller tiles.");
    }
}

Fault fault_of(BadAccess access, int line, const Array* array) {
    const bool misaligned = access.problem == BadAccess::Problem::misaligned;
    return {.kind = misaligned ? Fault::Kind::misaligned : Fault::Kind::out_of_bounds,
            .line = line,
            .message = "It " + describe(access, array),
            .access = std::move(access)};
}

std::string to_string(const Fault& fault) {
    const auto index = [](Dim3 at) { return fmt::format("({}, {}, {})", at.x, at.y, at.z); };
    return fmt::format("thread {} of block {}{}: {}{}", index(fault.thread), index(fault.block),
                       fault.line > 0 ? fmt::format(", line {}", fault.line) : "", fault.message,
                       fault.count > 1 ? fmt::format(" It happened {} times.", fault.count) : "");
}

}  // namespace wf
