#pragma once

#include <optional>

#include "reader/context.hpp"

// How a file's host code shows or saves the picture.
namespace wf::reader {

struct HostOutput {
    std::optional<bool> column_major;  ///< Unset if the host does not tell.
    bool bottom_up = false;
    Token place;
};

/// The scene's size must be known.
HostOutput read_host_output(const Reading& reading, const Parameter& picture);

/// Whether the host tells OpenGL, SDL or X11 that a four-byte pixel starts with blue, or the kernel packs red third.
bool starts_with_blue(const Reading& reading, const Call& painter);

}  // namespace wf::reader
