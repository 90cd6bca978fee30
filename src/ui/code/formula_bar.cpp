#include "ui/code/formula_bar.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "editor/text_commands.hpp"
#include "reader/edit.hpp"
#include "reader/formula/formula.hpp"
#include "reader/formula/vocabulary.hpp"
#include "studio/files/new_scenes.hpp"
#include "studio/studio.hpp"
#include "ui/code/code_pane.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

/// A formula's column counts characters from its start, and the editor's counts bytes from a line's.
void place_in_bytes(Diagnostic& diagnostic, const TextModel& model) {
    std::size_t offset = 0;
    for (int column = 1; column < diagnostic.column; ++column) offset = model.next(offset);
    diagnostic.line = static_cast<int>(model.line_of(offset)) + 1;
    if (diagnostic.column > 0) diagnostic.column = static_cast<int>(offset - model.line_at(offset).begin) + 1;
}

}  // namespace

void FormulaBar::focus() {
    editor_.model().select({0, editor_.text().size()});
    editor_.focus();
}

void FormulaBar::draw(studio::Studio& studio, bool presenting, FileActions& actions, CommandQueue& commands) {
    studio::Document& document = studio.document;
    sync_with(document);
    // In a lesson it would look like the place for the answer, and over an array like the array's formula.
    const auto& program = studio.live.program() ? studio.live.program() : studio.live.shown().program;
    if ((document.self_keeping || (program && !program->scene.has_picture)) && !editor_.focused()) return;
    const bool is_formula = document.source().is_formula || !file_.empty();
    const bool wide = ImGui::GetContentRegionAvail().x > em(30);

    // As tall as the field.
    ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, em(0.5F));
    ImGui::AlignTextToFramePadding();
    ImGui::PopStyleVar();
    text("z =", is_formula ? colour::text : colour::muted);
    tooltip("A formula of x, y and t. Its value at each pixel is a height, shown through the colour map.");
    ImGui::SameLine();
    const float gap = ImGui::GetStyle().ItemSpacing.x;
    const float kernel_width = wide ? em(6.8F) : em(4);
    const float buttons = presenting ? 0 : em(1.8F) + gap + (is_formula ? kernel_width + gap : 0);
    const EditorEvents events =
        editor_.draw("formula", {-buttons, 0},
                     {.one_line = true,
                      .offers_sliders = true,
                      .hint = wide ? "Type a formula, such as sin(20 r - 4 t)" : "Type a formula",
                      .scale = 1.15F,
                      .diagnostics = diagnostics_});
    unsent_ = unsent_ || events.changed;
    if (unsent_ && !(editor_.dragging_number() && studio.live.building())) {
        unsent_ = false;
        attempt([&] { submit(document, actions); });
    }
    if (events.slider_wanted && attempt([&] { make_slider(*events.slider_wanted, document, actions); }))
        commands.send(command::ShowTab{Tab::scene});

    if (!presenting) {
        ImGui::PushStyleVarY(ImGuiStyleVar_FramePadding, em(0.5F));
        ImGui::SameLine();
        if (button("?##formula/reference", "The names and functions that a formula can use", Look::quiet, em(1.8F))) {
            ImGui::OpenPopup("reference");
        }
        draw_reference();
        if (is_formula) {
            ImGui::SameLine();
            if (button(wide ? "Show kernel" : "Kernel##Show kernel", "The CUDA that this formula becomes, and its PTX",
                       Look::plain, kernel_width)) {
                commands.send(command::ShowKernel{});
            }
        }
        ImGui::PopStyleVar();
    }
    // The window reports the document's own errors. A saved formula's file only takes a formula that has none.
    if (!diagnostics_.empty() && (!file_.empty() || diagnostics_.front().severity != Severity::error) &&
        !editor_.busy()) {
        const Diagnostic& first = diagnostics_.front();
        notice(first.severity, first.message + (first.fix.empty() ? "" : " " + first.fix));
        landmark("formula/message", first.message);
    }
}

void FormulaBar::sync_with(const studio::Document& document) {
    if (std::exchange(revision_, document.revision()) == document.revision()) return;
    const scene::Source& source = document.source();
    const std::string formula = source.is_formula ? source.text : studio::formula_in_file(source);
    file_ = source.is_formula || formula.empty() ? "" : source.text;
    const bool typed_here = std::exchange(starting_, false) && source.is_formula;
    if (std::exchange(identity_, document.identity()) != document.identity() && !typed_here) {
        editor_ = CodeEditor(Language::formula, formula);
    } else if (trim(editor_.text()) != trim(formula)) {
        editor_.model().assign(formula);
    }
    read_formula();
}

void FormulaBar::read_formula() {
    diagnostics_.clear();
    if (editor_.text().empty()) return;
    try {
        diagnostics_ = reader::translate_formula(editor_.text()).notes;
    } catch (const SceneError& error) {
        diagnostics_ = error.diagnostics();
    }
    for (Diagnostic& diagnostic : diagnostics_) place_in_bytes(diagnostic, editor_.model());
}

void FormulaBar::submit(studio::Document& document, FileActions& actions) {
    const std::string formula = editor_.text();
    if (studio::looks_like_cuda(formula) && formula.find('{') != std::string::npos) {  // Pasted in the wrong place.
        editor_.model().undo();
        return actions.open_pasted(formula);
    }
    read_formula();
    if (document.source().is_formula) {
        document.set_text(formula);
    } else if (!file_.empty()) {
        if (formula.empty() || (!diagnostics_.empty() && diagnostics_.front().severity == Severity::error)) return;
        document.set_text(studio::with_formula(file_, formula));
        revision_ = document.revision();
    } else if (!formula.empty()) {
        starting_ = true;
        actions.open({.source = scene::formula_source(formula)});
    }
}

void FormulaBar::make_slider(std::size_t offset, studio::Document& document, FileActions& actions) {
    const reader::NewSlider slider = slider_at(scene::formula_source(editor_.text()), offset);
    editor_.model().assign(slider.text);
    submit(document, actions);
    document.settings.values[slider.name] = slider.value;
}

void FormulaBar::draw_reference() {
    const ImVec2 screen = ImGui::GetMainViewport()->Size;
    const float width = std::min(em(38), screen.x - em(2));
    const ImVec2 below = ImGui::GetItemRectMax();
    ImGui::SetNextWindowPos({std::max(below.x - width, em(1)), below.y + em(0.3F)});
    ImGui::SetNextWindowSizeConstraints({width, 0}, {width, screen.y - below.y - em(1)});
    if (!ImGui::BeginPopup("reference")) return;
    std::string chosen;
    const auto entry = [&](const std::string& label) {
        const Font font(Face::mono);
        return ImGui::Selectable(label.c_str());
    };
    heading("Names");
    if (ImGui::BeginTable("names", 2, ImGuiTableFlags_SizingFixedFit)) {
        for (const reader::FormulaVariable& variable : reader::formula_variables()) {
            ImGui::TableNextColumn();
            if (entry(std::string(variable.name))) chosen = variable.name;
            ImGui::TableNextColumn();
            text(variable.meaning, colour::muted);
        }
        ImGui::EndTable();
    }
    caption(
        "Any other name becomes a slider. Write 2x or 2 pi r to multiply, ^ for a power, and a < b ? c : d to choose.");
    heading("Functions");
    if (ImGui::BeginTable("functions", std::max(1, static_cast<int>(width / em(12))))) {
        for (const reader::FormulaFunction& function : reader::formula_functions()) {
            ImGui::TableNextColumn();
            if (entry(fmt::format("{}({})", function.name, function.parameters)))
                chosen = fmt::format("{}(", function.name);
        }
        ImGui::EndTable();
    }
    if (ImGui::IsKeyPressed(ImGuiKey_Escape, false)) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    if (chosen.empty()) return;
    const std::size_t at = editor_.model().selection().span().begin;
    paste_text(editor_.model(), at > 0 && is_word_byte(editor_.text()[at - 1]) ? " " + chosen : chosen);
    editor_.focus();
    unsent_ = true;
}

}  // namespace wf::ui
