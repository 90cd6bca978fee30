#include "editor/text_model.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "editor/number_drag.hpp"
#include "editor/syntax.hpp"
#include "editor/text_commands.hpp"
#include "editor/text_rows.hpp"

namespace wf::ui {
namespace {

/// `|` is the caret and `$` the anchor.
TextModel marked(std::string text) {
    std::size_t anchor = text.find('$');
    if (anchor != std::string::npos) text.erase(anchor, 1);
    const std::size_t caret = text.find('|');
    text.erase(caret, 1);
    anchor = anchor == std::string::npos ? caret : anchor - (anchor > caret ? 1 : 0);
    TextModel model(text);
    model.select({anchor, caret});
    return model;
}

std::string with_marks(const TextModel& model) {
    std::string text = model.text();
    const auto [anchor, caret] = model.selection();
    text.insert(caret, "|");
    if (anchor != caret) text.insert(anchor + (anchor > caret ? 1 : 0), "$");
    return text;
}

std::string after(void (*command)(TextModel&), const std::string& text) {
    TextModel model = marked(text);
    command(model);
    return with_marks(model);
}

void type_each(TextModel& model, std::string_view text) {
    for (const char letter : text) type_text(model, {&letter, 1});
}

TEST(TextModel, StepsOverWholeCharactersAndLineEndings) {
    const TextModel model("\xEF\xBB\xBFπ\r\n\xB0\xE9x😀");
    const std::vector<std::size_t> stops{3, 5, 7, 8, 9, 10, 14};
    for (std::size_t index = 0; index + 1 < stops.size(); ++index) {
        EXPECT_EQ(model.next(stops[index]), stops[index + 1]);
        EXPECT_EQ(model.previous(stops[index + 1]), stops[index]);
    }
    EXPECT_EQ(model.previous(3), 3U);
    EXPECT_EQ(model.text(model.line(0)), "π");
}

TEST(TextModel, NewLinesEndAsTheFileDoes) {
    TextModel model = marked("\xEF\xBB\xBF|a\r\nb\nc");
    paste_text(model, "1\n2\r\n3\r");
    break_line(model);
    EXPECT_EQ(model.text(),
              "\xEF\xBB\xBF"
              "1\r\n2\r\n3\r\n\r\na\r\nb\nc");
}

TEST(TextModel, UndoesByWordsAndByRunsOfErasing) {
    TextModel model;
    type_each(model, "int count = 12");
    for (int times = 0; times < 4; ++times) erase_backwards(model);
    for (const char* const expected : {"int count = 12|", "int count = |", "int count |", "int |", "|"}) {
        model.undo();
        EXPECT_EQ(with_marks(model), expected);
    }
    EXPECT_FALSE(model.can_undo());
}

TEST(TextModel, AMoveEndsTheUndoStep) {
    TextModel model;
    type_each(model, "ab");
    model.select(Selection::at(1));
    model.select(Selection::at(2));
    type_each(model, "cd");
    model.undo();
    EXPECT_EQ(model.text(), "ab");
}

TEST(TextModel, AssignKeepsTheCaretWithItsTextAndCanBeUndone) {
    TextModel model = marked("a = 1;\nb| = 2;");
    model.assign("a = 1.25;\nb = 2;");
    EXPECT_EQ(with_marks(model), "a = 1.25;\nb| = 2;");
    model.undo();
    EXPECT_EQ(with_marks(model), "a = 1;\nb| = 2;");
}

TEST(TextCommands, IndentAsTheFileDoes) {
    EXPECT_EQ(after(break_line, "    x; | y;"), "    x;\n    |y;");
    EXPECT_EQ(after(break_line, "f() {|}"), "f() {\n    |\n}");
    EXPECT_EQ(after(break_line, "\tif (a) {|"), "\tif (a) {\n\t\t|");
    EXPECT_EQ(after(break_line, "  x;\n  |"), "  x;\n\n  |");
    EXPECT_EQ(after(break_line, "|  x;"), "\n|  x;");
    EXPECT_EQ(after(indent, "$a\n\nb\n|c"), "$    a\n\n    b\n|c");
    EXPECT_EQ(after(indent, "a|"), "a   |");
    EXPECT_EQ(after(unindent, "    $a\n b\n\tc|"), "$a\nb\nc|");
    EXPECT_EQ(after(erase_backwards, "    a\n        |b"), "    a\n    |b");
    EXPECT_EQ(after([](TextModel& model) { type_text(model, "}"); }, "  a {\n    b {}\n    |"),
              "  a {\n    b {}\n  }|");
}

TEST(TextCommands, WorkOnWholeLines) {
    EXPECT_EQ(after(toggle_comment, "  a$a\n\n    b|"), "  // a$a\n\n  //   b|");
    EXPECT_EQ(after(toggle_comment, "  // a$a\n  //b|"), "  a$a\n  b|");
    EXPECT_EQ(after(duplicate_lines, "a\r\nb|c"), "a\r\nbc\r\nb|c");
    EXPECT_EQ(after(move_lines_up, "a\nb|c"), "b|c\na");
    EXPECT_EQ(after(move_lines_down, "$a\nb|\nccc"), "ccc\n$a\nb|");
}

TEST(TextCommands, MoveByWords) {
    const TextModel model("größe_x += f(2);\n  y");
    std::vector<std::size_t> stops;
    for (std::size_t at = 0; at < model.text().size();) stops.push_back(at = word_right(model, at));
    EXPECT_THAT(stops, ::testing::ElementsAre(9, 12, 14, 15, 16, 18, 19, 22));
    EXPECT_EQ(word_left(model, 13), 10U);
}

TEST(TextCommands, FindIgnoresCaseUnlessGivenACapital) {
    TextModel model("dim DIM Dim");
    EXPECT_EQ(find_all(model, "DIM").size(), 1U);
    replace_all(model, find_all(model, "dim"), "side");
    EXPECT_EQ(model.text(), "side side side");
    model.undo();
    EXPECT_EQ(model.text(), "dim DIM Dim");
}

std::string syntax_letters(Language language, const std::string& text) {
    const TextModel model(text);
    Highlighter highlighter(language);
    std::string letters;
    for (std::size_t at = 0; at < text.size(); ++at) {
        letters += " ktbfns/@#."[static_cast<std::size_t>(highlighter.at(model, at))];
    }
    return letters;
}

TEST(Highlighter, KnowsCudaPtxAndFormulas) {
    EXPECT_EQ(syntax_letters(Language::cuda, "__global__ void k(uchar4* a2) { if (1e-3f) \"/*\\\"\"; } // 1"),
              /*                          */ "bbbbbbbbbb tttt f.tttttt.   . . kk .nnnnn. ssssss. . ////");
    EXPECT_EQ(syntax_letters(Language::cuda, "a /* 1\n\n2 */ 3\n// @x 1\n#include <a>"),
              /*                          */ "  ////////// n ///@@@@ ########ssss");
    EXPECT_EQ(syntax_letters(Language::ptx, "mov.u32 %r1, %tid.x;"), "kkktttt    . bbbbtt.");
    EXPECT_EQ(syntax_letters(Language::formula, "2X+sin(0.5f k)"), "nb.fff.nnnn  .");
}

TEST(Highlighter, CutsTextAsTheCompilerDoes) {
    EXPECT_EQ(syntax_letters(Language::cuda, "R\"x(/*\n)\" 1)x\" 2"), "ssssssssssssss n");
    EXPECT_EQ(syntax_letters(Language::cuda, "// a\\\n1\n2"), "/////// n");
    EXPECT_EQ(syntax_letters(Language::cuda, "#include \"a\" // >"), "######## sss ////");
    EXPECT_EQ(syntax_letters(Language::cuda, "k<<<1'000>>>"), " bbbnnnnnbbb");
    EXPECT_EQ(syntax_letters(Language::formula, "2π+2f//1"), "nbb.n ///");
}

TEST(Highlighter, HalfTypedCodeSpoilsOnlyWhatItMust) {
    EXPECT_EQ(syntax_letters(Language::cuda, "\"ab\n1 R\"\n(2"), "sss n  s .n");
    EXPECT_EQ(syntax_letters(Language::cuda, "#include <a\n1 > 2"), "########s.  n . n");
    EXPECT_EQ(syntax_letters(Language::cuda, "1 /* 2\n3"), "n //////");
}

TEST(Highlighter, FollowsAnEditWithinACommentOfManyLines) {
    TextModel model("1 /*\n2\n3\n4 */ 5");
    Highlighter highlighter(Language::cuda);
    EXPECT_EQ(highlighter.at(model, 9), Syntax::comment);
    model.take_first_changed_line();
    model.replace({7, 8}, "*/", Selection::at(9));
    highlighter.forget_from(model, *model.take_first_changed_line());
    EXPECT_EQ(highlighter.at(model, 5), Syntax::comment);
    EXPECT_EQ(highlighter.at(model, 10), Syntax::number);
}

/// The text after dragging the number under `|` by so many steps.
std::string dragged(const std::string& text, int steps, Language language = Language::cuda) {
    TextModel model = marked(text);
    Highlighter highlighter(language);
    const auto number = DraggedNumber::at(model, highlighter, model.selection().caret);
    if (!number) return "no number";
    return std::string(model.text()).replace(number->span().begin, number->span().size(), number->stepped(steps));
}

TEST(DraggedNumber, KeepsItsTypeAndStaysValidCode) {
    EXPECT_EQ(dragged("a = |0.25f;", 3), "a = 0.28f;");
    EXPECT_EQ(dragged("a = |.5f;", -60), "a = -0.10f;");
    EXPECT_EQ(dragged("a = -|0.5f;", 50), "a = 0.00f;");
    EXPECT_EQ(dragged("a = |255.f;", 1), "a = 256.0f;");
    EXPECT_EQ(dragged("a = |1e-3f;", 2), "a = 1.2e-3f;");
    EXPECT_EQ(dragged("a = b-|1;", -3), "a = b- -2;");
    EXPECT_EQ(dragged("a = |2u;", -5), "a = 0u;");
    EXPECT_EQ(dragged("a = |0x0f;", 1), "a = 0x10;");
    EXPECT_EQ(dragged("a = |.50f;", 0), "a = .50f;");
    EXPECT_EQ(dragged("// @launch block=16x|16", 16), "// @launch block=16x32");
    EXPECT_EQ(dragged("// @range 0.5..|2", 1), "// @range 0.5..3");
    EXPECT_EQ(dragged("sin(|2x)", 5, Language::formula), "sin(2.5x)");
    for (const char* const text :
         {"uchar|4 a;", "// |12", "\"|12\"", "// @launch format=rgba|8", "// @view mode=|3d"}) {
        EXPECT_EQ(dragged(text, 1), "no number") << text;
    }
}

TEST(TextRows, WrapAtBlanksAndHang) {
    const TextModel model("  float value = left + right;\nx");
    TextRows rows;
    rows.update(model, 20, 0);
    ASSERT_EQ(rows.all().size(), 3U);
    EXPECT_EQ(model.text(rows.all()[0].span), "  float value = left ");
    EXPECT_EQ(model.text(rows.all()[1].span), "+ right;");
    EXPECT_EQ(rows.all()[1].indent, 4);
}

TEST(TextRows, KeepAnArgumentWhole) {
    const TextModel model("void paint(uchar4* out, int width, int height) {");
    TextRows rows;
    rows.update(model, 40, 0);
    EXPECT_EQ(model.text(rows.all().at(1).span), "int height) {");
}

void random_command(TextModel& model, std::mt19937& random) {
    constexpr std::array pieces{"a",  "word ", "π",  "\t",   "{",  "}",    "/*",
                                "*/", "// ",   "\"", "1.5f", "\n", "\r\n", "\xE9"};
    constexpr std::array commands{break_line,     erase_backwards, indent,        unindent,
                                  toggle_comment, duplicate_lines, move_lines_up, move_lines_down};
    const auto anywhere = [&] { return random() % (model.text().size() + 1); };
    const char* const piece = pieces.at(random() % pieces.size());
    switch (random() % 10) {
    case 0: model.select({anywhere(), anywhere()}); break;
    case 1: model.select(Selection::at(anywhere())); break;
    case 2: model.undo(); break;
    case 3: erase_to(model, word_right(model, model.selection().caret)); break;
    case 4: paste_text(model, piece); break;
    case 5: model.assign(std::string(model.text()).insert(model.snap(anywhere()), piece)); break;
    case 6:
    case 7: commands.at(random() % commands.size())(model); break;
    default: type_text(model, piece);
    }
}

TEST(TextModelProperty, WhatIsKeptUpToDateEqualsWhatIsWorkedOutAfreshAndEverythingUndoes) {
    for (unsigned seed = 0; seed < 150; ++seed) {
        SCOPED_TRACE(seed);
        std::mt19937 random(seed);
        const std::string start = seed % 2 == 0 ? "void f() {\n    x = 1;\n}\n" : "\xEF\xBB\xBF/* ü */\r\n\ty;\r\n";
        TextModel model(start);
        Highlighter highlighter(Language::cuda);
        TextRows rows;
        for (int step = 0; step < 60; ++step) {
            random_command(model, random);
            const auto changed = model.take_first_changed_line();
            if (changed) highlighter.forget_from(model, *changed);
            rows.update(model, 12, changed);

            const TextModel fresh(model.text());
            Highlighter fresh_highlighter(Language::cuda);
            TextRows fresh_rows;
            fresh_rows.update(fresh, 12, 0);
            ASSERT_TRUE(rows.all() == fresh_rows.all());
            for (std::size_t at = 0; at < model.text().size(); ++at) {
                ASSERT_EQ(highlighter.at(model, at), fresh_highlighter.at(fresh, at));
            }
            const std::size_t caret = model.selection().caret;
            ASSERT_EQ(model.snap(caret), caret);
            ASSERT_LE(rows.column_of(model, caret), 13);
            ASSERT_EQ(rows.offset_at(model, rows.row_of(caret), static_cast<float>(rows.column_of(model, caret))),
                      caret);
            ASSERT_EQ(model.text().starts_with("\xEF\xBB\xBF"), seed % 2 == 1);
        }
        const std::string end = model.text();
        int steps = 0;
        for (; model.can_undo(); ++steps) model.undo();
        ASSERT_EQ(model.text(), start);
        while (steps-- > 0) model.redo();
        ASSERT_EQ(model.text(), end);
    }
}

}  // namespace
}  // namespace wf::ui
