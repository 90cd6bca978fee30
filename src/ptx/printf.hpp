#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "core/geometry.hpp"

namespace wf::ptx {

/// The arguments of one call of `vprintf`, each aligned to its own size.
struct PrintArguments {
    /// Copies from that offset into them. It leaves alone what is out of bounds, which then reads as zero.
    std::function<void(std::uint64_t offset, std::span<std::byte> bytes)> read;
    std::function<std::string(std::uint64_t address)> string;
    std::uint64_t end = 0;    ///< Of those taken so far.
    std::uint32_t taken = 0;  ///< What device `printf` returns.

    template <typename Value>
    Value next() {
        const std::uint64_t offset = divide_up<std::uint64_t>(end, sizeof(Value)) * sizeof(Value);
        end = offset + sizeof(Value);
        ++taken;
        Value value{};
        read(offset, std::as_writable_bytes(std::span(&value, 1)));
        return value;
    }
};

/// What device `printf` prints.
std::string format_printf(std::string_view format, PrintArguments& arguments);

}  // namespace wf::ptx
