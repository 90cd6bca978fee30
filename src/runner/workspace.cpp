#include "runner/workspace.hpp"

#include <fmt/format.h>

#include "core/text.hpp"

namespace wf::runner {

Workspace::Workspace(Confinement confinement) : tools_(find_toolchain()), confinement_(confinement) {
    std::filesystem::create_directory(folder() / "tmp");
}

std::vector<std::string> Workspace::sandbox_line(const Command& command) const {
    const std::filesystem::path bubblewrap = find_program("bwrap");
    if (bubblewrap.empty()) throw Error("Cannot find bwrap. On Debian and Ubuntu: sudo apt install bubblewrap");
    std::vector<std::string> line{
        bubblewrap, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL", "--proc", "/proc",
        "--dev",    "/dev",          "--clearenv"};
    const auto add = [&](std::initializer_list<std::string> words) { line.insert(line.end(), words); };
    std::vector<std::filesystem::path> shown{"/bin",        "/lib", "/lib64", "/etc/ld.so.cache", "/etc/alternatives",
                                             tools_.runtime};
    const std::filesystem::path compilers = tools_.compiler.parent_path().parent_path();
    for (const std::filesystem::path& root :
         {std::filesystem::path("/usr"), tools_.environment, tools_.cuda(), compilers})
        for (const char* part :
             {"bin", "include", "lib", "lib64", "libexec", "nvvm", "targets", "x86_64-conda-linux-gnu"})
            shown.push_back(root / part);
    shown.insert(shown.end(), readable.begin(), readable.end());
    for (const std::filesystem::path& place : shown) add({"--ro-bind-try", place, place});
    add({"--bind", folder(), folder(), "--remount-ro", "/dev", "--remount-ro", "/"});
    add({"--chdir", command.folder.empty() ? folder() : command.folder});
    add({"--setenv", "PATH", tools_.compiler.parent_path().string() + ":/usr/bin:/bin"});
    for (const auto& [name, value] : command.variables) add({"--setenv", name, value});
    add({"--"});
    line.insert(line.end(), command.line.begin(), command.line.end());
    return line;
}

int Workspace::run(Command command, const std::stop_token& stop) const {
    if (is_confined()) {
        command.limits = {.folder = folder()};
        command.variables["TMPDIR"] = folder() / "tmp";
    }
    if (confinement_ == Confinement::sandbox) command.line = sandbox_line(command);
    return run_command(command, stop);
}

Captured Workspace::capture(std::vector<std::string> line, const std::stop_token& stop) const {
    Captured captured;
    // A compiler that is ended leaves its temporary files, and its messages must be in the language that we read.
    captured.status = run({.line = std::move(line),
                           .variables = {{"TMPDIR", folder() / "tmp"}, {"LC_ALL", "C"}},
                           .on_output = [&](Stream /*either*/, std::string_view text) { captured.text += text; }},
                          stop);
    return captured;
}

void require_sandbox() {
    const Workspace trial(Confinement::sandbox);
    const Captured result = trial.capture({trial.tools().nvcc, "--version"}, {});
    if (result.status != 0) throw Error(fmt::format("bwrap says: {}", trim(result.text)));
}

}  // namespace wf::runner
