#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "reader/cuda/code.hpp"
#include "reader/cuda/outline.hpp"

namespace wf::reader {

using Items = std::set<const Item*>;
/// By the index into `Code::files`.
using FileEdits = std::map<std::size_t, std::vector<Replacement>>;

/// Whether only the host could call it.
bool is_host_function(const Item& item);

/// The runs of an item's tokens that NVRTC is given.
std::vector<Tokens> device_parts(const Item& item);
/// Each `= value` of a member whose default is a host variable. nvcc allows one where only the host makes the struct.
std::vector<Tokens> host_defaults(const Outline& outline, const Item& item);

/// The roots, and whatever they need that can be compiled for the device.
Items reached_from(const Outline& outline, const std::vector<const Item*>& roots);

/// Each file of `code` with all but the kept items blanked, so that every line and column stays where it was.
/// `edits` are further changes.
std::vector<std::string> device_texts(const Code& code, const Outline& outline, const Items& kept,
                                      const FileEdits& edits);

}  // namespace wf::reader
