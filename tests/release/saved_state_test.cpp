#include <fmt/format.h>

#include <algorithm>

#include "release/released.hpp"
#include "studio/files/draft_store.hpp"
#include "studio/files/preferences.hpp"
#include "studio/files/recents.hpp"
#include "studio/lessons/course.hpp"
#include "studio/lessons/lesson_check.hpp"
#include "studio/lessons/progress.hpp"
#include "support/window.hpp"

namespace wf::test {
namespace {

std::string replaced(std::string text, std::string_view from, const std::string& to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

/// The user's folders as 0.1.0 left them. They name files in /tmp/course, for which the test's own folder stands in.
class ReleaseState : public Release {
  protected:
    ReleaseState() {
        std::filesystem::copy(released("stripes.md"), folder.path());
        for (const char* part : {"config", "state"}) {
            for (const auto& item : std::filesystem::recursive_directory_iterator(released(part))) {
                if (!item.is_regular_file()) continue;
                folder.write(item.path().lexically_relative(released("")),
                             replaced(read(item.path()), "/tmp/course", folder.path()));
            }
        }
    }

    std::filesystem::path state(const std::string& name) const { return folder / "state/warpfield" / name; }

    studio::Draft draft_kept_as(studio::DraftCause cause) const {
        const std::vector<studio::StoredDraft> drafts = studio::DraftStore(state("drafts")).drafts();
        EXPECT_EQ(drafts.size(), 2U);
        const auto found = std::ranges::find(drafts, cause, &studio::StoredDraft::cause);
        if (found == drafts.end()) throw Error("The draft is lost.");
        return found->draft;
    }
};

TEST_F(ReleaseState, SettingsKeepEveryValue) {
    EXPECT_EQ(studio::read_preferences(folder / "config/warpfield/window.json"),
              (studio::Preferences{.window = Size{1200, 680},
                                   .zoom = 1.125F,
                                   .side_width = 23.6875F,
                                   .code_width = 25.0625F,
                                   .panel_place = studio::PanelPlace::right,
                                   .panel_share = 0.42F}));
}

TEST_F(ReleaseState, RecentFilesKeepTheirOrder) {
    EXPECT_THAT(studio::read_recents(state("recent.json")),
                ::testing::ElementsAre(folder / "homework.cu", folder / "program.cu", folder / "kernel.cu",
                                       folder / "surface.cu", folder / "field.cu", folder / "formula.cu"));
}

TEST_F(ReleaseState, ADraftKeepsItsEditsSettingsAndView) {
    const studio::Draft draft = draft_kept_as(studio::DraftCause::interrupted);
    EXPECT_EQ(draft.source.path, folder / "homework.cu");
    EXPECT_EQ(draft.saved_text, read(folder / "homework.cu"));
    EXPECT_EQ(draft.source.text, replaced(draft.saved_text, "10, 20", "77, 88"));
    EXPECT_EQ(draft.settings, (scene::Settings{.size = Size{40, 20},
                                               .block = Dim3{8, 8},
                                               .grid = "(width/8, (height+7)/8)",
                                               .fast_math = true,
                                               .kernel = "paint",
                                               .format = parse_pixel_format("bgra8"),
                                               .values = {{"red", "90"}}}));
    EXPECT_EQ(draft.view, (std::vector<ViewOption>{{"flip", "true"}}));
    EXPECT_TRUE(draft.modified);
}

TEST_F(ReleaseState, WhatAKilledWindowLeftBecomesADraft) {
    const studio::Draft draft = draft_kept_as(studio::DraftCause::crashed);
    EXPECT_TRUE(draft.source.is_formula);
    EXPECT_EQ(draft.source.text, "a * x + y");
    EXPECT_EQ(draft.settings,
              (scene::Settings{.size = Size{24, 16}, .pixels_per_thread = 2, .values = {{"a", "0.25"}}}));
    EXPECT_EQ(draft.view, (std::vector<ViewOption>{{"colormap", "ocean"}}));
}

TEST_F(ReleaseState, ProgressStillBelongsToItsLessonsAndAPassStillPasses) {
    const studio::LessonProgress progress(state("lessons.json"));
    const auto saved = nlohmann::json::parse(read(state("lessons.json"))).at("lessons");
    std::vector<std::string> keys;
    for (const studio::Lesson& lesson : studio::built_in_lessons()) {
        keys.push_back(lesson.key);
        const studio::LessonWork work = progress.of(lesson.key);
        EXPECT_EQ(work.passed, lesson.key == "divergence") << lesson.key;
        EXPECT_EQ(work.text, saved.contains(lesson.key) ? saved[lesson.key].at("text").get<std::string>() : "");
        if (work.text.empty()) continue;
        EXPECT_EQ(studio::check_lesson(lesson, work.text).passed, work.passed) << lesson.key;
    }
    EXPECT_THAT(keys, ::testing::IsSupersetOf({"threads", "blocks", "edges", "row_stride", "time", "divergence",
                                               "coalescing", "shared_memory", "reduction", "atomics"}));
}

TEST_F(ReleaseState, TheCourseGoesOnWhereItWasLeftAndKeepsItsTicksWhenItSaves) {
    const std::string before = read(state("lessons.json"));
    {
        studio::Course course(state("lessons.json"), {});
        EXPECT_EQ(course.lessons().at(course.next().value()).key, "coalescing");
        studio::Document document;
        course.begin(course.next().value(), document);
        EXPECT_THAT(document.source().text, ::testing::EndsWith("// half done"));
        course.begin(0, document);
        course.reveal_solution();
        course.update(document);
    }
    auto after = nlohmann::json::parse(read(state("lessons.json")));
    EXPECT_EQ(after.at("lessons").erase("hello"), 1U);
    EXPECT_EQ(after, nlohmann::json::parse(before));
}

TEST_F(ReleaseState, ATeachersLessonOpensWithEveryGoalAndItsProgress) {
    const studio::Lesson lesson = studio::read_lesson(folder / "stripes.md");
    EXPECT_EQ(lesson.title, "Stripes");
    EXPECT_THAT(lesson.paragraphs,
                ::testing::ElementsAre("Paint every other column white.", "Keep each `warp` on one row."));
    EXPECT_EQ(lesson.hint, "Try `x % 2`.");
    std::string goals;
    for (const Goal& goal : lesson.goals)
        goals += fmt::format("- {} {} {}\n", goal.statistic, goal.at_most ? "<=" : ">=", goal.limit);
    EXPECT_THAT(read(folder / "stripes.md"), ::testing::HasSubstr("## Goals\n\n" + goals + "\n## Start"));

    const studio::LessonWork work = studio::LessonProgress(state("lessons.json")).of(lesson.key);
    EXPECT_EQ(work, (studio::LessonWork{replaced(lesson.start, "level = 0", "level = 255 * (x & 1)"), true}));
    EXPECT_TRUE(studio::check_lesson(lesson, work.text).passed);
    EXPECT_FALSE(studio::check_lesson(lesson, lesson.start).passed);
}

TEST_F(ReleaseState, TheWindowFindsTheDraftAndTheProgressWhereTheyWereLeft) {
    WF_NEEDS_WINDOW();
    std::filesystem::remove(state("drafts/8aa61b5d20b9ca7a.live"));  // So that there is only one to offer.
    Window window({"--formula", "x", "--size", "16x16", "--paused"},
                  {{"XDG_CONFIG_HOME", folder / "config"}, {"XDG_STATE_HOME", folder / "state"}});
    window.settle();
    window.click("recovery/restore");
    window.wait_until("the draft's colour", [&] {
        const Image picture = window.pixels("picture");
        return picture.at(picture.size.width / 2, picture.size.height / 2) == Rgba{88, 77, 90};
    });
    window.click("tab/Learn");
    window.click("Lesson 9");  // The lesson on divergence, which was the sixth.
    window.click("unsaved/keep");
    window.wait_for("Lesson verdict", "Passed");
}

}  // namespace
}  // namespace wf::test
