#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace wf::cli {

/// The names, with each folder replaced by the `.cu` files at any depth in it, in order of path. Hidden files and
/// `left_out` are skipped there. Throws an Error for a folder that has none.
std::vector<std::string> expand_folders(const std::vector<std::string>& names, const std::filesystem::path& left_out);

}  // namespace wf::cli
