#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "studio/files/draft.hpp"

namespace wf::studio {

/// How a draft came to be kept.
enum class DraftCause {
    set_aside,    ///< The user went on to something else.
    interrupted,  ///< The window was closed on it, so the next start offers it back.
    crashed,      ///< The program died while it ran this scene.
};

struct StoredDraft {
    std::filesystem::path file;
    DraftCause cause = DraftCause::set_aside;
    double age_seconds = 0;
    Draft draft;
};

/// A folder of drafts that all of a user's windows share. Each window also keeps its current document there, beside a
/// lock that the system releases when the process dies: a record with no lock is what a crash left.
class DraftStore {
  public:
    /// Turns the records of dead windows into drafts. A folder that cannot be written fails later, in `record`.
    explicit DraftStore(std::filesystem::path folder);
    DraftStore(const DraftStore&) = delete;
    DraftStore& operator=(const DraftStore&) = delete;
    /// Removes this window's record.
    ~DraftStore();

    /// Replaces this window's record. Any thread may call it. Throws Error.
    void record(const Draft& draft);
    /// Throws Error. Drafts with code stay until they are removed; of the others, the newest 30 do.
    void keep(const Draft& draft, DraftCause cause) const;
    /// Newest first. A file that cannot be read is passed over and left alone.
    std::vector<StoredDraft> drafts() const;
    static void remove(const StoredDraft& stored);

  private:
    void collect_dead() const;
    std::filesystem::path own(const char* extension) const { return folder_ / (id_ + extension); }

    std::filesystem::path folder_;
    std::string id_;
    int lock_ = -1;
};

}  // namespace wf::studio
