#include "studio/export/request.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/text.hpp"

namespace wf::studio {
namespace {

const scene::Control& swept_control(const ExportRequest& request) {
    const std::vector<scene::Control>& controls = request.program->scene.controls;
    const std::string& name = request.sweep->control;
    std::vector<std::string> names;
    for (const scene::Control& control : controls) {
        if (control.initial.size() != 1) continue;
        if (control.name == name) return control;
        names.push_back(control.name);
    }
    throw UsageError(fmt::format("The scene has no single number called '{}' to sweep.{}", name,
                                 names.empty() ? "" : fmt::format(" Choose from {}.", fmt::join(names, ", "))));
}

void require_that(bool holds, const char* message) {
    if (!holds) throw UsageError(message);
}

}  // namespace

ControlSweep parse_control_sweep(std::string_view text) {
    const auto sides = split(text, "=");
    const auto ends = split(sides.back(), "..");
    const auto from = to_number<double>(ends.front());
    const auto to = to_number<double>(ends.back());
    if (sides.size() != 2 || ends.size() != 2 || !from || !to) {
        throw Error(fmt::format("'{}' is not a sweep: write NAME=FROM..TO, such as wavelength=0.1..0.5.", text));
    }
    return {std::string(trim(sides.front())), *from, *to};
}

void check_request(const ExportRequest& request) {
    const bool film = request.duration.has_value();
    require_that(request.format != output::Format::html ||
                     !(film || request.turntable || request.sweep || request.slow_motion || request.output_size ||
                       request.supersampling > 1 || request.embed_scene),
                 "A web page is live and fits its reader's screen, so the options of a still or a film do not apply.");
    require_that(request.frame_count() > 0, "A film needs a duration of more than 0 seconds.");
    require_that(film || !(request.turntable || request.sweep),
                 "A turntable or a sweep is a film: give it a --duration.");
    require_that(!request.embed_scene || (request.format == output::Format::png && !film),
                 "Only a single PNG can carry its scene.");
    require_that(!request.turntable || shows_surface(request.view.mode), "A turntable needs the 3D view.");
    require_that(!request.draws_memory() || (!request.slow_motion && request.supersampling == 1),
                 "The memory view has no slow motion or supersampling. Its film steps through a block.");
    require_that(
        request.format != output::Format::npy ||
            !(request.output_size || request.supersampling > 1 || request.turntable || request.slow_motion),
        "An array holds the scene's own numbers, so it has no output size, supersampling, turntable or slow motion.");
    if (request.sweep) swept_control(request);
}

ExportFrame frame_of(const ExportRequest& request, std::int64_t index) {
    ExportFrame frame{request.settings, request.view, request.start};
    const auto count = static_cast<double>(request.frame_count());
    const double along = count > 1 ? static_cast<double>(index) / (count - 1) : 0;
    if (!request.hold_time && !request.slow_motion)
        frame.moment.time = request.start.time + request.rate.time_of(index);
    // The turn stops one step short, so that the film loops with no frame shown twice.
    if (request.turntable) frame.view.camera.yaw += static_cast<float>(360 * static_cast<double>(index) / count);
    if (request.slow_motion) frame.painted = *request.slow_motion * (count > 1 ? along : 1);
    if (request.sweep) {
        const scene::Control& control = swept_control(request);
        const double value = std::lerp(request.sweep->from, request.sweep->to, along);
        scene::set_value(frame.settings, control, scene::Value{is_real(control.type) ? value : std::round(value)});
    }
    return frame;
}

}  // namespace wf::studio
