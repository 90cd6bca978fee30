#include "studio/files/watcher.hpp"

#include <sys/stat.h>

namespace wf::studio {

FileWatcher::Stamp FileWatcher::Stamp::of(const std::filesystem::path& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) return {};
    // The status time moves even where a tool puts the modification time back.
    return {status.st_ino, status.st_size, status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
}

FileWatcher::FileWatcher(Wake wake)
    : wake_(std::move(wake)), thread_([this](const std::stop_token& end) { poll(end); }) {}

void FileWatcher::watch(const std::set<std::filesystem::path>& paths) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(files_, [&](const auto& file) { return !paths.contains(file.first); });
    std::erase_if(changed_, [&](const auto& path) { return !paths.contains(path); });
    for (const std::filesystem::path& path : paths) {
        if (files_.contains(path)) continue;
        const Stamp now = Stamp::of(path);
        files_[path] = {now, now};
    }
}

std::set<std::filesystem::path> FileWatcher::take_changed() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(changed_, {});
}

void FileWatcher::poll(const std::stop_token& end) {
    std::condition_variable_any sleeper;
    std::unique_lock lock(mutex_);
    for (bool settling = false; !end.stop_requested();) {
        sleeper.wait_for(lock, end, std::chrono::milliseconds(settling ? 40 : 120), [] { return false; });
        auto seen = files_;
        lock.unlock();  // A slow disk must not hold up a frame.
        for (auto& [path, file] : seen) file.latest = Stamp::of(path);
        lock.lock();
        settling = false;
        for (auto& [path, file] : files_) {
            if (!seen.contains(path)) continue;
            const Stamp now = seen[path].latest;
            if (std::exchange(file.latest, now) != now) {
                settling = true;
            } else if (std::exchange(file.reported, now) != now) {
                changed_.insert(path);
                if (wake_) wake_();
            }
        }
    }
}

}  // namespace wf::studio
