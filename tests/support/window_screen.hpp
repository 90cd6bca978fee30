#pragma once

#include <string>

#include "picture/image.hpp"

namespace wf::test {

/// A rectangle of an X window's pixels.
Image read_screen(const std::string& display, unsigned long window, int x, int y, Size size);

/// What a desktop goes by to match a window with its entry, and to picture it. Empty if there is none.
std::string window_class(const std::string& display, unsigned long window);
Image window_icon(const std::string& display, unsigned long window);

/// Sends what a window manager does when the close button is clicked.
void request_close(const std::string& display, unsigned long window);

}  // namespace wf::test
