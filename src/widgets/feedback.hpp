#pragma once

#include <imgui.h>

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"

namespace wf::ui {

/// Shows a message over the picture for a few seconds.
void toast(std::string message, Severity severity = Severity::note);
/// Runs what the user asked for, and shows its failure as a toast. Returns whether it worked.
bool attempt(const std::function<void()>& action);

/// Names the item before it, and says what it shows, so that a script can find it on the screen and read it.
void landmark(std::string_view name, std::string_view value = {});
/// The same for a rectangle of the screen that is no item.
void landmark_at(std::string_view name, ImVec2 corner, ImVec2 size, std::string_view value = {});

/// Keeps what the functions above collect. It belongs to the current ImGui context while it lives.
class Feedback {
  public:
    /// Unless `landmark_file` is empty, each frame's landmarks go there: name, x, y, width, height and value, with
    /// tabs between. What is scrolled out of sight has no width.
    explicit Feedback(std::filesystem::path landmark_file);
    Feedback(const Feedback&) = delete;
    Feedback& operator=(const Feedback&) = delete;
    ~Feedback();

    /// Stacks the toasts upwards from that point of the screen.
    void draw_toasts(float centre_x, float bottom);
    bool has_toasts() const { return !toasts_.empty(); }
    /// Call when the frame is on the screen.
    void publish_landmarks();

  private:
    friend void toast(std::string message, Severity severity);
    friend void landmark_at(std::string_view name, ImVec2 corner, ImVec2 size, std::string_view value);

    struct Toast {
        std::string message;
        Severity severity;
        double until;
    };

    std::vector<Toast> toasts_;
    std::filesystem::path landmark_file_;
    std::string landmarks_;
};

}  // namespace wf::ui
