#include <map>
#include <set>

#include "release/released.hpp"
#include "support/window.hpp"

namespace wf::test {
namespace {

/// The words of a help text that are options, such as `-o` and `--fast-math`.
std::set<std::string> options_in(std::string_view help) {
    std::set<std::string> options;
    for (const std::string_view line : split(help, "\n")) {
        for (const std::string_view word : split(trim(line), " ")) {
            if (!word.starts_with('-')) break;
            options.emplace(word.substr(0, word.find(',')));
        }
    }
    return options;
}

/// The brightness of each frame of a Y4M film.
std::vector<std::string> y4m_frames(std::string_view film, Size size) {
    const std::vector<std::string_view> parts = split(film, "FRAME\n");
    std::vector<std::string> frames;
    for (std::size_t i = 1; i < parts.size(); ++i) frames.emplace_back(parts[i].substr(0, size.area()));
    return frames;
}

TEST_F(Release, EveryCommandStillListsEveryOption) {
    for (const std::string command : {"", "render", "check", "tune", "bench", "list", "doctor"}) {
        const auto old =
            options_in(read(released(command.empty() ? "printed/help.txt" : "printed/help_" + command + ".txt")));
        ASSERT_TRUE(old.contains("--help"));
        EXPECT_THAT(options_in(output_of(command + " --help")), ::testing::IsSupersetOf(old)) << command;
        EXPECT_EQ(output_of(command + " -h"), output_of(command + " --help"));
    }
    EXPECT_THAT(output_of("--version"), ::testing::StartsWith("warpfield "));
}

TEST_F(Release, ExitStatusesKeepTheirMeaning) {
    folder.write("broken.cu", "__global__ void paint(uchar4* out) { out[0] = ; }\n");
    std::filesystem::copy(released("findings/out-of-bounds.cu"), folder.path());
    const std::map<std::string, int> statuses{{"doctor", 0},
                                              {"check solution.cu", 0},
                                              {"tune solution.cu --backend sim", 0},
                                              {"check broken.cu", 1},
                                              {"render broken.cu -o a.png", 1},
                                              {"tune broken.cu --card T4", 1},
                                              {"render out-of-bounds.cu -o a.png", 1},
                                              {"render absent.cu -o a.png", 1},
                                              {"render solution.cu", 2},
                                              {"check solution.cu --size big", 2},
                                              {"check solution.cu --set absent=1", 2},
                                              {"check solution.cu --json --csv", 2},
                                              {"bench --only nothing", 2},
                                              {"--no-such-option", 2}};
    for (const auto& [line, status] : statuses) EXPECT_EQ(attempt(line).status, status) << line;
}

TEST_F(Release, CheckAndTuneTakeEverySceneOption) {
    const std::string common = " --time 1/3 --backend auto --size 24x16 --block 8x4x1 --colormap gray --range 0..1 ";
    const std::string formula = "--formula a*x --set a=2 --pixels-per-thread 2 --fast-math --flip";
    const std::string kernel =
        "homework.cu --kernel paint --format bgra8 --grid (width/8,height/4) --image photo.png --no-fast-math "
        "--no-flip";
    for (const auto& [scene, threads] : {std::pair{formula, 256}, {kernel, 384}}) {
        EXPECT_EQ(json_of("check" + common + scene).at("stats").at("threads"), threads) << scene;
        EXPECT_EQ(json_of("tune --card T4" + common + scene).at("occupancy").at("warps"), 16) << scene;
    }
}

TEST_P(ReleaseOn, SceneOptionsDoTheirJobs) {
    folder.write("two.cu",
                 "// @view flip=true\n"
                 "__global__ void other(uchar4* out) { out[0] = make_uchar4(1, 1, 1, 255); }\n"
                 "__global__ void shape(uchar4* out, const uchar4* input, int width, int ticks) {\n"
                 "    int i = threadIdx.y * width + blockIdx.x * blockDim.x + threadIdx.x;\n"
                 "    out[i] = make_uchar4(10 * gridDim.x + blockDim.x, ticks + LIFT * threadIdx.y, input[i].x, 255);\n"
                 "}\n");
    const std::string scene = on_backend(
        "two.cu --kernel shape --size 12x2 --block 4x2 --grid 3x1 --time 1/2 --set LIFT=7 --image photo.png");
    const Image picture = render(scene + " --no-flip");
    EXPECT_EQ(picture.size, (Size{12, 2}));
    EXPECT_EQ(picture.at(11, 1), (Rgba{34, 37, 51}));
    EXPECT_EQ(render(scene + " --flip --format bgra8").at(11, 1), (Rgba{51, 30, 34}));
}

TEST_F(Release, OptionsForAStillDoTheirJobs) {
    EXPECT_EQ(render("solution.cu --output-size 64x32").size, (Size{64, 32}));
    EXPECT_EQ(attempt("render solution.cu --output a.png --quiet").err, "");
    EXPECT_EQ(attempt("render solution.cu -o a.png -q").err, "");

    // One pixel, whose middle is 0 and whose four quarters are all 0.25.
    const std::string square = "--formula x*x --size 1x1 --colormap gray --range 0..0.25";
    EXPECT_EQ(render(square).at(0, 0).r, 0);
    EXPECT_EQ(render(square + " --supersample 2").at(0, 0).r, 255);

    output_of("render homework.cu --size 4x4 --set red=9 --embed-scene -o live.png");
    EXPECT_EQ(render("live.png").at(3, 3), (Rgba{9, 10, 20}));
}

TEST_F(Release, EachOptionOfThe3dViewChangesThePicture) {
    const std::string scene = "formula.cu --output-size 160x120 --view ";
    const Image plain = render(scene + "3d");
    EXPECT_EQ(render(scene + "3d --camera 30,35,3.4 --height-scale 1 --no-wireframe --axes"), plain);
    for (const char* view :
         {"2d", "both", "3d --camera 90,10", "3d --height-scale 0.2", "3d --wireframe", "3d --no-axes"})
        EXPECT_NE(render(scene + view), plain) << view;
}

TEST_F(Release, OptionsForAFilmDoTheirJobs) {
    const std::string scene = "--formula a+t --set a=0 --size 16x16 --block 4x4 --colormap gray --range 0..1";
    const auto film = [&](const std::string& options) {
        return y4m_frames(output_of("render " + scene + " -o - --duration 1 " + options), {16, 16});
    };
    const std::string black(256, 16);
    const std::string white(256, static_cast<char>(235));
    EXPECT_EQ(film("").size(), 30U);
    EXPECT_THAT(film("--fps 2 --sweep a=1..0 --hold-time"), ::testing::ElementsAre(white, black));
    const std::vector<std::string> turn = film("--fps 2 --turntable --hold-time");
    EXPECT_NE(turn.at(0), turn.at(1));
    EXPECT_NE(film("--fps 4 --no-legend --time 1 --slow-motion").back(),
              film("--fps 4 --no-legend --time 1 --slow-motion 0.5").back());

    output_of("render " + scene + " --duration 1 --fps 2 -o frame.png");
    EXPECT_NEAR(read_image(folder / "frame-0001.png").at(0, 0).r, 127.5, 1);
}

TEST_F(Release, TheExtensionPicksAFilmsFormat) {
    if (run({"ffmpeg", "-version"}).status != 0) GTEST_SKIP() << "ffmpeg is missing.";
    const std::map<std::string, std::string> signatures{
        {"a.mp4", "ftyp"}, {"a.webm", "webm"}, {"a.gif", "GIF89a"}, {"a.y4m", "YUV4MPEG2 W48 H32"}};
    for (const auto& [name, signature] : signatures) {
        output_of("render formula.cu --duration 0.1 -o " + name);
        EXPECT_THAT(read(folder / name).substr(0, 48), ::testing::HasSubstr(signature));
    }
}

TEST_F(Release, TheWindowTakesItsOwnOptionsAndThoseOfAScene) {
    WF_NEEDS_WINDOW();
    {
        Window window({"--formula", "a*x*t", "--set", "a=3", "--size", "24x16", "--block", "8x4", "--time", "2",
                       "--paused", "--backend", "sim", "--colormap", "magma", "--view", "both"},
                      {}, {1100, 700});
        EXPECT_EQ(window.wait_for("frame").size, (Size{1100, 700}));
        window.wait_for("picture", "24x16");
        window.wait_for("3D view");
        const std::map<std::string, std::string> shown{
            {"a", "3"}, {"Block", "8x4"}, {"Time", "2"}, {"playing", "off"}, {"Colour map", "magma"}};
        for (const auto& [name, value] : shown) EXPECT_EQ(window.value(name), value);
        EXPECT_EQ(window.quit(), 0);
    }
    const std::filesystem::path slide = folder.write("talk/1.cu", read(folder / "field.cu"));
    Window talk({"--present", slide.parent_path(), "--paused"}, {}, {640, 400});
    talk.wait_for("picture", "36x24");
}

}  // namespace
}  // namespace wf::test
