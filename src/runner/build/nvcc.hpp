#pragma once

#include <filesystem>
#include <stop_token>
#include <vector>

#include "runner/build/nvcc_line.hpp"
#include "runner/workspace.hpp"

namespace wf::runner {

struct NvccResult : Captured {
    /// The files that were compiled or included, if they were asked for.
    std::vector<std::filesystem::path> sources;
};

enum class ListSources { no, yes };

/// Does what nvcc would, but for the simulator: device code stays PTX, each object carries a `-G` build too, and our
/// runtime takes the place of CUDA's. The goal must not be `other`. Throws as `run_command` does.
NvccResult run_nvcc(const Workspace& workspace, const NvccLine& line, const std::stop_token& stop,
                    ListSources list = ListSources::no);

}  // namespace wf::runner
