#include "nvrtc/processes.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <memory>
#include <mutex>
#include <string_view>
#include <system_error>

#include "core/error.hpp"
#include "nvrtc/server.hpp"

namespace wf::nvrtc {
namespace {

constexpr const char* compiler_process_name = "warpfield-nvrtc";
/// Most compiles end within this, and letting a cancelled one end is quicker than starting another process.
constexpr int cancel_grace_milliseconds = 80;

/// A compiler process is this executable, started again under another name. Branching off here, before `main`, makes
/// that work in every program that links this file, and leaves nothing to install beside it.
[[gnu::constructor]] void become_compiler_if_so_named() {
    if (std::string_view(program_invocation_name) == compiler_process_name) serve_compiles();
}

/// Returns an error number, as `posix_spawn` does.
int spawn_compiler(int socket, pid_t& child) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
        posix_spawn_file_actions_addopen(&files, stream, "/dev/null", O_WRONLY, 0);
    // In our own process group, Ctrl-C would reach it first, and would look like a crash.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    std::string name = compiler_process_name;
    const std::array<char*, 2> arguments{name.data(), nullptr};
    const int error = posix_spawn(&child, "/proc/self/exe", &files, &attributes, arguments.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

/// It is killed when it is dropped. If we are killed instead, it sees its socket close, and ends by itself.
class CompilerProcess {
  public:
    CompilerProcess() {
        std::array<int, 2> ends{};
        if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail(errno);
        const int error = spawn_compiler(ends[1], id_);
        ::close(ends[1]);
        socket_ = ends[0];
        if (error == 0) return;
        ::close(socket_);
        fail(error);
    }
    CompilerProcess(const CompilerProcess&) = delete;
    CompilerProcess& operator=(const CompilerProcess&) = delete;
    ~CompilerProcess() {
        if (::waitpid(id_, nullptr, WNOHANG) == 0) {
            ::kill(id_, SIGKILL);
            ::waitpid(id_, nullptr, 0);
        }
        ::close(socket_);
    }

    int socket() const { return socket_; }

  private:
    [[noreturn]] static void fail(int error) {
        throw Error(fmt::format("Cannot start the compiler: {}.", std::generic_category().message(error)));
    }

    pid_t id_ = 0;
    int socket_ = -1;
};

class IdleCompilers {
  public:
    /// The one that was used last, whose memory is the warmest; or else a new one.
    std::unique_ptr<CompilerProcess> take() {
        std::unique_lock lock(mutex_);
        while (!idle_.empty()) {
            std::unique_ptr<CompilerProcess> process = std::move(idle_.back());
            idle_.pop_back();
            if (!has_news(process->socket(), 0)) return process;  // Otherwise someone has killed it.
        }
        lock.unlock();
        return std::make_unique<CompilerProcess>();
    }

    void put(std::unique_ptr<CompilerProcess> process) {
        const std::scoped_lock lock(mutex_);
        idle_.push_back(std::move(process));
    }

  private:
    std::mutex mutex_;
    std::vector<std::unique_ptr<CompilerProcess>> idle_;
};

}  // namespace

std::optional<Reply> ask_compiler(const Request& request, const std::stop_token& stop) {
    static IdleCompilers idle;
    if (stop.stop_requested()) throw Cancelled();
    std::unique_ptr<CompilerProcess> process = idle.take();
    if (!send_message(process->socket(), request)) return std::nullopt;
    while (!has_news(process->socket(), 10)) {
        if (!stop.stop_requested()) continue;
        // An edit's compile is about to follow, so a process gets ready for it meanwhile.
        idle.put(idle.take());
        if (!has_news(process->socket(), cancel_grace_milliseconds)) throw Cancelled();
    }
    std::optional<Reply> reply = receive_reply(process->socket());
    if (reply && !reply->last) idle.put(std::move(process));
    if (stop.stop_requested()) throw Cancelled();
    return reply;
}

}  // namespace wf::nvrtc
