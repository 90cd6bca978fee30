#pragma once

#include <string_view>

#include "studio/document.hpp"

namespace wf::studio {

/// Writes another range for a slider into the document's text: into its sheet, its `@range` or a `@slider` line.
/// Throws Error if the range is empty, or the text cannot be read or has lost that slider.
void set_slider_range(Document& document, std::string_view name, Range range);

}  // namespace wf::studio
