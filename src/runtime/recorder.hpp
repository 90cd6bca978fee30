#pragma once

#include <sys/types.h>

#include <map>
#include <set>
#include <span>
#include <vector>

#include "recording/events.hpp"

namespace wf::runtime {

using recording::Mistake;
using recording::SiteId;

/// Writes the recording, as things happen, so that a crash loses nothing. A program that runs by itself has none.
class Recorder {
  public:
    Recorder();

    bool is_on() const { return events_ >= 0; }
    /// With no recording, it asks for nothing.
    const recording::Request& request() const { return request_; }

    /// The calling thread's stack, outside this library.
    SiteId site();
    void write(const recording::Event& event) const;
    recording::Blob save(std::span<const std::byte> bytes);
    std::uint64_t saved_bytes() const { return saved_bytes_; }

    /// Whether this is the first time that the site meets that, and there is room to say so.
    bool is_news(SiteId site, std::string_view what);
    /// Writes it, if it is news. With no recording, what stops a correct program from working goes to stderr.
    void report(const Mistake& mistake);

    /// Adds to the timeline, if that has room. `make` gives the `Step`.
    template <typename Make>
    void add_step(Make make) {
        if (is_on() && ++steps_ <= recording::max_steps) write(make());
    }
    std::uint64_t steps() const { return steps_; }

    /// For a signal handler: it takes no lock and no memory.
    void report_crash(const char* message, const char* fix) const;

  private:
    recording::Request request_{.check = false};
    pid_t process_ = 0;
    int events_ = -1;
    int bytes_ = -1;
    std::uint64_t saved_bytes_ = 0;
    std::uint64_t steps_ = 0;
    std::map<std::vector<void*>, SiteId> sites_;
    std::set<std::pair<SiteId, std::string>> told_;
};

/// The library that holds the address; empty for the executable.
std::string object_holding(const void* address);

}  // namespace wf::runtime
