#include "editor/find_bar.hpp"

#include <fmt/format.h>
#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "editor/text_commands.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {

void FindBar::open(const TextModel& model) {
    const std::string_view selected = model.text(model.selection().span());
    if (!selected.empty() && selected.find('\n') == std::string_view::npos) wanted_ = selected;
    matched_revision_.reset();
    open_ = wants_focus_ = true;
}

void FindBar::close() {
    open_ = false;
    matches_.clear();
}

const std::vector<TextSpan>& FindBar::matches(const TextModel& model) {
    if (open_ && matched_revision_ != model.revision()) {
        matches_ = find_all(model, wanted_);
        matched_revision_ = model.revision();
    }
    return matches_;
}

void FindBar::step(TextModel& model, bool backwards) {
    if (!open_) open(model);
    select_from(model, backwards ? model.selection().span().begin : model.selection().span().end, backwards);
}

void FindBar::select_from(TextModel& model, std::size_t offset, bool backwards) {
    const std::vector<TextSpan>& found = matches(model);
    if (found.empty()) return;
    const auto later = std::ranges::lower_bound(found, offset, {}, &TextSpan::begin) - found.begin();
    const TextSpan match = found[(static_cast<std::size_t>(later) + found.size() - (backwards ? 1 : 0)) % found.size()];
    model.select({match.begin, match.end});
}

void FindBar::draw(TextModel& model, bool read_only) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.4F), em(0.3F)});
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {em(0.2F), em(0.25F)});
    ImGui::BeginChild("find", {0, 0}, ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_AlwaysUseWindowPadding);
    const float square = ImGui::GetFrameHeight() + em(0.2F);
    if (std::exchange(wants_focus_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-((read_only ? 3.0F : 4.0F) * (square + em(0.2F))));
    // Escape would also empty the field, which F3 still needs.
    const bool escape = ImGui::IsWindowFocused() && ImGui::IsKeyPressed(ImGuiKey_Escape, false);
    std::string typed = wanted_;
    if (ImGui::InputTextWithHint("##wanted", "Find", &typed, ImGuiInputTextFlags_AutoSelectAll) && !escape) {
        wanted_ = typed;
        matched_revision_.reset();
        select_from(model, model.selection().span().begin, false);
    }
    const bool enter = ImGui::IsKeyPressed(ImGuiKey_Enter) || ImGui::IsKeyPressed(ImGuiKey_KeypadEnter);
    if (ImGui::IsItemFocused() && (enter || ImGui::IsKeyPressed(ImGuiKey_F3))) {
        step(model, ImGui::GetIO().KeyShift);
        wants_focus_ = enter;
    }

    const std::vector<TextSpan>& found = matches(model);
    const auto chosen = std::ranges::find(found, model.selection().span());
    const std::string tally = wanted_.empty() ? ""
                              : chosen == found.end()
                                  ? fmt::format("{} found", found.size())
                                  : fmt::format("{} of {}", chosen - found.begin() + 1, found.size());
    landmark("find", tally);
    const ImVec2 corner(ImGui::GetItemRectMax().x - ImGui::CalcTextSize(tally.c_str()).x - em(0.4F),
                        ImGui::GetItemRectMin().y + ImGui::GetStyle().FramePadding.y);
    ImGui::GetWindowDrawList()->AddText(corner, found.empty() ? colour::error : colour::muted, tally.c_str());

    const auto small_button = [&](const char* label, std::string_view help, Look look = Look::quiet) {
        ImGui::SameLine();
        return button(label, help, look, square);
    };
    if (small_button("↑##find/previous", "The match before (Shift+F3)")) step(model, true);
    if (small_button("↓##find/next", "The next match (F3)")) step(model, false);
    if (!read_only && small_button("⇄##find/replacing", "Replace", replacing_ ? Look::selected : Look::quiet)) {
        replacing_ = !replacing_;
    }
    if (small_button("✕##find/close", "Close (Esc)") || escape) close();
    if (replacing_ && !read_only) draw_replace(model);
    ImGui::EndChild();
    ImGui::PopStyleVar(2);
}

void FindBar::draw_replace(TextModel& model) {
    ImGui::SetNextItemWidth(-em(8));
    ImGui::InputTextWithHint("##replacement", "Replace with", &replacement_);
    landmark("find/replacement", replacement_);
    ImGui::SameLine();
    if (button("Replace##find/replace")) {
        if (std::ranges::count(matches(model), model.selection().span()) > 0) paste_text(model, replacement_);
        step(model, false);
    }
    ImGui::SameLine();
    if (button("All##find/all", "Replace every match", Look::plain, -1))
        replace_all(model, matches(model), replacement_);
}

}  // namespace wf::ui
