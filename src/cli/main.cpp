#include "cli/main.hpp"

#include <fmt/format.h>

#include <array>
#include <new>
#include <utility>
#include <vector>

#include "cli/commands.hpp"
#include "core/error.hpp"

namespace wf::cli {
namespace {

struct Subcommand {
    const char* name;
    const char* summary;
    Action (*declare)(CLI::App&);
};

constexpr auto subcommands = std::to_array<Subcommand>({
    {"render", "Export a still, a film or data, with no display", render_command},
    {"check", "Explain what is wrong with a kernel, or grade it", check_command},
    {"tune", "Time a scene over block shapes on the GPU", tune_command},
    {"bench", "Measure Warpfield beside its baselines", bench_command},
    {"list", "List the built-in scenes", list_command},
    {"doctor", "Say which devices are in use, and why", doctor_command},
});

constexpr const char* examples = R"help(Examples:
  warpfield                                  open the window on the ripple
  warpfield my_kernel.cu --block 32x8
  warpfield --formula "sin(20r - 4t)" --view 3d
  warpfield render ripple -o ripple.mp4 --duration 5
  warpfield check my_kernel.cu --against solution.cu

Exit status: 0 done, 1 the scene has an error or the work failed, 2 wrong usage.)help";

Exit parse_and_run(int argc, char** argv) {
    CLI::App app("CUDA kernels paint animated pixel fields, and show how their grid makes the picture.", "warpfield");
    app.set_version_flag("--version", "warpfield " WARPFIELD_VERSION);
    app.require_subcommand(0, 1);
    app.get_formatter()->enable_footer_formatting(false);
    app.footer(examples);
    Action chosen = window_command(app);
    std::vector<std::pair<CLI::App*, Action>> actions;
    for (const auto& [name, summary, declare] : subcommands) {
        CLI::App* command = app.add_subcommand(name, summary);
        actions.emplace_back(command, declare(*command));
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? Exit::done : Exit::usage;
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
        return parse_and_run(argc, argv);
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

int main(int argc, char** argv) { return static_cast<int>(run_reporting(argc, argv)); }

}  // namespace wf::cli
