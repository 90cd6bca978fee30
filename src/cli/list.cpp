#include <fmt/format.h>

#include "cli/commands.hpp"
#include "scene/source.hpp"

namespace wf::cli {

Action list_command(CLI::App& /*command*/) {
    return [] {
        for (const scene::BuiltIn& entry : scene::built_ins()) fmt::print("{:<16} {}\n", entry.name, entry.description);
        return Exit::done;
    };
}

}  // namespace wf::cli
