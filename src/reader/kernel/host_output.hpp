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

/// Whether it tells OpenGL or SDL that a four-byte pixel starts with blue.
bool host_puts_blue_first(const Reading& reading);

}  // namespace wf::reader
