#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace wf::runner {

/// What a command and all that it starts may use together.
struct Limits {
    std::size_t memory_bytes = std::size_t{3} << 30;
    std::size_t threads = 256;  ///< A process counts as its threads do.
    std::size_t output_bytes = 16 << 20;
    std::filesystem::path folder;  ///< The one that it may write in.
    std::size_t folder_bytes = std::size_t{2} << 30;
};

/// A command passed one of its `Limits`, and was ended.
class LimitPassed : public Error {
  public:
    using Error::Error;
};

enum class Stream { out, err };

struct Command {
    std::vector<std::string> line;  ///< It starts with a program's full path. No shell reads it.
    std::filesystem::path folder;   ///< Empty for our own.
    std::map<std::string, std::string> variables;
    std::optional<Limits> limits;

    /// Hears what it prints. If this is not set, it has our own stdin, stdout and stderr.
    std::function<void(Stream, std::string_view)> on_output;
    /// Asked now and then for more of its input, and gives nothing once that has ended. Not set: it has none.
    std::function<std::optional<std::string>()> next_input;
};

/// Returns its exit status. Whatever it has started is ended with it. Throws Cancelled, LimitPassed and Error.
int run_command(const Command& command, const std::stop_token& stop);

/// A new folder among the system's temporary files, which goes with all that is in it.
class TemporaryFolder {
  public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return path_; }

  private:
    std::filesystem::path path_;
};

}  // namespace wf::runner
