#include "ui/lessons/lesson_list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "widgets/widgets.hpp"

namespace wf::ui {
namespace {

struct LessonTopic {
    std::string title;
    std::vector<std::size_t> lessons;
    std::size_t ticks = 0;
};

std::vector<LessonTopic> lesson_topics(const studio::Course& course) {
    std::vector<LessonTopic> topics;
    for (std::size_t index = 0; index < course.lessons().size(); ++index) {
        const std::string& title = course.lessons()[index].topic;
        auto topic = std::ranges::find(topics, title, &LessonTopic::title);
        if (topic == topics.end()) topic = topics.insert(topic, {.title = title});
        topic->lessons.push_back(index);
        if (course.passed(index)) ++topic->ticks;
    }
    return topics;
}

/// Writes at the right end of the button before it.
void state_in_button(const std::string& state, bool done) {
    const ImVec2 padding = ImGui::GetStyle().FramePadding;
    const ImVec2 corner(ImGui::GetItemRectMax().x - padding.x - ImGui::CalcTextSize(state.c_str()).x,
                        ImGui::GetItemRectMin().y + padding.y);
    ImGui::GetWindowDrawList()->AddText(corner, done ? colour::good : colour::muted, state.c_str());
}

bool topic_button(const LessonTopic& topic, bool open) {
    bool clicked = false;
    {
        const Font font(Face::medium);
        clicked =
            button(fmt::format("{0}  {1}##Topic/{1}", open ? "▾" : "▸", topic.title).c_str(), {}, Look::quiet, -1);
    }
    const bool done = topic.ticks == topic.lessons.size();
    state_in_button(done ? "✔" : fmt::format("{} of {}", topic.ticks, topic.lessons.size()), done);
    return clicked;
}

void lesson_button(const studio::Course& course, std::size_t index, CommandQueue& commands) {
    // A figure space lines the titles up.
    const std::string label = fmt::format("{0:\u2007>2}.  {1}##Lesson {0}", index + 1, course.lessons()[index].title);
    if (button(label.c_str(), {}, course.current() == index ? Look::selected : Look::plain, -1))
        begin_lesson(index, commands);
    const char* state = course.passed(index)          ? "✔"
                        : course.used_solution(index) ? "no tick"
                        : course.begun(index)         ? "begun"
                                                      : "";
    state_in_button(state, course.passed(index));
    landmark(fmt::format("Lesson state/{}", index + 1), state);
}

}  // namespace

void begin_lesson(std::size_t index, CommandQueue& commands) {
    commands.send(command::BeginLesson{index});
    ImGui::SetScrollY(0);  // The list, or the lesson before, may have been scrolled.
}

void lesson_list(const studio::Course& course, std::optional<std::string>& open_topic, CommandQueue& commands) {
    heading("Lessons");
    caption("Each is a short kernel to complete or repair. Your work is kept as you type.");
    const std::optional<std::size_t> next = course.next();
    if (next) {
        const std::string label =
            fmt::format("{} lesson {}##Go on", course.begun(*next) ? "Go on with" : "Start", *next + 1);
        if (button(label.c_str(), {}, Look::primary, -1)) begin_lesson(*next, commands);
    }
    const std::string open = open_topic.value_or(next ? course.lessons()[*next].topic : "");
    ImGui::PushStyleVar(ImGuiStyleVar_ButtonTextAlign, ImVec2(0, 0.5F));
    for (const LessonTopic& topic : lesson_topics(course)) {
        if (topic_button(topic, topic.title == open)) open_topic = topic.title == open ? "" : topic.title;
        if (topic.title != open) continue;
        for (const std::size_t index : topic.lessons) lesson_button(course, index, commands);
    }
    ImGui::PopStyleVar();
    ImGui::Spacing();
    if (button("Open a lesson file…", "A lesson is a Markdown file, so a teacher can write more.", Look::quiet, -1)) {
        commands.send(command::OpenLessonFile{});
    }
}

}  // namespace wf::ui
