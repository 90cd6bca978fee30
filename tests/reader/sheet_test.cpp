#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>
#include <tuple>

#include "core/text.hpp"
#include "reader/edit.hpp"
#include "reader/formula/formula.hpp"
#include "reader/formula/formula_file.hpp"
#include "reader/formula/sheet_edit.hpp"
#include "reader/read_scene.hpp"

namespace wf::reader {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::string_view wave_sheet = R"(k = 20 [0..40]  # Waves to a unit.
p = (0.3, -0.2)
d = dist(p)
# It fades.
wave(u) = sin(k u - 4t) / (1 + u)
wave(d) + wave(r))";

Scene sheet_scene(std::string_view sheet, const Settings& settings = {}) {
    return read_scene(formula_source(sheet), settings);
}

Scene reopened_sheet(std::string text) { return read_scene({.name = "saved.cu", .text = std::move(text)}); }

TEST(Sheet, BecomesCudaWithItsOwnNamesAndComments) {
    const std::string file = formula_scene_text(wave_sheet);
    EXPECT_EQ(file.substr(file.find("__constant__")), R"(__constant__ float k = 20.0f;  // @range 0..40 Waves to a unit.
__constant__ float2 p = {0.3f, -0.2f};  // @point

__device__ float dist(float2 a, float2 b) {
    float dx = a.x - b.x, dy = a.y - b.y;
    return sqrtf(dx * dx + dy * dy);
}

// It fades.
__device__ float wave(float u, float t) {
    return sinf(k * u - 4.0f * t) / (1.0f + u);
}

__device__ float field(float x, float y, float t) {
    float2 here = make_float2(x, y);
    float r = sqrtf(x * x + y * y);
    float d = dist(p, here);
    return wave(d, t) + wave(r, t);
}
)");
}

TEST(Sheet, BreaksALongStatementOutsideItsBrackets) {
    EXPECT_THAT(formula_scene_text("wave(d) = sin(d - t); left = wave(dist(-separation / 2, 0)); 2 left"),
                HasSubstr("    float left =\n            wave(dist(make_float2(-separation / 2.0f, 0.0f), here), t);"));
}

TEST(Sheet, ListsItsLines) {
    using Kind = SheetLine::Kind;
    std::vector<std::tuple<Kind, std::string, int, std::string, bool>> found;
    for (const SheetLine& line : translate_formula(wave_sheet).lines)
        found.emplace_back(line.kind, line.name, line.line, line.alone, line.drawn);
    const decltype(found) expected{{Kind::slider, "k", 1, "", false},
                                   {Kind::point, "p", 2, "", false},
                                   {Kind::definition, "d", 3, "d", false},
                                   {Kind::function, "wave", 5, "wave(d)", false},
                                   {Kind::value, "", 6, "", true}};
    EXPECT_EQ(found, expected);

    const std::string_view broken = "a = sin(x\nf(u, v) = $; a +";
    const std::vector<SheetLine> lines = sheet_lines(broken);
    ASSERT_EQ(lines.size(), 3U);
    EXPECT_EQ(broken.substr(lines[1].begin, lines[1].end - lines[1].begin), "f(u, v) = $");
    EXPECT_THAT(lines[1].parameters, ElementsAre("u", "v"));
}

TEST(Sheet, GivesEachKindOfControl) {
    const Scene scene =
        sheet_scene("λ = -0.5 [-1..2pi] // Long.\r\nint n = 3; on = true\r\nunused = (1, 2)\r\nλ n on a");
    ASSERT_EQ(scene.controls.size(), 5U);
    const Control& slider = scene.controls[0];
    EXPECT_EQ(std::tie(slider.name, slider.initial, slider.help), std::tuple("lambda", Value{-0.5}, "Long."));
    EXPECT_NEAR(slider.range.high, 2 * std::numbers::pi, 1e-6);
    EXPECT_EQ(scene.controls[1].type, Scalar::i32);
    EXPECT_EQ(scene.controls[2].type, Scalar::boolean);
    EXPECT_THAT(scene.controls[3].initial, ElementsAre(1, 2));
    EXPECT_THAT(scene.controls[4].initial, ElementsAre(1));
    EXPECT_THAT(sheet_scene("k = 20").controls, ::testing::IsEmpty());
    EXPECT_EQ(sheet_scene("k_ = 2; y0 = 3; k_ y0").controls.at(0).name, "k_");
}

TEST(Sheet, MistakesHaveTheirLineAndColumn) {
    const std::vector<std::tuple<const char*, int, int, const char*>> cases{
        {"a = 1\nb = sin(x\nc = 2\nb", 2, 8, "no matching ')'"},
        {"a = 1\r\n\tπ + $", 2, 6, "cannot contain"},
        {"a = 1; b = x +; b", 1, 15, "ends"},
        {"a = x\nb =", 2, 4, "ends"},
        {"a = x\na = y\na", 2, 1, "already defined, on line 1"},
        {"a = b\nb = a + 1\na", 2, 5, "defined by each other"},
        {"f(u) = f(u - 1)\nf(x)", 1, 8, "by itself"},
        {"f(u) = u\nf(x, y)", 2, 1, "takes 1 argument, not 2"},
        {"f(u) = u\n2f", 2, 2, "needs its brackets"},
        {"f(u, u) = u\nf(x, y)", 1, 1, "two parameters"},
        {"k = 1\nsin(u) = u\nk", 2, 1, "built in"},
        {"k = 1\nx = 2\nk", 2, 1, "is an input"},
        {"k = 3\nr = cos(k theta)", 2, 1, "is an input"},
        {"k = 1 [4..0]\nk", 1, 8, "empty"},
        {"k = 1 [0..x]\nk", 1, 11, "plain number"},
        {"k = 1 [0...1]\nk", 1, 11, "dots"},
        {"k = x [0..1]\nk", 1, 5, "plain number"},
        {"k = 0,5\nk", 1, 6, "decimal comma"},
        {"int n = 2.5\nn", 1, 9, "whole number"},
        {"p = (0, 0) [0..1]\nx", 1, 1, "one number"},
        {"p = (0, 0)\n1 + p", 2, 5, "is a point"},
        {"p = (0, 0)\np p", 2, 1, "is a point"},
        {"k = 1\np = (0, 0)", 2, 1, "No line gives a value"},
        {"k = 1\nk.x", 2, 1, "not a point"},
        {"k = 1\ndist(q)", 2, 6, "needs a point"},
        {"q.x", 1, 1, "no point 'q'"},
        {"(0,5) + x", 1, 1, "is a point"},
        {"c = hsv(x, 1, 1)\nc / 2", 2, 1, "whole result"},
        {"sum(1, 8, x)", 1, 5, "A sum takes"},
        {"sum(n, 1, 1e9, x)", 1, 1, "at most 10000 terms"},
        {"threadIdx.w", 1, 10, "parts x and y"},
        {"x # and \\", 1, 3, "backslash"},
        {"# Nothing.\n", 2, 1, "empty"},
    };
    for (const auto& [sheet, line, column, cause] : cases) {
        try {
            translate_formula(sheet);
            ADD_FAILURE() << sheet << " was accepted";
        } catch (const SceneError& error) {
            const Diagnostic& refusal = error.diagnostics().front();
            EXPECT_EQ(std::pair(refusal.line, refusal.column), std::pair(line, column)) << sheet;
            EXPECT_THAT(refusal.message, HasSubstr(cause)) << sheet;
        }
    }
}

TEST(Sheet, RefusesFunctionsThatWouldSwampTheCompiler) {
    std::string doubling = "f0(u) = sin(u)\n";
    std::string deep = doubling;
    for (int level = 1; level <= 250; ++level) {
        if (level <= 40) doubling += fmt::format("f{0}(u) = f{1}(u) + f{1}(2u)\n", level, level - 1);
        deep += fmt::format("f{}(u) = f{}(u)\n", level, level - 1);
    }
    using ::testing::ThrowsMessage;
    EXPECT_THAT([&] { translate_formula(doubling + "f40(x)"); }, ThrowsMessage<SceneError>(HasSubstr("20000 steps")));
    EXPECT_THAT([&] { translate_formula(deep + "f250(x)"); }, ThrowsMessage<SceneError>(HasSubstr("200 deep")));
}

TEST(Sheet, NotesAValueThatIsNotDrawn) {
    const Formula formula = translate_formula("sin(x)\n-cos(y)\nk = 2");
    EXPECT_TRUE(formula.lines.at(1).drawn);
    ASSERT_EQ(formula.notes.size(), 1U);
    EXPECT_EQ(formula.notes[0].line, 1);
}

TEST(SliderRanges, SuitTheSlidersUse) {
    const double pi = std::numbers::pi;
    const std::vector<std::pair<const char*, Range>> cases{
        {"s sin(20r)", {0, 4}},
        {"sin(s r)", {0, 40}},
        {"sin(s sqrt(x^2 + y^2))", {0, 40}},
        {"sin(s (r - t))", {0, 40}},
        {"sin(2 pi s x)", {0, 8}},
        {"sin(20r - s t)", {0, 10}},
        {"cos(s theta)", {0, 20}},
        {"sin(20r + s)", {0, 2 * pi}},
        {"sin(20 hypot(x - s, y))", {-2, 2}},
        {"sin(20 sqrt((x - s)^2 + y^2) - t)", {-2, 2}},
        {"sin(20 (r - s))", {0, 2}},
        {"sin(2 pi r / s)", {0.02, 2}},
        {"r < s", {0, 2}},
        {"smoothstep(0, s, r)", {0, 2}},
        {"theta < s", {-pi, pi}},
        {"px < s", {0, 1000}},
        {"mix(x, y, s)", {0, 1}},
        {"hsv(x, s, 1)", {0, 1}},
        {"noise(s x, s y)", {0, 20}},
        {"sum(n, 1, s, x / n)", {1, 32}},
        {"wave(u) = sin(s u); d = dist(0, 1); wave(d)", {0, 40}},
        {"s = 0.5; p = (0, 0); sin(9 (dist(p) - s))", {0, 2}},
        {"s = 90; sin(s r)", {0, 200}},
        {"s = -3; sin(s r)", {-40, 40}},
        {"s = 0; s x", {-1, 1}},
    };
    for (const auto& [sheet, range] : cases)
        EXPECT_EQ(to_string(sheet_scene(sheet).controls.at(0).range), to_string(range)) << sheet;
}

TEST(SheetEdits, ChangeOnlyTheNumbersAndRanges) {
    const std::string_view sheet =
        "k = 2pi [0..40] # Waves.\na=3; p = ( 0.3,-0.2 )\nint n = 2\na sin(k dist(p)) + n + b";
    const Scene scene = sheet_scene(sheet);
    EXPECT_EQ(sheet_with_values(sheet, scene.controls), sheet);
    const Settings moved{.values = {{"k", "7.5"}, {"a", "-1"}, {"p", "1,0.25"}, {"n", "4"}, {"b", "2"}}};
    EXPECT_EQ(sheet_with_values(sheet, scene.controls, moved),
              "k = 7.5 [0..40] # Waves.\na=-1 [0..8]; p = (1, 0.25)\nint n = 4\na sin(k dist(p)) + n + b");
    EXPECT_THAT(sheet_with_range(sheet, scene.controls[0], {-1, 9}, {}), HasSubstr("k = 2pi [-1..9] # Waves.\n"));
    EXPECT_THAT(sheet_with_range(sheet, scene.controls[1], {1, 5}, {}), HasSubstr("a=3 [1..5]; p"));
    EXPECT_EQ(sheet_with_range(sheet, scene.controls[4], {1, 5}, moved), "b = 2 [1..5]\n" + std::string(sheet));
}

TEST(SavedSheet, OpensAsTheSameSheetWithItsMovedControls) {
    const std::string sheet = "# @title Not a directive\nk = 20 [0..40]\n\np = (0.3, -0.2)\nsin(k dist(p))\n    + a";
    const Settings moved{.values = {{"k", "7"}, {"p", "1,0"}, {"a", "2"}}};
    const std::string saved = saved_text(sheet_scene(sheet), moved, {.colormap = "magma"});
    EXPECT_THAT(saved, HasSubstr("// @formula k = 7 [0..40]\n"));
    const Scene scene = reopened_sheet(saved);
    EXPECT_EQ(scene.kind, Kind::formula);
    EXPECT_EQ(scene.title, "saved");
    EXPECT_EQ(scene.formula, "# @title Not a directive\nk = 7 [0..40]\n\np = (1, 0)\nsin(k dist(p))\n    + a");
    EXPECT_THAT(scene.controls.at(2).initial, ElementsAre(2));
    EXPECT_EQ(saved_text(scene, {}, scene.view), saved);
    EXPECT_THAT(as_kernel(scene, {}, scene.view), Not(HasSubstr("@formula")));
}

TEST(SavedSheet, ShowsAValueThatWasChangedInItsCode) {
    std::string file = formula_scene_text("k = 20 [0..40]\nsin(k r)");
    file.replace(file.find("20.0f;  // @range 0..40"), 23, "5.0f;  // @range 1..9");
    EXPECT_EQ(reopened_sheet(file).formula, "k = 5 [1..9]\nsin(k r)");
    file.replace(file.find("sinf"), 4, "cosf");
    EXPECT_EQ(reopened_sheet(file).kind, Kind::field);
}

TEST(SavedSheet, TakesAnotherSheetAndKeepsTheRest) {
    std::string file = "\uFEFF// Rings.\r\n// @view mode=3d\r\n";
    file = with_formula(file, "# Mine.\nk = 20\nsin(k r)^a + b");
    file.replace(file.find("a = 1.0f"), 8, "a = 3.0f");
    const std::string edited =
        with_formula(with_formula(file, "k = 30\nsin(k r)^a"), "k = 30 [0..99]\nsin(k (r - b))^a");
    const Scene scene = reopened_sheet(edited);
    EXPECT_EQ(scene.formula, "k = 30 [0..99]\nsin(k (r - b))^a");
    EXPECT_EQ(scene.description, "Rings.");
    EXPECT_EQ(scene.view.mode, ViewMode::surface);
    EXPECT_EQ(scene.controls.at(1).range, (Range{0, 2}));
    EXPECT_THAT(scene.controls.at(2).initial, ElementsAre(3));
    EXPECT_THAT(edited, Not(HasSubstr("Mine")));
    EXPECT_EQ(std::ranges::count(edited, '\r'), std::ranges::count(edited, '\n'));
    EXPECT_EQ(with_formula(edited, scene.formula), edited);
}

TEST(SavedSheet, KeepsWhatIsDrawnAloneOnlyInASnapshot) {
    const Settings alone{.alone = "wave"};
    const Scene scene = sheet_scene(wave_sheet, alone);
    EXPECT_EQ(reopened_sheet(saved_text(scene, alone, {})).formula, wave_sheet);
    EXPECT_EQ(reopened_sheet(saved_text(scene, alone, {}, Saving::snapshot)).formula,
              std::string(wave_sheet) + "\nwave(d)");
}

TEST(SavedSheet, TheGallerysAreWhatTheirFormulasTranslateTo) {
    for (const char* name : {"ripple", "waves", "interference", "chladni", "two_sources", "double_slit", "fourier",
                             "drum", "wave_packet"}) {
        const Source source = built_in_source(name);
        std::vector<Token> comments = tokenize(source.text);
        std::erase_if(comments, [](const Token& token) { return token.kind != Token::Kind::comment; });
        const std::string sheet = stated_formula(comments);
        EXPECT_EQ(source.text, with_formula(source.text, sheet));
        EXPECT_EQ(read_scene(source).formula, sheet) << name;
        EXPECT_THAT(translate_formula(sheet).notes, ::testing::IsEmpty()) << name;
    }
}

TEST(UnfinishedSheet, ComesBackAsTypedAndLeavesTheFormulaAsItWas) {
    const std::string sheet = "a = \"é\" \\\n\n  sin(a */ x";
    const std::string plain = formula_scene_text("k = 3\nsin(k x)");
    for (const std::string& file : {plain, with_replaced(plain, "\n", "\r\n")}) {
        const std::string kept = with_unfinished_sheet(with_unfinished_sheet(file, "older ("), sheet);
        EXPECT_EQ(unfinished_sheet(kept), sheet);
        EXPECT_EQ(read_scene({.text = kept}).formula, "k = 3\nsin(k x)");
        EXPECT_EQ(with_unfinished_sheet(kept, ""), file);
    }
}

}  // namespace
}  // namespace wf::reader
