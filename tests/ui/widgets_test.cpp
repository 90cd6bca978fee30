#include "widgets/widgets.hpp"

#include <gmock/gmock.h>

#include "widgets/glossary.hpp"

namespace wf::ui {
namespace {

TEST(Widgets, DurationsTakeTheUnitThatSuitsThem) {
    EXPECT_EQ(format_seconds(11.74e-6), "11.7 µs");
    EXPECT_EQ(format_seconds(999.6e-6), "1 ms");
    EXPECT_EQ(format_seconds(0.0276), "27.6 ms");
    EXPECT_EQ(format_seconds(1234), "1234 s");
    EXPECT_EQ(format_count(921600), "921,600");
}

TEST(Glossary, EveryNameLeadsToItsOwnSentence) {
    EXPECT_THAT(std::string(meaning_of("warps")), ::testing::HasSubstr("32"));
    EXPECT_TRUE(meaning_of("teapot").empty());
    for (const Term& term : glossary()) {
        EXPECT_TRUE(term.meaning.ends_with('.')) << term.meaning;
        for (const std::string_view name : term.names) EXPECT_EQ(meaning_of(name), term.meaning) << name;
    }
}

}  // namespace
}  // namespace wf::ui
