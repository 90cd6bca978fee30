#pragma once

#include <string>
#include <vector>

#include "compile/program.hpp"

namespace wf::web {

/// The folders of this machine that a program's texts may name. A page that is handed out must not.
class OwnFolders {
  public:
    OwnFolders(const compile::Program& program, const scene::Settings& settings);
    /// Each is as a path starts with it, and so ends in a slash.
    explicit OwnFolders(std::vector<std::string> folders);

    /// Paths lose their folder. Where PTX spells one out as a list of bytes, its letters become underscores, since
    /// offsets depend on its length.
    std::string removed_from(std::string text) const;

  private:
    std::vector<std::string> folders_;  ///< Each comes before those that hold it.
};

}  // namespace wf::web
