#pragma once

#include <string>

#include "core/image.hpp"

namespace wf::test {

/// A rectangle of an X window's pixels.
Image read_screen(const std::string& display, unsigned long window, int x, int y, Size size);

/// Sends what a window manager does when the close button is clicked.
void request_close(const std::string& display, unsigned long window);

}  // namespace wf::test
