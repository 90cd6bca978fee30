#pragma once

#include <memory>
#include <optional>

#include "studio/inspect/live_frame.hpp"
#include "studio/inspect/overlays.hpp"
#include "studio/worker.hpp"

namespace wf::studio {

/// Keeps an overlay in step with the live scene, in the background. The last one stays until the next is drawn.
class BackgroundOverlay {
  public:
    struct Wanted {
        Overlay overlay = Overlay::none;
        bool writes = false;  ///< Map the writers even if the overlay does not need them.
        std::shared_ptr<const inspect::Inspection> inspection;
        std::string array;  ///< The one that is shown.
        std::optional<inspect::Kind> finding;

        bool operator==(const Wanted&) const = default;
    };

    explicit BackgroundOverlay(const Wake& wake) : worker_(wake) {}

    void update(const LiveFrame& live_frame, Wanted wanted);

    const Annotation& annotation() const { return result_.annotation; }
    /// Null unless they were needed or wished for, and the scene runs.
    const std::shared_ptr<const inspect::WriteMap>& writes() const { return result_.writes; }
    bool busy() const { return worker_.busy(); }

  private:
    struct Result {
        std::shared_ptr<const inspect::WriteMap> writes;
        Annotation annotation;
    };

    static Result draw(const play::FrameRequest& request, const Wanted& wanted, Result result,
                       const std::stop_token& stop);

    play::FrameRequest asked_;
    Wanted wanted_;
    bool writes_current_ = false;
    Result result_;
    Worker<Result> worker_;
};

}  // namespace wf::studio
