#pragma once

#include <filesystem>

namespace wf::studio {

// Our folders within the XDG ones, created if they can be.
std::filesystem::path config_folder();  ///< For what the user chose.
std::filesystem::path state_folder();   ///< For history, progress and unsaved work.

}  // namespace wf::studio
