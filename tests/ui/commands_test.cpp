#include "ui/commands.hpp"
#include <gmock/gmock.h>
#include "editor/widget_fixture.hpp"
#include "ui/tool_list.hpp"

namespace wf::ui {
namespace {

using ::testing::ElementsAre;

/// A tool whose hooks the test supplies.
struct ScriptedTool : Tool {
    void handle(const Command& sent) override { on_command(sent); }
    bool may_close() override {
        ++times_asked;
        return !has_question;
    }

    std::function<void(const Command&)> on_command = [](const Command&) {};
    bool has_question = false;
    int times_asked = 0;
};

class CommandsTest : public WidgetTest {
  protected:
    static ToolList two_tools() {
        std::vector<std::unique_ptr<Tool>> both;
        both.push_back(std::make_unique<ScriptedTool>());
        both.push_back(std::make_unique<ScriptedTool>());
        return ToolList(std::move(both));
    }

    void draw() override { dispatch(commands, state, tools, shell); }
    ScriptedTool& tool(std::size_t index) { return dynamic_cast<ScriptedTool&>(*tools.all()[index]); }

    /// Notes each GoToLine under that name.
    std::function<void(const Command&)> logger(const std::string& name) {
        return [this, name](const Command& sent) {
            if (const auto* place = std::get_if<command::GoToLine>(&sent))
                log.push_back(name + std::to_string(place->line));
        };
    }

    CommandQueue commands;
    WindowState state{.side_open = false};
    ToolList tools = two_tools();
    std::vector<std::string> log;
    std::function<void(const Command&)> shell = logger("shell ");
};

TEST_F(CommandsTest, EachReachesTheShellAndEveryToolOnceAndInOrder) {
    tool(0).on_command = logger("first ");
    tool(1).on_command = logger("second ");
    commands.send(command::GoToLine{3});
    commands.send(command::GoToLine{7});
    frames(2);
    EXPECT_THAT(log, ElementsAre("shell 3", "first 3", "second 3", "shell 7", "first 7", "second 7"));
}

TEST_F(CommandsTest, OneSentMeanwhileWaitsItsTurnInTheSameFrame) {
    tool(1).on_command = [&](const Command& sent) {
        if (const auto* change = std::get_if<command::ChangeScene>(&sent)) change->open();
    };
    commands.send(command::ChangeScene{[&] { commands.send(command::GoToLine{1}); }});
    commands.send(command::GoToLine{9});
    frames(1);
    EXPECT_THAT(log, ElementsAre("shell 9", "shell 1"));
}

TEST_F(CommandsTest, EachOpensOnlyThePaneThatItNeeds) {
    commands.send(command::ShowTab{Tab::lab});
    frames(1);
    EXPECT_TRUE(state.showing(Tab::lab));
    EXPECT_FALSE(state.code_open);
    for (const Command& sent : {Command(command::GoToLine{2}), Command(command::ShowKernel{})}) {
        state = {.side_open = false};
        commands.send(sent);
        frames(1);
        EXPECT_TRUE(state.code_open);
        EXPECT_FALSE(state.showing(Tab::scene));
    }
}

TEST_F(CommandsTest, AFailureBecomesAToastAndStopsNothingElse) {
    shell = tool(0).on_command = [](const Command&) { throw Error("No."); };
    tool(1).on_command = logger("second ");
    commands.send(command::GoToLine{3});
    commands.send(command::GoToLine{4});
    frames(1);
    EXPECT_THAT(log, ElementsAre("second 3", "second 4"));
    EXPECT_FALSE(WidgetContext::current().toasts.empty());
}

TEST_F(CommandsTest, ClosingAsksEachToolOnce) {
    tool(0).has_question = true;
    EXPECT_FALSE(tools.may_close());
    EXPECT_EQ(tool(1).times_asked, 0);
    EXPECT_TRUE(tools.may_continue_closing());
    EXPECT_EQ(tool(0).times_asked, 1);
    EXPECT_EQ(tool(1).times_asked, 1);
}

}  // namespace
}  // namespace wf::ui
