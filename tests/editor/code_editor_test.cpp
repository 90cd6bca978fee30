#include "editor/code_editor.hpp"

#include <gtest/gtest.h>
#include <imgui.h>

#include "editor/widget_fixture.hpp"

namespace wf::ui {
namespace {

class CodeEditorTest : public WidgetTest {
  protected:
    void draw() override { editor.draw("code", {}, options); }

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
