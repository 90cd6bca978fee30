#pragma once

#include <vector>

#include "reader/context.hpp"

// Turns the kernels' pointers into `Scene::buffers`, by what the directives and the host code say about them.
namespace wf::reader {

/// The `@buffer` line that names a pointer, or null.
const StatedBuffer* stated_buffer(const Reading& reading, const Parameter& parameter);

/// Refuses a `@buffer` line that names no pointer of the calls. If the user has `picked` one kernel, a pointer of any
/// other will do.
void check_buffers_exist(const Reading& reading, const std::vector<Call>& calls, bool picked);

/// A buffer with what the parameter's declaration says, and no shape yet.
BufferSpec plain_buffer(const Parameter& parameter);

/// Gives the buffer its name, shape and contents and adds it, unless an earlier parameter has. With no picture, a shape
/// that nothing gives stays empty.
void add_buffer(const Reading& reading, const std::vector<Call>& calls, const Parameter& parameter, BufferSpec buffer);

}  // namespace wf::reader
