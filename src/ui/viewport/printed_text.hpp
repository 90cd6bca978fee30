#pragma once

#include <imgui.h>
#include <string_view>

// What the kernel's `printf` wrote.
namespace wf::ui {

/// A few lines that scroll, under the picture.
void printed_strip(std::string_view printed);
/// Large, and filling `size`, for a scene that has nothing else to show.
void printed_page(std::string_view printed, ImVec2 size);

}  // namespace wf::ui
