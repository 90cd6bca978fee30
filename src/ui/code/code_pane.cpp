#include "ui/code/code_pane.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "lexer/tokens.hpp"
#include "scene/recorded.hpp"
#include "studio/studio.hpp"
#include "ui/code/source_notes.hpp"
#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

const std::string& launched_ptx(const compile::Program& program) {
    const auto& recorded = program.scene.recorded;
    return recorded && recorded->sequence ? recorded->sequence->ptx : program.ptx;
}

int first_code_line(std::string_view text) {
    for (const Token& token : tokenize(text)) {
        if (token.kind != Token::Kind::comment) return token.line;
    }
    return 1;
}

}  // namespace

reader::NewSlider slider_at(const scene::Source& source, std::size_t offset) {
    const auto literal = reader::number_at(source, offset);
    if (!literal) throw Error("Only a decimal number in the code can become a slider.");
    return reader::make_slider(source, *literal);
}

void CodePane::focus() {
    page_ = sheet_.has_formula() ? Page::sheet : Page::source;
    if (page_ == Page::sheet) sheet_.focus();
    wants_focus_ = page_ == Page::source;
}

void CodePane::type_formula() {
    page_ = Page::sheet;
    starting_formula_ = !sheet_.has_formula();
    sheet_.select_all();
}

void CodePane::go_to(int line) {
    page_ = Page::source;
    wants_focus_ = true;
    wanted_line_ = line;
}

void CodePane::update(studio::Document& document, WindowState& state) {
    sheet_.update(document);
    if (std::exchange(opened_, document.identity()) != document.identity()) {
        starting_formula_ = false;
        page_ = sheet_.has_formula() ? Page::sheet : Page::source;
        state.code_open = state.code_open || (sheet_.has_formula() && !state.presenting);
    }
    if (page_ != Page::sheet ||
        (sheet_.is_empty() && !sheet_.focused() && !ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)))
        starting_formula_ = false;
    if (page_ == Page::sheet && !sheet_.has_formula() && !starting_formula_) page_ = Page::source;
    state.sheet_rows = page_ == Page::sheet && sheet_.has_formula() ? sheet_.rows() : 0;
    const TextModel& text = source_.model();
    const bool shows_source = state.code_open && page_ == Page::source;
    state.caret_line = shows_source ? static_cast<int>(text.line_of(text.selection().caret)) + 1 : 0;
}

void CodePane::sync_with(const studio::Document& document, const std::shared_ptr<const compile::Program>& program) {
    const scene::Source& source = document.source();
    const bool new_scene = std::exchange(identity_, document.identity()) != document.identity();
    // Line numbers in a formula's findings refer to the field that is made from it.
    const std::string_view text = !source.is_formula ? source.text : program ? program->scene.text : std::string_view();
    if (std::exchange(was_formula_, source.is_formula) != source.is_formula || new_scene ||
        (source_.text().empty() && !source_.model().can_undo() && !text.empty())) {
        source_ = CodeEditor(Language::cuda, std::string(text));
        if (sheet_.has_formula()) source_.read_from(first_code_line(text));  // Its comments only repeat the sheet.
        unsent_ = false;
    } else if (!unsent_ && source_.text() != text) {
        source_.model().assign(text);
    }
    if (new_scene) listed_.reset();
    if (page_ <= Page::source || (listed_ == program && !new_scene)) return;
    if (listed_ && program) {  // The reader's place is kept while they edit the formula.
        kernel_.model().assign(program->cuda);
        ptx_.model().assign(launched_ptx(*program));
    } else {
        kernel_ = CodeEditor(Language::cuda, program ? program->cuda : "");
        ptx_ = CodeEditor(Language::ptx, program ? launched_ptx(*program) : "");
        const std::vector<Token> tokens = tokenize(kernel_.text());
        const auto kernel = std::ranges::find(tokens, "__global__", &Token::text);
        if (kernel != tokens.end() && program->scene.kind != scene::Kind::kernel) kernel_.read_from(kernel->line);
    }
    listed_ = program;
}

void CodePane::draw(studio::Studio& studio, WindowState& state, const studio::SceneFile& file,
                    const studio::Recovery& recovery, FileActions& actions, CommandQueue& commands) {
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {em(0.5F), em(0.35F)});
    ImGui::BeginChild("header", {0, 0}, ImGuiChildFlags_AutoResizeY | ImGuiChildFlags_AlwaysUseWindowPadding);
    ImGui::PopStyleVar();
    draw_header(studio, file, recovery, actions);
    ImGui::EndChild();
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y);

    sync_with(studio.document, studio.live.program());
    if (std::exchange(wants_focus_, false)) source_.focus();
    if (const auto line = std::exchange(wanted_line_, std::nullopt)) source_.go_to(*line);
    const EditorOptions listing{.read_only = true, .hint = "Nothing has compiled yet.", .names = cuda_names()};
    if (page_ == Page::sheet) sheet_.draw(studio, actions, commands);
    if (page_ == Page::source) draw_source(studio, state, commands);
    if (page_ == Page::kernel) kernel_.draw("kernel listing", {}, listing);
    if (page_ == Page::ptx) ptx_.draw("ptx listing", {}, listing);
}

void CodePane::draw_header(studio::Studio& studio, const studio::SceneFile& file, const studio::Recovery& recovery,
                           FileActions& actions) {
    studio::Document& document = studio.document;
    const scene::Scene* const scene = studio.live.program() ? &studio.live.program()->scene : nullptr;
    const bool generated = scene != nullptr && scene->kind != scene::Kind::kernel;
    if (sheet_.has_formula() || starting_formula_) {
        int page = static_cast<int>(page_);
        segmented("page", page,
                  {"Formula##code/formula", starting_formula_ ? "Source##code/source" : "CUDA##code/source",
                   "Kernel##code/kernel", "PTX##code/ptx"},
                  0);
        page_ = static_cast<Page>(page);
    } else {
        int page = static_cast<int>(page_) - 1;
        segmented("page", page,
                  {generated ? "Field##code/source" : "Source##code/source",
                   generated ? "Kernel##code/kernel" : "Compiled##code/kernel", "PTX##code/ptx"},
                  0);
        page_ = static_cast<Page>(page + 1);
    }

    if (generated && page_ != Page::sheet) {
        same_line_if_fits(em(7.5F));
        const bool current = scene->source == document.source();
        ImGui::BeginDisabled(!current && studio.live.failure() != nullptr);
        if (button("Edit as kernel", "Turns this into a kernel of your own, with the same picture.") && current) {
            attempt([&] { edit_as_kernel(document, *scene, recovery); });
        }
        ImGui::EndDisabled();
    }
    if (scene != nullptr && scene->uses_image && !document.self_keeping) {
        same_line_if_fits(em(5));
        const std::filesystem::path& image = document.settings.image.empty() ? scene->image : document.settings.image;
        const std::string help = fmt::format("The kernel's input is {}. Choose another, or drop one on the window.",
                                             image.empty() ? "a test card" : image.filename().string());
        if (button("Picture…", help, Look::quiet)) actions.choose_picture();
    }
    const char* const label = file.modified() ? "● Save##code/save" : "Save##code/save";
    const float width = ImGui::CalcTextSize(label, nullptr, true).x + 2 * ImGui::GetStyle().FramePadding.x;
    same_line_if_fits(width);
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + ImGui::GetContentRegionAvail().x - width);
    const std::string help = file.has_path()
                                 ? fmt::format("Write the text, the sliders and the settings to {} (Ctrl+S)",
                                               document.source().path.string())
                                 : "Save as a CUDA file of your own (Ctrl+S)";
    if (button(label, help, file.modified() ? Look::selected : Look::quiet)) attempt([&] { actions.save(); });

    if (page_ == Page::ptx) {
        caption("What the compiler made of the kernel. The driver turns it into the card's own instructions.");
    } else if (page_ == Page::kernel) {
        caption(generated ? "The field, and the kernel that calls it for each pixel. Read only."
                          : "What the compiler is given: the file without its host code. Read only.");
    } else if (page_ == Page::source && document.source().is_formula) {
        caption("The function made from the formula. Read only.");
    } else if (page_ == Page::source && sheet_.has_formula()) {
        caption("The function made from the formula. Change its code, and it is a formula no longer.");
    } else if (starting_formula_) {
        caption("What you type here starts a new scene.");
    }
}

void CodePane::draw_source(studio::Studio& studio, WindowState& state, CommandQueue& commands) {
    studio::Document& document = studio.document;
    const bool read_only = document.source().is_formula;
    // A run of this very text knows more than a check of the kernel alone.
    const bool was_run = !state.program_findings.all.empty() && state.program_findings.checked_text == source_.text();
    const SourceNotes notes = was_run ? SourceNotes{state.program_findings.all}
                                      : source_notes(source_.text(), document, studio.live, state.findings);
    const EditorEvents events = source_.draw("code", {},
                                             {.read_only = read_only,
                                              .offers_sliders = true,
                                              .diagnostics = notes.current,
                                              .outdated = notes.outdated,
                                              .marks = &state.marks,
                                              .names = cuda_names()});
    unsent_ = unsent_ || (events.changed && !read_only);
    if (unsent_ && !(source_.dragging_number() && studio.live.building())) {
        document.set_text(source_.text());
        unsent_ = false;
    }
    if (!events.slider_wanted) return;
    attempt([&] {
        const reader::NewSlider slider = slider_at(document.source(), *events.slider_wanted);
        document.set_text(slider.text);
        document.settings.values.erase(slider.name);
        commands.send(command::ShowTab{Tab::scene});
    });
}

void CodePane::edit_as_kernel(studio::Document& document, const scene::Scene& scene, const studio::Recovery& recovery) {
    document.show_alone({});
    scene::Source source = document.source();
    if (std::exchange(source.is_formula, false)) {
        attempt([&] { recovery.set_aside(); });  // Undo cannot bring a bare formula back.
        source.name = "untitled.cu";
    }
    source.text = reader::as_kernel(scene, document.settings, document.view);
    document.edit(std::move(source));
    document.settings.pixels_per_thread.reset();
    page_ = Page::source;
}

}  // namespace wf::ui
