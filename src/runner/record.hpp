#pragma once

#include <filesystem>
#include <fstream>
#include <map>
#include <mutex>
#include <stop_token>
#include <vector>

#include "recording/events.hpp"
#include "runner/workspace.hpp"

namespace wf::runner {

/// A line of the user's own sources. The path is a full one, or empty if no such line is known.
struct SourcePlace {
    std::filesystem::path file;
    int line = 0;
};

/// What the runtime has written about one run.
class Record {
  public:
    /// Makes the files, before the run.
    Record(const Workspace& workspace, const recording::Request& request);

    const std::filesystem::path& folder() const { return folder_; }
    /// Call once the program has ended. Throws Error.
    void read(const std::filesystem::path& executable, const std::stop_token& stop);

    /// In the order in which they happened.
    template <typename Kind>
    std::vector<std::reference_wrapper<const Kind>> all() const {
        std::vector<std::reference_wrapper<const Kind>> found;
        for (const recording::Event& event : events_)
            if (const Kind* const held = std::get_if<Kind>(&event)) found.emplace_back(*held);
        return found;
    }

    /// The innermost line of the user's own in that stack.
    SourcePlace place_of(recording::SiteId site) const;
    /// Any thread may call it. Throws Error.
    std::vector<std::byte> bytes_of(recording::Blob blob) const;

  private:
    void find_lines(const std::filesystem::path& executable, const std::stop_token& stop);

    const Workspace& workspace_;
    std::filesystem::path folder_;
    // They are opened before the program runs, which could put something else in their place.
    std::ifstream lines_;
    mutable std::ifstream bytes_;
    mutable std::mutex mutex_;
    std::vector<recording::Event> events_;
    std::map<recording::SiteId, SourcePlace> places_;
};

}  // namespace wf::runner
