#include "browser/painter.hpp"

#include <algorithm>

#include "browser/patch.hpp"
#include "play/faults.hpp"
#include "sim/executor.hpp"

namespace wf::browser {

Painter::Painter(const web::Slide& slide)
    : slide_(slide), simulator_(sim::make_executor()), player_(*simulator_, slide.opening.program) {}

Reply Painter::paint(const Json& request) {
    const play::FrameRequest frame = frame_of(slide_, request);
    // Every worker's trial run must see the whole picture.
    sim::set_share(*simulator_, {});
    const Layout& layout = player_.configure(frame.settings, frame.view);
    sim::set_share(*simulator_, {request.at("part"), request.at("parts")});
    if (!picture_ || picture_->size() != layout.picture_bytes() || picture_->name() != player_.shown_name())
        picture_ = simulator_->allocate(player_.shown_name(), layout.picture_bytes());
    if (!layout.has_heights || !needs_heights(frame.view))
        heights_.reset();
    else if (!heights_)
        heights_ = simulator_->allocate("heights", layout.height_bytes());

    // Another launch gives this worker other pixels, and its old ones would pass for painted.
    const std::pair shared_out(player_.plan(), request.at("parts").get<std::uint32_t>());
    if (std::exchange(shared_out_, shared_out) != shared_out && shared_out.second > 1) {
        picture_->fill(std::byte{0});
        if (heights_) heights_->fill(std::byte{0});
    }

    constexpr double seconds_at_a_time = 0.03;
    RunReport report;
    bool arrived = false;
    double spent = 0;
    while (!arrived && spent < seconds_at_a_time && report.faults.empty()) {
        arrived = player_.paint(frame.moment, *picture_, heights_.get(), {}, 1);
        report = simulator_->finish();
        spent += report.seconds;
    }
    play::name_elements(report, player_);

    Json faults = Json::array();
    for (const Fault& fault : report.faults) faults.push_back(to_string(fault));
    const bool ended = std::ranges::all_of(report.faults, [](const Fault& fault) {
        return fault.kind == Fault::Kind::out_of_bounds || fault.kind == Fault::Kind::misaligned;
    });
    return {
        {{"reached", arrived ? Json() : Json(Time::from_ticks(player_.tick()).seconds())},
         {"printed", report.printed},
         {"faults", faults},
         {"ended", ended}},
        make_patch(layout, sim::host_bytes(*picture_), heights_ ? sim::host_bytes(*heights_) : std::span<std::byte>())};
}

}  // namespace wf::browser
