#pragma once

#include <fmt/format.h>

#include <string>

#include "launch/executor.hpp"

namespace wf::test {

/// The fault's message and, for an access at a known place, its exact bytes: "4 bytes at offset 8 of `out` (8 bytes)".
inline std::string with_bytes(const Fault& fault) {
    if (!fault.access || !fault.access->offset) return fault.message;
    const BadAccess& access = *fault.access;
    return fmt::format("{} {} {} bytes at offset {} of `{}` ({} bytes)", fault.message, verb_of(access.kind),
                       access.bytes, *access.offset, access.memory.name, access.memory.bytes);
}

}  // namespace wf::test
