#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "runtime/cuda.hpp"

// Work is done at once, in the order of the calls. These keep track of what a card would have promised to finish, which
// is all that a correct program relies on.

namespace wf::runtime {

/// One piece of work in one stream.
struct Ticket {
    std::uint64_t stream = 0;  ///< 0 is the default stream. The others count from 1.
    std::uint64_t number = 0;
};

/// For each stream, the number of the last piece of its work that is known to come before.
using Precedence = std::map<std::uint64_t, std::uint64_t>;

struct Stream {
    std::uint64_t id = 0;
    unsigned flags = cudaStreamDefault;
    int priority = 0;
    Precedence before;  ///< Its next piece of work.
};

struct Event {
    unsigned flags = cudaEventDefault;
    bool recorded = false;
    double seconds = 0;
    Precedence before;
};

/// Objects that a program knows by their addresses.
template <typename Object>
class Handles {
  public:
    Object& add(Object object) {
        auto made = std::make_unique<Object>(std::move(object));
        return *(objects_[made.get()] = std::move(made));
    }
    /// Null if it is none of them.
    Object* find(const void* handle) const {
        const auto found = objects_.find(handle);
        return found == objects_.end() ? nullptr : found->second.get();
    }
    void remove(const void* handle) { objects_.erase(handle); }
    void clear() { objects_.clear(); }
    auto begin() const { return objects_.begin(); }
    auto end() const { return objects_.end(); }

  private:
    std::map<const void*, std::unique_ptr<Object>> objects_;
};

class Streams {
  public:
    cudaStream_t create(unsigned flags, int priority);
    void destroy(cudaStream_t handle);
    // These throw a Refusal for a bad handle.
    Stream& stream(cudaStream_t handle);
    Event& event(cudaEvent_t handle) const;

    Ticket enqueue(Stream& stream);
    void make_wait(Stream& stream, const Precedence& work) const { learn(stream.before, work); }

    /// The host has waited for that work.
    void finish(const Precedence& work);
    void finish_all() { all_done_ = issued_; }
    bool is_done(Ticket ticket) const;

    Handles<Event> events;

  private:
    void learn(Precedence& known, const Precedence& more) const;

    Stream default_;
    Handles<Stream> streams_;
    Precedence blocking_;  ///< The work of all the streams that the default one waits for.
    Precedence done_;
    std::uint64_t all_done_ = 0;
    std::uint64_t issued_ = 0;
    std::uint64_t created_ = 0;
};

}  // namespace wf::runtime
