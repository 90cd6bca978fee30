#include "ui/inspect/finding_card.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <string>

#include "check/report_text.hpp"
#include "lexer/tokens.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

bool card_link(const std::string& label, std::string_view help, Look look = Look::selected) {
    same_line_if_fits(ImGui::CalcTextSize(label.c_str(), nullptr, true).x + em(1));
    ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, 0);
    const bool clicked = button(label.c_str(), help, look);
    ImGui::PopStyleVar();
    return clicked;
}

void line_link(std::string_view words, int line, const std::string& name, CommandQueue& commands) {
    if (card_link(fmt::format("{} {}##{}", words, line, name), "Show it in the code"))
        commands.send(command::GoToLine{line});
}

void apply_button(const inspect::Edit& edit, std::string_view source, const std::string& name, CommandQueue& commands) {
    std::string help = "This was tried on a copy: it compiles, and the finding is gone. Ctrl+Z undoes it.\n";
    for (const inspect::EditedLine& line : edit.lines) help += fmt::format("\nLine {}: {}", line.number, line.text);
    ImGui::BeginDisabled(source.empty());
    if (card_link("Apply fix##" + name, help, Look::primary)) {
        commands.send(command::ReplaceText{replaced(source, edit.replacements)});
        commands.send(command::GoToLine{edit.lines.front().number});
    }
    ImGui::EndDisabled();
}

/// As much of the message as fits in the rest of the line, if that is enough to read.
void message_start(const std::string& message) {
    const ImVec2 start(ImGui::GetItemRectMax().x + em(0.6F), ImGui::GetItemRectMin().y);
    const ImVec2 end(ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x, ImGui::GetItemRectMax().y);
    if (end.x - start.x < em(6)) return;
    const std::string_view first_line = std::string_view(message).substr(0, message.find('\n'));
    ImGui::PushStyleColor(ImGuiCol_Text, colour::muted);
    ImGui::RenderTextEllipsis(ImGui::GetWindowDrawList(), start, end, end.x, first_line.data(),
                              first_line.data() + first_line.size(), nullptr);
    ImGui::PopStyleColor();
}

void card_details(const inspect::Finding& finding, bool hides_fix, const std::string& name) {
    paragraph(finding.message);
    if (finding.fix.empty()) return;
    const std::string fix = hides_fix              ? "The fix comes with the lesson's hint."
                            : finding.may_be_meant ? finding.fix
                                                   : "Fix: " + finding.fix;
    paragraph(fix, hides_fix || finding.may_be_meant ? colour::muted : colour::good);
    landmark(name + "/fix", fix);
    if (!finding.edit || hides_fix) return;
    const Font font(Face::mono, 0.85F);
    for (const inspect::EditedLine& line : finding.edit->lines) {
        text(fmt::format("{:>3}", line.number), colour::muted);
        ImGui::SameLine();
        paragraph(line.text);
    }
}

void card_contents(const inspect::Finding& finding, const CardOptions& options, CommandQueue& commands) {
    const std::string name = fmt::format("finding/{}", to_string(finding.kind));
    const std::string count = check::count_text(finding);
    {
        const Font font(Face::medium, 0.92F);
        text(fmt::format("{} {}", symbol(finding.severity()), finding.headline()), colour::of(finding.severity()));
        landmark(name, fmt::format("{} {}", count, finding.message));
    }
    const Font font(Face::regular, 0.92F);
    if (!count.empty()) {
        same_line_if_fits(ImGui::CalcTextSize(count.c_str()).x);
        text(count, colour::muted);
    }
    const bool in_editor = finding.file.empty();
    if (finding.line != 0 && in_editor) line_link("line", finding.line, name + "/line", commands);
    if (!in_editor) caption(fmt::format("{}, line {}", finding.file, finding.line));
    if (options.open && in_editor && finding.fix_line != 0 && !options.hides_fix)
        line_link("fix on line", finding.fix_line, name + "/fix line", commands);
    if (options.open && options.follows && finding.thread &&
        card_link("Follow the thread##" + name + "/follow", "See what the thread that is named here did, line by line"))
        commands.send(command::FollowThread{*finding.thread});
    if (finding.edit && !options.hides_fix) apply_button(*finding.edit, options.source, name + "/apply", commands);
    if (options.open)
        card_details(finding, options.hides_fix, name);
    else
        message_start(finding.message);
}

}  // namespace

bool finding_card(const inspect::Finding& finding, const CardOptions& options, CommandQueue& commands) {
    const ImU32 signal = colour::of(finding.severity());
    ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::faded(signal, options.chosen ? 0.16F : 0.07F));
    ImGui::PushStyleColor(ImGuiCol_Border, colour::faded(signal, options.chosen ? 1 : 0.25F));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2(em(0.5F), em(0.25F)));
    ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, ImGui::GetStyle().FrameRounding);
    ImGui::PushStyleVarY(ImGuiStyleVar_ItemSpacing, em(0.2F));
    ImGui::BeginChild("card", {}, ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_Borders);
    card_contents(finding, options, commands);
    const bool pointed_at = ImGui::IsWindowHovered() && !ImGui::IsAnyItemHovered();
    if (pointed_at) ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    ImGui::EndChild();
    ImGui::PopStyleVar(3);
    ImGui::PopStyleColor(2);
    return pointed_at && ImGui::IsMouseClicked(ImGuiMouseButton_Left);
}

}  // namespace wf::ui
