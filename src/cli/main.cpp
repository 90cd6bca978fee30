#include "cli/main.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <new>
#include <ranges>
#include <utility>
#include <vector>

#include "cli/commands.hpp"
#include "cli/program_options.hpp"
#include "core/error.hpp"
#include "scene/source.hpp"

namespace wf::cli {
namespace {

struct Subcommand {
    const char* name;
    const char* summary;
    Action (*declare)(CLI::App&);
    const char* examples;
};

constexpr auto subcommands = std::to_array<Subcommand>({
    {"render", "Export a still, a film or data, with no display", render_command, R"help(
  warpfield render ripple -o ripple.png --time 0.5
  warpfield render ripple -o ripple.mp4 --size 1920x1080 --duration 10
  warpfield render waves -o turn.gif --size 640x360 --turntable
  warpfield render lecture/ -o lecture.html
  warpfield render my_kernel.cu -o warps.png --overlay warps)help"},
    {"check", "Explain what is wrong with a kernel, or grade it", check_command, R"help(
  warpfield check my_kernel.cu
  warpfield check my_kernel.cu --size 200x150 --time 2
  warpfield check class/ --against solution.cu --csv > marks.csv)help"},
    {"run", "Run a whole CUDA program on the simulator, and explain its mistakes", run_command, R"help(
  warpfield run vector_sum.cu
  warpfield run main.cu kernels.cu -I include -- input.ppm 3
  warpfield run blur.cu --report findings.json)help"},
    {"nvcc", "Stand in for nvcc, so that what a Makefile builds runs on the simulator",
     [](CLI::App&) { return Action(); }, R"help(
  make NVCC="warpfield nvcc"
  warpfield nvcc -O2 main.cu -o main && ./main
  warpfield run ./main                              the same, with findings)help"},
    {"trace", "Say who wrote an element, and which cells its value came from", trace_command, R"help(
  warpfield trace tiled_product 'c[3][5]'
  warpfield trace tiled_product 'a[3][5]' --json    who reads an input
  warpfield trace reduction 'block(1).sums[0]' --step 2
  warpfield trace my_program.cu 'out[7]' --run --launch 2)help"},
    {"compare", "Count what two versions cost, with no GPU, and say whether they agree", compare_command, R"help(
  warpfield compare product tiled_product
  warpfield compare before.cu after.cu --size 640x360 --json
  warpfield compare sums.cu --kernel-a plain --kernel-b tiled)help"},
    {"tune", "Time a scene over block shapes on the GPU", tune_command, R"help(
  warpfield tune my_kernel.cu --size 3840x2160
  warpfield tune ripple --csv > shapes.csv
  warpfield tune my_kernel.cu --card "RTX 3060"     with no GPU: its occupancy there)help"},
    {"bench", "Measure Warpfield beside its baselines", bench_command, R"help(
  warpfield bench
  warpfield bench --only sim,check --json)help"},
    {"list", "List the built-in scenes", list_command, R"help(
  warpfield list
  warpfield julia                                   open one of them)help"},
    {"doctor", "Say which devices are in use, and how to get what is missing", doctor_command, R"help(
  warpfield doctor)help"},
});

constexpr const char* window_examples = R"help(
  warpfield                                         open the window on the ripple
  warpfield my_kernel.cu --block 32x8
  warpfield --formula "sin(20r - 4t)" --view 3d
  warpfield render ripple -o ripple.mp4 --duration 5
  warpfield check my_kernel.cu --against solution.cu
  warpfield check --help                            a command's own options)help";

std::string help_footer(std::string_view examples) {
    return fmt::format(
        "Examples:{}\n\nExit status: 0 done, 1 the scene has an error or the work failed, 2 wrong usage.", examples);
}

std::string usage_complaint(const CLI::App& app, const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    const std::vector<std::string>& scenes = app.get_option("scene")->results();
    // A misspelt command is taken for the window's scene, and then the word after it gets the blame.
    if (chosen.empty() && !scenes.empty() && dynamic_cast<const CLI::ExtrasError*>(&error) != nullptr &&
        scenes.front().find_first_of("./") == std::string::npos &&
        std::ranges::count(scene::built_ins(), scenes.front(), &scene::BuiltIn::name) == 0) {
        return fmt::format("There is no command '{}'. The commands are {}.", scenes.front(),
                           fmt::join(subcommands | std::views::transform(&Subcommand::name), ", "));
    }
    return fmt::format("{}\nSee `warpfield {}--help`.", error.what(),
                       chosen.empty() ? "" : chosen.front()->get_name() + " ");
}

/// For a whole program, what follows `--` is its own, and nvcc's long options have one dash.
void take_program_arguments(std::vector<std::string>& words) {
    const auto end = std::ranges::find(words, "--");
    if (words.empty() || (words.front() != "run" && std::find(words.begin(), end, "--run") == end)) return;
    if (end != words.end()) ProgramOptions::arguments().assign(end + 1, words.end());
    words.erase(end, words.end());
    for (std::string& word : words) {
        const std::string name = word.substr(0, word.find('='));
        if (name == "-std" || name == "-rdc") word.insert(0, "-");
        if (word.starts_with("-arch=") || word == "-lineinfo" || word == "-use_fast_math") word.insert(0, "--nvcc=");
    }
}

/// In the order that CLI11 wants: the last first. `help render` means `render --help`.
std::vector<std::string> words_of(int argc, char** argv) {
    std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
    if (!words.empty() && words.front() == "help") {
        words.erase(words.begin());
        words.emplace_back("--help");
    }
    take_program_arguments(words);
    std::ranges::reverse(words);
    return words;
}

Exit parse_and_run(int argc, char** argv) {
    if (argc > 1 && std::string_view(argv[1]) == "nvcc") {
        if (argc == 2) throw UsageError("Give it what you would give nvcc. See `warpfield help nvcc`.");
        if (argc > 3 || std::string_view(argv[2]) != "--help") return stand_in_for_nvcc({argv + 2, argv + argc});
    }
    CLI::App app(
        "CUDA kernels paint animated pixel fields, and show how their grid makes the picture.\n"
        "With no command, it opens the window.",
        "warpfield");
    app.set_version_flag("--version", "warpfield " WARPFIELD_VERSION);
    app.require_subcommand(0, 1);
    app.get_formatter()->enable_footer_formatting(false);
    app.get_formatter()->enable_description_formatting(false);
    app.get_formatter()->enable_default_flag_values(false);
    app.get_formatter()->column_width(36);
    app.get_formatter()->long_option_alignment_ratio(0.18F);
    app.get_formatter()->right_column_width(64);
    app.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app.footer(help_footer(window_examples));
    Action chosen = window_command(app);
    std::vector<std::pair<CLI::App*, Action>> actions;
    for (const auto& [name, summary, declare, examples] : subcommands) {
        CLI::App* command = app.add_subcommand(name, summary)->group("COMMANDS")->footer(help_footer(examples));
        actions.emplace_back(command, declare(*command));
    }
    try {
        app.parse(words_of(argc, argv));
    } catch (const CLI::Success& request) {
        app.exit(request);
        return Exit::done;
    } catch (const CLI::ParseError& error) {
        throw UsageError(usage_complaint(app, error));
    }
    for (const auto& [command, action] : actions) {
        if (!command->parsed()) continue;
        // These would go to the window's options, and be silently ignored.
        for (const CLI::Option* option : app.get_options()) {
            if (option->count() > 0)
                throw UsageError(fmt::format("Put {} after '{}'.", option->get_name(), command->get_name()));
        }
        chosen = action;
    }
    return chosen();
}

Exit report_failure(Exit status, std::string_view prefix, std::string_view message) {
    fmt::print(stderr, "{}{}\n", prefix, message);
    return status;
}

Exit run_reporting(int argc, char** argv) {
    try {
        const Exit status = parse_and_run(argc, argv);
        flush_output();
        return status;
    } catch (const UsageError& error) {
        return report_failure(Exit::usage, "warpfield: ", error.what());
    } catch (const SceneError& error) {
        return report_failure(Exit::failed, "", error.what());
    } catch (const std::bad_alloc&) {
        return report_failure(Exit::failed, "warpfield: ", "There is not enough memory. Try a smaller picture.");
    } catch (const std::exception& error) {
        return report_failure(Exit::failed, "warpfield: ", error.what());
    }
}

}  // namespace

void flush_output() {
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) throw Error("Cannot write to the standard output.");
}

int main(int argc, char** argv) { return static_cast<int>(run_reporting(argc, argv)); }

}  // namespace wf::cli
