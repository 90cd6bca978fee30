#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <fstream>

#include "core/files.hpp"
#include "reader/formula/formula.hpp"
#include "reader/read_scene.hpp"
#include "studio/files/new_scenes.hpp"
#include "studio/files/recents.hpp"
#include "studio/files/recovery.hpp"
#include "studio/files/scene_file.hpp"
#include "support/scratch.hpp"
#include "support/waiting.hpp"

namespace wf::studio {
namespace {

namespace fs = std::filesystem;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using News = SceneFile::News;

const std::string course_text =
    "\xEF\xBB\xBF// gr\xF6\xDF"
    "e\r\n__constant__ float gain = 1.0f;\t// @range 0..4\r\n"
    "__device__ float field(float x, float y, float t) { return gain * x; }\r\n";

Document document_of(const fs::path& path) {
    Document document;
    document.open({.source = scene::read_source(path)});
    return document;
}

class SceneFileTest : public ::testing::Test {
  protected:
    News next_news() {
        News news = News::none;
        test::wait_until("news of the file", [&] { return (news = file.update(nullptr)) != News::none; });
        return news;
    }

    test::Scratch scratch;
    fs::path path = scratch.write("Übung 1/wave.cu", course_text);
    Document document = document_of(path);
    SceneFile file{document, {}};
};

TEST_F(SceneFileTest, SavesASliderAndTouchesNothingElse) {
    document.settings.values["gain"] = "2.5";
    EXPECT_TRUE(file.modified());
    EXPECT_TRUE(file.save(path, nullptr));
    std::string expected = course_text;
    expected.replace(expected.find("1.0f"), 4, "2.5f");
    EXPECT_EQ(test::read(path), expected);
    EXPECT_EQ(document.source().text, expected);
    EXPECT_FALSE(file.modified());

    const scene::Scene saved = reader::read_scene(document.source());
    file.update(&saved);
    EXPECT_EQ(document.settings, scene::Settings{});
    EXPECT_FALSE(file.modified());
}

TEST_F(SceneFileTest, AValueJustTypedWinsOverItsSlider) {
    const scene::Scene built = reader::read_scene(document.source());
    document.settings.values["gain"] = "2.5";
    document.set_text(std::string(course_text).replace(course_text.find("1.0f"), 4, "3.0f"));
    file.save(path, &built);
    EXPECT_THAT(test::read(path), HasSubstr("gain = 3.0f"));
}

TEST_F(SceneFileTest, SavesTextThatMakesNoSense) {
    document.set_text("} half a thought {");
    EXPECT_FALSE(file.save(path, nullptr));
    EXPECT_EQ(test::read(path), "} half a thought {");
}

TEST_F(SceneFileTest, NeverSavesWhatItCouldNotOpenAgain) {
    EXPECT_THAT([&] { file.save(scratch / "wave.PNG", nullptr); },
                ::testing::ThrowsMessage<Error>(HasSubstr("opened as a picture")));
    std::string full = course_text;
    full.resize(scene::max_source_bytes, ' ');
    document.set_text(full);
    document.settings.values["gain"] = "2.515625";  // Writing this in takes the text past the limit.
    EXPECT_THAT([&] { file.save(path, nullptr); }, ::testing::ThrowsMessage<Error>(HasSubstr("1 MB")));
    document.set_text(full + " ");
    EXPECT_THAT([&] { file.save(path, nullptr); }, ::testing::ThrowsMessage<Error>(HasSubstr("1 MB")));
    EXPECT_EQ(test::read(path), course_text);
    EXPECT_TRUE(file.modified());
}

TEST_F(SceneFileTest, AFailedSaveLeavesTheWorkUnsaved) {
    document.set_text(course_text + "// more");
    EXPECT_THROW(file.save(scratch / "no such folder/wave.cu", nullptr), Error);
    EXPECT_TRUE(file.modified());
    EXPECT_EQ(document.source().path, path);
}

TEST_F(SceneFileTest, ReloadsASaveInPlaceAndASaveByRename) {
    std::ofstream(path, std::ios::app) << "// in place";
    EXPECT_EQ(next_news(), News::reloaded);
    EXPECT_EQ(document.source().text, course_text + "// in place");
    write_file(path, "// by rename");
    EXPECT_EQ(next_news(), News::reloaded);
    EXPECT_EQ(document.source().text, "// by rename");
    EXPECT_FALSE(file.modified());
}

TEST_F(SceneFileTest, RebuildsWhenAHeaderOfAHeaderAppears) {
    scratch.write("Übung 1/lib/outer.h", "#include \"inner.h\"\n");
    document.set_text("#include \"lib/outer.h\"\n");
    file.update(nullptr);
    const std::uint64_t revision = document.revision();
    scratch.write("Übung 1/lib/inner.h", "");
    EXPECT_EQ(next_news(), News::dependency_changed);
    EXPECT_GT(document.revision(), revision);
}

TEST_F(SceneFileTest, RebuildsWhenAnArraysFileAppears) {
    document.set_text("// @buffer a init=weights.npy\n");
    file.update(nullptr);
    scratch.write("Übung 1/weights.npy", "");
    EXPECT_EQ(next_news(), News::dependency_changed);
}

TEST_F(SceneFileTest, NeitherSideOfAConflictIsOverwrittenUnasked) {
    document.set_text(course_text + "// mine");
    write_file(path, "// theirs");
    EXPECT_THROW(file.save(path, nullptr), Error);
    EXPECT_TRUE(file.in_conflict());
    EXPECT_EQ(test::read(path), "// theirs");
    EXPECT_EQ(document.source().text, course_text + "// mine");
    file.keep_mine();
    file.save(path, nullptr);
    EXPECT_EQ(test::read(path), course_text + "// mine");
}

TEST_F(SceneFileTest, ADeletedFileLivesOnAsUnsavedWork) {
    fs::remove(path);
    EXPECT_EQ(next_news(), News::missing);
    EXPECT_TRUE(file.draft().has_code());
    file.save(path, nullptr);
    EXPECT_EQ(test::read(path), course_text);
}

/// What one window has of files.
struct Editing {
    Editing(const fs::path& folder, const fs::path& scene)
        : document(document_of(scene)), recovery(folder, document, file) {}

    Document document;
    SceneFile file{document, {}};
    Recovery recovery;
};

class RecoveryTest : public ::testing::Test {
  protected:
    /// Leaves what `kill -9` does: the window's record, and no lock on it.
    void die_with(const std::string& text) {
        Editing window(folder, path);
        window.document.set_text(text);
        window.document.settings.values["gain"] = "3";
        window.recovery.update();
        ASSERT_TRUE(test::eventually([&] {
            for (const auto& item : fs::directory_iterator(folder)) {
                if (item.path().extension() != ".live" || item.path().filename().string().starts_with('.')) continue;
                const std::string record = test::read(item.path());
                if (decode_draft(record).modified) return write_file(scratch / "record", record), true;
            }
            return false;
        }));
        window.recovery.leave(std::nullopt);
        fs::rename(scratch / "record", folder / "dead.live");
    }

    test::Scratch scratch;
    fs::path folder = scratch / "drafts";
    fs::path path = scratch.write("wave.cu", course_text);
};

TEST_F(RecoveryTest, OffersACrashedWindowsWorkAndHoldsIt) {
    die_with(course_text + "// mine");
    Editing window(folder, path);
    EXPECT_FALSE(window.document.held);
    ASSERT_TRUE(window.recovery.offer());
    window.recovery.restore(StoredDraft(*window.recovery.offer()));
    EXPECT_EQ(window.document.source().text, course_text + "// mine");
    EXPECT_EQ(window.document.settings.values.at("gain"), "3");
    EXPECT_TRUE(window.document.held);
    EXPECT_TRUE(window.file.text_modified());
    EXPECT_FALSE(window.recovery.offer());
    EXPECT_EQ(test::read(path), course_text);
}

TEST_F(RecoveryTest, AFileThatWasRunningInACrashWaitsUntilItIsAskedFor) {
    die_with(course_text);
    EXPECT_TRUE(Editing(folder, path).document.held);
    {
        Editing window(folder, path);
        EXPECT_TRUE(window.document.held);
        window.recovery.release();
    }
    EXPECT_FALSE(Editing(folder, path).document.held);
}

TEST_F(RecoveryTest, RestoringOverAFileThatChangedSinceIsAConflict) {
    die_with(course_text + "// mine");
    write_file(path, "// theirs");
    Editing window(folder, path);
    window.recovery.restore(StoredDraft(*window.recovery.offer()));
    EXPECT_TRUE(window.file.in_conflict());
}

TEST_F(RecoveryTest, ALivingWindowsWorkIsLeftAlone) {
    DraftStore living(folder);
    living.record({.source = scene::read_source(path), .modified = true});
    const Editing other(folder, path);
    EXPECT_FALSE(other.recovery.offer());
    EXPECT_FALSE(other.document.held);
    EXPECT_TRUE(other.recovery.drafts().empty());
}

TEST_F(RecoveryTest, SwitchingScenesAndEndingUnaskedBothKeepTheWork) {
    {
        Editing window(folder, path);
        window.document.set_text("// first");
        window.recovery.update();
        window.document.open({.source = starter_source(scene::Kind::field)});
        EXPECT_TRUE(window.recovery.update());
        window.document.set_text("// second");
    }
    const Editing window(folder, scratch.write("other.cu", ""));
    std::set<std::string> texts;
    for (const StoredDraft& stored : window.recovery.drafts()) texts.insert(stored.draft.source.text);
    EXPECT_THAT(texts, ElementsAre("// first", "// second"));
    EXPECT_EQ(window.recovery.offer()->draft.source.text, "// second");
}

TEST_F(RecoveryTest, AnOfferEndsWhenAnotherSceneIsOpened) {
    die_with(course_text + "// mine");
    Editing window(folder, path);
    ASSERT_TRUE(window.recovery.offer());
    window.document.open({.source = starter_source(scene::Kind::field)});
    window.recovery.update();
    EXPECT_FALSE(window.recovery.offer());
    EXPECT_EQ(window.recovery.drafts().size(), 1U);
}

TEST_F(RecoveryTest, DiscardedAndSavedWorkLeavesNothing) {
    {
        Editing window(folder, path);
        window.document.set_text("// no good");
        window.recovery.leave(std::nullopt);
    }
    {
        Editing window(folder, path);
        window.document.set_text(course_text + "// good");
        window.recovery.update();
        window.file.save(path, nullptr);
    }
    EXPECT_TRUE(fs::is_empty(folder));
}

TEST_F(RecoveryTest, OnlySlightDraftsAreEverPruned) {
    const DraftStore store(folder);
    store.keep({.source = {.text = "// code"}, .modified = true}, DraftCause::set_aside);
    for (int index = 0; index < 33; ++index) {
        store.keep({.source = scene::formula_source(std::to_string(index)), .modified = true}, DraftCause::set_aside);
    }
    scratch.write("drafts/damaged.kept", "{");
    const std::vector<StoredDraft> drafts = store.drafts();
    EXPECT_EQ(drafts.size(), 31U);
    EXPECT_EQ(std::ranges::count_if(drafts, &Draft::has_code, &StoredDraft::draft), 1);
}

TEST(DraftFormat, KeepsEveryByteAndSettingAndRefusesALaterVersion) {
    const Draft draft{
        .source = {"wave.cu", "/a/wave.cu", course_text},
        .saved_text = std::string("\0\n\xFF", 3),
        .settings = {.size = Size{3, 4},
                     .block = Dim3{8, 2, 1},
                     .grid = "(1, 2)",
                     .pixels_per_thread = 4,
                     .fast_math = true,
                     .kernel = "paint",
                     .format = parse_pixel_format("rgb8"),
                     .image = "/a/in.png",
                     .values = {{"gain", "2"}},
                     .constants = {{"DIM", "5"}},
                     .arguments = {{"in", {.role = scene::ArgumentRole::array, .shape = "[4]", .contents = "ones"}}},
                     .plays = {{"gain", {.seconds = 2, .start = 0.5}}}},
        .view = {{"mode", "3d"}},
        .modified = true};
    std::string bytes = encode_draft(draft);
    EXPECT_EQ(decode_draft(bytes), draft);
    EXPECT_THROW(decode_draft(bytes.substr(0, bytes.find('\n') + 5)), Error);
    EXPECT_THROW(decode_draft(encode_draft({.view = {{"colormap", "no such map"}}})), Error);
    EXPECT_THROW(decode_draft(bytes.replace(bytes.find("\"version\":1"), 11, "\"version\":2")), Error);
}

TEST(Recents, ListNewestFirstWithoutRepeatsOrFilesThatAreGone) {
    const test::Scratch scratch;
    const fs::path list = scratch.write("recent.json", "damaged");
    const fs::path first = scratch.write("ä.cu", "");
    const fs::path second = scratch.write("b.cu", "");
    for (const fs::path& file : {first, second, scratch / "gone.cu", first}) add_recent(list, file);
    EXPECT_THAT(read_recents(list), ElementsAre(first, second));
}

TEST(NewScenes, StartersAreOfTheirKindAndPastesAreToldApart) {
    for (const scene::Kind kind : {scene::Kind::formula, scene::Kind::field, scene::Kind::kernel}) {
        EXPECT_EQ(reader::read_scene(starter_source(kind)).kind, kind);
    }
    EXPECT_TRUE(pasted_source(" sin(x)\r\n").is_formula);
    EXPECT_EQ(pasted_source(course_text).text, course_text);
    EXPECT_THROW(pasted_source("Dear class,\nplease"), Error);
}

TEST(NewScenes, AnotherFormulaKeepsItsFilesSettingsAndSliders) {
    std::string file = "// @view mode=3d\n" + reader::formula_scene_text("a x + b");
    file.replace(file.find("a = 1.0f;"), 9, "a = 7.0f;  // @range 0..9");
    const scene::Scene scene = reader::read_scene({.name = "f.cu", .text = with_formula(file, "a y + c")});
    EXPECT_EQ(scene.formula, "a y + c");
    EXPECT_EQ(scene.view.mode, ViewMode::surface);
    ASSERT_EQ(scene.controls.size(), 2U);
    EXPECT_THAT(scene.controls[0].initial, ElementsAre(7));
    EXPECT_EQ(scene.controls[1].name, "c");
}

}  // namespace
}  // namespace wf::studio
