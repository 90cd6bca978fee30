#pragma once

#include <vector>

#include "reader/context.hpp"

namespace wf::reader {

/// Whether the host is seen to read a file.
bool opens_files(const Reading& reading);

/// Makes a pointer the picture, the image, a state or a plain buffer. In a scene with a picture, adds its buffer.
Binding bind_pointer(const Reading& reading, const std::vector<Call>& calls, const Call& call,
                     const Parameter& parameter);

/// If a filter was seen to find the image where it leaves the picture, sets the scene up so. Returns whether that is
/// a question for a trial run.
bool read_in_place(const Reading& reading, const Parameter& picture);

/// Settles whether a whole program's input image of floats spans 0..255.
void read_image_scale(const Reading& reading);

/// How many numbers apart neighbouring threads were seen to use the pointer; 0 if they were not.
int observed_channels(const Reading& reading, const Parameter& pointer);

/// Such as `image.step`, if the host passes the bytes from one row of an OpenCV image to the next; else empty.
std::string stepped_image(const Reading& reading, const Parameter& parameter);

}  // namespace wf::reader
