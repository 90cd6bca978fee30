#pragma once

#include <memory>
#include <optional>
#include <string>

#include "diagram/snapshot.hpp"
#include "play/frame_request.hpp"
#include "studio/worker.hpp"

namespace wf::studio {

/// Runs the frame in the simulator, for the memory view. Throws SceneError and Cancelled.
std::shared_ptr<const inspect::Survey> survey_frame(const play::FrameRequest& request,
                                                    const std::stop_token& stop = {});

/// Keeps the memory view's snapshot in step with a frame and a selection. The last one stays until the next is ready.
class BackgroundMemory {
  public:
    explicit BackgroundMemory(const Wake& wake) : surveyor_(wake), tracer_(wake) {}

    /// A new time does not cancel the survey under way, or a scene that plays would never get one.
    void update(const play::FrameRequest& request, const MemoryView& view);
    /// Cancels the work, and frees its memory.
    void clear();

    /// Null until there is one.
    const std::shared_ptr<const diagram::Snapshot>& snapshot() const { return snapshot_; }
    /// Why there is no snapshot, or why it is not of the selection. Empty if all is well.
    const std::string& trouble() const { return trouble_; }
    bool surveying() const { return surveyor_.busy(); }
    bool busy() const { return surveying() || tracer_.busy(); }

  private:
    struct Traced {
        std::shared_ptr<const diagram::Snapshot> snapshot;
        std::string trouble;
    };

    void take_results();

    play::FrameRequest surveyed_;
    std::optional<MemoryView> traced_;  ///< Only its selection and its step.
    std::shared_ptr<const inspect::Survey> survey_;
    std::shared_ptr<const diagram::Snapshot> snapshot_;
    std::string trouble_;
    Worker<std::shared_ptr<const inspect::Survey>> surveyor_;
    Worker<Traced> tracer_;
};

}  // namespace wf::studio
