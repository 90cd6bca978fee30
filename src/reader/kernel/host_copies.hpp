#pragma once

#include <string>
#include <vector>

#include "reader/context.hpp"

// How one launch's result reaches another through the host's copies, as from step to step of an edge detector.
namespace wf::reader {

/// A copy into a launch's pointer that could not be followed for certain.
struct CopyDoubt {
    const Token* launch;  ///< The last of its `Call::sites`.
    std::string pointer;
    Token place;
    std::string text;
};

/// Tells apart the buffers that different functions allocate under one name. Then joins each that is filled with a
/// copy of an earlier launch's buffer to that one, and sets `Parameter::taken_back`.
std::vector<CopyDoubt> follow_copies(const Reading& reading, std::vector<Call>& launches);

/// Notes as guesses those that concern the launches which are run.
void note_doubts(const Reading& reading, const std::vector<Call>& calls, const std::vector<CopyDoubt>& doubts);

}  // namespace wf::reader
