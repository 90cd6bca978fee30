#pragma once

#include <vector>

#include "inspect/report.hpp"
#include "inspect/run/numbering.hpp"
#include "inspect/source/listing.hpp"

namespace wf::inspect {

/// A finding for each error that the exception stands for. One that is no SceneError becomes a finding of `kind`.
std::vector<Finding> findings_of(const Error& error, Kind kind, std::string_view scene_name);

/// A finding for each kind of fault that ends a thread or a launch. Bad accesses are left to the probes.
/// A fault does not say which launch it is of, so `Finding::thread` is set only if `numbering` has just one.
std::vector<Finding> findings_of(const RunReport& run, const SourceFile& source, const Numbering& numbering = {});

}  // namespace wf::inspect
