#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace wf {

/// The file's bytes. Throws an Error that names the file and the cause; one past `max_bytes` is refused unread.
std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

/// A hidden file beside its target, which takes the target's name only when complete. Until then, and if it is
/// dropped, an older file of that name is untouched. It is locked meanwhile, which tells it from an abandoned one.
class PendingFile {
  public:
    /// Creates the empty temporary file, so an unwritable folder fails before any work is done.
    explicit PendingFile(const std::filesystem::path& target);
    PendingFile(const PendingFile&) = delete;
    PendingFile& operator=(const PendingFile&) = delete;
    ~PendingFile();

    /// Absolute, and with the target's extension: another program may write here instead.
    const std::filesystem::path& path() const { return temporary_; }
    void write(std::string_view bytes);
    /// Flushes to disk and renames, keeping an older file's permissions and writing through a symbolic link.
    void commit();

  private:
    [[noreturn]] void fail(int error_number) const;

    std::filesystem::path target_;
    std::filesystem::path temporary_;
    int descriptor_ = -1;
    bool committed_ = false;
};

/// A hidden folder beside `target`, in which files wait to be moved into place. It goes with whatever is left in it.
class PendingFolder {
  public:
    explicit PendingFolder(const std::filesystem::path& target);
    PendingFolder(const PendingFolder&) = delete;
    PendingFolder& operator=(const PendingFolder&) = delete;
    ~PendingFolder();

    const std::filesystem::path& path() const { return path_; }

  private:
    PendingFile lock_;  ///< A network drive cannot lock a folder itself.
    std::filesystem::path path_;
};

/// Removes the pending files and folders beside `target` whose program was killed. Those in use stay.
void clear_abandoned_files(const std::filesystem::path& target);

/// Replaces the file atomically.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace wf
