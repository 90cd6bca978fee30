#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/time.hpp"
#include "picture/view.hpp"
#include "scene/scene.hpp"

namespace wf::studio {

/// A scene to open, and what overrides its file.
struct Opening {
    scene::Source source;
    scene::Settings settings;
    std::vector<ViewOption> view;
    Time time;
    std::optional<Point> mouse;
};

/// What the user is working on. It is built and painted in the background whenever it changes.
class Document {
  public:
    // Change these freely: they act on the next frame, and recompile only if they must.
    scene::Settings settings;
    View view;
    bool self_keeping = false;  ///< Whoever opened it keeps the edits, as a lesson does. `open` clears it.
    bool held = false;          ///< Nothing is built or run while this is set. `open` clears it.

    const scene::Source& source() const { return source_; }
    /// Counts the scenes opened.
    std::uint64_t identity() const { return identity_; }
    /// Counts the changes of source, openings included.
    std::uint64_t revision() const { return revision_; }
    Time start_time() const { return start_time_; }
    std::optional<Point> start_mouse() const { return start_mouse_; }

    /// Starts afresh. The view becomes the scene's own once it has been read.
    void open(Opening opening);
    /// A new text, name or path for the same scene: the settings, the view and the clock carry on.
    void edit(scene::Source source);
    void set_text(std::string text);
    /// Builds again, as when an included header has changed.
    void touch() { ++revision_; }

    /// Draws that definition of a sheet in place of its value. No name brings back the value, and its colour range.
    void show_alone(std::string name);
    /// `view.range` as it is when no definition is drawn alone.
    std::optional<Range> whole_range() const { return alone_ ? whole_range_ : view.range; }

    /// Takes in what a newly read scene says. Where its text now gives another value than it did in `before`, the
    /// user has just typed that, so it wins over a slider or a setting. `before` is null for the first reading.
    void adopt(const scene::Scene& scene, const scene::Scene* before);

  private:
    scene::Source source_;
    std::vector<ViewOption> opening_view_;
    Time start_time_;
    std::optional<Point> start_mouse_;
    bool alone_ = false;
    std::optional<Range> whole_range_;
    std::optional<View> own_view_;  ///< While a recorded launch stands in for the scene.
    std::uint64_t identity_ = 0;
    std::uint64_t revision_ = 0;
};

}  // namespace wf::studio
