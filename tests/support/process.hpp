#pragma once

#include <filesystem>
#include <map>
#include <reproc++/reproc.hpp>
#include <string>
#include <vector>

namespace wf::test {

struct Outcome {
    int status = 0;
    std::string out;
    std::string err;
};

using Environment = std::map<std::string, std::string>;

/// Runs a program to its end, with `environment` added to ours. Throws Error if it hangs.
Outcome run(const std::vector<std::string>& command, const Environment& environment = {},
            const std::filesystem::path& folder = {});

/// Starts a program in the log's folder, with its output going to the log. It is ended when `process` is destroyed.
void start_logged(reproc::process& process, const std::vector<std::string>& command, const std::filesystem::path& log);

/// The `warpfield` that lies beside the test program.
std::filesystem::path warpfield_path();
Outcome warpfield(std::vector<std::string> arguments, const Environment& environment = {},
                  const std::filesystem::path& folder = {});

}  // namespace wf::test
