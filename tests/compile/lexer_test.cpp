#include <gmock/gmock.h>

#include "lexer/formula_tokens.hpp"
#include "lexer/tokens.hpp"

namespace wf {
namespace {

using ::testing::ElementsAre;

TEST(Lexer, FindsOnlyTheIncludesThatAreCode) {
    const std::string text =
        "\uFEFF#include \"größe.h\"\r\n/*\n#include \"old.h\"\n*/\n  #  include\t\"b/c.h\" // why\n"
        "#include <vector>\nputs(\"#include \\\"no.h\\\"\");\n#include \"half";
    std::vector<std::string> found;
    for (const QuotedInclude& include : quoted_includes(text))
        found.push_back(include.name + " in " + text.substr(include.begin, include.end - include.begin));
    EXPECT_THAT(found, ElementsAre("größe.h in #include \"größe.h\"", "b/c.h in #  include\t\"b/c.h\""));
}

TEST(Lexer, AFormulasTokensKnowWhatWasTyped) {
    const std::string text = "2π**np.sin(0.5f) €";
    std::vector<std::string> found;
    for (const FormulaToken& token : formula_tokens(text))
        found.push_back(token.text + " " + text.substr(token.begin, token.end - token.begin));
    EXPECT_THAT(found, ElementsAre("2 2", "pi π", "^ **", "sin sin", "( (", "0.5 0.5f", ") )", "€ €", " "));
    EXPECT_EQ(formula_tokens(text)[7].kind, FormulaToken::Kind::stray);
    EXPECT_EQ(formula_tokens(text)[7].column, 18);
}

}  // namespace
}  // namespace wf
