#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "scene/source.hpp"

namespace wf::studio {

/// The scenes that a presentation steps through. Each is read when it is shown, so it may change during a lecture.
class Slides {
  public:
    /// The built-in scenes.
    Slides();
    /// The folder's `.cu` files, in the order in which people count: `2.cu` before `10.cu`. Throws Error if it has
    /// none.
    explicit Slides(const std::filesystem::path& folder);

    std::size_t count() const { return names_.size(); }
    /// Throws Error.
    scene::Source source(std::size_t index) const;
    /// Where that source stands, or `count()` if it is not a slide.
    std::size_t index_of(const scene::Source& source) const;

  private:
    std::filesystem::path folder_;  ///< Empty for the built-in scenes.
    std::vector<std::string> names_;
};

}  // namespace wf::studio
