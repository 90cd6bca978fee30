#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "studio/files/draft_store.hpp"
#include "studio/files/scene_file.hpp"
#include "studio/worker.hpp"

namespace wf::studio {

/// Sees that no work is lost, whether the user opens another scene or the program dies, and that a scene which the
/// program died running waits to be asked for.
class Recovery {
  public:
    Recovery(const std::filesystem::path& folder, Document& document, SceneFile& file);
    Recovery(const Recovery&) = delete;
    Recovery& operator=(const Recovery&) = delete;
    /// Keeps what is unsaved, to be offered at the next start, unless `leave` has dealt with it.
    ~Recovery();

    /// Once a frame, before `SceneFile::update` forgets the scene that was left. Returns that scene's draft if it had
    /// unsaved work. Throws Error, once, if drafts cannot be written.
    std::optional<Draft> update();
    /// The user has decided about the unsaved work: it becomes a draft now, or with no cause never. Throws Error.
    void leave(std::optional<DraftCause> keep);
    /// Keeps the document as it stands, which is about to be overwritten. Throws Error.
    void set_aside() const { store_.keep(file_.draft(), DraftCause::set_aside); }

    /// What to offer back: work that a window ended with, or earlier edits of the open file.
    const std::optional<StoredDraft>& offer() const { return offer_; }
    /// The draft stays in `drafts`, for later.
    void decline_offer() { offer_.reset(); }
    std::vector<StoredDraft> drafts() const;
    /// What a window died running is held.
    void restore(const StoredDraft& stored);
    void discard(const StoredDraft& stored);
    /// Runs a scene that was held.
    void release();

  private:
    void meet_scene(bool at_start);
    void record(int delay_ms = 0);

    Document& document_;
    SceneFile& file_;
    DraftStore store_;
    std::uint64_t identity_;
    Draft latest_;
    bool dealt_with_ = false;  ///< `leave` was called, and nothing has changed since.
    bool warned_ = false;
    std::optional<StoredDraft> offer_;
    Worker<bool> writer_;
};

}  // namespace wf::studio
