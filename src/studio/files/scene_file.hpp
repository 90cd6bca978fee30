#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include "studio/document.hpp"
#include "studio/files/draft.hpp"
#include "studio/files/watcher.hpp"

namespace wf::studio {

/// Keeps a document in step with its file: what is unsaved, saving, and what other programs change.
class SceneFile {
  public:
    enum class News { none, reloaded, dependency_changed, conflict, missing };

    SceneFile(Document& document, Wake wake);

    /// Once a frame. `scene` is the newest reading of this document that compiled, if there is one.
    News update(const scene::Scene* scene);

    bool has_path() const { return !document_.source().path.empty(); }
    bool text_modified() const { return !kept() && (missing_ || document_.source().text != saved_text_); }
    bool modified() const;
    /// Another program changed the file while there were unsaved edits, and the user has not chosen between them.
    bool in_conflict() const { return theirs_.has_value(); }
    Draft draft() const;

    /// Writes the text, with the sliders and settings in it. Returns false if the text cannot be understood, so that
    /// it was saved without them. Throws Error, as when that would overwrite another program's change, or make a file
    /// that cannot be opened again.
    bool save(const std::filesystem::path& path, const scene::Scene* scene);
    void take_theirs();
    void keep_mine();
    /// Opens a draft. If its file has changed since, that is a conflict.
    void restore(const Draft& draft);

  private:
    bool kept() const { return document_.self_keeping && !has_path(); }
    void start_afresh();
    void watch(const scene::Scene* scene);
    News look_at_file();

    Document& document_;
    FileWatcher watcher_;
    std::uint64_t identity_ = 0;
    std::uint64_t watched_revision_ = 0;
    const scene::Scene* watched_scene_ = nullptr;  ///< Only compared.
    std::filesystem::path watched_image_;
    std::string saved_text_;
    scene::Settings saved_settings_;
    std::optional<std::string> theirs_;
    bool missing_ = false;
    bool has_view_ = false;
    bool just_saved_ = false;
};

}  // namespace wf::studio
