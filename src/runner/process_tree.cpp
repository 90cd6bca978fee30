#include "runner/process_tree.hpp"

#include <dirent.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <string_view>

namespace wf::runner {
namespace {

constexpr const char* supervisor_flag = "--supervise-a-whole-program";

/// Adds the process to its parent's entry, unless it has ended.
void read_status(const char* id, std::multimap<pid_t, RunningProcess>& children) {
    std::FILE* const file = std::fopen((std::string("/proc/") + id + "/stat").c_str(), "re");
    if (file == nullptr) return;
    std::array<char, 1024> line{};
    const std::size_t length = std::fread(line.data(), 1, line.size() - 1, file);
    std::fclose(file);
    // The name, in brackets, may hold anything. The state follows it, and then numbers.
    const std::size_t name_end = std::string_view(line.data(), length).rfind(") ");
    if (name_end == std::string_view::npos || name_end + 4 > length) return;
    std::array<long long, 21> numbers{};
    char* next = &line[name_end + 3];
    for (long long& number : numbers) number = std::strtoll(next, &next, 10);
    children.emplace(numbers[0], RunningProcess{static_cast<pid_t>(std::strtol(id, nullptr, 10)),
                                                static_cast<std::size_t>(numbers[16]),
                                                static_cast<std::size_t>(numbers[20] * ::getpagesize())});
}

void end_descendants() {
    while (::waitpid(-1, nullptr, WNOHANG) >= 0) {
        for (const RunningProcess& process : descendants_of(::getpid())) ::kill(process.id, SIGKILL);
        while (::waitpid(-1, nullptr, WNOHANG) > 0) {
        }
    }
}

[[noreturn]] void supervise(char** command) {
    sigset_t awaited;
    sigset_t before;
    sigemptyset(&awaited);
    for (const int number : {SIGCHLD, SIGTERM, SIGHUP, SIGINT, SIGQUIT}) sigaddset(&awaited, number);
    ::sigprocmask(SIG_BLOCK, &awaited, &before);
    // Orphans then become our children, rather than the system's.
    ::prctl(PR_SET_CHILD_SUBREAPER, 1);
    ::prctl(PR_SET_PDEATHSIG, SIGTERM);
    const pid_t child = ::fork();
    if (child == 0) {
        ::sigprocmask(SIG_SETMASK, &before, nullptr);
        ::prctl(PR_SET_PDEATHSIG, SIGKILL);
        const rlimit none{0, 0};
        ::setrlimit(RLIMIT_CORE, &none);
        ::execv(command[0], command);
    }
    if (child <= 0) {
        std::fprintf(stderr, "Cannot start %s: %s.\n", command[0], std::strerror(errno));
        ::_exit(127);
    }
    int status = SIGKILL;
    for (bool ended = false; !ended;) {
        // A terminal's Ctrl-C reaches the command by itself.
        ended = ::sigwaitinfo(&awaited, nullptr) == SIGTERM;
        int latest = 0;
        for (pid_t id = 0; (id = ::waitpid(-1, &latest, WNOHANG)) > 0;)
            if (id == child) std::tie(status, ended) = std::pair(latest, true);
    }
    end_descendants();
    ::_exit(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
}

/// The supervisor is this executable, started again. Branching off before `main` makes that work in every program that
/// links this file.
[[gnu::constructor]] void become_supervisor_if_asked(int count, char** arguments) {
    if (count > 2 && std::string_view(arguments[1]) == supervisor_flag) supervise(arguments + 2);
}

}  // namespace

std::vector<RunningProcess> descendants_of(pid_t root) {
    std::multimap<pid_t, RunningProcess> children;
    if (DIR* const folder = ::opendir("/proc")) {
        while (const dirent* entry = ::readdir(folder))
            if (entry->d_name[0] >= '1' && entry->d_name[0] <= '9') read_status(entry->d_name, children);
        ::closedir(folder);
    }
    std::vector<RunningProcess> found{{root}};
    for (std::size_t next = 0; next < found.size(); ++next)
        while (const auto child = children.extract(found[next].id)) found.push_back(child.mapped());
    found.erase(found.begin());
    return found;
}

std::vector<std::string> supervised(const std::vector<std::string>& command) {
    std::vector<std::string> line{"/proc/self/exe", supervisor_flag};
    line.insert(line.end(), command.begin(), command.end());
    return line;
}

}  // namespace wf::runner
