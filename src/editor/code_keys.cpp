#include <imgui_internal.h>

#include <algorithm>

#include "editor/code_editor.hpp"
#include "editor/text_commands.hpp"

namespace wf::ui {
namespace {

/// The modifiers must match exactly, so AltGr, which some systems report as Ctrl and Alt, is never a command.
bool editor_key(ImGuiKeyChord chord) { return ImGui::Shortcut(chord, ImGuiInputFlags_Repeat); }

/// Each chord is asked for in every frame, as that is what keeps it routed here.
bool editor_key(ImGuiKeyChord chord, ImGuiKeyChord other) {
    const bool first = editor_key(chord);
    return editor_key(other) || first;
}

}  // namespace

void CodeEditor::read_keys(const EditorOptions& options) {
    // Alone, Alt would take the keyboard to the menus, and AltGr is an Alt key.
    for (const ImGuiKey alt : {ImGuiKey_LeftAlt, ImGuiKey_RightAlt}) ImGui::SetKeyOwner(alt, ImGui::GetID("alt"));
    if (drag_) return;
    const Selection selection = model().selection();
    const std::uint64_t revision = model().revision();

    if (!options.read_only) {
        read_characters(options);
        read_changes(options);
    }
    if (model().revision() != revision) goal_column_.reset();
    layout_.refresh();
    read_moves();
    if (editor_key(ImGuiMod_Ctrl | ImGuiKey_A)) model().select({text().size(), 0});
    if (editor_key(ImGuiMod_Ctrl | ImGuiKey_C, ImGuiMod_Ctrl | ImGuiKey_Insert)) copy(false);
    if (editor_key(ImGuiMod_Ctrl | ImGuiKey_F)) open_find();
    if (editor_key(ImGuiKey_F3)) find_.step(model(), false);
    if (editor_key(ImGuiMod_Shift | ImGuiKey_F3)) find_.step(model(), true);
    if (ImGui::Shortcut(ImGuiKey_Escape)) {
        if (!find_.is_open() && !picked_number_ && !help_.is_open()) ImGui::SetWindowFocus(nullptr);
        find_.close();
        help_.close();
        picked_number_.reset();
    }
    if (model().selection() != selection || model().revision() != revision) {
        scroll_ = Scroll::follow;
        picked_number_.reset();
    }
}

void CodeEditor::read_moves() {
    TextModel& text = model();
    const bool extend = ImGui::GetIO().KeyShift;
    const auto moves = [](ImGuiKeyChord chord) { return editor_key(chord, chord | ImGuiMod_Shift); };
    const auto caret = [&] { return text.selection().caret; };
    const auto move_to = [&](std::size_t offset) {
        text.select({extend ? text.selection().anchor : offset, offset});
        goal_column_.reset();
    };
    const bool collapses = !extend && !text.selection().empty();
    if (moves(ImGuiKey_LeftArrow)) move_to(collapses ? text.selection().span().begin : text.previous(caret()));
    if (moves(ImGuiKey_RightArrow)) move_to(collapses ? text.selection().span().end : text.next(caret()));
    if (moves(ImGuiMod_Ctrl | ImGuiKey_LeftArrow)) move_to(word_left(text, caret()));
    if (moves(ImGuiMod_Ctrl | ImGuiKey_RightArrow)) move_to(word_right(text, caret()));
    if (moves(ImGuiKey_Home)) {
        const TextSpan blanks = indentation_at(text, caret());
        move_to(caret() == blanks.end ? blanks.begin : blanks.end);
    }
    if (moves(ImGuiKey_End)) move_to(text.line_at(caret()).end);
    if (moves(ImGuiMod_Ctrl | ImGuiKey_Home)) move_to(0);
    if (moves(ImGuiMod_Ctrl | ImGuiKey_End)) move_to(text.text().size());

    const int page = std::max(1, static_cast<int>(ImGui::GetWindowHeight() / layout_.cell.y) - 1);
    for (const auto& [key, rows] : {std::pair(ImGuiKey_UpArrow, -1), std::pair(ImGuiKey_DownArrow, 1)}) {
        if (moves(key)) help_.is_open() && !extend ? help_.move(rows) : move_rows(rows, extend);
    }
    for (const auto& [key, rows] : {std::pair(ImGuiKey_PageUp, -page), std::pair(ImGuiKey_PageDown, page)}) {
        if (!moves(key)) continue;
        move_rows(rows, extend);
        ImGui::SetScrollY(std::max(0.0F, ImGui::GetScrollY() + static_cast<float>(rows) * layout_.cell.y));
    }
}

void CodeEditor::move_rows(int count, bool extend) {
    const Selection selection = model().selection();
    if (!goal_column_) goal_column_ = layout_.rows.column_of(model(), selection.caret);
    const std::ptrdiff_t row = static_cast<std::ptrdiff_t>(layout_.rows.row_of(selection.caret)) + count;
    std::size_t offset = row < 0 ? 0 : text().size();
    if (row >= 0 && row < std::ssize(layout_.rows.all())) {
        offset = layout_.rows.offset_at(model(), static_cast<std::size_t>(row), static_cast<float>(*goal_column_));
    }
    model().select({extend ? selection.anchor : offset, offset});
}

void CodeEditor::read_characters(const EditorOptions& options) {
    ImGuiIO& io = ImGui::GetIO();
    const std::uint64_t revision = model().revision();
    // X11 sends a space with Ctrl+Space.
    const bool asked = editor_key(ImGuiMod_Ctrl | ImGuiKey_Space);
    // Whatever the modifiers are now: the system sends no character for a command, and does for AltGr.
    for (const ImWchar character : io.InputQueueCharacters) {
        std::array<char, 5> bytes{};
        ImTextCharToUtf8(bytes.data(), character);
        if (character >= ' ' && character != 0x7F && !asked) type_text(model(), bytes.data());
    }
    io.InputQueueCharacters.resize(0);
    if (!asked && model().revision() == revision) return;
    layout_.refresh();
    help_.offer(layout_, options.names, asked);
}

void CodeEditor::read_changes(const EditorOptions& options) {
    TextModel& text = model();
    const auto caret = [&] { return text.selection().caret; };
    if (editor_key(ImGuiKey_Backspace, ImGuiMod_Shift | ImGuiKey_Backspace)) {
        erase_backwards(text);
        layout_.refresh();
        if (help_.is_open()) help_.offer(layout_, options.names, false);
    }
    if (editor_key(ImGuiKey_Delete)) erase_to(text, text.next(caret()));
    if (editor_key(ImGuiMod_Ctrl | ImGuiKey_Backspace)) erase_to(text, word_left(text, caret()));
    if (editor_key(ImGuiMod_Ctrl | ImGuiKey_Delete)) erase_to(text, word_right(text, caret()));
    if (editor_key(ImGuiMod_Ctrl | ImGuiKey_X, ImGuiMod_Shift | ImGuiKey_Delete)) copy(true);
    if (editor_key(ImGuiMod_Ctrl | ImGuiKey_V, ImGuiMod_Shift | ImGuiKey_Insert)) paste();
    if (editor_key(ImGuiMod_Ctrl | ImGuiKey_Z)) text.undo();
    if (editor_key(ImGuiMod_Ctrl | ImGuiKey_Y, ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_Z)) text.redo();
    const bool enter = editor_key(ImGuiKey_Enter, ImGuiKey_KeypadEnter);
    const bool accepts = enter && help_.is_open() && help_.moved();
    if (editor_key(ImGuiMod_Shift | ImGuiKey_Enter) || enter) accepts ? help_.accept(text) : break_line(text);
    if (editor_key(ImGuiKey_Tab)) help_.is_open() ? help_.accept(text) : indent(text);
    if (editor_key(ImGuiMod_Shift | ImGuiKey_Tab)) unindent(text);
    // Many layouts have no key of their own for the slash.
    if (editor_key(ImGuiMod_Ctrl | ImGuiKey_Slash, ImGuiMod_Ctrl | ImGuiKey_K)) toggle_comment(text);
    if (editor_key(ImGuiMod_Ctrl | ImGuiKey_D)) duplicate_lines(text);
    if (editor_key(ImGuiMod_Alt | ImGuiKey_UpArrow)) move_lines_up(text);
    if (editor_key(ImGuiMod_Alt | ImGuiKey_DownArrow)) move_lines_down(text);
}

void CodeEditor::copy(bool cut) {
    const TextSpan span = model().selection().empty() ? selected_lines(model()) : model().selection().span();
    ImGui::SetClipboardText(std::string(model().text(span)).c_str());
    if (cut) model().replace(span, "", Selection::at(span.begin));
}

void CodeEditor::paste() {
    const char* const clipboard = ImGui::GetClipboardText();
    if (clipboard == nullptr || *clipboard == '\0') return;
    paste_text(model(), clipboard);
}

}  // namespace wf::ui
