#pragma once

#include "inspect/fixes/index_proposals.hpp"
#include "launch/sequence.hpp"

namespace wf::inspect {

/// For a launch's index into the array, which it writes on `store_line`.
IndexProposer index_proposer(const SourceFile& source, const KernelLaunch& launch, const Array& array, int store_line);

}  // namespace wf::inspect
