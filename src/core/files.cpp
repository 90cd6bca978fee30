#include "core/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <random>
#include <system_error>

#include "core/error.hpp"

namespace wf {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view pending_prefix = ".warpfield-";
constexpr std::size_t pending_digits = 8;
constexpr const char* pending_folder_suffix = ".frames";

bool is_pending_name(std::string_view name) {
    const std::size_t end = pending_prefix.size() + pending_digits;
    return name.starts_with(pending_prefix) && name.size() >= end && (name.size() == end || name[end] == '.') &&
           name.find_first_not_of("0123456789abcdef", pending_prefix.size()) >= end;
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t max_bytes) {
    const auto failure = [&](const std::string& cause) {
        return Error(fmt::format("Cannot read {}: {}.", path.string(), cause));
    };
    const auto too_large = [&] {
        return failure(
            fmt::format("it is larger than the limit of {:g} MB", static_cast<double>(max_bytes) / (1 << 20)));
    };
    const auto close = [](std::FILE* open) { std::fclose(open); };
    const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rbe"), close);
    if (!file) throw failure(std::generic_category().message(errno));
    if (fs::is_regular_file(path) && fs::file_size(path) > max_bytes) throw too_large();

    std::string bytes;
    std::array<char, 1 << 16> chunk{};
    while (const std::size_t count = std::fread(chunk.data(), 1, chunk.size(), file.get())) {
        bytes.append(chunk.data(), count);
        if (bytes.size() > max_bytes) throw too_large();  // A pipe has no size to ask for.
    }
    if (std::ferror(file.get()) != 0) throw failure(std::generic_category().message(errno));
    return bytes;
}

PendingFile::PendingFile(const fs::path& target) : target_(target) {
    std::error_code error;
    const fs::path resolved = fs::weakly_canonical(fs::absolute(target), error);
    if (error) fail(error.value());
    target_ = resolved;
    if (fs::is_directory(target_)) fail(EISDIR);
    // A rename would replace a device or a read-only file without being asked to.
    if (fs::is_other(target_))
        throw Error(fmt::format("Cannot write {}: it is not an ordinary file.", target_.string()));
    if (fs::exists(target_) && ::access(target_.c_str(), W_OK) != 0) fail(errno);
    temporary_ = target_.parent_path() / fmt::format("{}{:0{}x}{}", pending_prefix, std::random_device{}(),
                                                     pending_digits, target_.extension().string());
    // Another program may clear it away in the moment before it is locked.
    do {
        if (descriptor_ >= 0) ::close(descriptor_);
        descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor_ < 0) fail(errno);
    } while (::flock(descriptor_, LOCK_EX) == 0 && !fs::exists(temporary_, error) && !error);
}

PendingFile::~PendingFile() {
    ::close(descriptor_);
    if (!committed_) ::unlink(temporary_.c_str());
}

void PendingFile::write(std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) fail(errno);
        if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
}

void PendingFile::commit() {
    if (struct stat older{}; ::stat(target_.c_str(), &older) == 0) ::fchmod(descriptor_, older.st_mode);
    if (::fsync(descriptor_) != 0 || ::rename(temporary_.c_str(), target_.c_str()) != 0) fail(errno);
    committed_ = true;
}

void PendingFile::fail(int error_number) const {
    throw Error(fmt::format("Cannot write {}: {}.", target_.string(), std::generic_category().message(error_number)));
}

PendingFolder::PendingFolder(const fs::path& target)
    : lock_(target), path_(lock_.path().string() + pending_folder_suffix) {
    std::error_code error;
    fs::create_directory(path_, error);
    if (error) throw Error(fmt::format("Cannot write {}: {}.", target.string(), error.message()));
}

PendingFolder::~PendingFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

void clear_abandoned_files(const fs::path& target) {
    std::error_code error;
    const fs::path folder = fs::weakly_canonical(fs::absolute(target, error), error).parent_path();
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        if (!is_pending_name(entry->path().filename().string())) continue;
        fs::path lock = entry->path();
        if (lock.extension() == pending_folder_suffix) lock.replace_extension();
        const int descriptor = ::open(lock.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        const bool abandoned = descriptor < 0 ? errno == ENOENT : ::flock(descriptor, LOCK_EX | LOCK_NB) == 0;
        if (std::error_code ignored; abandoned) fs::remove_all(entry->path(), ignored);
        if (descriptor >= 0) ::close(descriptor);
    }
}

void write_file(const fs::path& path, std::string_view bytes) {
    PendingFile file(path);
    file.write(bytes);
    file.commit();
}

}  // namespace wf
