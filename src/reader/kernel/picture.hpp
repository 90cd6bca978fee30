#pragma once

#include <vector>

#include "reader/context.hpp"

// The picture's size and pixels: as stated, else as the host code has them, else as a trial run saw them.
namespace wf::reader {

/// Settles the size and the format, which the arguments are then bound to. Returns what is left open about them.
OpenQuestions read_picture(const Reading& reading, const std::vector<Call>& calls, const Call& painter);

/// Settles the order of the rows and columns, and the view that suits the picture, once the arguments are bound.
void finish_picture(const Reading& reading, const std::vector<Call>& calls, const Call& painter, OpenQuestions& open);

/// Makes a picture that is too large smaller, if its kernel is told the size. Call it last, once all that the host
/// works out from the size follows it.
void shrink_to_limit(const Reading& reading, const Call& painter);

}  // namespace wf::reader
