#pragma once

#include <memory>
#include <optional>
#include <stop_token>

#include "runner/run.hpp"
#include "scene/recorded.hpp"

// A run's arrays, for the views.

namespace wf::runner {

/// What the user says of the array that is shown, over what was seen.
struct StatedLooks {
    std::string array;  ///< Its name.
    std::optional<Size> size;
    std::optional<PixelFormat> format;
};

/// One launch, with the arrays as it left them. Throws Cancelled, and an Error if it was not kept.
std::shared_ptr<const scene::Recorded> open_launch(const Run& run, std::uint64_t number, const StatedLooks& stated,
                                                   const std::stop_token& stop);

struct Film {
    std::shared_ptr<const scene::Recorded> recorded;
    std::int64_t frames = 0;
    bool cut_short = false;  ///< There was no room to record the later launches.
};

/// One array after each launch that writes it or, if it is named, that is given it. Frame n is shown from the time
/// `n * frame_time`. With no frame time, it is only the last of them. Throws Cancelled and Error.
Film film_of(const std::shared_ptr<const Run>& run, const StatedLooks& stated, std::optional<Time> frame_time,
             const std::stop_token& stop);

}  // namespace wf::runner
