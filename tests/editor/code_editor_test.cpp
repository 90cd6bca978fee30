#include "editor/code_editor.hpp"

#include <gtest/gtest.h>
#include <imgui.h>

#include "editor/widget_fixture.hpp"

namespace wf::ui {
namespace {

class CodeEditorTest : public WidgetTest {
  protected:
    void draw() override {
        if (const auto link = editor.draw("code", {}, options).link_clicked) clicked_links.push_back(*link);
    }

    void start(const std::string& text) {
        editor = CodeEditor(Language::cuda, text);
        editor.focus();
        frames();
    }

    /// The middle of a character.
    ImVec2 at(std::size_t offset) const {
        const CodeLayout& layout = editor.layout();
        return {layout.position(offset).x + layout.cell.x * 0.4F, layout.position(offset).y + layout.cell.y / 2};
    }

    std::string_view selected() { return editor.model().text(editor.model().selection().span()); }

    CodeEditor editor;
    std::vector<std::size_t> clicked_links;
    EditorMarks marks;
    EditorOptions options{.marks = &marks};
};

TEST_F(CodeEditorTest, TypesIndentsAndUndoes) {
    start("");
    type("if (π) {");
    keys({ImGuiKey_Enter});
    type("x;");
    keys({ImGuiKey_Enter});
    type("}");
    keys({ImGuiKey_UpArrow, ImGuiKey_Tab, ImGuiMod_Ctrl | ImGuiKey_K});
    EXPECT_EQ(editor.text(), "if (π) {\n       // x;\n}");
    keys({ImGuiMod_Ctrl | ImGuiKey_Z, ImGuiMod_Ctrl | ImGuiKey_Z});
    EXPECT_EQ(editor.text(), "if (π) {\n    x;\n}");
    EXPECT_TRUE(ImGui::GetIO().WantTextInput);
}

TEST_F(CodeEditorTest, ABurstOfTypingTakesOneFrameAndKeepsItsOrder) {
    start("");
    ImGuiIO& io = ImGui::GetIO();
    const auto tap = [&](ImGuiKey key, char character, bool shift) {
        io.AddKeyEvent(ImGuiMod_Shift, shift);
        io.AddKeyEvent(key, true);
        io.AddInputCharacter(static_cast<unsigned>(character));
        io.AddKeyEvent(key, false);
        io.AddKeyEvent(ImGuiMod_Shift, false);
    };
    for (const char letter : std::string_view("blockIdxAddOn"))
        tap(static_cast<ImGuiKey>(ImGuiKey_A + (letter | 0x20) - 'a'), letter, letter < 'a');
    tap(ImGuiKey_LeftArrow, 0, true);
    tap(ImGuiKey_Z, 'z', false);
    frames(1);
    EXPECT_EQ(editor.text(), "blockIdxAddOn");
    frames(4);
    EXPECT_EQ(editor.text(), "blockIdxAddOz");
    EXPECT_FALSE(io.KeyShift);

    // Outside a field, a key is a command again.
    keys({ImGuiKey_Escape});
    io.AddKeyEvent(ImGuiKey_2, true);
    frames(1);
    EXPECT_TRUE(ImGui::IsKeyDown(ImGuiKey_2));
}

TEST_F(CodeEditorTest, AnOutdatedFixStaysWhileAnErrorWaitsForAPause) {
    const std::vector<Diagnostic> findings{{.line = 1, .message = "Wrong.", .fix = "Mend it."}};
    const std::vector<Diagnostic> errors{{.line = 1, .message = "Half typed."}};
    options.outdated = findings;
    start("a\nb");
    type("if (");
    options.diagnostics = errors;
    frames();
    ASSERT_EQ(editor.layout().notes.size(), 1U);
    EXPECT_EQ(editor.layout().notes[0].diagnostic.fix, "Mend it.");
    frames(60);
    ASSERT_EQ(editor.layout().notes.size(), 2U);
    EXPECT_EQ(editor.layout().notes[0].diagnostic.message, "Half typed.");
    drag(at(6), at(6));
    EXPECT_EQ(editor.model().selection().caret, 6U);
}

TEST_F(CodeEditorTest, ReadsFromALineAtTheTop) {
    start(std::string(100, '\n'));
    editor.read_from(5);
    frames();
    EXPECT_NEAR(editor.layout().position(4).y, 0, editor.layout().cell.y / 2);
}

TEST_F(CodeEditorTest, AltGrTypesAndIsNeverACommand) {
    start("a");
    // Windows reports AltGr as Ctrl and Alt, and X11 as the right Alt key. On a Czech keyboard, AltGr+V is @.
    hold(ImGuiMod_Ctrl | ImGuiMod_Alt | ImGuiKey_V, true);
    ImGui::SetClipboardText("pasted");
    type("@");
    hold(ImGuiMod_Ctrl | ImGuiMod_Alt | ImGuiKey_V, false);
    keys({ImGuiMod_Ctrl | ImGuiMod_Alt | ImGuiKey_V, ImGuiMod_Alt | ImGuiKey_RightAlt});
    type("[");
    EXPECT_EQ(editor.text(), "@[a");
}

TEST_F(CodeEditorTest, SelectsByKeysAndByMouseAndUsesTheClipboard) {
    start("one two\r\nthree");
    keys({ImGuiMod_Ctrl | ImGuiMod_Shift | ImGuiKey_RightArrow});
    EXPECT_EQ(selected(), "one");
    drag(at(4), at(11));
    EXPECT_EQ(selected(), "two\r\nth");
    keys({ImGuiMod_Ctrl | ImGuiKey_X, ImGuiMod_Ctrl | ImGuiKey_End, ImGuiMod_Ctrl | ImGuiKey_V});
    EXPECT_EQ(editor.text(), "one reetwo\nth");
    drag(at(5), at(5));
    drag(at(5), at(5));
    EXPECT_EQ(selected(), "reetwo");
}

TEST_F(CodeEditorTest, ReadOnlyTextCanBeCopiedButNotChanged) {
    options.read_only = true;
    start("x = 1;");
    type("y");
    keys({ImGuiMod_Ctrl | ImGuiKey_A, ImGuiMod_Ctrl | ImGuiKey_C, ImGuiKey_Delete, ImGuiMod_Ctrl | ImGuiKey_X});
    EXPECT_EQ(editor.text(), "x = 1;");
    EXPECT_STREQ(ImGui::GetClipboardText(), "x = 1;");
}

TEST_F(CodeEditorTest, ADraggedNumberIsOneUndoStep) {
    start("x = 0.50f;");
    hold(ImGuiMod_Ctrl, true);
    drag(at(5), {at(5).x + 41, at(5).y});
    hold(ImGuiMod_Ctrl, false);
    EXPECT_EQ(editor.text(), "x = 0.60f;");
    keys({ImGuiMod_Ctrl | ImGuiKey_Z});
    EXPECT_EQ(editor.text(), "x = 0.50f;");
}

TEST_F(CodeEditorTest, FindsAndGoesRound) {
    start("dim a DIM");
    keys({ImGuiMod_Ctrl | ImGuiKey_F});
    type("dim");
    EXPECT_EQ(selected(), "dim");
    keys({ImGuiKey_Enter});
    EXPECT_EQ(selected(), "DIM");
    keys({ImGuiKey_Enter, ImGuiKey_Escape});
    type("x");
    EXPECT_EQ(editor.text(), "x a DIM");
}

TEST_F(CodeEditorTest, TheMarginSetsAndClearsTheStopLineBelowANote) {
    const std::vector<Diagnostic> errors{{.line = 1, .column = 1, .message = "Wrong.", .fix = "Mend it."}};
    options.diagnostics = errors;
    start("a\nb\nc");
    ASSERT_EQ(editor.layout().notes.size(), 1U);
    drag({5, at(2).y}, {5, at(2).y});
    EXPECT_EQ(marks.breakpoint, 2);
    drag({5, at(2).y}, {5, at(2).y});
    EXPECT_EQ(marks.breakpoint, std::nullopt);
}

TEST_F(CodeEditorTest, CompletesWithTabAndLeavesEnterToTheTypist) {
    options.names = cuda_names();
    start("");
    type("threadi");
    keys({ImGuiKey_DownArrow, ImGuiKey_Enter});
    type(" + sqr");
    keys({ImGuiKey_Tab});
    EXPECT_GT(editor.typing_help().covered_height(), 0);
    type("2) + ma");
    ASSERT_TRUE(editor.typing_help().is_open());
    keys({ImGuiKey_Enter});
    type("syncthreads");
    keys({ImGuiKey_Tab});
    type("; // thr");
    EXPECT_FALSE(editor.typing_help().is_open());
    EXPECT_EQ(editor.text(), "threadIdx.y + sqrtf(2) + ma\n__syncthreads(); // thr");
}

TEST_F(CodeEditorTest, TheListClosesOnEscapeOpensOnRequestAndTakesAClick) {
    options.names = cuda_names();
    start("");
    type("warpS");
    keys({ImGuiKey_Escape});
    EXPECT_FALSE(editor.typing_help().is_open());
    keys({ImGuiMod_Ctrl | ImGuiKey_Space});
    const ImVec2 first(at(2).x, at(2).y + 1.2F * editor.layout().cell.y);
    drag(first, first);
    type(";");
    EXPECT_EQ(editor.text(), "warpSize;");
}

TEST_F(CodeEditorTest, ValuesThatDoNotFitBesideALineGoUnderItWhole) {
    marks.values = {{1, "i = 7"}, {2, "reads a[1027] = 0.125, reads b[1027] = 0.5, writes c[1027] = 0.625"}};
    start("int i = n;\nc[i] = a[i] + b[i];  // a sum\nreturn;");
    const CodeLayout& layout = editor.layout();
    ASSERT_EQ(layout.value_rows.size(), 1U);
    std::string shown;
    for (const std::string& row : layout.value_rows[0].texts) shown += row + " ";
    EXPECT_EQ(shown, marks.values[2] + " ");
    const auto rows = static_cast<float>(layout.value_rows[0].texts.size());
    EXPECT_EQ(layout.row_top(2), (2 + rows) * layout.cell.y);
    const std::size_t last = editor.text().find("return");
    drag(at(last), at(last));
    EXPECT_EQ(editor.model().selection().caret, last);
}

TEST_F(CodeEditorTest, ALinkIsClickedAtItsNameOrInItsMargin) {
    const std::vector<EditorLink> links{{.span = {0, 1}}, {.span = {6, 7}}};
    options.links = links;
    start("a = x\nb = y");
    for (const ImVec2 place : {at(6), at(4), ImVec2(5, at(0).y)}) drag(place, place);
    EXPECT_EQ(clicked_links, (std::vector<std::size_t>{1, 0}));
    EXPECT_EQ(marks.breakpoint, std::nullopt);
}

TEST_F(CodeEditorTest, AMegabyteCostsAScreenfulToDrawAndScrollsToALine) {
    std::string text;
    while (text.size() < 1'000'000)
        text += "    pixels[y * width + x] = make_uchar4(red, green, blue, 255);  // paint\n";
    start(text);
    editor.go_to(9000);
    frames();
    type("!");
    const float caret_y = editor.layout().position(editor.model().selection().caret).y;
    EXPECT_EQ(editor.model().line_of(editor.text().find('!')), 8999U);
    EXPECT_GT(caret_y, 0);
    EXPECT_LT(caret_y, 300);
    EXPECT_LT(ImGui::GetDrawData()->TotalVtxCount, 5000);
}

}  // namespace
}  // namespace wf::ui
