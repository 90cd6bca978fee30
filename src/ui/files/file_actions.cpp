#include "ui/files/file_actions.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "export/png.hpp"
#include "picture/image.hpp"
#include "studio/export/embedded_scene.hpp"
#include "studio/files/folders.hpp"
#include "studio/files/new_scenes.hpp"
#include "studio/files/recents.hpp"
#include "studio/studio.hpp"
#include "ui/files/file_notices.hpp"
#include "ui/keys.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

constexpr const char* unsaved_question = "Save your changes?";

std::filesystem::path recents_list() { return studio::state_folder() / "recent.json"; }

bool is_plain_picture(const std::filesystem::path& path) {
    const std::string extension = lowercase(path.extension().string());
    if (extension == ".png") return !output::read_png_scene(path);
    return std::ranges::count(image_extensions(), extension) > 0;
}

std::string clipboard_text() {
    const char* const text = ImGui::GetClipboardText();
    return text == nullptr ? "" : text;
}

}  // namespace

FileActions::FileActions(studio::Studio& studio, WindowState& state, CommandQueue& commands, studio::SceneFile& file,
                         studio::Recovery& recovery)
    : studio_(studio), state_(state), commands_(commands), file_(file), recovery_(recovery) {}

const scene::Scene* FileActions::scene() const {
    return studio_.live.program() ? &studio_.live.program()->scene : nullptr;
}

void FileActions::update() {
    attempt([&] { sync_with_document(); });
    attempt([&] { read_keys(); });
    draw_question();
    if (drafts_) {
        if (const auto chosen = drafts_dialog(drafts_, recovery_)) {
            leave([this, chosen] { recovery_.restore(*chosen); });
            state_.code_open = state_.code_open || chosen->draft.has_code();
        }
    }
    const bool was_open = dialog_.is_open();
    if (const auto path = dialog_.draw()) {
        attempt([&] {
            if (asking_ == Asking::scene) open_path(*path);
            if (asking_ == Asking::save_name) save_to(*path);
            if (asking_ == Asking::picture) use_picture(*path);
        });
    }
    if (was_open && !dialog_.is_open() && asking_ == Asking::save_name) waiting_ = nullptr;
}

void FileActions::sync_with_document() {
    const scene::Source& source = studio_.document.source();
    if (const auto left = recovery_.update(); left && left->has_code()) {
        toast(fmt::format("Your edits of {} are kept under File, Unsaved work.", short_name(left->source)));
    }
    switch (file_.update(scene())) {
    case studio::SceneFile::News::reloaded: toast("Reloaded " + short_name(source)); break;
    case studio::SceneFile::News::dependency_changed:
        toast("Rebuilding, as a file that the scene uses has changed");
        break;
    case studio::SceneFile::News::missing:
        toast(fmt::format("{} is gone from its folder. Save to put it back.", short_name(source)), Severity::warning);
        break;
    case studio::SceneFile::News::conflict:
    case studio::SceneFile::News::none: break;
    }
    if (std::exchange(listed_path_, source.path) != source.path && !source.path.empty()) {
        studio::add_recent(recents_list(), source.path);
    }
}

void FileActions::read_keys() {
    if (pressed(ImGuiMod_Ctrl | ImGuiKey_N)) start(scene::Kind::kernel);
    if (pressed(ImGuiMod_Ctrl | ImGuiKey_O)) choose_scene();
    if (pressed(ImGuiMod_Ctrl | ImGuiKey_S)) save();
    if (pressed(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_S)) save_as();
    const bool pastes = pressed(ImGuiMod_Ctrl | ImGuiKey_V) && !ImGui::GetIO().WantTextInput;
    if (pastes || pressed(ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_V)) open_pasted(clipboard_text());
}

void FileActions::menu() {
    const auto item = [](const char* label, const char* keys, const std::function<void()>& action) {
        if (menu_item(label, keys)) attempt(action);
    };
    if (begin_menu("New")) {
        item("Formula##New formula", nullptr, [&] { start(scene::Kind::formula); });
        item("Field##New field", nullptr, [&] { start(scene::Kind::field); });
        item("Kernel##New kernel", "Ctrl+N", [&] { start(scene::Kind::kernel); });
        item("From the clipboard", "Ctrl+Shift+V", [&] { open_pasted(clipboard_text()); });
        ImGui::EndMenu();
    }
    item("Open…", "Ctrl+O", [&] { choose_scene(); });
    if (begin_menu("Open recent")) {
        const std::vector<std::filesystem::path> recents = studio::read_recents(recents_list());
        if (recents.empty()) text("Nothing yet", colour::muted);
        for (const std::filesystem::path& path : recents) {
            ImGui::PushID(path.c_str());
            item(path.filename().c_str(), path.parent_path().filename().c_str(), [&] { open_path(path); });
            tooltip(path.string());
            ImGui::PopID();
        }
        ImGui::EndMenu();
    }
    item("Unsaved work…", nullptr, [&] { drafts_ = recovery_.drafts(); });
    item("Input picture…", nullptr, [&] { choose_picture(); });
    ImGui::Separator();
    item("Save", "Ctrl+S", [&] { save(); });
    item("Save as…", "Ctrl+Shift+S", [&] { save_as(); });
}

void FileActions::leave(std::function<void()> go) {
    waiting_ = std::move(go);
    closing_ = false;
    must_ask_ = file_.has_path() && file_.text_modified() && !state_.presenting;
    if (!must_ask_) run_waiting();
}

void FileActions::run_waiting() {
    if (!waiting_) return;
    attempt(std::exchange(waiting_, nullptr));
    // At once, so that a scene which must be held is never started.
    attempt([&] { sync_with_document(); });
}

bool FileActions::may_close() {
    if (!file_.text_modified() || studio_.document.source().is_formula) return true;
    waiting_ = [this] { commands_.send(command::ContinueClosing{}); };
    must_ask_ = true;
    closing_ = true;
    return false;
}

void FileActions::draw_question() {
    if (std::exchange(must_ask_, false)) ImGui::OpenPopup(unsaved_question);
    if (!begin_dialog(unsaved_question, 31)) return;
    paragraph(fmt::format("{} has edits that are not saved.", short_name(studio_.document.source())));
    ImGui::Spacing();
    const bool saves =
        button("Save##unsaved/save", {}, Look::primary, em(5)) || ImGui::IsKeyPressed(ImGuiKey_Enter, false);
    ImGui::SameLine();
    const bool keeps = button("Keep for later##unsaved/keep",
                              closing_ ? "Nothing is saved now. The next start offers the edits back."
                                       : "The file stays as it is. Find the edits under File, Unsaved work.");
    ImGui::SameLine();
    const bool discards = button("Discard##unsaved/discard");
    ImGui::SameLine();
    const bool cancels =
        button("Cancel##unsaved/cancel", {}, Look::quiet) || ImGui::IsKeyPressed(ImGuiKey_Escape, false);
    if (saves || keeps || discards || cancels) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();

    if (saves && !attempt([&] { save(); })) waiting_ = nullptr;
    const studio::DraftCause cause = closing_ ? studio::DraftCause::interrupted : studio::DraftCause::set_aside;
    if ((keeps || discards) && attempt([&] { recovery_.leave(keeps ? std::optional(cause) : std::nullopt); }))
        run_waiting();
    if (keeps || discards || cancels) waiting_ = nullptr;
}

void FileActions::open(studio::Opening opening) {
    leave([this, opening = std::move(opening)] {
        studio_.document.open(opening);
        studio_.clock.set_playing(opening.time == Time());
        if (!opening.source.is_formula && !state_.presenting) state_.code_open = true;
    });
}

void FileActions::start(scene::Kind kind) {
    leave([this, kind] {
        studio_.document.open({.source = studio::starter_source(kind)});
        studio_.clock.set_playing(true);
        // What is typed next is code, and must not be taken for the window's single keys.
        if (kind != scene::Kind::formula) commands_.send(command::GoToLine{1});
    });
}

void FileActions::open_path(const std::filesystem::path& path) {
    if (is_plain_picture(path)) return use_picture(path);
    studio::Opening opening = studio::open_scene(path.string());  // Now, so that a bad file leaves this scene alone.
    if (opening.source.path.empty()) {
        attempt([&] { studio::add_recent(recents_list(), path); });
        return open(std::move(opening));
    }
    leave([this, path] {  // Again, as the answer may have been to save this very file.
        studio_.document.open(studio::open_scene(path.string()));
        studio_.clock.set_playing(true);
        state_.code_open = state_.code_open || !state_.presenting;
    });
}

void FileActions::open_pasted(std::string_view text) {
    std::error_code ignored;
    const std::filesystem::path path(trim(text.substr(0, 4096)));
    if (path.is_absolute() && std::filesystem::is_regular_file(path, ignored)) return open_path(path);
    // It starts empty, so that the pasted text counts as unsaved work.
    leave([this, source = studio::pasted_source(text)] {
        studio_.document.open({.source = {.name = source.name, .is_formula = source.is_formula}});
        sync_with_document();
        studio_.document.edit(source);
        studio_.clock.set_playing(true);
        if (!source.is_formula) state_.code_open = true;
    });
}

void FileActions::choose_scene() {
    asking_ = Asking::scene;
    dialog_.open({FileDialogOptions::Purpose::open,
                  "Open a scene",
                  {".cu", ".cuh", ".png"},
                  studio_.document.source().path.parent_path()});
}

void FileActions::choose_picture() {
    asking_ = Asking::picture;
    dialog_.open({FileDialogOptions::Purpose::open, "Choose the input picture", image_extensions(),
                  studio_.document.settings.image.parent_path()});
}

void FileActions::use_picture(const std::filesystem::path& path) {
    read_image(path);  // Throws before the running scene is given a picture that it cannot have.
    studio_.document.settings.image = path;
    if (scene() != nullptr && !scene()->uses_image) {
        toast(fmt::format("This scene takes no picture. To read {}, give its kernel an argument const uchar4* input, "
                          "or choose a filter in the gallery.",
                          path.filename().string()),
              Severity::warning);
    }
}

void FileActions::save() { file_.has_path() ? save_to(studio_.document.source().path) : save_as(); }

void FileActions::save_as() {
    const scene::Source& source = studio_.document.source();
    asking_ = Asking::save_name;
    dialog_.open({FileDialogOptions::Purpose::save,
                  "Save the scene",
                  {".cu"},
                  file_.has_path() ? source.path : std::filesystem::path(short_name(source)).replace_extension(".cu")});
}

void FileActions::save_to(const std::filesystem::path& path) {
    const scene::Settings& settings = studio_.document.settings;
    const bool overrides_launch =
        scene() != nullptr && scene()->own_launch && (settings.size || settings.block || !settings.grid.empty());
    const std::string name = path.filename().string();
    if (!file_.save(std::filesystem::path(path), scene())) {
        toast(fmt::format("Saved the text of {}. Sliders and settings can be written once its error is fixed.", name),
              Severity::warning);
    } else if (overrides_launch) {
        toast(
            fmt::format("Saved {}, without the size, block and grid. To keep those, edit its own <<<>>> launch.", name),
            Severity::warning);
    } else {
        toast("Saved " + name);
    }
    sync_with_document();
    run_waiting();
}

}  // namespace wf::ui
