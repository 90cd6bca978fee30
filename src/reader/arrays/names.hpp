#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "reader/context.hpp"

// The arithmetic that directives take, and the names in it.
namespace wf::reader {

/// Returns the text if it is at most that many expressions, and otherwise throws an Error that shows the example.
std::string checked_expression(const std::string& text, std::string_view key, std::size_t most_parts,
                               std::string_view example);

/// Makes each name in a shape, a block or a grid a control or one of `Scene::named_constants`, and refuses any that is
/// neither. The kernels' own controls must be there already.
void resolve_names(const Reading& reading);

}  // namespace wf::reader
