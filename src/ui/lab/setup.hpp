#pragma once

#include <memory>

#include <optional>
#include "gpu/device.hpp"
#include "launch/array.hpp"
#include "play/frame_request.hpp"

namespace wf::ui {

/// What is on the screen, and where it runs. A background job takes a copy.
struct LabSetup {
    play::FrameRequest request;
    scene::Plan plan;
    std::shared_ptr<gpu::Device> device;  ///< Null in the simulator.
    bool guards = true;
    std::optional<Array> array;  ///< The one that is shown, if the scene has any.

    bool shows_picture() const { return array && array->pixels; }

    /// Whether it launches the same kernels in the same way, whatever the time.
    bool same_launch(const LabSetup& other) const {
        return request.program == other.request.program && request.settings == other.request.settings &&
               device == other.device && guards == other.guards;
    }
};

}  // namespace wf::ui
