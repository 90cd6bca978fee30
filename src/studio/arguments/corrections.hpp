#pragma once

#include <span>
#include <string>

#include "studio/arguments/argument_list.hpp"

// What the user says about an argument, as a change to the settings. Those that read a text throw an Error.
namespace wf::studio {

/// A role that only one argument can have is taken from the one that has it, which gets this one's in exchange.
void correct_role(scene::Settings& settings, std::span<const KernelArgument> all, const KernelArgument& argument,
                  scene::ArgumentRole role);
void correct_value(scene::Settings& settings, const KernelArgument& argument, const std::string& text);
void correct_format(scene::Settings& settings, const KernelArgument& argument, PixelFormat format);
/// `640x480` for a picture or an image, and `[20][12]` or `20x12` for an array.
void correct_shape(scene::Settings& settings, const KernelArgument& argument, const std::string& text);
void correct_contents(scene::Settings& settings, const KernelArgument& argument, const std::string& text);

/// Those of the settings that are about the arguments.
scene::Settings corrections_in(const scene::Settings& settings, std::span<const KernelArgument> all);
/// The others.
scene::Settings without_corrections(scene::Settings settings, std::span<const KernelArgument> all);

/// The source's text with the corrections written in as directives. Throws SceneError.
std::string corrected_text(const scene::Source& source, const scene::Settings& settings,
                           std::span<const KernelArgument> all);

}  // namespace wf::studio
