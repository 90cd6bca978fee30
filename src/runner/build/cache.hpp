#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "runner/toolchain.hpp"

namespace wf::runner {

/// The last build of one command line, in the user's cache folder. Whatever goes wrong there only costs a build.
class BuildCache {
  public:
    /// Make it before the build starts.
    BuildCache(const Toolchain& tools, std::span<const std::string> words,
               const std::optional<std::string>& edited_text);

    /// Copies the executable there, if every file that it was made from still has the same bytes.
    bool fetch(const std::filesystem::path& executable) const;
    void store(const std::filesystem::path& executable, std::span<const std::filesystem::path> made_from) const;

  private:
    std::filesystem::path entry_;
    std::filesystem::file_time_type started_;
};

}  // namespace wf::runner
