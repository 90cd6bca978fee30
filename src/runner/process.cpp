#include "runner/process.hpp"

#include <fmt/format.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <reproc++/reproc.hpp>

#include "runner/process_tree.hpp"

namespace wf::runner {
namespace {

constexpr reproc::milliseconds patience(20);

std::size_t bytes_under(const std::filesystem::path& folder) {
    constexpr std::size_t bytes_of_an_entry = 64 << 10;  // So that very many empty files count too.
    std::size_t total = 0;
    std::error_code error;
    for (std::filesystem::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        std::error_code gone;
        const std::uintmax_t size = entry->is_symlink(gone) ? 0 : entry->file_size(gone);
        total += bytes_of_an_entry + (gone ? 0 : size);
    }
    return total;
}

void enforce(const Limits& limits, pid_t supervisor, std::size_t printed) {
    std::size_t threads = 0;
    std::size_t memory = 0;
    for (const RunningProcess& process : descendants_of(supervisor)) {
        threads += process.threads;
        memory += process.resident_bytes;
    }
    const auto bound = [](std::size_t used, std::size_t limit, std::string_view what) {
        if (used > limit)
            throw LimitPassed(fmt::format("It was ended at the limit of {} MB of {}.", limit >> 20, what));
    };
    if (threads > limits.threads)
        throw LimitPassed(fmt::format("It was ended at the limit of {} processes and threads.", limits.threads));
    bound(memory, limits.memory_bytes, "memory");
    bound(printed, limits.output_bytes, "output");
    bound(bytes_under(limits.folder), limits.folder_bytes, "files");
}

reproc::options options_for(const Command& command) {
    reproc::options options;
    options.working_directory = command.folder.empty() ? nullptr : command.folder.c_str();
    options.env.extra = command.variables;
    options.stop.first = {reproc::stop::terminate, reproc::infinite};
    if (!command.on_output) {
        options.redirect.parent = true;
        return options;
    }
    options.nonblocking = true;
    options.redirect.in.type = command.next_input ? reproc::redirect::pipe : reproc::redirect::discard;
    options.redirect.out.type = options.redirect.err.type = reproc::redirect::pipe;
    return options;
}

class Pipes {
  public:
    Pipes(reproc::process& process, const Command& command) : process_(process), command_(command) {}

    std::size_t printed = 0;

    /// Waits a moment for output, and passes on all that there is. False once both streams have ended.
    bool pump() {
        feed();
        const auto [events, error] = process_.poll(reproc::event::out | reproc::event::err, patience);
        if (error) return error == std::errc::interrupted;
        for (const auto& [event, stream, ours] : {std::tuple(reproc::event::out, reproc::stream::out, Stream::out),
                                                  std::tuple(reproc::event::err, reproc::stream::err, Stream::err)}) {
            if ((events & event) == 0) continue;
            const auto [count, failure] = process_.read(stream, chunk_.data(), chunk_.size());
            if (failure) continue;
            printed += count;
            command_.on_output(ours, {reinterpret_cast<const char*>(chunk_.data()), count});
        }
        return true;
    }

  private:
    void feed() {
        if (!command_.next_input || input_ended_) return;
        if (unsent_.empty()) {
            std::optional<std::string> more = command_.next_input();
            input_ended_ = !more;
            if (input_ended_) std::ignore = process_.close(reproc::stream::in);
            unsent_ = std::move(more).value_or("");
        }
        if (unsent_.empty()) return;
        const auto [count, error] =
            process_.write(reinterpret_cast<const std::uint8_t*>(unsent_.data()), unsent_.size());
        if (!error) unsent_.erase(0, count);
    }

    reproc::process& process_;
    const Command& command_;
    std::array<std::uint8_t, 64 << 10> chunk_{};
    std::string unsent_;
    bool input_ended_ = false;
};

}  // namespace

int run_command(const Command& command, const std::stop_token& stop) {
    if (stop.stop_requested()) throw Cancelled();
    if (command.next_input) std::signal(SIGPIPE, SIG_IGN);  // Or a program that closes its input would end us.
    reproc::process process;
    if (const std::error_code error = process.start(supervised(command.line), options_for(command)))
        throw Error(fmt::format("Cannot start {}: {}.", command.line.front(), error.message()));
    Pipes pipes(process, command);
    auto next_look = std::chrono::steady_clock::now();
    for (bool reading = static_cast<bool>(command.on_output);;) {
        if (stop.stop_requested()) throw Cancelled();
        if (command.limits && std::chrono::steady_clock::now() >= next_look) {
            enforce(*command.limits, process.pid().first, pipes.printed);
            next_look = std::chrono::steady_clock::now() + patience;
        }
        reading = reading && pipes.pump();
        if (reading) continue;
        const auto [status, error] = process.wait(patience);
        if (error == std::errc::timed_out || error == std::errc::interrupted) continue;
        if (stop.stop_requested()) throw Cancelled();
        if (error) throw Error(fmt::format("Cannot wait for {}: {}.", command.line.front(), error.message()));
        if (command.limits) enforce(*command.limits, process.pid().first, pipes.printed);
        return status;
    }
}

TemporaryFolder::TemporaryFolder() {
    std::string name = std::filesystem::temp_directory_path() / "warpfield-XXXXXX";
    if (::mkdtemp(name.data()) == nullptr)
        throw Error(fmt::format("Cannot make a folder like {}: {}.", name, std::generic_category().message(errno)));
    path_ = std::filesystem::canonical(name);
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code left_for_the_system;
    std::filesystem::remove_all(path_, left_for_the_system);
}

}  // namespace wf::runner
