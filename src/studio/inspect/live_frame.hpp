#pragma once

#include <memory>
#include <optional>

#include "play/frame_request.hpp"

namespace wf::studio {

class Clock;
class Document;
class LiveScene;

/// The frame that the window's observed runs should be about.
struct LiveFrame {
    play::FrameRequest request;  ///< It has no program until one has compiled.
    bool playing = false;

    static LiveFrame of(const LiveScene& live, const Document& document, const Clock& clock);
    /// Whether what was learned of `earlier` is out of date. A playing scene's time alone does not make it so, or
    /// the work would never rest.
    bool outdates(const play::FrameRequest& earlier) const;
    /// The same for what was learned of the one array that `earlier` showed.
    bool outdates_shown(const play::FrameRequest& earlier) const {
        return outdates(earlier) || request.view.buffer != earlier.view.buffer;
    }
};

}  // namespace wf::studio
