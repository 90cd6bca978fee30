#include <gtest/gtest.h>

#include "support/window.hpp"

namespace wf {
namespace {

TEST(LessonsInTheWindow, TypingTheAnswerPassesAndIsKept) {
    WF_NEEDS_WINDOW();
    const test::Scratch home;
    const test::Environment environment{{"XDG_STATE_HOME", home.path()}};
    const std::vector<std::string> arguments{"--paused", "--size", "64x64"};
    {
        test::Window window(arguments, environment);
        window.click("tab/Learn");
        window.click("Lesson 6");
        window.wait_for("Lesson verdict", "Not yet");
        window.key("ctrl+e ctrl+Home End BackSpace BackSpace BackSpace BackSpace BackSpace");
        window.type("32x8");
        window.wait_for("Lesson verdict", "Passed");
        EXPECT_EQ(window.quit(), 0);  // With no question about unsaved work.
    }
    test::Window window(arguments, environment);
    window.click("tab/Learn");
    window.click("Lesson 6");
    window.wait_for("Lesson verdict", "Passed");
    window.click("Next lesson");
    window.wait_for("Lesson verdict", "Not yet");
}

}  // namespace
}  // namespace wf
