#pragma once

#include <memory>
#include <span>

#include "studio/document.hpp"
#include "studio/live/shown_frame.hpp"

namespace wf::studio {

/// `usual` if it suits the values, and else a round range that holds nearly all of them.
Range range_to_show(std::span<const float> values, Range usual);

/// A definition that is drawn alone seldom has the whole formula's range, so the colours are fitted to its first frame.
class AloneRange {
  public:
    void update(Document& document, const ShownFrame& shown);

  private:
    std::weak_ptr<const compile::Program> fitted_;
};

}  // namespace wf::studio
