#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <span>

#include "studio/document.hpp"
#include "studio/live/shown_frame.hpp"

namespace wf::studio {

/// `usual` if it suits the values, and else a round range that holds nearly all of them.
Range range_to_show(std::span<const float> values, Range usual);

/// A round range that just holds nearly all of the frame's values. Unset if they are all the same.
std::optional<Range> fitted_colours(const Frame& frame);

/// A definition that is drawn alone seldom has the whole formula's range, so the colours are fitted to its first frame,
/// and widened for later ones until the user sets a range.
class AloneRange {
  public:
    void update(Document& document, const ShownFrame& shown);
    /// Whether all pixels had one value in the frame that was last looked at.
    bool uniform() const { return uniform_; }

  private:
    std::weak_ptr<const compile::Program> fitted_;
    std::uint64_t serial_ = 0;
    std::chrono::steady_clock::time_point looked_at_;
    Range range_;
    bool uniform_ = false;
};

}  // namespace wf::studio
