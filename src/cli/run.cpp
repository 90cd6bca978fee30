#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/interrupts.hpp"
#include "cli/program_options.hpp"
#include "core/files.hpp"
#include "runner/build/nvcc.hpp"

namespace wf::cli {
namespace {

struct RunArguments {
    std::vector<std::filesystem::path> files;
    ProgramOptions program;
    std::filesystem::path report;
    bool check = true;
    Shuffle shuffle;
};

Exit run_whole_program(const RunArguments& arguments) {
    const Interrupts interrupts;
    std::optional<PendingFile> report_file;
    if (!arguments.report.empty()) report_file.emplace(arguments.report);
    const runner::RunOptions options{
        .request = {.check = arguments.check, .shuffle = arguments.shuffle},
        .command = {.line = ProgramOptions::arguments()},
        .on_built = [](const runner::BuiltProgram& built) { fmt::print(stderr, "{}", built.log); }};
    const runner::ProgramReport report =
        runner::run_program({arguments.files, arguments.program.nvcc}, options, interrupts.token());
    if (arguments.check || !report.report.findings.empty())
        fmt::print(stderr, "{}", runner::to_text(report, check::Graded::no));
    if (report_file) {
        report_file->write(runner::to_json(report, check::Graded::no));
        report_file->commit();
    }
    if (!report.run) return Exit::failed;
    const bool stopped = interrupts.token().stop_requested();
    if (!stopped && arguments.check && report.report.has_error()) return Exit::failed;
    return static_cast<Exit>(stopped ? 130 : report.run->exit_status);
}

}  // namespace

Action run_command(CLI::App& command) {
    const auto arguments = std::make_shared<RunArguments>();
    command.add_option("file", arguments->files, "The program's sources, or what `warpfield nvcc` built")
        ->required()
        ->option_text("...");
    command.add_option("--report", arguments->report, "Write the findings, launches and arrays as JSON")
        ->option_text("FILE");
    command.add_flag("!--no-check", arguments->check, "Only run it");
    declare_shuffle_option(command, [&wanted = arguments->shuffle](Shuffle shuffle) { wanted = shuffle; });
    declare_nvcc_options(command, arguments->program);
    return [arguments] { return run_whole_program(*arguments); };
}

Exit stand_in_for_nvcc(const std::vector<std::string>& words) {
    const Interrupts interrupts;
    const runner::NvccLine line = runner::parse_nvcc_line(words);
    const runner::Workspace workspace;
    if (line.goal == runner::NvccLine::Goal::other) {
        runner::Command unchanged{{workspace.tools().nvcc, "-ccbin", workspace.tools().compiler}};
        unchanged.line.insert(unchanged.line.end(), words.begin(), words.end());
        return static_cast<Exit>(workspace.run(unchanged, interrupts.token()));
    }
    const runner::NvccResult result = runner::run_nvcc(workspace, line, interrupts.token());
    fmt::print(stderr, "{}", result.text);
    return static_cast<Exit>(result.status);
}

}  // namespace wf::cli
