#pragma once

#include <imgui.h>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

// A landmark is a named part of the window, which a script or a test can find on the screen and read.
namespace wf::ui {

/// Makes the item before it a landmark. `value` says what it shows.
void landmark(std::string_view name, std::string_view value = {});
/// The same for a rectangle of the screen that is no item.
void landmark_at(std::string_view name, ImVec2 corner, ImVec2 size, std::string_view value = {});

/// Holds one frame's landmarks, a line each: name, x, y, width, height and value, with tabs between. What is scrolled
/// out of sight has no width.
class LandmarkFile {
  public:
    /// With an empty path, nothing is collected or written.
    explicit LandmarkFile(std::filesystem::path path) : path_(std::move(path)) {}

    void add(std::string_view name, ImVec2 corner, ImVec2 size, std::string_view value);
    /// Call when the frame is on the screen.
    void write();

  private:
    std::filesystem::path path_;
    std::string lines_;
};

}  // namespace wf::ui
