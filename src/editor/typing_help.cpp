#include "editor/typing_help.hpp"

#include <imgui_internal.h>

#include <algorithm>

#include "core/text.hpp"
#include "widgets/labels.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

constexpr std::size_t shown_choices = 7;

/// The parameter that the caret is at stands out. Returns the width.
float draw_signature(ImVec2 at, const NameHelp& help) {
    const float left = at.x;
    const auto part = [&](std::string_view words, ImU32 tint) {
        ImGui::GetWindowDrawList()->AddText(at, tint, words.data(), words.data() + words.size());
        at.x += width_of(words);
    };
    part(help.name->name, colour::text);
    if (!help.name->parameters) return at.x - left;
    part("(", colour::muted);
    std::size_t index = 0;
    for (const std::string_view parameter : split(*help.name->parameters, ", ")) {
        if (index > 0) part(", ", colour::muted);
        part(parameter, help.argument == index++ ? colour::accent : colour::muted);
    }
    part(")", colour::muted);
    return at.x - left;
}

/// In one line where the window is wide enough, and else with the words under the signature. Returns its height.
float draw_help_line(const NameHelp& help) {
    const ImRect area = ImGui::GetCurrentWindow()->InnerRect;
    const ImVec2 padding(em(0.6F), em(0.25F));
    const float room = std::max(area.GetWidth() - 2 * padding.x, em(4));
    const char* const words = help.name->help.c_str();
    const Font words_font(Face::regular, 0.9F);
    const float line = ImGui::GetTextLineHeight();
    const float indent = [&] {
        const Font font(Face::mono, 0.9F);
        return width_of(help.name->signature()) + em(0.7F);
    }();
    const bool beside = indent + width_of(words) <= room;
    const float height = line + (beside ? 0 : ImGui::CalcTextSize(words, nullptr, false, room).y) + 2 * padding.y;

    const ImVec2 corner(area.Min.x, area.Max.y - height);
    const ImVec2 at(corner.x + padding.x, corner.y + padding.y);
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    draw.AddRectFilled(corner, area.Max, colour::raised);
    draw.AddText(nullptr, 0, beside ? ImVec2(at.x + indent, at.y) : ImVec2(at.x, at.y + line), colour::muted, words,
                 nullptr, room);
    const Font font(Face::mono, 0.9F);
    draw_signature({at.x, at.y + (line - ImGui::GetTextLineHeight()) / 2}, help);
    landmark_at("name help", corner, {area.GetWidth(), height}, help.name->signature() + " " + help.name->help);
    return height;
}

}  // namespace

void TypingHelp::offer(CodeLayout& layout, KnownNames names, bool asked) {
    close();
    const TextModel& model = layout.model;
    const std::size_t caret = model.selection().caret;
    const TextSpan name = name_at(model, layout.highlighter, caret - 1);
    typed_ = {name.empty() ? caret : name.begin, caret};
    const bool within_name = !name.empty() && name.end > caret;
    if (!model.selection().empty() || within_name) return;
    if (!asked && (typed_.size() < 2 || find_name(names, model.text(typed_)) != nullptr)) return;
    choices_ = completions(names, model.text(typed_));
    revision_ = model.revision();
    chosen_ = 0;
    moved_ = false;
}

void TypingHelp::move(int by) {
    const auto count = std::ssize(choices_);
    chosen_ = static_cast<std::size_t>((static_cast<std::ptrdiff_t>(chosen_) + by + count) % count);
    moved_ = true;
}

void TypingHelp::accept(TextModel& model) {
    if (model.revision() == revision_) complete(model, typed_, choices_[chosen_]);
    close();
}

bool TypingHelp::draw(CodeLayout& layout, KnownNames names) {
    if (layout.model.revision() != revision_ || layout.model.selection() != Selection::at(typed_.end)) close();
    covered_height_ = 0;
    if (is_open()) return draw_list(layout);
    if (const auto help = help_at_caret(layout.model, layout.highlighter, names))
        covered_height_ = draw_help_line(*help);
    return false;
}

bool TypingHelp::draw_list(CodeLayout& layout) {
    const ImVec2 word = layout.position(typed_.begin);
    if (!ImGui::IsRectVisible(word, {word.x + 1, word.y + layout.cell.y})) return false;
    const ImVec2 screen = ImGui::GetMainViewport()->Size;
    const ImVec2 padding(em(0.5F), em(0.3F));
    const float width = std::min(em(23), screen.x);
    const std::size_t rows = std::min(choices_.size(), shown_choices);
    const float row = em(1.4F);
    const KnownName chosen = choices_[chosen_];
    // Sized here, since a window that sizes itself is a frame late.
    const float height = [&] {
        const Font font(Face::regular, 0.9F);
        const float words = ImGui::CalcTextSize(chosen.help.c_str(), nullptr, false, width - 2 * padding.x).y;
        return static_cast<float>(rows) * row + words + 4 * padding.y;
    }();
    const float below = word.y + layout.cell.y + 1;
    const ImVec2 corner(std::clamp(word.x - padding.x, 0.0F, screen.x - width),
                        below + height <= screen.y ? below : word.y - height - 1);

    ImGui::SetNextWindowPos(corner);
    ImGui::SetNextWindowSize({width, height});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImVec2());
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, ImGui::GetStyle().FrameRounding);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowBorderSize, 1);
    ImGui::Begin("##completions", nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoSavedSettings |
                     ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoNav);
    ImGui::PopStyleVar(3);
    ImGui::BringWindowToDisplayFront(ImGui::GetCurrentWindow());
    ImDrawList& draw = *ImGui::GetWindowDrawList();
    const std::size_t first = std::min(chosen_ - std::min(chosen_, rows / 2), choices_.size() - rows);
    std::optional<std::size_t> clicked;
    float top = corner.y + padding.y;
    for (std::size_t index = first; index < first + rows; ++index, top += row) {
        const KnownName& choice = choices_[index];
        ImGui::SetCursorScreenPos({corner.x, top});
        ImGui::InvisibleButton(choice.name.c_str(), {width, row});
        if (ImGui::IsItemActivated()) clicked = index;
        landmark("completion/" + choice.name, index == chosen_ ? "on" : "off");
        if (index == chosen_ || ImGui::IsItemHovered()) {
            draw.AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                               colour::faded(colour::accent, index == chosen_ ? 0.22F : 0.1F));
        }
        const Font font(Face::mono);
        const ImVec2 at(corner.x + padding.x, top + (row - ImGui::GetTextLineHeight()) / 2);
        const float used = draw_signature(at, {&choice, std::nullopt});
        const float key = corner.x + width - padding.x - width_of("Tab");
        if (index == chosen_ && at.x + used < key) draw.AddText({key, at.y}, colour::accent, "Tab");
    }
    {
        const Font font(Face::regular, 0.9F);
        draw.AddLine({corner.x, top + padding.y}, {corner.x + width, top + padding.y}, colour::line);
        draw.AddText(nullptr, 0, {corner.x + padding.x, top + 2 * padding.y}, colour::muted, chosen.help.c_str(),
                     nullptr, width - 2 * padding.x);
    }
    landmark_at("name help", corner, {width, height}, chosen.signature() + " " + chosen.help);
    ImGui::End();
    if (!clicked) return false;
    chosen_ = *clicked;
    accept(layout.model);
    return true;
}

}  // namespace wf::ui
