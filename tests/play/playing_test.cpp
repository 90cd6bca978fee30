#include "scene/playing.hpp"

#include "play/scenes.hpp"
#include "reader/edit.hpp"
#include "reader/read_scene.hpp"

namespace wf::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class PlayingSliders : public SceneTest {
  protected:
    /// Its blue is the sum of a `__constant__` and an argument.
    static std::string scene_with(std::string_view directives) {
        return fmt::format(
            "{}// @set extra=0\n__constant__ float blue = 50.0f;  // @range 0..200\n{}", directives,
            per_pixel("uchar4* out, int extra", "out[i] = make_uchar4(x, y, blue + extra + 0.5f, 255);"));
    }
    static int blue_at(play::OffscreenPlayer& player, Time time) {
        return to_image(player.paint({time}), {}).at(0, 0).b;
    }
};
WF_ON_BACKENDS(PlayingSliders);

TEST_P(PlayingSliders, GoToAndFroWithTheScenesTimeAndStopWithoutARebuild) {
    play::OffscreenPlayer player = open(cuda(scene_with("// @play blue seconds=4\n")));
    for (const auto& [seconds, blue] : {std::pair(0, 50), {1, 100}, {3, 200}, {4, 150}, {7, 0}, {8, 50}, {2, 150}})
        EXPECT_EQ(blue_at(player, Time(seconds, 1)), blue) << seconds << " s";
    player.configure({.size = small, .values = {{"blue", "50"}}}, {});
    EXPECT_EQ(blue_at(player, Time(2, 1)), 50);
    player.configure({.size = small, .values = {{"blue", "50"}}, .plays = {{"extra", {.seconds = 10, .start = 1}}}},
                     {});
    EXPECT_EQ(blue_at(player, Time(4, 1)), 53);
}

TEST_P(PlayingSliders, AreSavedAsTheyPlayAndAsTheyWereStopped) {
    const scene::Scene still = reader::read_scene(cuda(scene_with("")));
    const scene::Control& blue = *std::ranges::find(still.controls, "blue", &scene::Control::name);
    scene::Settings settings;
    EXPECT_FALSE(scene::changes_with_time(still, settings));
    scene::start_playing(settings, blue, Time(3, 2), 2);
    EXPECT_TRUE(scene::changes_with_time(still, settings));
    const std::string saved = reader::saved_text(still, settings, still.view);
    EXPECT_THAT(saved, HasSubstr("// @play blue seconds=2 start=1.5\n"));
    play::OffscreenPlayer player = open(cuda(saved));
    EXPECT_EQ(blue_at(player, Time(2, 1)), 100);

    const scene::Scene playing = reader::read_scene(cuda(saved));
    scene::Settings stopped;
    scene::stop_playing(stopped, *std::ranges::find(playing.controls, "blue", &scene::Control::name), Time(3, 2));
    EXPECT_EQ(reader::saved_text(playing, stopped, playing.view), still.text);
}

TEST_P(PlayingSliders, TakeANewRangeWhereTheFileStatesIt) {
    std::string text = scene_with("");
    for (const Range range : {Range{1, 2}, Range{-3, 7}}) {
        for (const char* name : {"blue", "extra"}) {
            const scene::Scene before = reader::read_scene(cuda(text));
            text = reader::with_range(before, *std::ranges::find(before.controls, name, &scene::Control::name), range);
        }
        for (const scene::Control& control : reader::read_scene(cuda(text)).controls) EXPECT_EQ(control.range, range);
    }
    EXPECT_THAT(text, HasSubstr("// @range -3..7\n"));
    EXPECT_THAT(text, HasSubstr("// @slider extra range=-3..7\n"));
    EXPECT_THAT(text, Not(HasSubstr("1..2")));
}

TEST_P(PlayingSliders, RefuseWhatCannotPlayAndPassOverProse) {
    for (const auto& [directives, says] : {std::pair("// @play blue seconds=0\n", "at least"),
                                           {"// @play blue speed=2\n", "no setting 'speed'"},
                                           {"// @play blue seconds=slow\n", "not a number"},
                                           {"// @launch grid=(extra+9, 9)\n// @play extra\n", "extra cannot play"}}) {
        EXPECT_THAT([text = scene_with(directives)] { reader::read_scene(cuda(text)); },
                    ::testing::ThrowsMessage<SceneError>(HasSubstr(says)));
    }
    EXPECT_FALSE(scene::changes_with_time(reader::read_scene(cuda(scene_with("// @play with it\n"))), {}));
}

}  // namespace
}  // namespace wf::test
