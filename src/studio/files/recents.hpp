#pragma once

#include <filesystem>
#include <vector>

namespace wf::studio {

/// The files opened or saved most recently, in any window, newest first. Those that are gone are left out, and a
/// list that is missing or damaged is empty.
std::vector<std::filesystem::path> read_recents(const std::filesystem::path& list);
/// Throws Error.
void add_recent(const std::filesystem::path& list, const std::filesystem::path& file);

}  // namespace wf::studio
