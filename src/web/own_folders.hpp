#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compile/program.hpp"

namespace wf::web {

/// The folders of this machine that a program's texts may name. A page that is handed out must not.
class OwnFolders {
  public:
    OwnFolders(const compile::Program& program, const scene::Settings& settings);
    /// The folders of these files.
    explicit OwnFolders(std::vector<std::filesystem::path> files);

    /// Absolute paths lose their folder, and so does a text that is just one file's path. A relative path within a text
    /// stays, since `n/2` may be one. Where PTX spells a folder as a list of bytes, its letters become underscores,
    /// since offsets depend on its length.
    std::string removed_from(std::string text) const;

  private:
    std::vector<std::filesystem::path> files_;
    std::vector<std::string> folders_;  ///< Each comes before those that hold it.
};

}  // namespace wf::web
