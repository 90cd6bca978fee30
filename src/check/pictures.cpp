#include "check/pictures.hpp"
#include "play/preview.hpp"
#include "sim/loaded_code.hpp"

#include <utility>

namespace wf::check {

Pictures::Pictures(play::FrameRequest request, const Layout& layout, std::shared_ptr<const Buffer> known,
                   const sim::Options& options, std::stop_token stop)
    : request_(std::move(request)),
      layout_(layout),
      known_(std::move(known)),
      options_(options),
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

std::optional<std::array<std::unique_ptr<Buffer>, 2>> Pictures::glimpses(Time first, Time second) const {
    if (!play::can_be_shared(*request_.program, options_.code->load(request_.program->ptx)->module))
        return std::nullopt;
    sim::Options options = options_;
    options.share = {.part = 1, .parts = 64};
    const std::unique_ptr<Executor> executor = sim::make_executor(options);
    play::Player player(*executor, request_.program);
    player.configure(request_.settings, request_.view, stop_);
    const auto glimpse = [&](Time time) {
        std::unique_ptr<Buffer> picture = executor->allocate(player.shown_name(), layout_.picture_bytes());
        player.paint({time, request_.moment.mouse}, *picture, nullptr, stop_);
        return picture;
    };
    return std::array{glimpse(first), glimpse(second)};
}

std::vector<Rgba> Pictures::row(Bytes picture, int y) const {
    std::vector<Rgba> colours(static_cast<std::size_t>(layout_.size.width));
    show_row(picture, layout_, request_.view, y, colours);
    return colours;
}

}  // namespace wf::check
