#pragma once

#include <string>
#include <vector>

#include "inspect/report.hpp"
#include "inspect/subject.hpp"

namespace wf::inspect {

/// What had to be guessed about the scene, less what the settings have since given. Each is a sentence.
std::vector<std::string> assumptions(const scene::Scene& scene, const scene::Settings& settings);

/// Ends the finding with those that can bear on it, unless it has them already.
void add_assumptions(const Subject& subject, Finding& finding);

}  // namespace wf::inspect
