#pragma once

#include <memory>
#include <optional>

#include "browser/message.hpp"
#include "diagram/pointing.hpp"

namespace wf::browser {

/// Draws the memory view in a worker, and works out what the pointer and the keys do there.
class MemoryDrawer {
  public:
    /// The slide must outlive it.
    explicit MemoryDrawer(const web::Slide& slide) : slide_(slide) {}

    /// Carries out the request's actions. The reply has the view after them, and its drawing if that is new. Throws
    /// Error.
    Reply draw(const Json& request);

  private:
    /// Brings the snapshot and the diagram up to date with `options_`.
    void update();
    void act(const Json& action);

    const web::Slide& slide_;
    play::FrameRequest surveyed_;
    std::shared_ptr<const inspect::Survey> survey_;
    std::optional<MemoryView> traced_;  ///< Only its selection and its step.
    std::shared_ptr<const diagram::Snapshot> snapshot_;
    std::string trouble_;  ///< Why the snapshot is not of the selection.
    diagram::DiagramOptions options_;
    diagram::DiagramOptions drawn_;
    std::optional<diagram::Diagram> diagram_;
    bool sent_ = false;
};

}  // namespace wf::browser
