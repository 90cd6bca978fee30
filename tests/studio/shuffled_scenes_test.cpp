#include "check/totals.hpp"
#include "inspect/kernels.hpp"
#include "inspect/trace/warp_trace.hpp"
#include "play/offscreen_player.hpp"
#include "play/record.hpp"
#include "reader/edit.hpp"
#include "reader/read_scene.hpp"
#include "studio/files/draft.hpp"

namespace wf::test {
namespace {

using ::testing::HasSubstr;

scene::Settings shuffled_by(std::optional<std::uint32_t> seed) { return {.shuffle = Shuffle{seed}}; }

/// The shown frame, and after it every array that the player holds.
std::vector<std::vector<std::byte>> bytes_painted(play::OffscreenPlayer& offscreen, const scene::Settings& settings) {
    const play::Player& player = offscreen.player();
    offscreen.configure(settings, player.scene().view);
    std::vector<std::vector<std::byte>> all{offscreen.paint({Time(1, 20)}).picture};
    EXPECT_TRUE(offscreen.report().faults.empty());
    for (std::size_t index = player.scene().has_picture ? 1 : 0; index < player.arrays().size(); ++index)
        all.push_back(offscreen.read(player.arrays()[index]));
    return all;
}

TEST(ShuffledScenes, AMissingBarrierShowsAndTheSameSeedShowsTheSame) {
    const auto simulator = sim::make_executor();
    play::OffscreenPlayer offscreen(*simulator, compile::build(case_named("missing_barrier")));
    const auto in_order = bytes_painted(offscreen, {});
    const auto broken = bytes_painted(offscreen, shuffled_by(1));
    EXPECT_NE(broken, in_order);
    EXPECT_NE(bytes_painted(offscreen, shuffled_by(2)), broken);
    EXPECT_EQ(bytes_painted(offscreen, shuffled_by(1)), broken);
    EXPECT_EQ(bytes_painted(offscreen, {}), in_order);
}

TEST(ShuffledScenes, AFollowedThreadHasTheValueThatItPainted) {
    const play::FrameRequest request = request_of(case_named("missing_barrier"), shuffled_by(1));
    const auto simulator = sim::make_executor();
    play::OffscreenPlayer offscreen(*simulator, request.program);
    const std::vector<std::byte> picture = bytes_painted(offscreen, request.settings).front();
    const auto sequence = play::record(request).sequence;
    int zeros = 0;
    for (std::size_t warp = 0; warp < 8; ++warp) {
        // Lane 0 of each warp of block (1, 0) paints column 16, two rows below the one before.
        const inspect::WarpTrace trace = inspect::trace_warp(sequence, static_cast<inspect::ThreadId>(256 + 32 * warp));
        const inspect::Assignment mirrored = trace.variables_after(trace.steps.size() - 1).back();
        EXPECT_EQ(mirrored.variable.name, "mirrored");
        EXPECT_EQ(mirrored.bits[0], std::to_integer<std::uint64_t>(picture[(2 * warp * 128 + 16) * 4 + 1]));
        zeros += mirrored.bits[0] == 0 ? 1 : 0;
    }
    EXPECT_EQ(zeros, 4);
}

TEST(ShuffledScenes, NoSceneOfTheGalleryChanges) {
    const auto simulator = sim::make_executor();
    for (const scene::BuiltIn& entry : scene::built_ins()) {
        play::OffscreenPlayer offscreen(*simulator, compile::build(scene::built_in_source(entry.name)));
        scene::Settings settings = shuffled_by(std::nullopt);
        if (offscreen.player().scene().has_picture && offscreen.player().scene().sizing == scene::Sizing::any)
            settings.size = Size{70, 40};
        const auto in_order = bytes_painted(offscreen, settings);
        settings.shuffle = Shuffle{7};
        EXPECT_TRUE(bytes_painted(offscreen, settings) == in_order) << entry.name;
    }
}

TEST(ShuffledScenes, TheSeedIsSavedAndReadBack) {
    const auto saved = [](const scene::Source& source, const scene::Settings& settings) {
        const scene::Scene scene = reader::read_scene(source, settings);
        return source_of(reader::saved_text(scene, settings, scene.view));
    };
    const scene::Source plain = case_named("missing_barrier");
    EXPECT_EQ(saved(plain, shuffled_by(std::nullopt)).text, plain.text);
    const scene::Source first = saved(plain, shuffled_by(12));
    EXPECT_THAT(first.text, HasSubstr("block=16x16\n// @shuffle 12\n"));
    EXPECT_EQ(play::record(request_of(first)).sequence->shuffle, Shuffle{12});
    EXPECT_EQ(saved(first, {}).text, first.text);
    EXPECT_EQ(saved(first, shuffled_by(0)).text, with_replaced(first.text, "@shuffle 12", "@shuffle 0"));
    EXPECT_FALSE(reader::read_scene(saved(first, shuffled_by(std::nullopt)), {}).shuffle);
    EXPECT_THROW(reader::read_scene(source_of("// @shuffle -1\n" + plain.text), {}), SceneError);
    const studio::Draft draft{.source = plain, .settings = shuffled_by(5)};
    EXPECT_EQ(studio::decode_draft(studio::encode_draft(draft)).settings, draft.settings);
}

TEST(ShuffledScenes, ACheckFindsTheSameAndSaysWhatChanged) {
    const scene::Source source = case_named("missing_barrier");
    inspect::Report shuffled = check::check_scene(source, shuffled_by(1));
    // Of each two warps that read each other's rows, the first finds zeros. One pixel is meant to be 0.
    EXPECT_THAT(check::to_text(shuffled, check::Graded::no),
                ::testing::ContainsRegex("seed 1, the result changes in 6,14[34] of 12,288 pixels"));
    shuffled.shuffled.reset();
    EXPECT_EQ(check::to_json(shuffled, check::Graded::no),
              check::to_json(check::check_scene(source), check::Graded::no));
    EXPECT_THAT(
        check::to_text(check::check_scene(scene::built_in_source("reduction"), shuffled_by(1)), check::Graded::no),
        HasSubstr("the same as in order"));
}

TEST(ShuffledScenes, TheFilesOwnSeedChangesNoGrade) {
    const scene::Source plain = case_named("missing_barrier");
    const scene::Source right = source_of(with_replaced(plain.text, "int mirrored", "__syncthreads(); int mirrored"));
    const auto kinds = [&](const std::string& directive) {
        std::vector<inspect::Kind> found;
        for (const inspect::Finding& finding :
             check::check_scene(source_of(plain.text + directive), {}, {.reference = right}).findings)
            found.push_back(finding.kind);
        return found;
    };
    EXPECT_EQ(kinds("// @shuffle 3\n"), kinds(""));
    EXPECT_THAT(kinds(""), ::testing::Contains(inspect::Kind::race));
}

TEST(Totals, ARatioReadsFromAToB) {
    EXPECT_EQ(check::ratio_text(1600, 100), "16x fewer");
    EXPECT_EQ(check::ratio_text(100, 250), "2.5x more");
    EXPECT_EQ(check::ratio_text(100, 97), "3% fewer");
    EXPECT_EQ(check::ratio_text(10'000, 10'001), "<1% more");
    EXPECT_EQ(check::ratio_text(0, 0), "same");
    EXPECT_EQ(check::ratio_text(0, 5), "only in B");
}

TEST(Totals, ASampleHasNone) {
    const inspect::Report report{.launch = inspect::LaunchSummary{},
                                 .findings = {{.kind = inspect::Kind::sampled}},
                                 .statistics = Statistics{.threads = 64, .global_loads = 4321, .sectors_loaded = 99}};
    const std::string text = check::to_text(report, check::Graded::no);
    EXPECT_THAT(text, HasSubstr("No totals"));
    EXPECT_THAT(text, ::testing::Not(HasSubstr("4,321")));
    const std::string json = check::to_json(report, check::Graded::no);
    EXPECT_THAT(json, HasSubstr(R"("stats_sampled":true)"));
    EXPECT_THAT(json, HasSubstr(R"("sectors_loaded":null)"));
}

}  // namespace
}  // namespace wf::test
