#pragma once

#include <optional>
#include <string>

#include "diagram/diagram.hpp"

// What the pointer and the keys do in a diagram.
namespace wf::diagram {

/// What lies at one place of a diagram.
struct Pointed {
    const Sheet* sheet = nullptr;  ///< To zoom and pan.
    int line = 0;                  ///< Of the source.
    Area area;                     ///< Of the cell or the label; empty if a click would select nothing.
    std::string words;             ///< Such as `c[3][5] = 42`.
    inspect::Selection selection;
    std::optional<std::size_t> step;  ///< Of a ladder's row.
};

Pointed point_at(const Diagram& diagram, Point place);

/// A second click on the same thing lets go of it.
void click(const Diagram& diagram, const Pointed& pointed, MemoryView& view);

/// Replaces the zoom of the same name.
void set_zoom(MemoryView& view, const Zoom& zoom);

/// What is played, and filmed: a block's steps if it has barriers, and otherwise the grid's blocks one after another.
class Tour {
  public:
    explicit Tour(const Snapshot& snapshot);

    bool of_steps() const { return of_steps_; }
    std::size_t stops() const { return stops_; }
    /// Where the snapshot is, if it is on the tour.
    std::optional<std::size_t> position() const { return position_; }
    void go_to(std::size_t stop, MemoryView& view) const;

  private:
    std::shared_ptr<const inspect::Survey> survey_;
    inspect::Selection selection_;
    Dim3 grid_;
    bool of_steps_;
    std::size_t stops_;
    std::optional<std::size_t> position_;
};

}  // namespace wf::diagram
