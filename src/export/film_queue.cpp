#include "export/film_queue.hpp"

#include <algorithm>
#include "core/parallel.hpp"

namespace wf::output {

std::size_t FilmQueue::slots_for(std::size_t frame_bytes) {
    constexpr std::size_t budget = std::size_t{512} << 20;
    const auto cores = static_cast<std::size_t>(std::min(usable_cores(), 8));
    return std::clamp<std::size_t>(budget / frame_bytes, 2, cores + 2);
}

FilmQueue::~FilmQueue() {
    for (const Slot& slot : slots_) {
        if (slot.thread.valid()) slot.thread.wait();
    }
}

std::size_t FilmQueue::next_slot() {
    const std::size_t index = submitted_ % slots_.size();
    if (slots_[index].written.valid()) slots_[index].written.get();
    return index;
}

void FilmQueue::submit(std::function<ImageView()> picture, std::int64_t frames) {
    Slot& slot = slots_[next_slot()];
    // A promise of its own, since a future of the task would keep the task, and with it every frame before it, alive.
    std::promise<void> promise;
    slot.written = promise.get_future();
    slot.thread = std::async(std::launch::async, [this, &slot, frames, picture = std::move(picture),
                                                  before = last_written_, promise = std::move(promise)]() mutable {
        try {
            film_.encode(picture(), slot.bytes);
            if (before.valid()) before.get();
            for (std::int64_t i = 0; i < frames; ++i) film_.append(slot.bytes);
            promise.set_value();
        } catch (...) {
            promise.set_exception(std::current_exception());
        }
    });
    last_written_ = slot.written;
    ++submitted_;
}

void FilmQueue::finish() {
    if (last_written_.valid()) last_written_.get();
    film_.finish();
}

}  // namespace wf::output
