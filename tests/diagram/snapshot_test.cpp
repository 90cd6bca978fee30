#include "diagram/drawn.hpp"

namespace wf::diagram {
namespace {

using test::Drawn;
using test::with_mark;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Snapshot, AProductsElementMarksItsRowItsColumnAndItsThread) {
    const Drawn drawn(test::gallery_survey("tiled_product"), {.select = "c[3][5]"});
    EXPECT_THAT(with_mark(drawn.state("a").marks, Mark::read),
                ElementsAre(36, 37, 38, 39, 40, 41, 42, 43, 44, 45, 46, 47));
    EXPECT_THAT(with_mark(drawn.state("b").marks, Mark::read),
                ElementsAre(5, 13, 21, 29, 37, 45, 53, 61, 69, 77, 85, 93));
    EXPECT_THAT(with_mark(drawn.state("c").marks, Mark::written), ElementsAre(29));
    EXPECT_EQ(with_mark(drawn.state("c").marks, Mark::written_nearby).size(), 15U);
    EXPECT_THAT(with_mark(drawn.snapshot->blocks(), Mark::written), ElementsAre(1));
    EXPECT_THAT(with_mark(drawn.snapshot->threads(), Mark::written), ElementsAre(13));

    double sum = 0;
    for (std::size_t k = 0; k < 12; ++k) sum += drawn.state("a").number(36 + k) * drawn.state("b").number(5 + 8 * k);
    EXPECT_EQ(drawn.caption.headline, fmt::format("c[3][5] = {} is written by thread (1, 3) of block (1, 0)", sum));
    EXPECT_EQ(drawn.caption.detail, "Its value comes from 12 elements of a and 12 of b, through tile_a and tile_b.");
}

TEST(Snapshot, TilesFillFromStepToStep) {
    const auto survey = test::gallery_survey("tiled_product");
    const Drawn start(survey, {.select = "c[3][5]", .step = 0});
    EXPECT_EQ(start.state("tile_a").value(0), nullptr);
    EXPECT_THAT(start.state("a").marks.marked(), IsEmpty());

    const Drawn second_tile(survey, {.select = "c[3][5]", .step = 3});
    for (std::size_t cell = 0; cell < 16; ++cell)
        EXPECT_EQ(second_tile.state("tile_a").number(cell),
                  second_tile.state("a").number(cell / 4 * 12 + 4 + cell % 4));
    EXPECT_THAT(with_mark(second_tile.state("a").marks, Mark::read), ElementsAre(40, 41, 42, 43));
    EXPECT_THAT(with_mark(second_tile.state("a").marks, Mark::read_earlier), ElementsAre(36, 37, 38, 39));
    EXPECT_THAT(with_mark(second_tile.state("tile_b").marks, Mark::written), ElementsAre(1, 5, 9, 13));
    EXPECT_EQ(second_tile.state("c").value(29), nullptr);
    EXPECT_EQ(second_tile.caption.headline, "Block (1, 0) has reached barrier 3 of 6");
    EXPECT_THAT(second_tile.caption.detail, HasSubstr("read 16 elements of a and 16 of b"));

    const Drawn end(survey, {.select = "c[3][5]", .step = 99});
    EXPECT_EQ(end.snapshot->step(), 7U);
    EXPECT_EQ(end.state("c").number(29), Drawn(survey, {}).state("c").number(29));
    EXPECT_EQ(end.state("c").value(0), nullptr) << "Another block writes it.";
}

TEST(Snapshot, AReductionsLadderHalvesInEachRound) {
    const Drawn drawn(test::gallery_survey("reduction"), {.select = "totals[1]", .step = 3});
    const std::span<const Rung> ladder = drawn.snapshot->ladder(drawn.state("sums").index);
    ASSERT_EQ(ladder.size(), 5U);
    for (std::size_t round = 0; round < ladder.size(); ++round) {
        EXPECT_EQ(ladder[round].changes.size(), 16U >> round);
        EXPECT_EQ(ladder[round].reached, round < 3);
    }
    EXPECT_EQ(ladder[1].state.number(2), drawn.state("a").number(18) + drawn.state("a").number(26));
    EXPECT_EQ(with_mark(ladder[1].state.marks, Mark::read).size(), 8U);
    EXPECT_EQ(ladder[3].state.value(0), nullptr);
}

TEST(Snapshot, AnInputShowsItsReadersAndTilingLeavesFewer) {
    const Drawn plain(test::gallery_survey("product"), {.select = "a[3][0]"});
    EXPECT_THAT(plain.caption.headline, HasSubstr("is read by 8 threads in 2 blocks"));
    EXPECT_THAT(with_mark(plain.state("c").marks, Mark::written), ElementsAre(24, 25, 26, 27, 28, 29, 30, 31));
    EXPECT_THAT(Drawn(test::gallery_survey("tiled_product"), {.select = "a[3][0]"}).caption.headline,
                HasSubstr("is read by 2 threads in 2 blocks"));
}

TEST(Snapshot, ABlockAWarpAndAThreadShowAllThatTheyTouch) {
    const auto survey = test::gallery_survey("vector_sum");
    const Drawn block(survey, {.select = "block(2)"});
    EXPECT_THAT(with_mark(block.state("b").marks, Mark::read), ElementsAre(16, 17, 18, 19));
    EXPECT_THAT(with_mark(block.state("c").marks, Mark::written), ElementsAre(16, 17, 18, 19));
    EXPECT_THAT(block.words(), testing::Contains(HasSubstr("4 spare")));
    EXPECT_THAT(with_mark(Drawn(survey, {.select = "block(1).thread(3)"}).state("a").marks, Mark::read),
                ElementsAre(11));
    EXPECT_THAT(Drawn(survey, {.select = "block(2).thread(5)"}).caption.detail, HasSubstr("spare"));

    const Drawn warp(test::gallery_survey("transpose"), {.select = "block(0,0).warp(2)"});
    EXPECT_THAT(warp.caption.detail, HasSubstr("read 32 elements"));
}

TEST(Tour, IsOfStepsWithBarriersAndOfBlocksWithout) {
    MemoryView view;
    const Tour steps(*take_snapshot(test::gallery_survey("reduction"), view));
    EXPECT_EQ(steps.stops(), 7U);
    steps.go_to(2, view);
    EXPECT_EQ(view, (MemoryView{.step = 2}));

    view = {};
    const Tour blocks(*take_snapshot(test::gallery_survey("vector_sum"), view));
    EXPECT_EQ(blocks.stops(), 3U);
    blocks.go_to(9, view);
    EXPECT_EQ(view, (MemoryView{.select = "block(2)"}));
}

}  // namespace
}  // namespace wf::diagram
