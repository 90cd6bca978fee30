#include "cli/program_options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

namespace wf::cli {

std::vector<std::string>& ProgramOptions::arguments() {
    static std::vector<std::string> words;
    return words;
}

void ProgramOptions::check_usage() const {
    if (!run && (launch != 0 || !nvcc.empty() || !more_files.empty()))
        throw UsageError("--launch, --with and nvcc's options are for a whole program. Add --run.");
}

void declare_nvcc_options(CLI::App& command, ProgramOptions& options) {
    const auto pass_on = [&](const std::string& names, const char* nvcc_name, const char* form, const char* help) {
        declare_option(command, names, form, help, [&options, nvcc_name](const std::string& value) {
            options.nvcc.insert(options.nvcc.end(), {nvcc_name, value});
        })->allow_extra_args(false);
    };
    pass_on("-I", "-I", "FOLDER", "Where nvcc looks for headers");
    pass_on("-D", "-D", "NAME[=VALUE]", "Define a macro");
    pass_on("-L", "-L", "FOLDER", "Where it looks for libraries");
    pass_on("-l", "-l", "NAME", "Link a library");
    pass_on("-O", "-O", "LEVEL", "Optimise the host's code");
    pass_on("--std", "-std", "c++NN", "The language's version; also written -std");
    pass_on("--rdc", "-rdc", "true|false", "Let sources share device code; also written -rdc");
    declare_option(command, "--nvcc", "OPTION", "Any other option of nvcc's, as in --nvcc=--use_fast_math",
                   [&options](const std::string& word) { options.nvcc.push_back(word); })
        ->allow_extra_args(false);
}

void declare_program_options(CLI::App& command, ProgramOptions& options, PicksLaunch picks) {
    const HelpGroup group(command, "WHOLE PROGRAM");
    command.add_flag("--run", options.run, "Run the file's main() on the simulator. Its arguments follow --");
    if (picks == PicksLaunch::yes)
        command.add_option("--launch", options.launch, "Take that launch of the run, counting from 1")
            ->check(CLI::PositiveNumber)
            ->option_text("N");
    declare_option(command, "--with", "FILE", "Another of the program's sources; may be repeated",
                   [&options](const std::string& file) { options.more_files.push_back(file); })
        ->allow_extra_args(false);
    declare_nvcc_options(command, options);
}

runner::ProgramSources sources_of(const SceneOptions& scene, const ProgramOptions& options) {
    if (scene.scenes.size() != 1) throw UsageError("--run needs the file that has the program's main().");
    if (scene.backend == Backend::gpu)
        throw UsageError("--run uses the simulator. For the card, build the program with nvcc itself.");
    runner::ProgramSources sources{{scene.scenes.front()}, options.nvcc};
    sources.files.insert(sources.files.end(), options.more_files.begin(), options.more_files.end());
    return sources;
}

runner::StatedLooks looks_of(const SceneOptions& scene) {
    return {scene.view_over({}).buffer, scene.settings.size, scene.settings.format};
}

runner::RunOptions beside_our_output(recording::Request request) {
    return {request,
            {.line = ProgramOptions::arguments(),
             .on_output = [](runner::Stream /*either*/, std::string_view text) { fmt::print(stderr, "{}", text); }}};
}

}  // namespace wf::cli
