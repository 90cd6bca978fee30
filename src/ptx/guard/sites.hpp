#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "launch/executor.hpp"
#include "ptx/guard/proof.hpp"
#include "ptx/module.hpp"

namespace wf::ptx::guard {

/// The report is one buffer: this header, then an area for each launch, then the `printf` records.
struct ReportHeader {
    std::int64_t clocked_launch = 0;  ///< The launch that `started` is of; the largest number once time has run out.
    std::uint64_t started = 0;        ///< `%globaltimer` when one of its threads first looked.
    std::uint64_t prints = 0;
    std::uint64_t unused = 0;
};

/// A launch's area has a slot for each site, and then the address of each of `Guarded::texts`.
struct FaultSlot {
    std::uint64_t count = 0;
    /// The thread's number in the launch, then 32 bits of evidence. It is inverted, so that an atomic maximum on
    /// zeroed memory keeps the first thread, and the message is the same in every frame.
    std::uint64_t inverted_first = 0;
};

struct PrintRecord {
    std::uint64_t format = 0;
    std::uint64_t area = 0;
    std::array<std::byte, 256> arguments{};
};

inline constexpr std::size_t prints_offset = 512 * 1024;
inline constexpr std::size_t max_prints = 4096;
inline constexpr std::size_t report_bytes = prints_offset + max_prints * sizeof(PrintRecord);

/// The module variable that lists a launch's buffers, as addresses and sizes up to a size of 0.
inline constexpr std::string_view buffer_table = "__wf_buffers";
inline constexpr std::size_t max_table_buffers = 511;
/// A texture is listed as one byte at its handle with this bit, which no address has.
inline constexpr std::uint64_t handle_mark = std::uint64_t{1} << 63;

/// What a check compares an address with.
struct CheckedMemory {
    enum class Kind : std::uint8_t { anything, argument, variable, dynamic_shared };

    Kind kind = Kind::anything;
    Space space = Space::generic;
    std::uint32_t argument = 0;
    std::string symbol;    ///< Of a variable.
    std::size_t size = 0;  ///< Of a variable.
};

/// Bytes `first` up to `end` from a place that is `scale` times a 32-bit index, or any 64-bit offset if `scale` is 0.
struct Reach {
    std::int64_t scale = 0;
    bool is_signed = true;
    std::int64_t first = 0;
    std::int64_t end = 0;

    /// The lowest place from which they start inside the target.
    std::int64_t lowest() const;
    /// From how many places they fit in a target of that size.
    std::uint64_t places(std::size_t size) const;
    bool operator==(const Reach&) const = default;
};

struct GuardedAccess {
    AccessKind kind = AccessKind::load;
    std::int64_t offset = 0;
    std::uint32_t width = 0;
    int line = 0;
};

/// A place where a thread can fault. Either it has accesses, and the evidence says which fault it was, or it has one.
struct Site {
    Fault fault;
    std::vector<GuardedAccess> accesses;
    CheckedMemory target;
    Reach reach;
};

/// A number that the host works out for each launch, so that a check is a single comparison.
struct Limit {
    std::uint32_t argument = 0;
    Reach reach;

    bool operator==(const Limit&) const = default;
};

/// Each kernel takes two more arguments: the report, and 64-bit words that hold the offset of its area, the launch's
/// number and then its limits.
struct Guarded {
    static constexpr std::size_t words_before_limits = 2;

    std::string ptx;
    std::vector<Site> sites = std::vector<Site>(1);  ///< The first stands for none.
    std::map<std::string, std::vector<Limit>, std::less<>> kernels;
    std::vector<std::string> texts;  ///< The strings that `printf` can name.
    bool reads_buffer_table = false;
    /// The accesses of this kernel that have no guard. It may be launched only where the proof holds.
    BoundsProof proof;
    std::string proven_kernel;  ///< Empty if there are none.

    std::size_t area_bytes() const {
        return (sites.size() + divide_up<std::size_t>(texts.size(), 2)) * sizeof(FaultSlot);
    }
};

/// Which accesses of a generated kernel get a guard.
enum class Guarding : std::uint8_t { unproven, all };

/// Throws SceneError.
Guarded rewrite(const Module& module, double deadline_seconds, Guarding guarding = Guarding::unproven);

/// What a launch's argument points to.
struct Pointee {
    std::string name;
    std::size_t size = 0;

    bool operator==(const Pointee&) const = default;
};

/// Reads a slot that some thread has written.
Fault explain(const Site& site, const FaultSlot& slot, const LaunchShape& shape, std::span<const Pointee> arguments);

}  // namespace wf::ptx::guard
