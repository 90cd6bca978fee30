#include "studio/files/draft_store.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <random>

#include "core/error.hpp"
#include "core/files.hpp"

namespace wf::studio {
namespace fs = std::filesystem;
namespace {

constexpr std::array draft_extensions{".kept", ".interrupted", ".crashed"};  // By DraftCause.
constexpr std::size_t most_slight_drafts = 30;
constexpr std::size_t max_draft_bytes = std::size_t{256} << 20;

std::string fresh_draft_id() {
    std::random_device random;
    return fmt::format("{:08x}{:08x}", random(), random());
}

/// The descriptor that holds the lock, or -1 if another does.
int take_lock(const fs::path& path) {
    const int descriptor = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor < 0 || ::flock(descriptor, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return descriptor;
    ::close(descriptor);
    return -1;
}

std::vector<fs::path> files_in(const fs::path& folder) {
    std::vector<fs::path> files;
    std::error_code error;
    for (fs::directory_iterator item(folder, error), end; !error && item != end; item.increment(error)) {
        files.push_back(item->path());
    }
    return files;
}

}  // namespace

DraftStore::DraftStore(fs::path folder) : folder_(std::move(folder)), id_(fresh_draft_id()) {
    std::error_code ignored;
    if (fs::create_directories(folder_, ignored)) fs::permissions(folder_, fs::perms::owner_all, ignored);
    lock_ = take_lock(own(".lock"));
    collect_dead();
}

DraftStore::~DraftStore() {
    std::error_code ignored;
    fs::remove(own(".live"), ignored);
    fs::remove(own(".lock"), ignored);
    if (lock_ >= 0) ::close(lock_);
}

void DraftStore::collect_dead() const {
    for (const fs::path& record : files_in(folder_)) {
        if (record.extension() != ".live") continue;
        const fs::path lock = fs::path(record).replace_extension(".lock");
        const int descriptor = take_lock(lock);
        if (descriptor < 0) continue;
        std::error_code ignored;  // Another window that is starting may get there first.
        fs::rename(record, fs::path(record).replace_extension(".crashed"), ignored);
        fs::remove(lock, ignored);
        ::close(descriptor);
    }
}

void DraftStore::record(const Draft& draft) { write_file(own(".live"), encode_draft(draft)); }

void DraftStore::keep(const Draft& draft, DraftCause cause) const {
    const std::vector<StoredDraft> older = drafts();
    write_file(folder_ / (fresh_draft_id() + draft_extensions.at(static_cast<std::size_t>(cause))),
               encode_draft(draft));
    std::size_t slight = draft.has_code() ? 0 : 1;
    for (const StoredDraft& stored : older) {
        const bool repeated =
            stored.draft.source == draft.source && stored.draft.settings == draft.settings && stored.cause <= cause;
        if (repeated || (!stored.draft.has_code() && ++slight > most_slight_drafts)) remove(stored);
    }
}

std::vector<StoredDraft> DraftStore::drafts() const {
    std::vector<StoredDraft> found;
    for (const fs::path& file : files_in(folder_)) {
        const auto* const extension = std::ranges::find(draft_extensions, file.extension().string());
        if (extension == draft_extensions.end() || file.filename().string().starts_with('.')) continue;
        try {
            const std::chrono::duration<double> age = fs::file_time_type::clock::now() - fs::last_write_time(file);
            found.push_back({file, static_cast<DraftCause>(extension - draft_extensions.begin()), age.count(),
                             decode_draft(read_file(file, max_draft_bytes))});
        } catch (const std::runtime_error&) {
            continue;
        }
    }
    std::ranges::sort(found, {}, &StoredDraft::age_seconds);
    return found;
}

void DraftStore::remove(const StoredDraft& stored) {
    std::error_code ignored;
    fs::remove(stored.file, ignored);
}

}  // namespace wf::studio
