#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "launch/executor.hpp"

namespace wf::sim {

class CodeCache;
class Observer;

/// One of several simulators that each run some of every launch's blocks, on memory of their own.
struct Share {
    std::uint32_t part = 0;
    std::uint32_t parts = 1;
};

inline constexpr std::uint64_t usual_instruction_limit = 500'000'000;

struct Options {
    int threads = 0;  ///< 0 uses every core.
    /// A block that runs longer than this without storing to a new part of a buffer is taken to be in an endless loop.
    /// The unit is one simple instruction for one warp, so a timeout is repeatable. The default lasts a few seconds.
    std::uint64_t instruction_limit = usual_instruction_limit;
    /// Sees every launch, which then runs the PTX exactly as written. It must outlive the executor.
    Observer* observer = nullptr;
    std::size_t print_limit = 64 << 10;  ///< Bytes of `printf` between two calls of `finish`.
    std::size_t heap_bytes = 8 << 20;    ///< For `malloc` in kernels.
    /// How often a run of arithmetic is interpreted before machine code is generated for it. The results are the same.
    std::uint64_t runs_before_generating = 32;
    /// With a seed, launches run on one core, a warp at a time. A block's order is the same whether or not it is
    /// observed, and whether or not the other blocks run. A block that spins lets one more start, as another worker.
    Shuffle shuffle;
    Share share;                      ///< An observed or a shuffled launch always runs whole.
    std::shared_ptr<CodeCache> code;  ///< If there is one, its modules are taken from there.
};

/// Its launches have finished when they return.
std::unique_ptr<Executor> make_executor(const Options& options = {});

/// For the later launches of a simulator.
void set_share(Executor& simulator, Share share);

/// What `Module::write_variable` and `changed_variables` call the memory that `malloc` in a kernel hands out.
/// Writing no bytes to it frees all of that.
inline constexpr std::string_view heap_variable = "the device heap";

/// The variables of a simulator's module that no longer hold their first values, by their names in the PTX.
std::map<std::string, std::vector<std::byte>> changed_variables(const Module& module);

/// The memory of a buffer that a simulator allocated, with no copy.
std::span<std::byte> host_bytes(Buffer& buffer);
std::span<const std::byte> host_bytes(const Buffer& buffer);

/// Of such a buffer. One that has never been used is not read.
bool holds_only_zeros(const Buffer& buffer);

}  // namespace wf::sim
