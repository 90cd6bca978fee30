#include "ui/files/file_dialog.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cstdlib>
#include <span>

#include "core/text.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace fs = std::filesystem;
namespace {

std::string file_size_text(std::uintmax_t bytes) {
    const auto count = static_cast<double>(bytes);
    if (bytes < 1000) return fmt::format("{} B", bytes);
    return bytes < 1'000'000 ? fmt::format("{:.0f} kB", count / 1e3) : fmt::format("{:.1f} MB", count / 1e6);
}

void draw_entry_icon(ImVec2 at, bool folder) {
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const auto point = [&](float x, float y) { return ImVec2(at.x + em(x), at.y + em(y)); };
    if (folder) {
        draw.AddRectFilled(point(0, 0.15F), point(0.45F, 0.5F), colour::accent, em(0.1F));
        draw.AddRectFilled(point(0, 0.3F), point(1, 0.9F), colour::accent, em(0.1F));
    } else {
        draw.AddRect(point(0.18F, 0.1F), point(0.85F, 0.95F), colour::muted, em(0.1F));
    }
}

/// Looking at a place must not throw: it may be unreadable, or gone.
fs::file_status status_of(const fs::path& path) {
    std::error_code ignored;
    return fs::status(path, ignored);
}

/// The end of `Exercise 3.1` or `A.Lee` is part of its name.
bool names_its_type(const fs::path& path, const std::vector<std::string>& extensions) {
    const std::string ending = path.extension().string();
    if (extensions.empty() || std::ranges::count(extensions, lowercase(ending)) > 0) return true;
    const auto is_small_letter = [](char byte) { return byte >= 'a' && byte <= 'z'; };
    return ending.size() >= 2 && ending.size() <= 5 && std::ranges::all_of(ending.substr(1, 2), is_small_letter) &&
           ending.find(' ') == std::string::npos;
}

fs::path home_folder() {
    const char* const home = std::getenv("HOME");
    return home != nullptr ? home : "/";
}

fs::path working_folder() {
    std::error_code error;
    const fs::path folder = fs::current_path(error);
    return error ? home_folder() : folder;
}

}  // namespace

void FileDialog::open(FileDialogOptions options) {
    options_ = std::move(options);
    if (folder_.empty()) folder_ = working_folder();
    // A bare name goes with the folder that was shown last.
    const fs::path start = (options_.start.has_parent_path() ? working_folder() : folder_) / options_.start;
    const bool is_folder = fs::is_directory(status_of(start));
    all_files_ = false;
    enter(is_folder ? start : start.parent_path());
    name_ = is_folder || options_.purpose != FileDialogOptions::Purpose::save ? "" : start.filename().string();
    to_replace_.reset();
    new_folder_.reset();
    open_ = true;
}

void FileDialog::enter(const fs::path& folder) {
    folder_ = folder.lexically_normal();
    if (!folder_.has_filename()) folder_ = folder_.parent_path();
    entries_.clear();
    focus_name_ = true;
    std::error_code error;
    for (fs::directory_iterator item(folder_, error), end; !error && item != end; item.increment(error)) {
        std::error_code ignored;
        Entry entry{item->path().filename().string(), item->is_directory(ignored)};
        const bool wanted = options_.extensions.empty() ||
                            std::ranges::count(options_.extensions, lowercase(item->path().extension().string())) > 0;
        if (!all_files_ && (entry.name.starts_with('.') || !(entry.folder || wanted))) continue;
        if (item->is_regular_file(ignored)) entry.bytes = item->file_size(ignored);
        entries_.push_back(std::move(entry));
    }
    problem_ = error ? fmt::format("Cannot list {}: {}.", folder_.string(), error.message()) : "";
    std::ranges::sort(entries_, {}, [](const Entry& entry) { return std::pair(!entry.folder, lowercase(entry.name)); });
}

std::optional<fs::path> FileDialog::accept() {
    const std::string typed(trim(name_));
    const bool from_home = typed == "~" || typed.starts_with("~/");
    fs::path path = (from_home ? home_folder() / ("." + typed.substr(1)) : folder_ / typed).lexically_normal();
    focus_name_ = true;
    if (fs::is_directory(status_of(path))) {
        if (options_.purpose == FileDialogOptions::Purpose::folder)
            return path.has_filename() ? path : path.parent_path();
        enter(path);
        name_.clear();
        return std::nullopt;
    }
    if (options_.purpose == FileDialogOptions::Purpose::save) {
        if (!names_its_type(path, options_.extensions)) path += options_.extensions.front();
        if (!fs::is_directory(status_of(path.parent_path()))) {
            problem_ = fmt::format("There is no folder {}.", path.parent_path().string());
        } else if (fs::exists(status_of(path))) {
            to_replace_ = path;
        } else {
            return path;
        }
    } else if (options_.purpose == FileDialogOptions::Purpose::open && fs::exists(status_of(path))) {
        return path;
    } else {
        problem_ = fmt::format("There is no {} {}.",
                               options_.purpose == FileDialogOptions::Purpose::open ? "file" : "folder", path.string());
    }
    return std::nullopt;
}

std::optional<fs::path> FileDialog::draw() {
    if (!open_) return std::nullopt;
    const std::string title = options_.title + "###file dialog";
    ImGui::PushID(this);
    // Another dialog, such as the question on closing, goes first: opening this one would dismiss it.
    if (ImGui::GetTopMostPopupModal() == nullptr) ImGui::OpenPopup(title.c_str());
    std::optional<fs::path> chosen;
    if (begin_dialog(title.c_str(), std::min(44.0F, ImGui::GetMainViewport()->WorkSize.x / em() - 2))) {
        chosen = draw_contents();
        open_ = open_ && !chosen;
        if (!open_) ImGui::CloseCurrentPopup();
        ImGui::EndPopup();
    }
    ImGui::PopID();
    return chosen;
}

std::optional<fs::path> FileDialog::draw_contents() {
    const bool escape = ImGui::IsKeyPressed(ImGuiKey_Escape, false);
    if (to_replace_) {
        notice(Severity::warning, fmt::format("{} already exists in {}. Saving will replace it.",
                                              to_replace_->filename().string(), to_replace_->parent_path().string()));
        if (button("Replace##dialog/replace", {}, Look::primary)) return to_replace_;
        ImGui::SameLine();
        if (button("Choose another name##dialog/back") || escape) to_replace_.reset();
        return std::nullopt;
    }
    if (new_folder_) {
        draw_folder_prompt();
        return std::nullopt;
    }
    draw_path();
    const float height = std::clamp(ImGui::GetMainViewport()->WorkSize.y - em(14), em(4), em(20));
    ImGui::BeginChild("places", {em(9.5F), height}, ImGuiChildFlags_AlwaysUseWindowPadding);
    draw_places();
    ImGui::EndChild();
    ImGui::SameLine();
    ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::canvas);
    ImGui::BeginChild(folder_.c_str(), {0, height}, ImGuiChildFlags_AlwaysUseWindowPadding);
    bool accepted = draw_entries();
    ImGui::EndChild();
    ImGui::PopStyleColor();

    if (std::exchange(focus_name_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    accepted |= ImGui::InputTextWithHint("##name", "A name, or a whole path", &name_,
                                         ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    landmark("dialog/name", name_);
    if (!problem_.empty()) notice(Severity::error, problem_);

    constexpr std::array verbs{"Open##dialog/accept", "Save##dialog/accept", "Choose##dialog/accept"};
    accepted |= button(verbs.at(static_cast<std::size_t>(options_.purpose)), {}, Look::primary, em(6));
    ImGui::SameLine();
    if (button("Cancel##dialog/cancel", {}, Look::plain, em(6)) || escape) open_ = false;
    ImGui::SameLine();
    if (options_.purpose != FileDialogOptions::Purpose::open) {
        if (button("New folder…##dialog/new folder", {}, Look::quiet)) {
            new_folder_.emplace();
            problem_.clear();
            focus_name_ = true;
        }
        ImGui::SameLine();
    }
    if (ImGui::Checkbox("All files", &all_files_)) enter(folder_);
    tooltip(options_.extensions.empty() ? "Also list hidden files."
                                        : fmt::format("Also list hidden files, and those that are not {}.",
                                                      fmt::join(options_.extensions, ", ")));
    return accepted ? accept() : std::nullopt;
}

void FileDialog::draw_folder_prompt() {
    std::string& name = new_folder_.value();
    paragraph(fmt::format("A new folder in {}", folder_.string()));
    if (std::exchange(focus_name_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    bool accepted = ImGui::InputTextWithHint("##folder", "Its name", &name, ImGuiInputTextFlags_EnterReturnsTrue);
    landmark("dialog/folder name", name);
    if (!problem_.empty()) notice(Severity::error, problem_);
    accepted |= button("Create##dialog/create", {}, Look::primary, em(6));
    ImGui::SameLine();
    const bool back =
        button("Back##dialog/back", {}, Look::plain, em(6)) || ImGui::IsKeyPressed(ImGuiKey_Escape, false);
    if (!accepted && !back) return;
    const fs::path folder = back ? folder_ : folder_ / trim(name);
    std::error_code error;
    if (!back) fs::create_directories(folder, error);
    if (error) {
        problem_ = fmt::format("Cannot make {}: {}.", folder.string(), error.message());
        focus_name_ = true;
        return;
    }
    new_folder_.reset();
    enter(folder);
}

void FileDialog::draw_path() {
    std::optional<fs::path> clicked;
    if (button("↑##dialog/up", "The folder above")) clicked = folder_.parent_path();
    fs::path so_far;
    for (const fs::path& part : folder_) {
        so_far /= part;
        same_line_if_fits(ImGui::CalcTextSize(part.c_str()).x + em(1.5F));
        const std::string label = fmt::format("{}##dialog/path{}", part.string(), so_far.string());
        if (button(label.c_str(), {}, so_far == folder_ ? Look::selected : Look::quiet)) clicked = so_far;
    }
    if (clicked) enter(*clicked);
}

void FileDialog::draw_places() {
    const fs::path home = home_folder();
    const std::array<std::pair<const char*, fs::path>, 7> places{{{"Working folder", working_folder()},
                                                                  {"Home", home},
                                                                  {"Desktop", home / "Desktop"},
                                                                  {"Documents", home / "Documents"},
                                                                  {"Downloads", home / "Downloads"},
                                                                  {"Pictures", home / "Pictures"},
                                                                  {"Computer", "/"}}};
    // The working folder is often one of the others.
    const bool repeated = std::ranges::count(places, places[0].second, &std::pair<const char*, fs::path>::second) > 1;
    for (const auto& [name, path] : std::span(places).subspan(repeated ? 1 : 0)) {
        if (fs::is_directory(status_of(path)) && ImGui::Selectable(name, path == folder_)) enter(path);
    }
}

bool FileDialog::draw_entries() {
    if (entries_.empty()) {
        caption(all_files_ || options_.extensions.empty()
                    ? "This folder is empty."
                    : fmt::format("There is no {} file here.", fmt::join(options_.extensions, " or ")));
    }
    const Entry* clicked = nullptr;
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(entries_.size()));
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) {
            const Entry& entry = entries_[static_cast<std::size_t>(index)];
            const ImVec2 at = ImGui::GetCursorScreenPos();
            const float right = at.x + ImGui::GetContentRegionAvail().x;
            ImGui::PushID(index);
            if (ImGui::Selectable("##entry", entry.name == name_, ImGuiSelectableFlags_AllowDoubleClick)) {
                clicked = &entry;
            }
            ImGui::PopID();
            landmark("dialog/entry/" + entry.name);
            draw_entry_icon(at, entry.folder);
            ImDrawList& draw = *ImGui::GetWindowDrawList();
            const ImVec4 clip(at.x, at.y, right - em(4), at.y + em(2));
            draw.AddText(nullptr, 0, {at.x + em(1.5F), at.y}, colour::text, entry.name.c_str(), nullptr, 0, &clip);
            const std::string size = entry.folder ? "" : file_size_text(entry.bytes);
            draw.AddText({right - ImGui::CalcTextSize(size.c_str()).x, at.y}, colour::muted, size.c_str());
        }
    }
    if (clicked == nullptr) return false;
    const bool twice = ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
    const bool saving = options_.purpose == FileDialogOptions::Purpose::save;
    if (!clicked->folder || !saving) name_ = clicked->name;
    if (clicked->folder && twice) {
        if (!saving) name_.clear();
        enter(folder_ / clicked->name);
        return false;
    }
    return twice;
}

}  // namespace wf::ui
