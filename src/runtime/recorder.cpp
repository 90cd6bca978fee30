#include "runtime/recorder.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <link.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <unwind.h>

#include <array>
#include <bit>
#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "core/files.hpp"

namespace wf::runtime {
namespace {

constexpr std::size_t deepest_stack = 48;
constexpr std::size_t most_sites = 20'000;
constexpr std::size_t most_mistakes = 500;
constexpr SiteId crash_site = most_sites + 1;

const link_map* object_of(const void* address) {
    Dl_info info;
    void* map = nullptr;
    return dladdr1(address, &info, &map, RTLD_DL_LINKMAP) != 0 ? static_cast<const link_map*>(map) : nullptr;
}

/// Fills `stack` with an instruction of each call in progress, and returns that part of it.
std::span<void*> trace(std::span<void*> stack) {
    std::span<void*> left = stack;
    _Unwind_Backtrace(
        [](_Unwind_Context* context, void* state) {
            auto& room = *static_cast<std::span<void*>*>(state);
            int interrupted = 0;
            // A return address is just past its call, but a signal comes at the instruction itself.
            const std::uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
            room.front() = std::bit_cast<void*>(address - (interrupted != 0 ? 0 : 1));
            room = room.subspan(1);
            return room.empty() ? _URC_END_OF_STACK : _URC_NO_REASON;
        },
        &left);
    return stack.first(stack.size() - left.size());
}

/// Calls `visit(object, offset)` for each frame that is not ours. The executable's name is empty.
template <typename Visit>
void for_each_frame(std::span<void* const> stack, Visit visit) {
    const link_map* const ours = object_of(&deepest_stack);
    for (const void* address : stack)
        if (const link_map* const object = object_of(address); object != nullptr && object != ours)
            visit(object->l_name, reinterpret_cast<std::uintptr_t>(address) - object->l_addr);
}

/// Not through `write`, which this library stands in for.
void write_all(int file, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const long written = ::syscall(SYS_write, file, bytes.data(), bytes.size());
        if (written < 0 && errno == EINTR) continue;
        if (written <= 0) return;
        bytes = bytes.subspan(static_cast<std::size_t>(written));
    }
}

}  // namespace

std::string object_holding(const void* address) {
    const link_map* const object = object_of(address);
    return object == nullptr ? "" : object->l_name;
}

Recorder::Recorder() : process_(::getpid()) {
    const char* const named = std::getenv(recording::folder_variable);
    if (named == nullptr) return;
    const std::filesystem::path folder = named;
    // A program that this one starts runs by itself.
    ::unsetenv(recording::folder_variable);
    request_ = recording::parse_request(read_file(folder / recording::request_file, 1 << 20));
    events_ = ::open((folder / recording::events_file).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    bytes_ = ::open((folder / recording::bytes_file).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    saved_bytes_ = static_cast<std::uint64_t>(::lseek(bytes_, 0, SEEK_END));
}

SiteId Recorder::site() {
    if (!is_on()) return 0;
    std::vector<void*> stack(deepest_stack);
    stack.resize(trace(stack).size());
    if (const auto known = sites_.find(stack); known != sites_.end()) return known->second;
    if (sites_.size() == most_sites) return 0;
    recording::Site site{.id = static_cast<SiteId>(sites_.size() + 1)};
    for_each_frame(stack, [&](const char* object, std::uint64_t offset) { site.frames.push_back({object, offset}); });
    write(site);
    return sites_[std::move(stack)] = site.id;
}

void Recorder::write(const recording::Event& event) const {
    if (!is_on() || ::getpid() != process_) return;
    const std::string line = recording::to_line(event);
    write_all(events_, std::as_bytes(std::span(line)));
}

recording::Blob Recorder::save(std::span<const std::byte> bytes) {
    if (!is_on() || ::getpid() != process_) return {};
    write_all(bytes_, bytes);
    return {std::exchange(saved_bytes_, saved_bytes_ + bytes.size()), bytes.size()};
}

bool Recorder::is_news(SiteId site, std::string_view what) {
    return told_.size() < most_mistakes && told_.emplace(site, what).second;
}

void Recorder::report(const Mistake& mistake) {
    const bool stops_correct_program = mistake.kind == Mistake::Kind::unsupported;
    if (!request_.check && !stops_correct_program) return;
    if (!is_news(mistake.site,
                 stops_correct_program ? mistake.message : std::to_string(static_cast<int>(mistake.kind))))
        return;
    if (is_on()) return write(mistake);
    fmt::print(stderr, "warpfield: {}\n", mistake.message);
}

void Recorder::report_crash(const char* message, const char* fix) const {
    if (!is_on() || ::getpid() != process_) return;
    std::array<void*, deepest_stack> stack{};
    // The lines of `to_line`, spelled out, since the program may have wrecked the heap.
    constexpr std::size_t room = 16 << 10;
    fmt::basic_memory_buffer<char, room> lines;
    fmt::format_to(fmt::appender(lines), R"([{},{{"id":{},"frames":[)", recording::Event(recording::Site()).index(),
                   crash_site);
    const char* separator = "";
    for_each_frame(trace(stack), [&](std::string_view object, std::uint64_t offset) {
        if (lines.size() + object.size() > room / 2 || object.find_first_of("\"\\") != std::string_view::npos) return;
        fmt::format_to(fmt::appender(lines), R"({}{{"object":"{}","offset":{}}})", std::exchange(separator, ","),
                       object, offset);
    });
    fmt::format_to(
        fmt::appender(lines),
        "]}}]\n"
        R"([{},{{"kind":{},"message":"{}","fix":"{}","memory":null,"cause":0,"fix_at_cause":false,"site":{}}}])"
        "\n",
        recording::Event(Mistake()).index(), static_cast<int>(Mistake::Kind::crash), message, fix, crash_site);
    write_all(events_, std::as_bytes(std::span(lines.data(), lines.size())));
}

}  // namespace wf::runtime
