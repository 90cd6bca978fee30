#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include "ptx/module.hpp"

namespace wf::ptx {

/// Joins separately compiled PTX (`-rdc`) into one module. The first keeps the numbers of its files, and is the only
/// one that keeps its debug sections. Throws SceneError.
std::string link(std::span<const std::string> units);

/// The device functions whose addresses are taken, as indices.
std::set<std::uint32_t> pointed_to_functions(const Module& module);

}  // namespace wf::ptx
