#pragma once

#include <vector>

#include "reader/context.hpp"

// A `cudaSurfaceObject_t` is taken as a pointer to pixels, which `kernels/surfaces.cuh` reads and writes.
namespace wf::reader {

bool is_surface(const Declarator& parameter);

/// Where a call takes a surface, gives the scene the code that stands in for CUDA's.
void add_surface_code(const Reading& reading, const std::vector<Call>& calls);

}  // namespace wf::reader
