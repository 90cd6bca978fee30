#pragma once

#include <memory>
#include <optional>

#include "picture/section.hpp"
#include "render/picture.hpp"

namespace wf::render {

/// Reads a view's cross-section and its watched pixel out of a picture. The GPU gathers just those values, and nothing
/// here waits for it: `start` asks, and a later `take` has the answer.
class ValueReader {
  public:
    ValueReader();
    ~ValueReader();

    /// Only when not `full`. If the layout has heights, the picture must hold them. Leaves framebuffer 0 bound.
    void start(const Picture& picture, const View& view);
    /// The oldest answer, if it has arrived. Every `start` gets one, in order.
    std::optional<Readings> take();
    /// Whether an answer must be taken before more can be asked.
    bool full() const;

  private:
    struct Resources;
    std::unique_ptr<Resources> resources_;
};

}  // namespace wf::render
