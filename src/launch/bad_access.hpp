#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace wf {

struct Array;

enum class AccessKind : std::uint8_t { load, store, atomic };

/// `reads`, `writes` or `atomically updates`.
std::string_view verb_of(AccessKind kind);

/// What an address points into or near, as far as an executor can tell.
struct Memory {
    enum class Kind : std::uint8_t { nowhere, null, buffer, device, constant, shared, dynamic_shared, local };

    Kind kind = Kind::nowhere;
    std::string name;    ///< The buffer's or the variable's. Empty if only the kind is known.
    std::string symbol;  ///< A variable's name in the PTX.
    std::size_t bytes = 0;

    bool is_shared() const { return kind == Kind::shared || kind == Kind::dynamic_shared; }
};

/// An access that CUDA would punish.
struct BadAccess {
    enum class Problem : std::uint8_t { outside, misaligned, read_only, local_atomic };

    Problem problem = Problem::outside;
    AccessKind kind = AccessKind::load;
    std::uint32_t bytes = 0;
    Memory memory;
    std::optional<std::int64_t> offset;  ///< From the start of `memory`, if that is known.
    std::uint64_t address = 0;           ///< In the simulator's own faults.
};

/// The element of `array` that holds the byte, as in `tile[3][5]`, with the member if the element is a struct.
std::string name_at(const Array& array, std::int64_t offset);

/// The rest of a sentence about a thread: `writes a[20][0], but the elements of 'a' are a[0][0] to a[19][11].`
/// `array` is the memory as the source declares it. Where that is not known, no element is named.
std::string describe(const BadAccess& access, const Array* array = nullptr);

}  // namespace wf
