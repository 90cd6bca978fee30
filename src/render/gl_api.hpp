#pragma once

// The views draw with OpenGL 3.3, and in a web page with WebGL 2. That has no buffer textures, and its floats can be
// filtered everywhere only as halves.

#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#include <webgl/webgl2.h>
#define WF_WEBGL 1
#else
#include <glad/glad.h>
#define WF_WEBGL 0
#endif
