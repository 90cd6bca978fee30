#include "ui/code/sheet_page.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/text.hpp"
#include "editor/text_commands.hpp"
#include "studio/files/new_scenes.hpp"
#include "studio/studio.hpp"
#include "ui/code/code_pane.hpp"
#include "ui/code/sheet_reference.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {

void SheetPage::select_all() {
    editor_.model().select({0, editor_.text().size()});
    editor_.focus();
}

void SheetPage::update(studio::Document& document) {
    if (std::exchange(revision_, document.revision()) != document.revision()) {
        const scene::Source& source = document.source();
        std::string formula = source.is_formula ? source.text : studio::formula_in_file(source);
        bare_ = source.is_formula;
        file_ = bare_ || formula.empty() ? "" : reader::with_unfinished_sheet(source.text, "");
        if (std::string unfinished = reader::unfinished_sheet(source.text); !file_.empty() && !unfinished.empty())
            formula = std::move(unfinished);
        const bool typed_here = std::exchange(starting_, false) && bare_;
        if (std::exchange(identity_, document.identity()) != document.identity() && !typed_here) {
            editor_ = CodeEditor(Language::formula, formula);
            unsent_ = false;
        } else if (!typed_here && trim(editor_.text()) != trim(formula)) {
            editor_.model().assign(formula);
        }
        unsent_ = unsent_ || (typed_here && editor_.text() != formula);
        read(document);
    }
    const std::string& alone = document.settings.alone;
    if (linked_alone_ != alone) read(document);
    // Its line may only be half typed, so it is given up once the sheet is sound without it.
    const bool gone = !has_formula() || (reading_.sound && std::ranges::none_of(links_, &EditorLink::on));
    if (alone.empty() || gone) document.show_alone({});
}

void SheetPage::read(const studio::Document& document) {
    reading_ = read_sheet(editor_.model());
    linked_alone_ = document.settings.alone;
    links_ = alone_links(reading_, editor_.text(), linked_alone_);
}

std::string SheetPage::drawn_line() const {
    const auto drawn = std::ranges::find_if(reading_.lines, &reader::SheetLine::drawn);
    if (drawn == reading_.lines.end()) return editor_.text();
    return editor_.text().substr(drawn->begin, drawn->end - drawn->begin);
}

void SheetPage::draw(studio::Studio& studio, FileActions& actions, CommandQueue& commands) {
    studio::Document& document = studio.document;
    EditorMarks marks;
    if (has_formula() && studio.live.program())
        marks.values = moved_controls(reading_, studio.live.program()->scene, document.settings);
    const EditorEvents events = editor_.draw("formula", {0, -footer_height_},
                                             {.offers_sliders = true,
                                              .hint = "A formula, such as sin(20 r - 4 t)",
                                              .diagnostics = reading_.diagnostics,
                                              .marks = &marks,
                                              .sets_stop_line = false,
                                              .names = reading_.names,
                                              .links = links_});
    if (events.link_clicked && *events.link_clicked < links_.size()) {
        const EditorLink& link = links_[*events.link_clicked];
        document.show_alone(link.on ? "" : link.name);
    }
    const std::uint64_t revision = editor_.model().revision();
    const auto make_slider = [&] {
        const reader::NewSlider slider = slider_at(scene::formula_source(editor_.text()), *events.slider_wanted);
        editor_.model().assign(slider.text);
        document.settings.values.erase(slider.name);
        commands.send(command::ShowTab{Tab::scene});
    };
    if (events.slider_wanted) attempt(make_slider);
    draw_footer();

    if (events.changed || editor_.model().revision() != revision) {
        unsent_ = true;
        read(document);
    }
    // A name that is half typed would show as a slider for a moment.
    const bool half_typed = unsent_ && editor_.busy() &&
                            (editor_.typing_help().is_open() || ends_unfinished_name(reading_, editor_.model()));
    if (unsent_ && !half_typed && !(editor_.dragging_number() && studio.live.building())) {
        unsent_ = false;
        attempt([&] { submit(document, actions); });
    }
}

void SheetPage::draw_footer() {
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.5F), em(0.25F)});
    ImGui::BeginChild("footer", {0, 0}, ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_AlwaysUseWindowPadding);
    ImGui::PopStyleVar();
    // The editor shows errors and warnings at their lines.
    const auto note = std::ranges::find(reading_.diagnostics, Severity::note, &Diagnostic::severity);
    if (note != reading_.diagnostics.end() && !editor_.busy()) {
        notice(note->severity, note->message + (note->fix.empty() ? "" : " " + note->fix));
        landmark("formula/message", note->message);
    }
    const auto adder = [&](const char* label, const char* help, reader::SheetLine::Kind kind) {
        if (button(label, help, Look::quiet)) {
            add_control_line(editor_.model(), kind);
            editor_.focus();
        }
        ImGui::SameLine(0, em(0.2F));
    };
    ImGui::BeginDisabled(is_empty());
    adder("+ Slider##formula/add slider",
          "Adds a line such as k = 1. Use its name in the lines below, and it gets a range that suits that use.",
          reader::SheetLine::Kind::slider);
    adder("+ Point##formula/add point",
          "Adds a point to drag on the picture. dist(p) is each pixel's distance from it.",
          reader::SheetLine::Kind::point);
    ImGui::EndDisabled();
    if (button("? Reference##formula/reference", "The lines, names and functions that a formula can use", Look::quiet))
        ImGui::OpenPopup(sheet_reference_popup);
    if (const std::string chosen = sheet_reference(); !chosen.empty()) {
        const std::size_t at = editor_.model().selection().span().begin;
        paste_text(editor_.model(), at > 0 && is_word_byte(editor_.text()[at - 1]) ? " " + chosen : chosen);
        editor_.focus();
    }
    ImGui::EndChild();
    footer_height_ = ImGui::GetItemRectSize().y;
}

void SheetPage::submit(studio::Document& document, FileActions& actions) {
    const std::string formula = editor_.text();
    if (studio::looks_like_cuda(formula) && formula.find('{') != std::string::npos) {  // Pasted in the wrong place.
        editor_.model().undo();
        read(document);
        return actions.open_pasted(formula);
    }
    if (bare_) {
        document.set_text(formula);
        revision_ = document.revision();
    } else if (!file_.empty()) {
        // The file is CUDA, which only a sound formula has.
        document.set_text(reading_.sound ? studio::with_formula(file_, formula)
                                         : reader::with_unfinished_sheet(document.source().text, formula));
        revision_ = document.revision();
    } else if (!formula.empty()) {
        starting_ = true;
        actions.open({.source = scene::formula_source(formula)});
    }
}

void SheetPage::draw_alone_notice(studio::Document& document, bool uniform) const {
    if (document.settings.alone.empty()) return;
    const auto line = std::ranges::find(reading_.lines, document.settings.alone, &reader::SheetLine::name);
    const std::string& shown =
        line == reading_.lines.end() || line->alone.empty() ? document.settings.alone : line->alone;
    ImGui::AlignTextToFramePadding();
    text(fmt::format("Showing {} alone{}", shown, uniform ? ": the same at every pixel" : ""), colour::accent);
    landmark("alone", shown);
    ImGui::SameLine();
    if (button("Show all##alone/end", "Draw the whole formula again")) document.show_alone({});
}

}  // namespace wf::ui
