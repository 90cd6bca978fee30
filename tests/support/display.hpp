#pragma once

#include <string>

#include "picture/image.hpp"
#include "support/process.hpp"
#include "support/scratch.hpp"

namespace wf::test {

/// An X display for one test: an Xvfb of its own, or DISPLAY if WARPFIELD_TEST_DISPLAY is set.
class VirtualDisplay {
  public:
    static bool available();

    explicit VirtualDisplay(Size size = {1280, 720});

    /// The value for DISPLAY.
    const std::string& name() const { return name_; }

  private:
    Scratch scratch_;
    reproc::process server_;
    std::string name_;
};

}  // namespace wf::test
