#pragma once

#include "reader/context.hpp"
#include "scene/directives.hpp"

// A `cudaTextureObject_t` is taken as an array of the texels that the source fetches from it.

namespace wf::reader {

/// Reads a `@texture` line. Throws Error.
void read_texture_directive(const Directive& directive, StatedDirectives& directives);

/// If the parameter is a texture, gives it the type of a pointer to its texels, and its `texture`.
void read_texture(const Reading& reading, const Call& call, Parameter& parameter);

/// Refuses a `@texture` line that names no kernel's parameter.
void check_textures_exist(const Reading& reading);

/// Makes the buffer a texture if one of the parameters that receive it is, and says what was assumed of it.
void describe_texture(const Reading& reading, std::span<const Parameter* const> receivers, BufferSpec& buffer);

/// The format in which an image becomes the parameter's texels, if it can.
std::optional<PixelFormat> image_format_of_texture(const Parameter& parameter);

}  // namespace wf::reader
