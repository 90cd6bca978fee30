#include "studio/files/folders.hpp"
#include "studio/lessons/course.hpp"
#include "studio/studio.hpp"
#include "ui/files/file_dialog.hpp"
#include "ui/lessons/lesson_panel.hpp"
#include "ui/tool.hpp"
#include "widgets/feedback.hpp"

namespace wf::ui {
namespace {

class LessonsTool final : public Tool {
  public:
    LessonsTool(studio::Studio& studio, Desk& desk)
        : document_(studio.document),
          clock_(studio.clock),
          desk_(desk),
          course_(studio::state_folder() / "lessons.json", studio.wake) {}

    void update() override {
        if (const auto path = dialog_.draw()) attempt([&] { begin(course_.add(*path)); });
        attempt([&] { course_.update(document_); });
        goal_.update(course_.goal());
        desk_.marks.keeps_answers = course_.current() && help_ == LessonHelp::none;
    }

    void over_picture(const PictureArea& area) override { goal_.cover(area); }

    const char* tab() const override { return "Learn"; }

    void side_panel() override {
        const LessonRequest request =
            listing_ || !course_.current() ? lesson_list(course_) : lesson_page(course_, goal_, help_, listing_);
        if (request.begin) {
            begin(*request.begin);
            ImGui::SetScrollY(0);  // The list, or the lesson before, may have been scrolled.
        }
        if (request.text) document_.set_text(*request.text);
        if (request.go_to > 0) desk_.marks.go_to = request.go_to;
        if (request.open_file) dialog_.open({FileRequest::Purpose::open, "Open a lesson", {".md"}, {}});
    }

  private:
    void begin(std::size_t index) {
        desk_.leave_scene([this, index] {
            course_.begin(index, document_);
            clock_.set_playing(true);
            listing_ = false;
            help_ = LessonHelp::none;
            desk_.code_open = true;
        });
    }

    studio::Document& document_;
    studio::Clock& clock_;
    Desk& desk_;
    studio::Course course_;
    GoalView goal_;
    FileDialog dialog_;
    LessonHelp help_ = LessonHelp::none;
    bool listing_ = true;
};

}  // namespace

std::unique_ptr<Tool> make_lessons_tool(studio::Studio& studio, Desk& desk) {
    return std::make_unique<LessonsTool>(studio, desk);
}

}  // namespace wf::ui
