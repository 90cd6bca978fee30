#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "inspect/inspection.hpp"
#include "play/frame_request.hpp"
#include "play/offscreen_player.hpp"

namespace wf::check {

/// One array that is graded, after a frame. A picture's rows are packed, with the kernel's row 0 first.
struct Result {
    Array array;
    std::vector<std::byte> bytes;

    bool is_colour() const { return array.pixels && array.pixels->channels > 1; }
};

/// An image's red, green and blue.
Result colours_of(const Image& image, std::string name);

/// The names of the arrays that a scene is graded by: its picture, else its outputs, else all that it writes.
std::vector<std::string> graded_arrays(const scene::Scene& scene);

/// Runs a request's frames in the simulator, unwatched. Throws as `play::Player` does.
class UnwatchedRun {
  public:
    /// With a seed, it makes other rounding errors than the kernel would.
    UnwatchedRun(const play::FrameRequest& request, const inspect::InspectionOptions& options,
                 std::optional<std::uint32_t> rounding_seed = {});

    void paint(const play::Moment& moment) { frame_ = &offscreen_.paint(moment, stop_); }
    const Layout& layout() const { return offscreen_.player().layout(); }

    // Of the last paint:
    const RunReport& report() const { return offscreen_.report(); }
    /// The picture in the colours of the request's view.
    Result colours() const;
    /// The `graded_arrays` as the kernels left them.
    std::vector<Result> numbers() const;

  private:
    std::unique_ptr<Executor> simulator_;
    std::unique_ptr<Executor> rounding_;
    play::OffscreenPlayer offscreen_;
    View view_;
    std::stop_token stop_;
    const Frame* frame_ = nullptr;
};

}  // namespace wf::check
