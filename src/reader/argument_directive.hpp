#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "reader/context.hpp"
#include "scene/directives.hpp"

// `@argument NAME ROLE format=FORMAT`, and `Settings::arguments`, which says the same from outside the file.
namespace wf::reader {

/// Documentation has the word too, so a sentence after it is left alone. Throws Error.
void read_argument_directive(const Directive& directive, StatedDirectives& directives);

/// Lays `Settings::arguments` over the directives, and each role over its `@buffer` line. Throws SceneError.
void apply_arguments(const Code& code, const Outline& outline, const Source& source, const Settings& settings,
                     StatedDirectives& directives);

/// Once the kernels are bound: throws a SceneError if a stated role or format does not fit its parameter.
void check_arguments(const Reading& reading);

/// What makes a file say what `Settings::arguments` does.
struct ArgumentEdits {
    std::vector<std::pair<std::string_view, std::string>> replaced;  ///< Parts of the directives, and their new text.
    std::vector<std::string> new_lines;
};

ArgumentEdits argument_edits(const std::vector<Directive>& directives, const Scene& scene, const Settings& settings);

}  // namespace wf::reader
