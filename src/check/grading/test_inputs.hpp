#pragma once

#include <string>
#include <vector>

#include "inspect/inspection.hpp"
#include "play/frame_request.hpp"

namespace wf::check {

struct TestInputs {
    play::FrameRequest frame;
    std::vector<std::string> notes;  ///< A sentence for each input that was given a value.
};

/// A reference's frame, with distinct seeded values for the inputs that it leaves open. On zeros, on ones or on one
/// image given twice, much wrong work would give the right result. Inputs that make the reference fault are not used.
TestInputs with_test_inputs(const play::FrameRequest& reference, const inspect::InspectionOptions& options);

}  // namespace wf::check
