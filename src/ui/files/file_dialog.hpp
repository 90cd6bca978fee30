#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace wf::ui {

struct FileDialogOptions {
    enum class Purpose { open, save, folder };

    Purpose purpose = Purpose::open;
    std::string title;
    /// Lower case, with the dot. Empty lists every file. A name to save under gets the first if it has none.
    std::vector<std::string> extensions;
    /// A folder, or a file whose name is offered. Empty: where the dialog was last, at first the working folder.
    std::filesystem::path start;
};

/// A modal file browser. It asks before it answers with a file that saving would replace.
class FileDialog {
  public:
    void open(FileDialogOptions options);
    /// Call every frame, outside any menu. Gives the absolute path once, when the user has chosen.
    std::optional<std::filesystem::path> draw();
    bool is_open() const { return open_; }

  private:
    struct Entry {
        std::string name;
        bool folder = false;
        std::uintmax_t bytes = 0;
    };

    void enter(const std::filesystem::path& folder);
    std::optional<std::filesystem::path> accept();
    std::optional<std::filesystem::path> draw_contents();
    void draw_folder_prompt();
    void draw_path();
    void draw_places();
    bool draw_entries();

    FileDialogOptions options_;
    std::filesystem::path folder_;
    std::vector<Entry> entries_;
    std::string name_;
    std::string problem_;
    std::optional<std::filesystem::path> to_replace_;
    std::optional<std::string> new_folder_;  ///< Its name, while that is asked for.
    bool all_files_ = false;
    bool open_ = false;
    bool focus_name_ = false;
};

}  // namespace wf::ui
