#pragma once

#include <optional>
#include <utility>

#include "studio/live/live_scene.hpp"

namespace wf::studio {

/// The owners of the live state, in the order in which they must be made. It needs a current GL context. A panel
/// keeps references to just the parts that it uses.
struct Studio {
    Studio(std::optional<Backend> backend, Wake on_result)
        : wake(std::move(on_result)), backend_choice(backend), live(wake) {}

    void update(double real_seconds) { live.update(document, clock, backend_choice, real_seconds); }

    Wake wake;
    BackendChoice backend_choice;
    Clock clock;
    Document document;
    LiveScene live;
};

}  // namespace wf::studio
