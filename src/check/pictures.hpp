#pragma once

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <vector>

#include "play/frame_request.hpp"
#include "sim/executor.hpp"

namespace wf::check {

/// A scene's picture at any time, painted in the simulator only if it is asked for. Two pictures nearly always differ
/// in their first few rows, so colours are worked out a row at a time.
class Pictures {
  public:
    using Bytes = std::span<const std::byte>;

    /// `known` is the picture at the request's own moment, or null. The request's settings must give that layout.
    /// The options must have a `code` cache.
    Pictures(play::FrameRequest request, const Layout& layout, std::shared_ptr<const Buffer> known,
             const sim::Options& options, std::stop_token stop);

    const play::FrameRequest& request() const { return request_; }
    const Layout& layout() const { return layout_; }

    /// Valid until the next call.
    Bytes at(Time time);
    /// Valid until the next call of this function.
    Bytes lasting_at(Time time);
    /// The pictures at two times, as a few stripes of blocks paint them on zeros. Nothing if that would tell nothing.
    std::optional<std::array<std::unique_ptr<Buffer>, 2>> glimpses(Time first, Time second) const;
    std::vector<Rgba> row(Bytes picture, int y) const;

  private:
    bool is_known(Time time) const { return known_ && time == request_.moment.time; }

    play::FrameRequest request_;
    Layout layout_;
    std::shared_ptr<const Buffer> known_;
    sim::Options options_;
    std::stop_token stop_;
    std::unique_ptr<Executor> executor_;
    std::optional<play::Player> player_;
    std::unique_ptr<Buffer> painted_;
    std::vector<std::byte> copy_;
};

}  // namespace wf::check
