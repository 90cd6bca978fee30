#pragma once

#include <string_view>

#include "inspect/memory/trace.hpp"
#include "picture/drawing.hpp"

namespace wf::studio {

/// The traced launch's arrays in small, from its inputs to its outputs: rows as bars, and matrices as cells. What the
/// selection reads is blue, and what it writes is orange. It is meant for a dark backdrop.
Drawing draw_array_thumbnail(const inspect::Survey& survey, const inspect::Trace& trace, Size size);

/// The first lines that a kernel printed, likewise.
Drawing draw_printed_thumbnail(std::string_view printed, Size size);

}  // namespace wf::studio
