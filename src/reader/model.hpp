#pragma once

#include "scene/expression.hpp"
#include "scene/scene.hpp"

namespace wf::reader {

// Every part of the reader fills in a scene, so it uses the names of that model as its own.
using namespace scene;

}  // namespace wf::reader
