#pragma once

#include <gtest/gtest.h>

#include "picture/image.hpp"

namespace wf::test {

enum class Levels { plain, modulo_256 };

/// Whether the pictures have one size, and red, green and blue within `tolerance` levels at every pixel.
::testing::AssertionResult same_picture(const Image& actual, const Image& expected, int tolerance = 0,
                                        Levels levels = Levels::plain);

}  // namespace wf::test
