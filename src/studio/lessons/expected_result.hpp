#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "check/grading/results.hpp"
#include "core/time.hpp"
#include "picture/image.hpp"
#include "studio/lessons/lesson.hpp"

namespace wf::studio {

/// What a lesson's solution gives, and the learner is held to: a picture, else arrays, else the lines that it prints.
struct ExpectedResult {
    std::optional<Image> picture;
    std::vector<check::Result> arrays;
    std::string printed;
    std::optional<Time> time;  ///< Unless it is the same at any.
};

/// Throws Cancelled, and an Error if the solution cannot run.
ExpectedResult expected_result(const Lesson& lesson, const std::stop_token& stop = {});

}  // namespace wf::studio
