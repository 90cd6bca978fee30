#pragma once

#include <vector>

#include "reader/context.hpp"

namespace wf::reader {

/// Makes a pointer the picture, the image, a state or a plain buffer. In a scene with a picture, adds its buffer.
Binding bind_pointer(const Reading& reading, const std::vector<Call>& calls, const Call& call,
                     const Parameter& parameter);

/// Tells whether the call is a filter that finds the image where it leaves the picture, and sets the scene up so.
void read_in_place(const Reading& reading, const Call& call, const Parameter& picture);

}  // namespace wf::reader
