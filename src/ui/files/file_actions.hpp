#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "studio/files/recovery.hpp"
#include "studio/files/scene_file.hpp"
#include "ui/files/file_dialog.hpp"
#include "ui/tool.hpp"

namespace wf::ui {

/// The File menu and its keys: starting, opening and saving scenes, and the question about unsaved work.
class FileActions {
  public:
    FileActions(studio::Studio& studio, WindowState& state, CommandQueue& commands, studio::SceneFile& file,
                studio::Recovery& recovery);

    /// Once a frame: reads keys, watches the file, and draws the dialogs.
    void update();
    void menu();

    /// Runs `go` once the user has said what becomes of unsaved edits of a file. Other work becomes a draft unasked.
    void leave(std::function<void()> go);
    bool may_close();

    void open(studio::Opening opening);
    /// A scene, or a picture for the scene's input.
    void open_path(const std::filesystem::path& path);
    void open_pasted(std::string_view text);
    void save();
    void choose_picture();

  private:
    enum class Asking { scene, save_name, picture };

    void sync_with_document();
    void read_keys();
    void start(scene::Kind kind);
    void choose_scene();
    void save_as();
    void save_to(const std::filesystem::path& path);
    void use_picture(const std::filesystem::path& path);
    void draw_question();
    void run_waiting();
    const scene::Scene* scene() const;

    studio::Studio& studio_;
    WindowState& state_;
    CommandQueue& commands_;
    studio::SceneFile& file_;
    studio::Recovery& recovery_;
    FileDialog dialog_;
    Asking asking_ = Asking::scene;
    std::function<void()> waiting_;  ///< What follows the question, or the save that answers it.
    bool must_ask_ = false;
    bool closing_ = false;                                    ///< The question is about closing the window.
    std::optional<std::vector<studio::StoredDraft>> drafts_;  ///< While their dialog is open.
    std::filesystem::path listed_path_;                       ///< The last one added to the recents.
};

}  // namespace wf::ui
