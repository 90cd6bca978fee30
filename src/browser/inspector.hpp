#pragma once

#include <memory>

#include "browser/message.hpp"
#include "studio/inspect/grid_labels.hpp"

namespace wf::browser {

/// Watches a frame's threads, in a worker. Its functions throw Error.
class Inspector {
  public:
    /// The slide must outlive it.
    explicit Inspector(const web::Slide& slide) : slide_(slide) {}

    /// The layer of the view's overlay, and its legend.
    Reply overlay(const Json& request);
    /// The indices of the last overlay's blocks and threads, where a placement leaves room for them.
    Reply labels(const Json& request) const;
    /// The thread that wrote a pixel, and how it got there.
    Reply thread(const Json& request) const;

  private:
    const web::Slide& slide_;
    std::shared_ptr<const studio::GridLabels> labels_;
};

}  // namespace wf::browser
