#pragma once

#include <memory>
#include <stop_token>
#include <vector>

#include "picture/frame.hpp"
#include "play/player.hpp"

namespace wf::play {

enum class Heights { skip, keep };

/// A player with buffers of its own, for frames that are wanted in host memory.
class OffscreenPlayer {
  public:
    OffscreenPlayer(Executor& executor, std::shared_ptr<const compile::Program> program,
                    Heights heights = Heights::skip);

    const Layout& configure(const scene::Settings& settings, const View& view, const std::stop_token& stop = {});
    /// Paints, waits and reads back. The frame is reused by the next call.
    const Frame& paint(const Moment& moment, const std::stop_token& stop = {});

    /// The bytes of any of the player's arrays, after the last paint.
    std::vector<std::byte> read(const Array& array) const;

    /// The faults, output and time of the last paint.
    const RunReport& report() const { return report_; }
    Player& player() { return player_; }
    const Player& player() const { return player_; }

  private:
    Executor& executor_;
    Player player_;
    Heights wanted_;
    std::unique_ptr<Buffer> picture_;
    std::unique_ptr<Buffer> heights_;
    Frame frame_;
    RunReport report_;
};

/// Builds a scene and paints one frame as its own `@view` shows it. Throws an Error if a thread faults.
Image paint_image(Executor& executor, const scene::Source& source, const scene::Settings& settings = {},
                  const Moment& moment = {});

}  // namespace wf::play
