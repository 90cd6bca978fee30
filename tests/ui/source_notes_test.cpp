#include "ui/code/source_notes.hpp"
#include <gtest/gtest.h>

namespace wf::ui {
namespace {

TEST(MovedLine, FollowsEditsAboveAndOnItButNotARewrite) {
    constexpr std::string_view before = "one\ntwo\nthree\nfour\n";
    EXPECT_EQ(moved_line(3, before, "one\nnew\ntwo\nthree\nfour\n"), 4);
    EXPECT_EQ(moved_line(3, before, "one\ntwo\nthis\nthree\nfour\n"), 4);
    EXPECT_EQ(moved_line(3, before, "one\nthree\nfour\n"), 2);
    EXPECT_EQ(moved_line(3, before, "one\ntwo\nthree\nnew\nfour\n"), 3);
    EXPECT_EQ(moved_line(3, before, "one\ntwo\nthree and\nmore\nfour\n"), 3);
    EXPECT_EQ(moved_line(3, before, "one\ntwo\nthr\nfour\n"), 3);
    EXPECT_EQ(moved_line(3, before, "another\n"), std::nullopt);
    EXPECT_EQ(moved_line(2, "a\r\nb\r\nc", "a\r\nb;\r\nd\r\nc"), 2);
}

}  // namespace
}  // namespace wf::ui
