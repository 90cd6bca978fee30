#include "export/ffmpeg.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <png.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <reproc++/reproc.hpp>
#include <tuple>

#include "core/error.hpp"
#include "core/text.hpp"

namespace wf::output {
namespace {

std::vector<std::filesystem::path> ffmpeg_folders() {
    std::vector<std::filesystem::path> folders;
    // The environment that libpng was loaded from also has ffmpeg, whether or not a shell has activated it.
    if (Dl_info library{}; dladdr(png_get_libpng_ver(nullptr), &library) != 0) {
        folders.push_back(std::filesystem::path(library.dli_fname).parent_path().parent_path() / "bin");
    }
    std::error_code unknown;
    folders.push_back(std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path());
    if (const char* path = std::getenv("PATH")) {
        for (const std::string_view folder : split(path, ":")) folders.emplace_back(folder);
    }
    return folders;
}

bool is_program(const std::filesystem::path& path) {
    return ::access(path.c_str(), X_OK) == 0 && std::filesystem::is_regular_file(path);
}

std::string failure_cause(int status, std::string_view log) {
    constexpr int signalled = 128;
    if (status == signalled + SIGXFSZ) return std::generic_category().message(EFBIG);
    for (const int code : {ENOSPC, EDQUOT, EFBIG}) {
        std::string cause = std::generic_category().message(code);
        if (log.find(cause) != std::string_view::npos) return cause;
    }
    const std::string_view first_line = trim(split(log, "\n").front());
    if (first_line.empty()) return fmt::format("ffmpeg ended with status {}", status);
    return fmt::format("ffmpeg says \"{}\"", first_line);
}

}  // namespace

std::filesystem::path find_ffmpeg() {
    constexpr std::string_view remedy = "MP4, WebM and GIF need it; PNG, Y4M and .npy do not.";
    if (const char* named = std::getenv("WARPFIELD_FFMPEG"); named != nullptr && *named != '\0') {
        if (is_program(named)) return std::filesystem::absolute(named);
        throw Error(fmt::format(
            "Cannot find ffmpeg: WARPFIELD_FFMPEG is {}, which is not a program. {} Correct the variable, or unset it.",
            named, remedy));
    }
    for (const std::filesystem::path& folder : ffmpeg_folders()) {
        if (folder.is_absolute() && is_program(folder / "ffmpeg")) return folder / "ffmpeg";
    }
    throw Error(
        fmt::format("Cannot find ffmpeg. {} Install it (on Debian and Ubuntu: sudo apt install ffmpeg), or set "
                    "WARPFIELD_FFMPEG to its path.",
                    remedy));
}

std::string file_argument(const std::filesystem::path& path) {
    return "file:" + std::filesystem::absolute(path).string();
}

Ffmpeg::Ffmpeg(const std::vector<std::string>& arguments, std::filesystem::path target, std::stop_token stop)
    : process_(std::make_unique<reproc::process>()), target_(std::move(target)), stop_(std::move(stop)) {
    std::signal(SIGPIPE, SIG_IGN);  // Or writing to an ffmpeg that has failed would end us too.
    std::vector<std::string> line{find_ffmpeg(), "-hide_banner", "-nostdin", "-loglevel", "error", "-xerror", "-y"};
    line.insert(line.end(), arguments.begin(), arguments.end());
    reproc::options options;
    options.redirect.out.type = reproc::redirect::discard;
    options.redirect.err.type = reproc::redirect::pipe;
    options.stop.first = {reproc::stop::kill, reproc::infinite};
    if (const std::error_code error = process_->start(line, options)) {
        throw Error(fmt::format("Cannot start {}: {}.", line.front(), error.message()));
    }
}

Ffmpeg::~Ffmpeg() = default;

void Ffmpeg::write(std::string_view bytes) {
    while (!bytes.empty()) {
        if (stop_.stop_requested()) throw Cancelled();
        const auto [written, error] =
            process_->write(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size());
        if (error == std::errc::interrupted) continue;
        if (error) {
            finish();
            throw Error(fmt::format("Cannot write {}: ffmpeg ended before the last frame.", target_.string()));
        }
        bytes.remove_prefix(written);
    }
}

void Ffmpeg::finish() {
    std::ignore = process_->close(reproc::stream::in);  // The exit status tells what went wrong.
    std::string log;
    for (std::array<char, 4096> chunk{};;) {
        if (stop_.stop_requested()) throw Cancelled();
        if (process_->poll(reproc::event::err, reproc::milliseconds(50)).first == 0) continue;
        const auto [count, error] =
            process_->read(reproc::stream::err, reinterpret_cast<std::uint8_t*>(chunk.data()), chunk.size());
        if (error) break;
        log.append(chunk.data(), count);
    }
    const int status = process_->wait(reproc::infinite).first;
    if (status != 0) throw Error(fmt::format("Cannot write {}: {}.", target_.string(), failure_cause(status, log)));
}

}  // namespace wf::output
