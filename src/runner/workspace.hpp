#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "runner/process.hpp"
#include "runner/toolchain.hpp"

namespace wf::runner {

/// How far the code that is built and run is trusted.
enum class Confinement {
    none,     ///< It is the user's own.
    limits,   ///< It gets `Limits`, but sees all that the user does.
    sandbox,  ///< And no network, and no files but the workspace's, the toolchain's and `Workspace::readable`.
};

struct Captured {
    int status = 0;
    std::string text;  ///< Of stdout and stderr together.
};

/// Where one program is built and run. Every command for it goes through here.
class Workspace {
  public:
    /// Throws Error.
    explicit Workspace(Confinement confinement = Confinement::none);

    const Toolchain& tools() const { return tools_; }
    const std::filesystem::path& folder() const { return folder_.path(); }
    bool is_confined() const { return confinement_ != Confinement::none; }

    std::vector<std::filesystem::path> readable;

    // These throw as `run_command` does.
    int run(Command command, const std::stop_token& stop) const;
    Captured capture(std::vector<std::string> line, const std::stop_token& stop) const;

  private:
    std::vector<std::string> sandbox_line(const Command& command) const;

    Toolchain tools_;
    Confinement confinement_;
    TemporaryFolder folder_;
};

/// Throws an Error that says why, if no sandbox can be made here.
void require_sandbox();

}  // namespace wf::runner
