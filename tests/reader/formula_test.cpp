#include "reader/formula/formula.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "core/text.hpp"

namespace wf::reader {
namespace {

/// What the field returns, on one line.
std::string formula_code(std::string_view text) {
    const std::string file = formula_scene_text(text);
    const std::size_t start = file.rfind("return ") + 7;
    std::string code;
    for (const std::string_view line : split(std::string_view(file).substr(start, file.rfind(';') - start), "\n"))
        code.append(code.empty() ? "" : " ").append(trim(line));
    return code;
}

Diagnostic formula_refusal(std::string_view text) {
    try {
        translate_formula(text);
    } catch (const SceneError& error) {
        return error.diagnostics().front();
    }
    return {.message = "accepted"};
}

TEST(Formula, ReadsWhatPeopleType) {
    const std::vector<std::pair<const char*, const char*>> cases{
        {"amp * sin(20*r - 4*t)", "amp * sinf(20.0f * r - 4.0f * t)"},
        {"2x", "2.0f * x"},
        {"2 pi r", "2.0f * pi * r"},
        {"2πr", "2.0f * pi * r"},
        {"x**2 + y²", "square(x) + square(y)"},
        {"Sin(X)", "sinf(x)"},
        {"0.5f + 1/2", "0.5f + 1.0f / 2.0f"},
        {"2f", "2.0f * f"},
        {"1e-3 + 2e", "0.001f + 2.0f * e"},
        {"z = x − y;", "x - y"},
        {"f(x, y) = (x+1)(y-1)", "(x + 1.0f) * (y - 1.0f)"},
        {"-x^2", "-square(x)"},
        {"2^3^x", "power(2.0f, power(3.0f, x))"},
        {"e^-r", "expf(-r)"},
        {"--x", "-(-x)"},
        {"x - (y - t)", "x - (y - t)"},
        {"(x < 0) / (y < 0)", "float(x < 0.0f) / float(y < 0.0f)"},
        {"r ≤ 1 && !x ? 1 : y ? 2 : 3", "r <= 1.0f && !(x != 0.0f) ? 1.0f : y != 0.0f ? 2.0f : 3.0f"},
        {"2|x - 1| |y|", "2.0f * fabsf(x - 1.0f) * fabsf(y)"},
        {"Math.cos(ω t) % 2", "mod(cosf(omega * t), 2.0f)"},
        {"\uFEFFk(x\u00A0+\t1)\r\n", "k * (x + 1.0f)"},
        {"|x||y|", "fabsf(x) * fabsf(y)"},
        {"||x| - |y||", "fabsf(fabsf(x) - fabsf(y))"},
        {"|x| < 1 || |y| < 1", "float(fabsf(x) < 1.0f || fabsf(y) < 1.0f)"},
        {"max(0,5)", "fmaxf(0.0f, 5.0f)"},
        {"k = 20", "20.0f"},
        {"f(a, b) = a b", "a * b"},
        {"k = 20 [3]", "20.0f * 3.0f"},
        {"noise x + length (y) + sum + j0 + threadIdx", "noise * x + length * y + sum + j0_ + threadIdx_"},
        {"noise noise(x, y)", "noise_ * noise(make_float2(x, y))"},
        {"x +\ny\n- t\n* (1\n-r)", "x + y - t * (1.0f - r)"},
        {"threadIdx.x / blockDim.x", "float(threadIdx.x) / blockDim.x"},
        {"-blockIdx.y + 0.5 gridDim.y", "-float(blockIdx.y) + 0.5f * gridDim.y"},
    };
    for (const auto& [typed, code] : cases) EXPECT_EQ(formula_code(typed), code) << typed;
}

TEST(Formula, UnknownNamesBecomeSliders) {
    const Formula formula = translate_formula("a*x + A*y0 + a*step + xy");
    EXPECT_THAT(formula.sliders, ::testing::ElementsAre("a", "A", "y0", "step", "xy"));
    ASSERT_EQ(formula.notes.size(), 1U);
    EXPECT_EQ(formula.notes[0].fix, "You may have meant x*y.");
}

TEST(Formula, GivesColour) {
    EXPECT_TRUE(translate_formula("x > 0 ? rgb(1, 0, 0) : rgb(x, y, t)").colour);
    EXPECT_FALSE(translate_formula("x").colour);
}

TEST(Formula, RefusalsNameTheColumnAndTheCause) {
    const std::vector<std::tuple<const char*, int, const char*>> cases{
        {"0,5 * x", 2, "decimal comma"},
        {"sin(0,5x)", 6, "decimal comma"},
        {"1/2x", 4, "ambiguous"},
        {"0 < x < 1", 7, "ambiguous"},
        {"y = sin(x)", 1, "ambiguous"},
        {"sin x", 1, "brackets"},
        {"π − sine(x)", 5, "no function 'sine'"},
        {"sin(x", 4, "no matching ')'"},
        {"x)", 2, "out of place"},
        {"x +", 4, "ends"},
        {"2 3", 3, "operator is missing"},
        {"1.2.3", 1, "not a number"},
        {"1e99", 1, "not a number"},
        {"min(x)", 1, "2 arguments"},
        {"2 * rgb(1,1,1)", 5, "whole result"},
        {"x $", 3, "cannot contain \"$\""},
        {" ", 2, "empty"},
    };
    for (const auto& [typed, column, cause] : cases) {
        const Diagnostic refusal = formula_refusal(typed);
        EXPECT_EQ(refusal.column, column) << typed;
        EXPECT_THAT(refusal.message, ::testing::HasSubstr(cause)) << typed;
    }
}

TEST(Formula, RefusesInputPastItsLimits) {
    const auto nested = [](std::size_t depth) { return std::string(depth, '(') + "x" + std::string(depth, ')'); };
    EXPECT_EQ(formula_code(nested(200)), "x");
    EXPECT_THAT(formula_refusal(nested(201)).message, ::testing::HasSubstr("200 deep"));
    EXPECT_THAT(formula_refusal(std::string(5000, '-') + "x").message, ::testing::HasSubstr("200 deep"));
    EXPECT_THAT(formula_refusal(std::string(2'000'000, 'x')).message, ::testing::HasSubstr("limit"));
}

/// A random formula written twice: tersely, and with every bracket and operator.
std::pair<std::string, std::string> random_formula(std::mt19937& random, int depth) {
    if (depth == 0) {
        const std::string leaf = std::array{"x", "y", "t", "amp", "7", "0.25"}.at(random() % 6);
        return {leaf, leaf};
    }
    const auto [a, full_a] = random_formula(random, depth - 1);
    const auto [b, full_b] = random_formula(random, static_cast<int>(random() % depth));
    switch (random() % 5) {
    case 0: return {fmt::format("({})({})", a, b), fmt::format("(({}) * ({}))", full_a, full_b)};
    case 1: return {fmt::format("({})−2({})", a, b), fmt::format("(({}) - (2 * ({})))", full_a, full_b)};
    case 2: return {fmt::format("-({})**({})", a, b), fmt::format("(-(({}) ^ ({})))", full_a, full_b)};
    case 3: return {fmt::format("Sin({})+1÷[{}]", a, b), fmt::format("(sin({}) + (1 / ({})))", full_a, full_b)};
    default: return {fmt::format("({})≥0?{}:1", a, b), fmt::format("((({}) >= 0) ? ({}) : 1)", full_a, full_b)};
    }
}

TEST(FormulaProperty, SpellingDoesNotChangeTheCode) {
    std::mt19937 random(1);
    for (int trial = 0; trial < 300; ++trial) {
        const auto [terse, full] = random_formula(random, 1 + trial % 5);
        ASSERT_EQ(formula_code(terse), formula_code(full)) << terse;
    }
}

TEST(FormulaProperty, AnyTextIsTranslatedOrRefusedAtAColumnInsideIt) {
    std::mt19937 random(2);
    const std::array pieces{"x",     "2",   ".", ",",  "(", ")", "|",      "^",     "-",     "?",   ":",
                            "sin",   "rgb", "π", " ",  "=", "e", "\xFF",   "\n",    ";",     "k=",  "k",
                            "f(u)=", "f(",  "[", "..", "]", "#", "sum(n,", "dist(", "(0,1)", "int "};
    for (int trial = 0; trial < 8000; ++trial) {
        std::string text;
        for (auto length = random() % 9; length > 0; --length) text += pieces.at(random() % pieces.size());
        const Diagnostic refusal = formula_refusal(text);
        if (refusal.message == "accepted") continue;
        ASSERT_GE(refusal.line, 1) << text;
        ASSERT_LE(refusal.line, std::ranges::count(text, '\n') + 1) << text;
        ASSERT_GE(refusal.column, 1) << text;
        ASSERT_LE(refusal.column, static_cast<int>(text.size()) + 1) << text;
    }
}

}  // namespace
}  // namespace wf::reader
