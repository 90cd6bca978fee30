#include "support/process.hpp"

#include <fmt/format.h>

#include <reproc++/drain.hpp>
#include <reproc++/run.hpp>

#include "core/error.hpp"

namespace wf::test {

Outcome run(const std::vector<std::string>& command, const Environment& environment,
            const std::filesystem::path& folder) {
    reproc::options options;
    options.redirect.in.type = reproc::redirect::discard;
    options.redirect.err.type = reproc::redirect::pipe;
    options.working_directory = folder.empty() ? nullptr : folder.c_str();
    // Just within ctest's own limit, so that the failure names the program that hung.
    options.deadline = reproc::milliseconds(280'000);
    options.stop = {{reproc::stop::wait, reproc::deadline}, {reproc::stop::kill, reproc::infinite}};
    // reproc appends its extra variables, and the first of two with one name wins, so `env` sets them instead.
    std::vector<std::string> line{"env"};
    for (const auto& [name, value] : environment) line.push_back(name + "=" + value);
    line.insert(line.end(), command.begin(), command.end());
    Outcome outcome;
    const auto [status, error] =
        reproc::run(line, options, reproc::sink::string(outcome.out), reproc::sink::string(outcome.err));
    if (error) throw Error(fmt::format("Cannot run {}: {}.", command.front(), error.message()));
    outcome.status = status;
    return outcome;
}

void start_logged(reproc::process& process, const std::vector<std::string>& command, const std::filesystem::path& log) {
    const std::filesystem::path folder = log.parent_path();
    reproc::options options;
    options.redirect.in.type = reproc::redirect::discard;
    options.redirect.path = log.c_str();
    options.working_directory = folder.c_str();
    options.stop = {{reproc::stop::terminate, reproc::milliseconds(5000)}, {reproc::stop::kill, reproc::infinite}};
    if (const std::error_code error = process.start(command, options)) {
        throw Error(fmt::format("Cannot start {}: {}.", command.front(), error.message()));
    }
}

std::filesystem::path warpfield_path() {
    return std::filesystem::read_symlink("/proc/self/exe").replace_filename("warpfield");
}

Outcome warpfield(std::vector<std::string> arguments, const Environment& environment,
                  const std::filesystem::path& folder) {
    arguments.insert(arguments.begin(), warpfield_path());
    return run(arguments, environment, folder);
}

}  // namespace wf::test
