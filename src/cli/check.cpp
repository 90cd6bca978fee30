#include "cli/commands.hpp"
#include "core/error.hpp"

namespace wf::cli {

Action check_command(CLI::App& /*command*/) {
    return []() -> Exit { throw Error("This command is not written yet."); };
}

}  // namespace wf::cli
