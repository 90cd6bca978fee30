#include "widgets/landmarks.hpp"
#include <fmt/format.h>
#include <algorithm>
#include <fstream>
#include "widgets/context.hpp"

namespace wf::ui {

void landmark(std::string_view name, std::string_view value) {
    landmark_at(name, ImGui::GetItemRectMin(), ImGui::IsItemVisible() ? ImGui::GetItemRectSize() : ImVec2(), value);
}

void landmark_at(std::string_view name, ImVec2 corner, ImVec2 size, std::string_view value) {
    WidgetContext::current().landmarks.add(name, corner, size, value);
}

void LandmarkFile::add(std::string_view name, ImVec2 corner, ImVec2 size, std::string_view value) {
    if (path_.empty()) return;
    std::string line(value);
    std::ranges::replace_if(line, [](char letter) { return letter == '\n' || letter == '\t'; }, ' ');
    lines_ += fmt::format("{}\t{:.0f}\t{:.0f}\t{:.0f}\t{:.0f}\t{}\n", name, corner.x, corner.y, size.x, size.y, line);
}

void LandmarkFile::write() {
    if (path_.empty()) return;
    // Renamed into place so that a reader never sees half a frame; not `write_file`, which waits for the disk.
    const std::filesystem::path next = path_.string() + ".next";
    std::ofstream(next) << std::exchange(lines_, {});
    std::error_code ignored;
    std::filesystem::rename(next, path_, ignored);
}

}  // namespace wf::ui
