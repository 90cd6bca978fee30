#pragma once

#include "reader/formula/sheet.hpp"

namespace wf::reader {

/// Gives each slider that has no range one that suits its first telling use: a distance stays within the picture, and a
/// phase makes one turn. A slider at which a sum starts or ends becomes an `int`.
void guess_slider_ranges(Sheet& sheet);

}  // namespace wf::reader
