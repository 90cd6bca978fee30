#pragma once

#include <memory>
#include <optional>
#include <utility>

#include "browser/message.hpp"
#include "play/player.hpp"

namespace wf::browser {

/// Paints a slide's frames, or its share of them, in a worker.
class Painter {
  public:
    /// The slide must outlive it. Throws SceneError.
    explicit Painter(const web::Slide& slide);

    /// A scene with state runs for a moment, and says how far it got. Throws Error.
    Reply paint(const Json& request);

  private:
    const web::Slide& slide_;
    std::unique_ptr<Executor> simulator_;
    play::Player player_;
    std::optional<std::pair<scene::Plan, std::uint32_t>> shared_out_;  ///< The last plan, and among how many.
    std::unique_ptr<Buffer> picture_;
    std::unique_ptr<Buffer> heights_;
};

}  // namespace wf::browser
