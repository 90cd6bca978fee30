#include "editor/code_editor.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cmath>

#include "editor/code_painter.hpp"
#include "editor/text_commands.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

constexpr double typing_pause_seconds = 0.6;
constexpr double recent_edit_seconds = 5;

float code_row_height(float scale) {
    const Font font(Face::mono, scale);
    return std::round(1.3F * ImGui::GetFontSize());
}

float code_padding() { return std::round(em(0.25F)); }

/// Takes the sizes from the current window and font.
void measure(CodeLayout& layout, const EditorOptions& options, bool focused) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    layout.origin = {corner.x, corner.y + code_padding()};
    layout.cell = {ImGui::GetFontBaked()->GetCharAdvance('0'), code_row_height(options.scale)};
    layout.width = ImGui::GetContentRegionAvail().x;
    const bool has_counts = options.marks != nullptr && !options.marks->margin.empty();
    // Counts come and go as edits break the code. Their room stays meanwhile, or the text would keep wrapping anew.
    layout.counts_width = has_counts || (focused && layout.counts_width > 0) ? 5.0F * layout.cell.x : 0;
    const auto digits = std::max<std::size_t>(2, std::to_string(layout.model.line_count()).size());
    const float cells = 2.7F + 0.9F * static_cast<float>(digits);
    layout.margin = std::round(cells * layout.cell.x + layout.counts_width);
    // The scroll bar's room is always left, or its coming and going would wrap the text anew.
    const float room = ImGui::GetWindowWidth() - ImGui::GetStyle().ScrollbarSize - layout.margin;
    layout.columns = static_cast<int>(room / layout.cell.x - 0.5F);
    layout.refresh();
}

}  // namespace

CodeEditor::CodeEditor(Language language, std::string text) : layout_(language, std::move(text)) { layout_.refresh(); }

void CodeEditor::go_to(int line) {
    const std::size_t index = std::clamp<std::size_t>(static_cast<std::size_t>(line), 1, model().line_count()) - 1;
    model().select(Selection::at(indentation_at(model(), model().line(index).begin).end));
    scroll_ = Scroll::centre;
}

void CodeEditor::read_from(int line) {
    go_to(line);
    scroll_ = Scroll::top;
}

bool CodeEditor::busy() const { return drag_ || ImGui::GetTime() - changed_at_ < typing_pause_seconds + 0.2; }

void CodeEditor::open_find() { find_.open(model()); }

EditorEvents CodeEditor::draw(const char* name, ImVec2 size, const EditorOptions& options) {
    EditorEvents events;
    const std::uint64_t revision = model().revision();
    ImGui::PushID(name);
    if (find_.is_open()) {
        const Selection before = model().selection();
        const float top = ImGui::GetCursorPosY();
        find_.draw(model(), options.read_only);
        if (size.y > 0) size.y -= ImGui::GetCursorPosY() - top;
        if (model().selection() != before) scroll_ = Scroll::centre;
        if (!find_.is_open()) focus();
    }
    if (std::exchange(wants_focus_, false)) ImGui::SetNextWindowFocus();
    ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::canvas);
    ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, 0);
    const bool visible =
        ImGui::BeginChild("text", size, ImGuiChildFlags_None, ImGuiWindowFlags_NoNavInputs | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    if (visible) draw_text_area(options, events);
    ImGui::EndChild();
    landmark(name, model().text(model().line_at(model().selection().caret)).substr(0, 200));
    for (const LineNote& note : layout_.notes) {
        landmark(fmt::format("{}/{}note {}", name, note.outdated ? "outdated " : "", note.diagnostic.line),
                 note.diagnostic.message);
    }
    if (options.marks != nullptr) {
        for (const auto& [line, values] : options.marks->values)
            landmark(fmt::format("{}/values {}", name, line), values);
    }
    for (const EditorLink& link : options.links) {
        if (link.span.end > text().size()) continue;
        landmark_at(fmt::format("{}/link {}", name, link.name), layout_.position(link.span.begin), layout_.cell,
                    link.on ? "on" : "off");
    }
    ImGui::PopID();
    events.changed = model().revision() != revision;
    return events;
}

void CodeEditor::draw_text_area(const EditorOptions& options, EditorEvents& events) {
    {
        const Font font(Face::mono, options.scale);
        measure(layout_, options, focused_);
    }
    const std::uint64_t revision = model().revision();
    read_pointer(options, events);
    layout_.refresh();
    focused_ = ImGui::IsWindowFocused();
    if (focused_) read_keys(options);
    focused_ = ImGui::IsWindowFocused();
    layout_.refresh();

    if (model().revision() != revision) changed_at_ = ImGui::GetTime();
    // Half-typed code is nearly always wrong, so a first note waits for a pause.
    const bool waits = std::ranges::all_of(layout_.notes, &LineNote::outdated) &&
                       (ImGui::GetTime() - changed_at_ <= typing_pause_seconds || help_.is_open());
    // A note that comes or goes above the caret must not move the line that is being typed.
    const std::size_t caret_row = layout_.rows.row_of(model().selection().caret);
    const float before = layout_.row_top(caret_row);
    const float height_before = layout_.row_top(caret_row + 1) - before;
    place_notes(layout_, waits ? std::span<const Diagnostic>() : options.diagnostics, options.outdated);
    place_values(layout_, options.marks);
    const float moved = layout_.row_top(caret_row) - before;
    if (moved != 0 && focused_ && ImGui::GetScrollY() > 0) ImGui::SetScrollY(ImGui::GetScrollY() + moved);
    // A note under the line that was just typed is brought into sight.
    if (focused_ && ImGui::GetTime() - changed_at_ < recent_edit_seconds && scroll_ == Scroll::stay &&
        layout_.row_top(caret_row + 1) - layout_.row_top(caret_row) > height_before + 1)
        scroll_ = Scroll::follow;
    scroll(options);
    {
        const Font font(Face::mono, options.scale);
        paint_code(layout_, {options.diagnostics, options.marks, find_.matches(model()), options.links, focused_});
        if (text().empty()) {
            const ImVec2 at = layout_.position(0);
            ImGui::GetWindowDrawList()->AddText({at.x + 2, at.y + (layout_.cell.y - ImGui::GetFontSize()) / 2},
                                                colour::faded(colour::muted, 0.7F), options.hint);
        }
    }
    if (focused_) {
        ImGuiPlatformImeData& input_method = ImGui::GetCurrentContext()->PlatformImeData;
        input_method.WantTextInput = true;
        input_method.WantVisible = !options.read_only;
        input_method.InputPos = layout_.position(model().selection().caret);
        input_method.InputLineHeight = layout_.cell.y;
    }
    number_handle(options, events);
    if (!focused_) {
        help_.close();
    } else if (!drag_ && !options.read_only) {
        const float covered = help_.covered_height();
        if (help_.draw(layout_, options.names)) focus();
        if (help_.covered_height() > covered) scroll_ = Scroll::follow;
        layout_.refresh();
    }
    const float spare = std::max(2 * layout_.cell.y, help_.covered_height());
    ImGui::SetCursorPos({0, 0});
    ImGui::Dummy({1, layout_.row_top(layout_.rows.all().size()) + 2 * code_padding() + spare});
}

void CodeEditor::scroll(const EditorOptions& options) {
    std::size_t row = layout_.rows.row_of(model().selection().caret);
    const int current = options.marks != nullptr ? options.marks->current_line.value_or(0) : 0;
    if (std::exchange(shown_current_line_, current) != current && current > 0) {
        row = layout_.rows.row_of(model().line(std::min<std::size_t>(current, model().line_count()) - 1).begin);
        scroll_ = Scroll::centre;
    }
    const Scroll how = std::exchange(scroll_, Scroll::stay);
    const float height = std::max(ImGui::GetWindowHeight() - help_.covered_height(), layout_.cell.y);
    const float top = layout_.row_top(row);
    const float bottom = std::min(layout_.row_top(row + 1) + 2 * code_padding(), top + height);
    const float now = ImGui::GetScrollY();
    if (how == Scroll::top) return ImGui::SetScrollY(top);
    if (how == Scroll::stay || (top >= now && bottom <= now + height)) return;
    ImGui::SetScrollY(how == Scroll::centre ? std::max(0.0F, (top + bottom - height) / 2)
                      : top < now           ? top
                                            : bottom - height);
}

}  // namespace wf::ui
