#pragma once

#include <string>
#include <vector>

#include "reader/context.hpp"
#include "reader/cuda/device_code.hpp"

// Pointers that a kernel is given inside a struct, as in `Image {int width, height; float* pixels;}`. Each becomes a
// parameter of its own, and the kernel's first statement puts it into the struct. So nothing after the reader needs to
// know of them.
namespace wf::reader {

/// Appends a parameter such as `image.pixels` for each of them.
void add_held_pointers(const Reading& reading, Call& call);

/// The first that the parameter holds; null if none was added.
const Parameter* first_held_by(const Call& call, const Parameter& holder);

/// The pointer whose rows the member measures, if it is the `step` or the `pitch` beside one. Else null.
const Parameter* stepped_by(const Call& call, const Parameter& holder, const Member& field);

/// Makes the kernels of the scene's launches take those parameters.
void pass_held_pointers(const Reading& reading, const Items& kept, FileEdits& edits);

}  // namespace wf::reader
