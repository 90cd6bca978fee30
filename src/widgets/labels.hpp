#pragma once

#include <imgui.h>

#include <string>
#include <string_view>

// A label is `words`, or `words##name`. Widths are in pixels of the current font.
namespace wf::ui {

inline std::string_view shown_part(std::string_view label) { return label.substr(0, label.find("##")); }

inline std::string_view landmark_name(std::string_view label) {
    const std::size_t mark = label.rfind("##");
    return mark == std::string_view::npos ? label : label.substr(mark + 2);
}

inline float width_of(std::string_view words) {
    return ImGui::CalcTextSize(words.data(), words.data() + words.size()).x;
}

/// The words if they fit, else as many of their characters as do before an ellipsis.
inline std::string shortened(std::string_view words, float width) {
    std::string kept(words);
    if (width_of(kept) <= width) return kept;
    const char* rest = nullptr;
    ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), width - width_of("…"), 0, kept.c_str(), nullptr, &rest);
    kept.resize(static_cast<std::size_t>(rest - kept.c_str()));
    return kept.empty() ? kept : kept + "…";
}

}  // namespace wf::ui
