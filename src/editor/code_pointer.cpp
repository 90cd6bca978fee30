#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "editor/code_editor.hpp"
#include "editor/code_painter.hpp"
#include "editor/text_commands.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

int line_under_pointer(const CodeLayout& layout) {
    return static_cast<int>(layout.rows.all()[layout.row_at(ImGui::GetMousePos().y)].line) + 1;
}

bool pointer_in_margin(const CodeLayout& layout) {
    return ImGui::GetMousePos().x < layout.origin.x + layout.margin - layout.cell.x / 2;
}

/// The link under the pointer, or in the margin the first of that line.
std::optional<std::size_t> link_under_pointer(const CodeLayout& layout, const EditorOptions& options) {
    const std::optional<std::size_t> at = layout.character_at(ImGui::GetMousePos());
    const bool beside_text = ImGui::GetMousePos().y < layout.origin.y + layout.row_top(layout.rows.all().size());
    const auto found = std::ranges::find_if(options.links, [&](const EditorLink& link) {
        if (!pointer_in_margin(layout)) return at && *at >= link.span.begin && *at < link.span.end;
        return beside_text && static_cast<int>(layout.model.line_of(link.span.begin)) + 1 == line_under_pointer(layout);
    });
    if (found == options.links.end()) return std::nullopt;
    return static_cast<std::size_t>(found - options.links.begin());
}

/// What there is to say about the place under the pointer.
std::string hover_text(CodeLayout& layout, const EditorOptions& options) {
    const int line = line_under_pointer(layout);
    const bool in_margin = pointer_in_margin(layout);
    const std::optional<std::size_t> at = layout.character_at(ImGui::GetMousePos());
    std::vector<std::string> parts;
    for (const Diagnostic& diagnostic : options.diagnostics) {
        if (diagnostic.line != line) continue;
        const TextSpan span = marked_span(layout.model, diagnostic);
        const bool has_note = std::ranges::count(layout.notes, diagnostic, &LineNote::diagnostic) > 0;
        if (in_margin || (!has_note && at && *at >= span.begin && *at < span.end)) {
            parts.push_back(diagnostic.message + (diagnostic.fix.empty() ? "" : "\n" + diagnostic.fix));
        }
    }
    const EditorMarks* const marks = options.marks;
    if (marks != nullptr && marks->values.contains(line) && !at) parts.push_back(marks->values.at(line));
    if (const auto link = link_under_pointer(layout, options)) {
        parts.push_back(options.links[*link].tooltip);
    } else if (at) {
        const KnownName* name =
            find_name(options.names, layout.model.text(name_at(layout.model, layout.highlighter, *at)));
        if (name != nullptr) parts.push_back(name->signature() + "\n" + name->help);
    }
    if (marks != nullptr && in_margin && options.sets_stop_line) {
        if (marks->margin.contains(line)) parts.push_back(marks->margin.at(line).tooltip);
        parts.emplace_back(marks->breakpoint == line ? "Click to stop here no longer."
                                                     : "Click to stop here when stepping a warp.");
    }
    return fmt::format("{}", fmt::join(parts, "\n\n"));
}

}  // namespace

std::optional<DraggedNumber> CodeEditor::number_under_pointer() {
    const std::optional<std::size_t> at = layout_.character_at(ImGui::GetMousePos());
    return at ? DraggedNumber::at(model(), layout_.highlighter, *at) : std::nullopt;
}

void CodeEditor::read_pointer(const EditorOptions& options, EditorEvents& events) {
    // One item covers what is in sight. The number's handle lies over it.
    const ImRect area = ImGui::GetCurrentWindow()->InnerRect;
    ImGui::SetCursorScreenPos(area.Min);
    if (picked_number_) ImGui::SetNextItemAllowOverlap();
    const ImVec2 content_end = ImGui::GetCurrentWindow()->DC.CursorMaxPos;
    ImGui::InvisibleButton("area", {std::max(area.GetWidth(), 1.0F), std::max(area.GetHeight(), 1.0F)});
    ImGui::GetCurrentWindow()->DC.CursorMaxPos = content_end;

    if (ImGui::IsItemActivated() && ImGui::IsMouseDown(ImGuiMouseButton_Left)) press(options, events);
    if (drag_) drag();
    if (ImGui::IsItemHovered() && !drag_) {
        const bool is_number = !options.read_only && number_under_pointer();
        const ImGuiIO& io = ImGui::GetIO();
        if (link_under_pointer(layout_, options)) {
            ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        } else if (!pointer_in_margin(layout_)) {
            ImGui::SetMouseCursor(is_number && (io.KeyCtrl || io.KeyAlt) ? ImGuiMouseCursor_ResizeEW
                                                                         : ImGuiMouseCursor_TextInput);
        }
        if (const std::string words = hover_text(layout_, options); !words.empty()) tooltip(words);
        if (ImGui::IsMouseClicked(ImGuiMouseButton_Right)) {
            const std::size_t at = layout_.offset_at(io.MousePos);
            const TextSpan span = model().selection().span();
            if (at < span.begin || at > span.end) model().select(Selection::at(at));
            picked_number_ = is_number ? number_under_pointer() : std::nullopt;
            ImGui::SetWindowFocus();
            ImGui::OpenPopup("menu");
        }
    }
    context_menu(options, events);
}

void CodeEditor::press(const EditorOptions& options, EditorEvents& events) {
    const ImGuiIO& io = ImGui::GetIO();
    const bool in_margin = pointer_in_margin(layout_);
    goal_column_.reset();
    picked_number_.reset();
    const int clicks = ImGui::GetMouseClickedCount(ImGuiMouseButton_Left);
    if (in_margin || (clicks == 1 && !io.KeyShift)) events.link_clicked = link_under_pointer(layout_, options);
    if (in_margin && events.link_clicked) return;
    if (in_margin && options.marks != nullptr && options.sets_stop_line) {
        const int line = line_under_pointer(layout_);
        options.marks->breakpoint = options.marks->breakpoint == line ? std::nullopt : std::optional(line);
        return;
    }
    const std::optional<DraggedNumber> number = options.read_only ? std::nullopt : number_under_pointer();
    const std::size_t at = layout_.offset_at(io.MousePos);
    if (number && (io.KeyCtrl || io.KeyAlt)) {
        drag_ = {Drag::Kind::number, number->span(), number};
    } else if (in_margin || clicks >= 3) {
        drag_ = {Drag::Kind::lines, {model().line_at(at).begin, model().next(model().line_at(at).end)}};
    } else if (clicks == 2) {
        const TextSpan word = word_at(model(), layout_.character_at(io.MousePos).value_or(at));
        drag_ = {Drag::Kind::words, number ? number->span() : word};
    } else {
        const std::size_t anchor = io.KeyShift ? model().selection().anchor : at;
        drag_ = {Drag::Kind::characters, {anchor, anchor}, number};
    }
}

void CodeEditor::drag() {
    const ImGuiIO& io = ImGui::GetIO();
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
        // A plain click on a number, or a drag of one, leaves its handle showing.
        if (drag_->number && model().selection().empty()) {
            const std::size_t last = drag_->kind == Drag::Kind::number ? drag_->origin.end : drag_->number->span().end;
            picked_number_ = DraggedNumber::at(model(), layout_.highlighter, last - 1);
        }
        model().end_undo_step();
        drag_.reset();
        return;
    }
    if (!ImGui::IsMousePosValid()) return;
    TextSpan& origin = drag_->origin;
    if (drag_->kind == Drag::Kind::number) {
        const float distance = io.MousePos.x - io.MouseClickedPos[ImGuiMouseButton_Left].x;
        const std::string number =
            drag_->number->stepped(static_cast<int>(distance / em(drag_->number->ems_per_step())));
        if (origin.end > text().size()) return;  // The text was replaced from outside.
        model().replace(origin, number, Selection::at(origin.begin + number.size()), TextModel::Change::dragging);
        origin.end = origin.begin + number.size();
        ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
        return;
    }
    const std::size_t at = layout_.offset_at(io.MousePos);
    TextSpan reached{at, at};
    if (drag_->kind == Drag::Kind::words && (at < origin.begin || at > origin.end)) reached = word_at(model(), at);
    if (drag_->kind == Drag::Kind::lines) reached = {model().line_at(at).begin, model().next(model().line_at(at).end)};
    model().select(reached.begin < origin.begin ? Selection{origin.end, reached.begin}
                                                : Selection{origin.begin, std::max(origin.end, reached.end)});
    const float top = ImGui::GetWindowPos().y;
    const float beyond = io.MousePos.y - std::clamp(io.MousePos.y, top, top + ImGui::GetWindowHeight());
    if (beyond != 0)
        ImGui::SetScrollY(std::max(0.0F, ImGui::GetScrollY() + beyond * 15 * std::min(io.DeltaTime, 0.1F)));
}

void CodeEditor::number_handle(const EditorOptions& options, EditorEvents& events) {
    const bool dragging = dragging_number();
    if (!picked_number_ || ImGui::IsPopupOpen("menu")) return;
    const TextSpan span = picked_number_->span();
    if (!dragging && DraggedNumber::at(model(), layout_.highlighter, span.end - 1) != picked_number_) {
        picked_number_.reset();
        return;
    }
    const ImVec2 corner = layout_.position(span.begin);
    if (!ImGui::IsRectVisible(corner, {corner.x + 1, corner.y + layout_.cell.y})) return;

    // A window of its own, as it may lie outside the editor.
    const bool in_editor = focused_;
    ImGui::SetNextWindowPos({corner.x - em(0.3F), corner.y + layout_.cell.y + 1});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.2F), em(0.2F)});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {em(0.2F), 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, ImGui::GetStyle().FrameRounding);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowMinSize, {1, 1});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    ImGui::Begin("##number handle", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoSavedSettings | ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoNav);
    ImGui::PopStyleVar(3);
    ImGui::BringWindowToDisplayFront(ImGui::GetCurrentWindow());
    const bool in_handle = ImGui::IsWindowFocused();
    button("◂ Drag ▸##number/drag",
           dragging ? "" : "Drag sideways to change it. Ctrl+drag on any number does the same.");
    if (ImGui::IsItemHovered()) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
    if (ImGui::IsItemActivated()) drag_ = {Drag::Kind::number, span, picked_number_};
    if (ImGui::IsItemDeactivated()) focus();
    if (options.offers_sliders && !picked_number_->in_directive()) {
        ImGui::SameLine();
        if (button("Make a slider##number/slider", "Puts a named control in this number's place.")) {
            events.slider_wanted = span.end - 1;
            picked_number_.reset();
            focus();
        }
    }
    ImGui::End();
    ImGui::PopStyleVar(2);
    if (!in_editor && !in_handle && !wants_focus_) picked_number_.reset();
}

void CodeEditor::context_menu(const EditorOptions& options, EditorEvents& events) {
    if (!ImGui::BeginPopup("menu")) return;
    const bool writable = !options.read_only;
    if (picked_number_ && options.offers_sliders && !picked_number_->in_directive()) {
        if (menu_item("Make a slider")) events.slider_wanted = picked_number_->span().end - 1;
        ImGui::Separator();
    }
    if (writable) {
        if (menu_item("Undo", "Ctrl+Z", false, model().can_undo())) model().undo();
        if (menu_item("Redo", "Ctrl+Y", false, model().can_redo())) model().redo();
        ImGui::Separator();
        if (menu_item("Cut", "Ctrl+X")) copy(true);
    }
    if (menu_item("Copy", "Ctrl+C")) copy(false);
    if (writable && menu_item("Paste", "Ctrl+V")) paste();
    if (menu_item("Select all", "Ctrl+A")) model().select({text().size(), 0});
    ImGui::Separator();
    if (menu_item("Find", "Ctrl+F")) open_find();
    if (writable && menu_item("Comment or uncomment", "Ctrl+/")) toggle_comment(model());
    if (ImGui::IsKeyPressed(ImGuiKey_Escape, false)) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
}

}  // namespace wf::ui
