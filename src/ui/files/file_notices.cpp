#include "ui/files/file_notices.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <imgui_internal.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "core/text.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

/// A tinted box that holds a sentence and, under it, what can be done about it.
void question_box(const char* name, Severity severity, std::string_view words, const std::function<void()>& answers) {
    ImGui::PushStyleColor(ImGuiCol_ChildBg, colour::faded(colour::of(severity), 0.13F));
    ImGui::PushStyleVar(ImGuiStyleVar_ChildRounding, ImGui::GetStyle().FrameRounding);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.55F), em(0.45F)});
    ImGui::BeginChild(name, {0, 0}, ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_AlwaysUseWindowPadding);
    ImGui::PopStyleVar(2);
    ImGui::PopStyleColor();
    text(symbol(severity), colour::of(severity));
    ImGui::SameLine(em(1.8F));
    ImGui::BeginGroup();
    paragraph(words);
    landmark(name, words);
    attempt(answers);
    ImGui::EndGroup();
    ImGui::EndChild();
}

bool next_answer(const char* label, std::string_view help = {}, Look look = Look::plain) {
    same_line_if_fits(ImGui::CalcTextSize(label, nullptr, true).x + em(1.2F));
    return button(label, help, look);
}

std::string draft_age(double seconds) {
    constexpr std::array<std::pair<double, const char*>, 3> units{{{86400, "day"}, {3600, "hour"}, {60, "minute"}}};
    for (const auto& [length, unit] : units) {
        const auto count = static_cast<int>(seconds / length);
        if (count > 0) return fmt::format("{} {}{} ago", count, unit, count == 1 ? "" : "s");
    }
    return "just now";
}

/// The formula, the first line that was changed, or the sliders.
std::string draft_gist(const studio::Draft& draft) {
    const std::string& text = draft.source.text;
    if (draft.source.is_formula) return text;
    if (draft.has_code()) {
        const auto at = static_cast<std::size_t>(std::ranges::mismatch(text, draft.saved_text).in1 - text.begin());
        const std::size_t begin = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
        const std::string_view rest = trim(std::string_view(text).substr(begin, 200));
        return std::string(trim(rest.substr(0, rest.find('\n'))));
    }
    std::string gist;
    for (const auto& [name, value] : draft.settings.values) gist += fmt::format("{}={} ", name, value);
    return gist.empty() ? "Settings only" : gist;
}

}  // namespace

std::string short_name(const scene::Source& source) { return std::filesystem::path(source.name).filename(); }

void conflict_notice(const studio::Document& document, studio::SceneFile& file, const studio::Recovery& recovery) {
    if (!file.in_conflict()) return;
    const std::string words =
        fmt::format("Another program has changed {}, and you have unsaved edits here.", short_name(document.source()));
    question_box("conflict", Severity::warning, words, [&] {
        if (button("Load the file##conflict/theirs",
                   "Your edits are kept under File, Unsaved work. Undo also brings them back.")) {
            recovery.set_aside();
            file.take_theirs();
        }
        if (next_answer("Keep my edits##conflict/mine", "Saving will then replace the other program's version."))
            file.keep_mine();
    });
}

void held_notice(const studio::Document& document, studio::Recovery& recovery) {
    if (!document.held) return;
    question_box(
        "held", Severity::warning,
        "Warpfield ended suddenly while it was running this code, so it has not been started. You can edit it first.",
        [&] {
            if (button("Run it##held/run", {}, Look::primary)) recovery.release();
        });
}

void recovery_notice(studio::Recovery& recovery, bool& code_open, CommandQueue& commands) {
    if (!recovery.offer()) return;
    const studio::StoredDraft offer = *recovery.offer();
    const std::string words = fmt::format("There is unsaved work on {} from {}.",
                                          offer.draft.source.is_formula ? "a formula" : short_name(offer.draft.source),
                                          draft_age(offer.age_seconds));
    question_box("recovery", Severity::note, words, [&] {
        if (button("Restore##recovery/restore", draft_gist(offer.draft), Look::primary)) {
            commands.send(command::ChangeScene{[&recovery, &code_open, offer] {
                recovery.restore(offer);
                code_open = code_open || offer.draft.has_code();
            }});
        }
        if (next_answer("Not now##recovery/later", "It stays under File, Unsaved work.")) recovery.decline_offer();
        if (next_answer("Discard##recovery/discard", {}, Look::quiet)) recovery.discard(offer);
    });
}

void missing_constants_notice(std::span<const compile::MissingConstant> missing,
                              std::map<std::string, std::string>& typed, scene::Settings& settings) {
    if (missing.empty()) return;
    std::vector<std::string_view> names;
    for (const compile::MissingConstant& constant : missing) names.emplace_back(constant.name);
    const std::string words = fmt::format("The code uses {} but never defines {}.", fmt::join(names, ", "),
                                          missing.size() == 1 ? "it" : "them");
    question_box("missing", Severity::note, words, [&] {
        bool accepted = false;
        for (const compile::MissingConstant& constant : missing) {
            std::string& value = typed.try_emplace(constant.name, constant.suggestion).first->second;
            ImGui::AlignTextToFramePadding();
            text(constant.name + " =");
            ImGui::SameLine();
            ImGui::SetNextItemWidth(em(5));
            accepted |= ImGui::InputText(("##" + constant.name).c_str(), &value,
                                         ImGuiInputTextFlags_AutoSelectAll | ImGuiInputTextFlags_EnterReturnsTrue);
            landmark("missing/" + constant.name, value);
            same_line_if_fits(em(10));
        }
        if (button(missing.size() == 1 ? "Use this value##missing/use" : "Use these values##missing/use", {},
                   Look::primary) ||
            accepted) {
            for (const compile::MissingConstant& constant : missing)
                settings.constants[constant.name] = trim(typed[constant.name]);
        }
    });
}

std::optional<studio::StoredDraft> drafts_dialog(std::optional<std::vector<studio::StoredDraft>>& drafts,
                                                 studio::Recovery& recovery) {
    constexpr const char* title = "Unsaved work";
    if (ImGui::GetTopMostPopupModal() == nullptr) ImGui::OpenPopup(title);  // Never in place of another dialog.
    if (!begin_dialog(title, 38)) return std::nullopt;
    caption(drafts->empty() ? "There is none." : "What you left without saving, newest first.");
    std::optional<studio::StoredDraft> chosen;
    std::optional<std::ptrdiff_t> discarded;
    ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, ImGui::GetMainViewport()->Size.y - em(12)});
    ImGui::BeginChild("drafts", {0, 0}, ImGuiChildFlags_AutoResizeY);
    if (ImGui::BeginTable("drafts", 2, ImGuiTableFlags_BordersInnerH)) {
        ImGui::TableSetupColumn("what", ImGuiTableColumnFlags_WidthStretch);
        ImGui::TableSetupColumn("answers", ImGuiTableColumnFlags_WidthFixed);
        for (std::ptrdiff_t index = 0; index < std::ssize(*drafts); ++index) {
            const studio::StoredDraft& stored = (*drafts)[index];
            ImGui::TableNextColumn();
            text(short_name(stored.draft.source));
            tooltip(stored.draft.source.path.string());
            ImGui::SameLine();
            text(draft_age(stored.age_seconds), colour::muted);
            {
                const Font font(Face::mono, 0.95F);
                text(draft_gist(stored.draft), colour::muted);
            }
            ImGui::TableNextColumn();
            if (button(fmt::format("Restore##drafts/restore {}", index).c_str())) chosen = stored;
            ImGui::SameLine();
            if (button(fmt::format("Discard##drafts/discard {}", index).c_str(), {}, Look::quiet)) discarded = index;
        }
        ImGui::EndTable();
    }
    ImGui::EndChild();
    if (discarded) {
        recovery.discard((*drafts)[*discarded]);
        drafts->erase(drafts->begin() + *discarded);
    }
    if (button("Close##drafts/close") || chosen || ImGui::IsKeyPressed(ImGuiKey_Escape, false)) {
        ImGui::CloseCurrentPopup();
        drafts.reset();
    }
    ImGui::EndPopup();
    return chosen;
}

}  // namespace wf::ui
