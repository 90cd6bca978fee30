#include "diagram/drawn.hpp"

namespace wf::diagram {
namespace {

using test::Drawn;
using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

std::shared_ptr<const inspect::Survey> surveyed(std::string_view parameters, std::string_view body) {
    return test::survey_of(
        {.name = "k.cu",
         .text = fmt::format(
             "// @launch block=8 grid=1\n// @buffer a[6] init=index\n// @buffer c[6] output\n"
             "struct Body {{ float x, y, z, vx, vy, vz; }};\n__global__ void k({}) {{ int i = threadIdx.x;\n{}\n}}",
             parameters, body)});
}

std::shared_ptr<const inspect::Survey> surveyed(std::string_view body) { return surveyed("float* a, float* c", body); }

std::string detail(const std::shared_ptr<const inspect::Survey>& survey, const std::string& select) {
    return Drawn(survey, {.select = select}).caption.detail;
}

TEST(Caption, AThreadThatFaultsOrHelpsInAShuffleIsNotSpare) {
    EXPECT_EQ(detail(surveyed("if (i < 6) c[i] = a[i];"), "block(0).thread(7)"),
              "It touched no array, so it is spare.");
    const auto unguarded = surveyed("c[i] = a[i];");
    EXPECT_EQ(detail(unguarded, "block(0).thread(7)"), "It made 2 bad accesses.");
    EXPECT_THAT(Drawn(unguarded, {}).words(),
                AllOf(Not(Contains(HasSubstr("spare"))), Contains(StartsWith("A thread faulted on line 6"))));
    const auto shuffling = surveyed("float v = __shfl_down_sync(0xff, i * 2.0f, 2); if (i < 6) c[i] = v;");
    EXPECT_EQ(detail(shuffling, "block(0).thread(7)"), "It touched no array.");
    EXPECT_THAT(Drawn(shuffling, {}).words(), Not(Contains(HasSubstr("spare"))));
    EXPECT_EQ(detail(test::gallery_survey("hello"), "block(0).thread(1)"), "It touched no array.");
}

TEST(Caption, AValueFromABadOrAnEarlyReadSaysSo) {
    const auto past_the_end = surveyed("if (i < 6) c[i] = a[i + 1];");
    EXPECT_EQ(detail(past_the_end, "c[5]"), "A read of a for it was out of bounds or misaligned.");
    EXPECT_EQ(detail(past_the_end, "c[4]"), "Its value comes from 1 element of a.");
    const auto unfilled =
        surveyed("__shared__ float s[8]; if (i < 6) s[i] = a[i]; __syncthreads(); if (i < 6) c[i] = s[i + 1];");
    EXPECT_THAT(detail(unfilled, "c[5]"), HasSubstr("s[6] was read for it before being written."));
    EXPECT_EQ(detail(unfilled, "c[4]"), "Its value comes from 1 element of a, through s.");
}

TEST(Caption, OnlyWhatWasStagedComesThroughATile) {
    EXPECT_THAT(Drawn(test::gallery_survey("convolution"), {.select = "b[5]"}).caption.detail,
                HasSubstr("of mask, using tile on the way."));
}

TEST(Caption, SourcesThatTheLaunchOverwritesAreSaidToShowTheirLastValues) {
    EXPECT_THAT(detail(surveyed("if (i < 6) { c[i] = a[i]; a[i] = 9; }"), "c[2]"),
                HasSubstr("writes those cells of a too"));
}

TEST(Caption, AValueIsExactAndAStructIsNeverCutShortInSilence) {
    EXPECT_THAT(Drawn(surveyed("if (i < 6) c[i] = 99999.7f;"), {.select = "c[1]"}).caption.headline,
                StartsWith("c[1] = 99999.7 is"));
    const auto bodies =
        surveyed("float* a, Body* c", "if (i < 6) c[i] = {1.125f, 2.125f, 3.125f, 4.125f, 5.125f, 6.125f};");
    EXPECT_THAT(Drawn(bodies, {.select = "c[1]"}).caption.headline,
                StartsWith("c[1] = {.x = 1.125, .y = 2.125, .z = 3.125, .vx = 4.125, …} is"));
}

TEST(Caption, AnInputLeadsOnToTheTileThatItsReadersFill) {
    const Drawn drawn(test::gallery_survey("tiled_product"), {.select = "a[3][5]"});
    EXPECT_EQ(drawn.caption.detail, "From there it goes into tile_a, which the whole block can read.");
    EXPECT_THAT(test::with_mark(drawn.state("tile_a").marks, Mark::written), testing::ElementsAre(13));
}

TEST(Caption, LanesThatUpdateOneElementTakeTurnsAndAnotherStepIsNamed) {
    const auto counting = surveyed(
        "__shared__ float total; total = 0; __syncthreads();\natomicAdd(&total, a[i % 6]);\n__syncthreads(); if (i < "
        "6) c[i] = total;");
    EXPECT_THAT(Drawn(counting, {.line = 7}).words(), Contains("8 lanes update one element, and take turns"));
    EXPECT_THAT(Drawn(counting, {.step = 1, .line = 7}).words(), Contains("Warp 0 reads a in step 2"));
    EXPECT_THAT(Drawn(counting, {.line = 99}).words(), Contains("The source has no line 99."));
}

}  // namespace
}  // namespace wf::diagram
