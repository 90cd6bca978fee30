#pragma once

#include <memory>
#include <optional>
#include <stop_token>

#include "export/legend.hpp"
#include "picture/overlay_layer.hpp"
#include "play/player.hpp"

namespace wf::studio {

class GridLabels;

/// What is drawn over one exported frame.
struct Annotation {
    std::shared_ptr<const OverlayLayer> layer;
    output::Legend legend;
    std::shared_ptr<const GridLabels> labels;  ///< For the 2D view. May be null.
};

/// Observes a program's threads for an export, on the export's thread.
class Annotator {
  public:
    virtual ~Annotator() = default;

    /// The overlay that the view names, if any. With `painted`, from 0 to 1, the layer also hides the pixels that the
    /// launch had not written by that fraction of its run. Throws Error or Cancelled.
    virtual Annotation annotate(const scene::Settings& settings, const View& view, const play::Moment& moment,
                                std::optional<double> painted, const std::stop_token& stop) = 0;
};

std::unique_ptr<Annotator> make_annotator(std::shared_ptr<const compile::Program> program);

}  // namespace wf::studio
