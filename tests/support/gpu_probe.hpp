#pragma once

#include "support/process.hpp"
#include "support/scratch.hpp"

namespace wf::test {

/// Whether the program itself can use a GPU here, for tests that only run it.
inline bool warpfield_has_gpu() {
    static const bool found = [] {
        const Scratch scratch;
        return warpfield({"render", "--formula", "x", "--size", "1x1", "--backend", "gpu", "-o", scratch / "probe.png"})
                   .status == 0;
    }();
    return found;
}

}  // namespace wf::test
