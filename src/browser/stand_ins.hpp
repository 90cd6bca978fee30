#pragma once

#include "picture/image.hpp"

namespace wf::browser {

/// What `read_image` gives from now on, whatever it is asked for. It must outlive its use.
void use_as_input(const Image& image);

}  // namespace wf::browser
