#include "core/csv.hpp"

#include <gtest/gtest.h>

namespace wf {
namespace {

TEST(Csv, ACellIsQuotedOnlyIfItMustBeAndNeverStartsAFormula) {
    EXPECT_EQ(csv_cell(""), "");
    EXPECT_EQ(csv_cell("Zoë.cu"), "Zoë.cu");
    EXPECT_EQ(csv_cell("a, \"b\""), "\"a, \"\"b\"\"\"");
    EXPECT_EQ(csv_cell("one\ntwo"), "one two");
    EXPECT_EQ(csv_cell("=1+1"), "'=1+1");
}

}  // namespace
}  // namespace wf
