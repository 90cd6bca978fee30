#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <string>
#include <vector>

namespace wf::cli {

/// `run` and `nvcc` may also pass on the status of what they ran.
enum class Exit { done = 0, failed = 1, usage = 2 };

/// What a command does once the whole line has parsed. It may throw Error (exit 1) or UsageError (exit 2).
using Action = std::function<Exit()>;

/// Throws an Error if the standard output has not taken all that was printed.
void flush_output();

// Each declares its options on `command`.
Action window_command(CLI::App& command);
Action render_command(CLI::App& command);
Action check_command(CLI::App& command);
Action run_command(CLI::App& command);
Action trace_command(CLI::App& command);
Action compare_command(CLI::App& command);
Action tune_command(CLI::App& command);
Action bench_command(CLI::App& command);
Action list_command(CLI::App& command);
Action doctor_command(CLI::App& command);

/// Its words are nvcc's, and are not parsed as ours.
Exit stand_in_for_nvcc(const std::vector<std::string>& words);

}  // namespace wf::cli
