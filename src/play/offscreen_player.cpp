#include "play/offscreen_player.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "play/faults.hpp"

namespace wf::play {

OffscreenPlayer::OffscreenPlayer(Executor& executor, std::shared_ptr<const compile::Program> program, Heights heights)
    : executor_(executor), player_(executor, std::move(program)), wanted_(heights) {}

const Layout& OffscreenPlayer::configure(const scene::Settings& settings, const View& view,
                                         const std::stop_token& stop) {
    const Layout& layout = player_.configure(settings, view, stop);
    if (!picture_ || layout.size != frame_.layout.size || layout.format != frame_.layout.format ||
        picture_->name() != player_.shown_name()) {
        picture_ = executor_.allocate(player_.shown_name(), layout.picture_bytes());
        frame_.picture.resize(layout.picture_bytes());
        if (wanted_ == Heights::keep && layout.has_heights) {
            heights_ = executor_.allocate("heights", layout.height_bytes());
            frame_.heights.resize(layout.size.area());
        }
    }
    return frame_.layout = layout;
}

const Frame& OffscreenPlayer::paint(const Moment& moment, const std::stop_token& stop) {
    if (!picture_) configure({}, player_.scene().view, stop);
    player_.paint(moment, *picture_, heights_.get(), stop);
    report_ = executor_.finish();
    name_elements(report_, player_);
    picture_->read(frame_.picture);
    if (heights_) heights_->read(std::as_writable_bytes(std::span(frame_.heights)));
    return frame_;
}

std::vector<std::byte> OffscreenPlayer::read(const Array& array) const {
    const bool is_ours = !player_.holds_picture() && player_.shows_picture() && array.name == player_.shown_name();
    return is_ours ? frame_.picture : player_.read(array);
}

Image paint_image(Executor& executor, const scene::Source& source, const scene::Settings& settings,
                  const Moment& moment) {
    const auto program = compile::build(source, settings, {.architecture = executor.ptx_architecture()});
    OffscreenPlayer offscreen(executor, program);
    offscreen.configure(settings, program->scene.view);
    const Frame& frame = offscreen.paint(moment);
    if (!offscreen.report().faults.empty()) {
        throw Error(fmt::format("{}: {}", source.name, to_string(offscreen.report().faults.front())));
    }
    return to_image(frame, program->scene.view);
}

}  // namespace wf::play
