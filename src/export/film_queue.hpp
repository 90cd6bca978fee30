#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <string>
#include <vector>

#include "export/film.hpp"

namespace wf::output {

/// Encodes a few frames side by side while the caller paints the next, and appends them in order. A frame keeps its
/// slot until it is written, so the caller can keep one set of buffers for each slot, and memory is bounded.
/// Declare it after the film and those buffers: it waits for its threads when it dies.
class FilmQueue {
  public:
    /// As many as keep the cores busy, while frames of that many bytes stay within a fixed budget.
    static std::size_t slots_for(std::size_t frame_bytes);

    FilmQueue(Film& film, std::size_t slots) : film_(film), slots_(slots) {}
    FilmQueue(const FilmQueue&) = delete;
    FilmQueue& operator=(const FilmQueue&) = delete;
    ~FilmQueue();

    /// Waits for the next frame's slot, and returns its index. Throws what an earlier frame threw.
    std::size_t next_slot();
    /// Fills that slot. `picture` runs on another thread, and what it returns is shown for `frames` frames.
    void submit(std::function<ImageView()> picture, std::int64_t frames = 1);
    /// Waits for every frame, and finishes the film.
    void finish();

  private:
    struct Slot {
        std::string bytes;
        std::future<void> thread;
        std::shared_future<void> written;
    };

    Film& film_;
    std::vector<Slot> slots_;
    std::size_t submitted_ = 0;
    std::shared_future<void> last_written_;
};

}  // namespace wf::output
