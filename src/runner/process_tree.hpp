#pragma once

#include <sys/types.h>

#include <cstddef>
#include <string>
#include <vector>

namespace wf::runner {

struct RunningProcess {
    pid_t id = 0;
    std::size_t threads = 0;
    std::size_t resident_bytes = 0;
};

/// Its children, theirs, and so on.
std::vector<RunningProcess> descendants_of(pid_t root);

/// A command line that runs the other one under a supervisor. That ends whatever the command has started, however it
/// hides: when the command ends, at SIGTERM, or when the thread that started the supervisor dies. It exits as the
/// command did, with 128 and the signal's number for a signal.
std::vector<std::string> supervised(const std::vector<std::string>& command);

}  // namespace wf::runner
