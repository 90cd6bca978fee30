#pragma once

#include <string_view>
#include <vector>

#include "reader/context.hpp"

// Which launch paints the picture, into which pointer, and which others it needs.

namespace wf::reader {

/// The first writable pointer that no other row of the binding table claims.
const Parameter* picture_candidate(const Reading& reading, const Call& call);

bool takes_buffer(const Call& call, std::string_view buffer);

/// The call whose output is most like a picture: in colour, and not the input of a later step. Among equals, it is the
/// last in the file that is named like the file.
std::size_t likeliest_painter(const Reading& reading, const std::vector<Call>& calls);

/// The painter, after the launches that fill what it reads.
std::vector<Call> with_its_inputs(const Reading& reading, const std::vector<Call>& launches, std::size_t painter);

/// Notes the choice as a guess, if a kernel that is not among those `run` could as well have been the painter, or
/// have run in place of one of them.
void note_other_painters(const Reading& reading, const std::vector<Call>& launches, std::size_t painter,
                         const std::vector<Call>& run);

}  // namespace wf::reader
