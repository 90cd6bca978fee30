#pragma once

#include <condition_variable>
#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "studio/worker.hpp"

namespace wf::studio {

/// Notices when files change, come or go. It polls by name, which works alike for a save by rename, through a
/// symbolic link and on a network folder. A change is reported once the file has stopped changing.
class FileWatcher {
  public:
    explicit FileWatcher(Wake wake);

    /// Replaces the set. A file that stays in it keeps any change that has not been taken.
    void watch(const std::set<std::filesystem::path>& paths);
    std::set<std::filesystem::path> take_changed();

  private:
    struct Stamp {
        std::uint64_t inode = 0;
        std::int64_t bytes = -1;
        std::int64_t changed_ns = 0;

        static Stamp of(const std::filesystem::path& path);
        bool operator==(const Stamp&) const = default;
    };

    struct Watched {
        Stamp reported;
        Stamp latest;
    };

    void poll(const std::stop_token& end);

    Wake wake_;
    std::mutex mutex_;
    std::map<std::filesystem::path, Watched> files_;
    std::set<std::filesystem::path> changed_;
    std::jthread thread_;
};

}  // namespace wf::studio
