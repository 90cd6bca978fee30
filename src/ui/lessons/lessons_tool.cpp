#include "studio/files/folders.hpp"
#include "studio/lessons/course.hpp"
#include "studio/studio.hpp"
#include "ui/files/file_dialog.hpp"
#include "ui/lessons/lesson_list.hpp"
#include "ui/lessons/lesson_panel.hpp"
#include "ui/tool.hpp"
#include "widgets/toasts.hpp"

namespace wf::ui {
namespace {

class LessonsTool final : public Tool {
  public:
    LessonsTool(studio::Studio& studio, WindowState& state, CommandQueue& commands)
        : document_(studio.document),
          clock_(studio.clock),
          state_(state),
          commands_(commands),
          course_(studio::state_folder() / "lessons.json", studio.wake) {}

    void update() override {
        if (const auto path = dialog_.draw()) attempt([&] { begin(course_.add(*path)); });
        attempt([&] { course_.update(document_); });
        goal_.update(course_.goal());
        state_.findings.hides_fixes = course_.current() && help_ == LessonHelp::none;
    }

    void over_picture(const PictureArea& area) override { goal_.cover(area); }

    std::optional<Tab> tab() const override { return Tab::learn; }

    void side_panel() override {
        if (listing_ || !course_.current()) return lesson_list(course_, open_topic_, commands_);
        lesson_page(course_, goal_, help_, listing_, commands_);
    }

    void handle(const Command& sent) override {
        if (const auto* lesson = std::get_if<command::BeginLesson>(&sent)) begin(lesson->index);
        if (std::holds_alternative<command::OpenLessonFile>(sent)) {
            dialog_.open({FileDialogOptions::Purpose::open, "Open a lesson", {".md"}, {}});
        }
    }

  private:
    void begin(std::size_t index) {
        commands_.send(command::ChangeScene{[this, index] {
            course_.begin(index, document_);
            clock_.set_playing(true);
            listing_ = false;
            open_topic_ = course_.lessons()[index].topic;
            help_ = LessonHelp::none;
            state_.code_open = true;
        }});
    }

    studio::Document& document_;
    studio::Clock& clock_;
    WindowState& state_;
    CommandQueue& commands_;
    studio::Course course_;
    GoalView goal_;
    FileDialog dialog_;
    LessonHelp help_ = LessonHelp::none;
    std::optional<std::string> open_topic_;
    bool listing_ = true;
};

}  // namespace

std::unique_ptr<Tool> make_lessons_tool(studio::Studio& studio, WindowState& state, CommandQueue& commands) {
    return std::make_unique<LessonsTool>(studio, state, commands);
}

}  // namespace wf::ui
