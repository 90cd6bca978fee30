#include <random>

#include "diagram/drawn.hpp"
#include "export/painting.hpp"

namespace wf::diagram {
namespace {

using test::Drawn;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr std::array course{"hello",           "vector_sum",  "grid_stride", "product",   "tiled_product", "transpose",
                            "transpose_tiled", "convolution", "histogram",   "reduction", "scan",          "texture"};

int line_with(std::string_view scene, std::string_view part) {
    const std::string text = scene::built_in_source(scene).text;
    return 1 + static_cast<int>(std::ranges::count(text.substr(0, text.rfind(part)), '\n'));
}

TEST(Diagram, NothingOverlapsOrLeavesThePage) {
    for (const char* name : course) {
        const auto survey = test::gallery_survey(name);
        for (const Size size : {Size{1280, 720}, Size{1920, 1080}, Size{900, 560}, Size{720, 900}}) {
            SCOPED_TRACE(fmt::format("{} at {}", name, to_string(size)));
            const Drawn drawn(survey, {.select = "block(0)", .step = 1}, size);
            const Area page = drawn.drawing.whole();
            for (const PlacedSheet& one : drawn.sheets) {
                EXPECT_FALSE(one.reach.empty()) << one.sheet.name;
                EXPECT_EQ(one.reach.within(page), one.reach) << one.sheet.name;
                for (const PlacedSheet& other : drawn.sheets)
                    EXPECT_TRUE(&one == &other || one.reach.within(other.reach).empty())
                        << one.sheet.name << " " << other.sheet.name;
            }
            for (const Drawing::Shape& shape : drawn.drawing.shapes()) {
                const auto* words = std::get_if<Drawing::Words>(&shape);
                if (words == nullptr) continue;
                const float width = words->lettering.width(words->text);
                EXPECT_GE(words->pen.x - words->lettering.align * width, 0) << words->text;
                EXPECT_LE(words->pen.x + (1 - words->lettering.align) * width, page.right) << words->text;
            }
        }
    }
}

TEST(Diagram, RowsKeepTheirWidthWhereThereIsLittleHeight) {
    const auto survey = test::gallery_survey("scan");
    for (const int height : {720, 400, 330}) {
        const Diagram drawn = draw_diagram(take_snapshot(survey, {}), {.size = {700, height}, .least_em = 17});
        ASSERT_FALSE(drawn.sheets.empty());
        EXPECT_GT(drawn.sheets.front().sheet.cell_width, 12) << height;
    }
}

TEST(Diagram, AnySizeCanBeDrawn) {
    const auto survey = test::gallery_survey("reduction");
    for (const Size size : {Size{1, 1}, Size{40, 900}, Size{900, 40}, Size{200, 120}})
        EXPECT_EQ(output::paint(
                      Drawn(survey, {.select = "totals[0]", .line = line_with("reduction", "+=")}, size).drawing, {})
                      .size,
                  size);
}

TEST(Diagram, AProductsRowAndColumnMeetInItsElement) {
    const Drawn drawn(test::gallery_survey("tiled_product"), {.select = "c[3][5]"});
    const Area cell = drawn.sheet("c").area_of(29);
    EXPECT_NEAR(drawn.sheet("a").area_of(36).centre().y, cell.centre().y, 0.01);
    EXPECT_NEAR(drawn.sheet("b").area_of(5).centre().x, cell.centre().x, 0.01);
    EXPECT_THAT(drawn.words(cell), ElementsAre(fmt::to_string(drawn.state("c").number(29))));
}

TEST(Diagram, MarksArePaintedInBothThemes) {
    const auto survey = test::gallery_survey("vector_sum");
    for (const Theme theme : {Theme::dark, Theme::light}) {
        const Drawn drawn(survey, {.select = "c[13]"}, {1280, 720}, theme);
        const Image image = output::paint(drawn.drawing, Backdrop::of(theme));
        const auto colour_of = [&](const char* array, std::size_t element) {
            const Area cell = drawn.sheet(array).area_of(element);
            return image.at(static_cast<int>(cell.left) + 4, static_cast<int>(cell.top) + 4);
        };
        EXPECT_LT(contrast(colour_of("a", 13), drawn.style.read), 1.25);
        EXPECT_GT(contrast(colour_of("a", 12), drawn.style.read), 2.5);
        EXPECT_GT(colour_of("c", 13).r, colour_of("c", 13).b + 150);
    }
}

TEST(Diagram, ClicksSelectWhatIsUnderThemAndLetGoAgain) {
    const auto survey = test::gallery_survey("tiled_product");
    MemoryView view;
    const auto click_on = [&](const char* sheet, std::size_t number) {
        const Drawn drawn(survey, view);
        click(drawn, point_at(drawn, drawn.sheet(sheet).area_of(number).centre()), view);
        return view.select;
    };
    EXPECT_EQ(click_on("c", 29), "c[3][5]");
    EXPECT_EQ(click_on("tile_a", 6), "block(1,0).tile_a[1][2]");
    EXPECT_EQ(click_on("gridDim", 2), "block(0,1)");
    EXPECT_EQ(click_on("blockDim", 7), "block(0,1).thread(3,1)");
    EXPECT_EQ(click_on("blockDim", 7), "");
}

TEST(Diagram, LanesShowSectorsAndBanks) {
    const auto words_for = [](const char* scene, const char* part) {
        return Drawn(test::gallery_survey(scene), {.line = line_with(scene, part)}).words();
    };
    EXPECT_THAT(words_for("transpose", "= a["), Contains("4 sectors: 128 of their 128 bytes are used"));
    EXPECT_THAT(words_for("transpose", "= value"), Contains("32 sectors: 128 of their 1024 bytes are used"));
    EXPECT_THAT(words_for("transpose_tiled", "= tile["), Contains(HasSubstr("a 32-way conflict")));
    EXPECT_THAT(words_for("transpose_padded", "= tile["), Contains("32 banks, and no conflict"));
    EXPECT_THAT(words_for("transpose", "__global__"), Contains(HasSubstr("touches no array")));
}

TEST(Diagram, OneMarkedElementAmongAMillionIsSeenAndCanBeZoomedTo) {
    const auto survey = test::survey_of({.name = "large.cu", .text = R"(// @launch block=16x16 grid=64x64
// @buffer a[1024][1024] init=index
// @buffer c[1024][1024] output
__global__ void copy(const int* a, int* c) {
    int i = (blockIdx.y * 16 + threadIdx.y) * 1024 + blockIdx.x * 16 + threadIdx.x;
    c[i] = a[i];
})"});
    constexpr std::size_t element = 701 * 1024 + 333;
    MemoryView view{.select = "c[701][333]"};
    const Drawn whole(survey, view);
    const Point place = whole.sheet("a").area_of(element).centre();
    EXPECT_LT(contrast(output::paint(whole.drawing, {}).at(static_cast<int>(place.x), static_cast<int>(place.y)),
                       whole.style.read),
              1.25);

    set_zoom(view, whole.sheet("a").zoomed(1e6, place, 100));
    const Drawn near(survey, view);
    EXPECT_NEAR(near.sheet("a").cell_width, 100, 0.01);
    EXPECT_THAT(near.words(near.sheet("a").area_of(element)), ElementsAre(std::to_string(element)));
}

TEST(Diagram, TheSourceIsTextAsPeopleSaveIt) {
    const Drawn drawn(
        test::survey_of({.name = "saved.cu",
                         .text = "\xEF\xBB\xBF// @launch block=4 grid=1\r\n// @buffer c[4] output\r\n"
                                 "__global__ void fill(int* c)\r\n{\r\n\tc[threadIdx.x] = 7;  // größer {}\r\n}\r\n"}),
        {});
    EXPECT_THAT(drawn.words(), testing::IsSupersetOf(
                                   {"__global__ void fill(int* c)", "    c[threadIdx.x] = 7;  ", "// größer {}", "}"}));
}

TEST(Sheet, EveryCellIsFoundWhereItIsDrawn) {
    std::mt19937 random(5);
    const auto upto = [&](std::uint32_t most) { return 1 + static_cast<std::uint32_t>(random() % most); };
    for (int round = 0; round < 300; ++round) {
        const Dim3 sides{upto(90), round % 3 > 0 ? upto(20) : 1, round % 3 > 1 ? upto(9) : 1};
        SheetShape shape = SheetShape::of(sides, 32);
        shape.flip = round % 3 == 1 && round % 2 == 0;
        const Sheet whole("a", shape, {10, 20, 510, 320}, Sheet::Cells::square, {});
        const std::size_t number = upto(static_cast<std::uint32_t>(sides.count())) - 1;
        const Point place = whole.area_of(number).centre();
        ASSERT_EQ(whole.number_at(place), number) << to_string(sides);

        const std::array zooms{whole.zoomed(upto(30), place, 1000)};
        const Sheet near("a", shape, {10, 20, 510, 320}, Sheet::Cells::square, zooms);
        ASSERT_EQ(near.number_at(near.area_of(number).within(near.frame).centre()), number) << to_string(sides);
    }
}

}  // namespace
}  // namespace wf::diagram
