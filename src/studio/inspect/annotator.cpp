#include "studio/export/annotator.hpp"

#include "check/frame.hpp"
#include "scene/playing.hpp"
#include "studio/inspect/overlays.hpp"

namespace wf::studio {
namespace {

class ObservingAnnotator final : public Annotator {
  public:
    explicit ObservingAnnotator(std::shared_ptr<const compile::Program> program) : request_{std::move(program)} {}

    Annotation annotate(const scene::Settings& settings, const View& view, const play::Moment& moment,
                        std::optional<double> painted, const std::stop_token& stop) override {
        const scene::Scene& scene = request_.program->scene;
        const bool moved = moment != request_.moment && (scene.uses_mouse || scene::changes_with_time(scene, settings));
        // Watching a scene with state replays it from the start, so a film keeps the map of its first frame.
        if (!writes_ || settings != request_.settings || view.overlay != request_.view.overlay ||
            (moved && !scene.stateful)) {
            request_ = {request_.program, settings, view, moment};
            observe(stop);
        }
        if (!painted) return overlay_;
        if (!motion_) motion_.emplace(writes_);
        return draw_slow_motion(*motion_, motion_->position_at(*painted), overlay_);
    }

  private:
    void observe(const std::stop_token& stop) {
        const Overlay overlay = request_.view.overlay;
        motion_.reset();
        const play::RecordedFrame frame = check::record_watchable(request_, {stop});
        if (!needs_inspection(overlay) || !frame.shown) {
            writes_ = std::make_shared<const inspect::WriteMap>(check::map_shown(frame, stop));
            overlay_ = overlay == Overlay::none ? Annotation() : draw_grid_overlay(*writes_, overlay);
            return;
        }
        const inspect::Inspection inspection = check::examine_frame(request_, {.stop = stop, .cost_maps = true});
        if (inspection.writes.empty())
            throw Error("There is no overlay to draw. " + inspection.report.findings.front().message);
        writes_ = inspection.writes[*frame.shown];
        overlay_ = draw_inspection_overlay(inspection, writes_->array.name, overlay);
    }

    play::FrameRequest request_;
    std::shared_ptr<const inspect::WriteMap> writes_;
    Annotation overlay_;
    std::optional<inspect::SlowMotion> motion_;
};

}  // namespace

std::unique_ptr<Annotator> make_annotator(std::shared_ptr<const compile::Program> program) {
    return std::make_unique<ObservingAnnotator>(std::move(program));
}

}  // namespace wf::studio
