#pragma once

#include "compile/program.hpp"

namespace wf::compile {

/// The program that shows `settings.recorded`. Its PTX does nothing.
std::shared_ptr<Program> recorded_program(const scene::Source& source, const scene::Settings& settings);

}  // namespace wf::compile
