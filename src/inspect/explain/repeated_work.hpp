#pragma once

#include <cstddef>
#include <optional>
#include <stop_token>

#include "inspect/explain/evidence.hpp"
#include "sim/executor.hpp"

namespace wf::inspect {

/// Two neighbouring threads that loop over the same elements of an output, as when a CPU's loops are left in a kernel.
struct RepeatedWork {
    std::size_t array = 0;
    ThreadId one = 0;
    ThreadId other = 0;
    IndexSet elements;
    int line = 0;            ///< Of the store.
    bool cut_short = false;  ///< They were not followed to their end.
};

/// Follows the first few threads of the last launch that is given an output, and no others.
std::optional<RepeatedWork> find_repeated_work(const LaunchSequence& sequence, const Listing& listing,
                                               const Numbering& numbering, const std::stop_token& stop,
                                               const sim::Options& options);

/// Whether all the threads together would take too long to be watched.
bool is_too_long(const RepeatedWork& work, const Numbering& numbering);

Explanation explain_repeated_work(const RepeatedWork& work, const LaunchSequence& sequence, const Listing& listing,
                                  const Numbering& numbering);

/// The `overwritten` finding, for a launch that is watched no further.
Finding finding_of(const RepeatedWork& work, const LaunchSequence& sequence, const Listing& listing,
                   const Numbering& numbering);

}  // namespace wf::inspect
