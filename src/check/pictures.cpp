#include "check/pictures.hpp"

#include <utility>

namespace wf::check {

Pictures::Pictures(play::FrameRequest request, const Layout& layout, std::shared_ptr<const Buffer> known,
                   const sim::Options& options, std::stop_token stop)
    : request_(std::move(request)),
      layout_(layout),
      known_(std::move(known)),
      stop_(std::move(stop)),
      executor_(sim::make_executor(options)) {}

Pictures::Bytes Pictures::at(Time time) {
    if (is_known(time)) return sim::host_bytes(*known_);
    if (!player_) {
        player_.emplace(*executor_, request_.program);
        player_->configure(request_.settings, request_.view, stop_);
        painted_ = executor_->allocate(player_->shown_name(), layout_.picture_bytes());
    }
    player_->paint({time, request_.moment.mouse}, *painted_, nullptr, stop_);
    executor_->finish();
    return sim::host_bytes(*painted_);
}

Pictures::Bytes Pictures::lasting_at(Time time) {
    const Bytes picture = at(time);
    if (is_known(time)) return picture;
    copy_.assign(picture.begin(), picture.end());
    return copy_;
}

std::vector<Rgba> Pictures::row(Bytes picture, int y) const {
    std::vector<Rgba> colours(static_cast<std::size_t>(layout_.size.width));
    show_row(picture, layout_, request_.view, y, colours);
    return colours;
}

}  // namespace wf::check
