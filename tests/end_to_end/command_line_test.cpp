#include <gmock/gmock.h>

#include "picture/image.hpp"
#include "support/pictures.hpp"
#include "support/process.hpp"
#include "support/scratch.hpp"

namespace wf {
namespace {

TEST(CommandLine, DescribesItself) {
    EXPECT_THAT(test::warpfield({"--version"}).out, ::testing::MatchesRegex("warpfield [0-9]+\\.[0-9]+\\.[0-9]+\n"));
    const test::Outcome help = test::warpfield({"--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, ::testing::HasSubstr("warpfield render ripple"));
    const std::string list = test::warpfield({"list"}).out;
    for (const char* name : {"ripple ", "waves ", "interference ", "plasma "})
        EXPECT_THAT(list, ::testing::HasSubstr(name));
}

TEST(CommandLine, ListsOneSceneALineUnlessTopicsAreAskedFor) {
    EXPECT_THAT(test::warpfield({"list"}).out, ::testing::MatchesRegex("chladni [^\n]+\n([a-z_]+ +[A-Z][^\n]+\n)+"));
    EXPECT_THAT(test::warpfield({"list", "--topics"}).out, ::testing::StartsWith("Threads and blocks\n  hello  "));
}

TEST(CommandLine, EachCommandsHelpHasItsOwnExamples) {
    for (const std::string command : {"render", "check", "trace", "tune", "bench", "list", "doctor"}) {
        const test::Outcome help = test::warpfield({command, "--help"});
        EXPECT_EQ(help.status, 0);
        EXPECT_THAT(help.out, ::testing::HasSubstr("Examples:\n  warpfield " + command));
        EXPECT_THAT(help.out, ::testing::Not(::testing::HasSubstr("{false}")));
        EXPECT_EQ(test::warpfield({"help", command}).out, help.out);
    }
}

TEST(CommandLine, OutputThatIsLostIsAFailure) {
    const test::Outcome outcome = test::run({"sh", "-c", "\"$0\" list > /dev/full", test::warpfield_path()});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, ::testing::HasSubstr("standard output"));
}

TEST(CommandLine, WrongUsageExitsWithTwoAndNamesTheCause) {
    const std::vector<std::pair<std::vector<std::string>, const char*>> lines{
        {{"render", "ripple", "--size", "16385x2", "-o", "x.png"}, "16384"},
        {{"render", "ripple", "--colormap", "jet", "-o", "x.png"}, "viridis"},
        {{"render", "ripple", "--formula", "x", "-o", "x.png"}, "excludes"},
        {{"render", "ripple", "--set", "nothing=1", "-o", "x.png"}, "wavelength"},
        {{"render", "-o", "x.png"}, "Name a scene"},
        {{"--size", "8x8", "render", "ripple", "-o", "x.png"}, "after 'render'"},
        {{"check", "ripple", "--time", "soon"}, "--time"},
        {{"check", "ripple", "--against", ""}, "--against"},
        {{"tune", "ripple", "--card", "T4", "--csv"}, "only on a GPU"},
        {{"chekc", "a.cu"}, "no command 'chekc'"},
        {{"render", "ripple"}, "warpfield render --help"},
        {{"--no-such-option"}, "--no-such-option"},
    };
    const test::Scratch folder;
    for (const auto& [line, cause] : lines) {
        const test::Outcome outcome = test::warpfield(line, {}, folder.path());
        EXPECT_EQ(outcome.status, 2) << cause;
        EXPECT_THAT(outcome.err, ::testing::HasSubstr(cause));
    }
    EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

TEST(CommandLine, AnOptionOverridesTheFile) {
    const test::Scratch folder;
    folder.write("flat.cu",
                 "// @launch size=9x9\n// @view colormap=magma\n__constant__ float level = 0.0f;\n"
                 "__device__ float field(float x, float y, float t) { return level + t; }\n");
    const test::Outcome outcome =
        test::warpfield({"render", "flat.cu", "--size", "3x2", "--colormap", "gray", "--range", "-5..0", "--set",
                         "level=-4.5", "--time", "1/2", "-o", "flat.png"},
                        {}, folder.path());
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    Image expected({3, 2});
    std::ranges::fill(expected.pixels, Rgba{51, 51, 51});
    EXPECT_TRUE(test::same_picture(read_image(folder / "flat.png"), expected));
}

}  // namespace
}  // namespace wf
