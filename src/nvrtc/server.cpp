#include "nvrtc/server.hpp"

#include <nvrtc.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <memory>
#include <mutex>
#include <thread>

#include "core/text.hpp"
#include "nvrtc/messages.hpp"

namespace wf::nvrtc {
namespace {

/// A process that holds more than this after a compile makes way for a fresh one.
constexpr std::size_t most_idle_bytes = std::size_t{384} << 20;

struct DestroyProgram {
    void operator()(nvrtcProgram program) const { nvrtcDestroyProgram(&program); }
};

std::vector<const char*> c_strings(const std::vector<std::string>& strings) {
    std::vector<const char*> pointers(strings.size());
    std::ranges::transform(strings, pointers.begin(), &std::string::c_str);
    return pointers;
}

nvrtcResult fetch(nvrtcProgram program, nvrtcResult (*size_of)(nvrtcProgram, std::size_t*),
                  nvrtcResult (*get)(nvrtcProgram, char*), std::string& bytes) {
    std::size_t size = 0;
    if (const nvrtcResult result = size_of(program, &size)) return result;
    bytes.resize(size);
    return get(program, bytes.data());
}

/// Stops at the first call that fails.
nvrtcResult call_nvrtc(const Request& request, Reply& reply) {
    nvrtcProgram program = nullptr;
    if (const nvrtcResult result = nvrtcCreateProgram(
            &program, request.text.c_str(), request.file.c_str(), static_cast<int>(request.header_names.size()),
            c_strings(request.header_texts).data(), c_strings(request.header_names).data())) {
        return result;
    }
    const std::unique_ptr<std::remove_pointer_t<nvrtcProgram>, DestroyProgram> owner(program);
    for (const std::string& name : request.names) {
        if (const nvrtcResult result = nvrtcAddNameExpression(program, name.c_str())) return result;
    }
    const nvrtcResult compiled =
        nvrtcCompileProgram(program, static_cast<int>(request.flags.size()), c_strings(request.flags).data());
    fetch(program, nvrtcGetProgramLogSize, nvrtcGetProgramLog, reply.log);
    if (compiled != NVRTC_SUCCESS) return compiled;
    for (const std::string& name : request.names) {
        const char* lowered = nullptr;
        if (const nvrtcResult result = nvrtcGetLoweredName(program, name.c_str(), &lowered)) return result;
        reply.names.emplace_back(lowered);
    }
    return request.output == Output::ptx ? fetch(program, nvrtcGetPTXSize, nvrtcGetPTX, reply.code)
                                         : fetch(program, nvrtcGetCUBINSize, nvrtcGetCUBIN, reply.code);
}

std::size_t resident_bytes() {
    std::size_t mapped_pages = 0;
    std::size_t resident_pages = 0;
    std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
    return resident_pages * static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
}

/// Ends the process if the compile passes a limit, or if the program has gone, however it went. `setrlimit` would not
/// do: NVRTC crashes when it is refused memory, so the cause would be lost.
void watch_compile(const std::stop_token& done, const Request& request) {
    using std::chrono::milliseconds;
    const auto start = std::chrono::steady_clock::now();
    const auto give_up = [](Reply::Outcome outcome) {
        send_message(STDIN_FILENO, Reply{.outcome = outcome, .last = true});
        std::_Exit(0);
    };
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any pause;
    while (!pause.wait_for(lock, done, milliseconds(20), [&] { return done.stop_requested(); })) {
        if (has_news(STDIN_FILENO, 0)) std::_Exit(0);
        if (resident_bytes() > request.most_bytes) give_up(Reply::Outcome::out_of_memory);
        const auto spent = std::chrono::duration_cast<milliseconds>(std::chrono::steady_clock::now() - start);
        if (spent.count() > request.most_milliseconds) give_up(Reply::Outcome::out_of_time);
    }
}

Reply answer(const Request& request) {
    const std::jthread watcher([&](const std::stop_token& done) { watch_compile(done, request); });
    Reply reply;
    const nvrtcResult result = call_nvrtc(request, reply);
    reply.outcome = result == NVRTC_SUCCESS ? Reply::Outcome::compiled : Reply::Outcome::refused;
    reply.status = nvrtcGetErrorString(result);
    if (reply.log.ends_with('\0')) reply.log.pop_back();
    if (request.output == Output::ptx && reply.code.ends_with('\0')) reply.code.pop_back();
    reply.last = resident_bytes() > most_idle_bytes;
    return reply;
}

/// A pipe that stayed open here would keep its reader, such as ffmpeg, waiting for ever.
void close_inherited_files() {
    std::vector<int> descriptors;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored))
        descriptors.push_back(to_number<int>(entry.path().filename().string()).value_or(0));
    for (const int descriptor : descriptors) {
        if (descriptor > STDERR_FILENO) ::close(descriptor);
    }
}

}  // namespace

void serve_compiles() {
    ::prctl(PR_SET_NAME, "warpfield-nvrtc");
    close_inherited_files();
    while (const std::optional<Request> request = receive_request(STDIN_FILENO)) {
        const Reply reply = answer(*request);
        if (!send_message(STDIN_FILENO, reply) || reply.last) break;
    }
    std::_Exit(0);
}

}  // namespace wf::nvrtc
