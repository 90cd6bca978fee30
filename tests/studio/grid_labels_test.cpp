#include "studio/inspect/grid_labels.hpp"

#include <cmath>

#include "inspect/kernels.hpp"
#include "studio/inspect/overlays.hpp"

namespace wf::test {
namespace {

using studio::GridLabel;
using studio::LabelRoom;

std::shared_ptr<const studio::GridLabels> labels_for(const scene::Source& source, Overlay overlay = Overlay::threads) {
    return studio::draw_grid_overlay(check::map_shown(play::record(request_of(source))), overlay).labels;
}

LabelRoom zoomed_room(double zoom) { return {{zoom}, {0, 0, 2000, 2000}}; }

/// Of the label of that kind whose middle lies in that rectangle of cells; empty if there is none.
std::string label_in(const studio::GridLabels& grid, double zoom, bool of_block, Area cells) {
    const auto scale = static_cast<float>(zoom);
    for (const GridLabel& label : grid.lay_out(zoomed_room(zoom))) {
        const Point centre = label.plate.centre();
        if (label.of_block == of_block && cells.contains({centre.x / scale, centre.y / scale})) return label.text;
    }
    return {};
}

scene::Source edged_painter() {
    return painter("if (x < width && y < height) out[y * width + x] = make_uchar4(x, y, 0, 255);",
                   "size=10x7 block=4x4");
}

TEST(GridLabels, BlocksAreNamedFirstAndThreadsOnceZoomedIn) {
    const auto grid = labels_for(edged_painter());
    EXPECT_THAT(grid->lay_out(zoomed_room(3)), ::testing::IsEmpty());
    EXPECT_EQ(grid->lay_out(zoomed_room(14)).size(), 6U);
    EXPECT_EQ(label_in(*grid, 14, true, {8, 4, 12, 8}), "(2, 1)");
    EXPECT_EQ(label_in(*grid, 64, true, {4, 0, 8, 4}), "block (1, 0)");
    EXPECT_EQ(label_in(*grid, 64, false, {6, 5, 7, 6}), "(2, 1)");
    EXPECT_EQ(label_in(*grid, 64, false, {11, 7, 12, 8}), "(3, 3)") << "It is a spare thread.";
    EXPECT_EQ(grid->lay_out(zoomed_room(64)).size(), 6U + 96);
}

TEST(GridLabels, FollowTheWritesAndNotTheShapeOfTheGrid) {
    const auto turned = labels_for(painter("out[x * width + y] = make_uchar4(x, y, 0, 255);", "size=8x8 block=4x4"));
    EXPECT_EQ(label_in(*turned, 64, true, {4, 0, 8, 4}), "block (0, 1)");
    EXPECT_EQ(label_in(*turned, 64, false, {5, 2, 6, 3}), "(2, 1)");
    const auto strided = labels_for(source_of(R"(// @launch block=2 grid=2
// @buffer out[8] output
__global__ void fill(int* out) { for (int i = blockIdx.x * 2 + threadIdx.x; i < 8; i += 4) out[i] = i; })"));
    EXPECT_EQ(label_in(*strided, 64, true, {4, 0, 6, 1}), "block 0");
    EXPECT_EQ(label_in(*strided, 64, true, {6, 0, 8, 1}), "block 1");
    const auto volume = labels_for(source_of(R"(// @launch block=2x2x2 grid=1x1x2
// @buffer out[4][2][2] output
__global__ void fill(int* out) { out[((blockIdx.z * 2 + threadIdx.z) * 2 + threadIdx.y) * 2 + threadIdx.x] = 1; })"));
    EXPECT_EQ(label_in(*volume, 80, true, {0, 4, 2, 8}), "block (0, 0, 1)");
    EXPECT_EQ(label_in(*volume, 80, false, {1, 6, 2, 7}), "(1, 0, 1)");
}

TEST(GridLabels, ElementsThatThreadsShareGetNone) {
    EXPECT_EQ(labels_for(scene::built_in_source("histogram")), nullptr);
    EXPECT_EQ(labels_for(painter("out[threadIdx.x] = make_uchar4(x, y, 0, 255);")), nullptr);
}

TEST(GridLabels, AFlippedPictureTakesThemAlong) {
    LabelRoom room{{20, 0, 20}, {0, 0, 240, 160}, true};
    for (const GridLabel& label : labels_for(edged_painter(), Overlay::blocks)->lay_out(room))
        EXPECT_EQ(label.text.ends_with("1)"), label.plate.top < 80) << label.text;
    EXPECT_EQ(labels_for(edged_painter(), Overlay::blocks)->lay_out(room).size(), 6U);
}

TEST(GridLabels, StayInSightAndCoverNeitherEachOtherNorANumber) {
    const auto grid = labels_for(edged_painter());
    for (int step = 0; step < 25; ++step) {
        const float zoom = 24 * std::pow(1.1F, static_cast<float>(step));
        for (const float share : {0.0F, 0.36F}) {
            const float number = std::floor(share * zoom);
            const LabelRoom room{{zoom, -37, -53}, {10, 10, 900, 600}, false, 16, number};
            const std::vector<GridLabel> labels = grid->lay_out(room);
            EXPECT_FALSE(labels.empty()) << zoom;
            for (const GridLabel& label : labels) {
                const Area plate = label.plate.grown(-0.02F);
                EXPECT_EQ(plate.within(room.visible), plate);
                const auto touches = [&](const GridLabel& other) { return !other.plate.within(plate).empty(); };
                EXPECT_EQ(std::ranges::count_if(labels, touches), 1) << zoom << ": " << label.text;
                for (int row = 0; row < 8; ++row) {
                    const float middle = (static_cast<float>(row) + 0.5F) * zoom - 53;
                    EXPECT_TRUE(plate.within({0, middle - number / 2, 900, middle + number / 2}).empty()) << zoom;
                }
            }
        }
    }
}

}  // namespace
}  // namespace wf::test
