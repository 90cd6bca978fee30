#include "ui/code/sheet_text.hpp"

#include <gmock/gmock.h>

#include "reader/read_scene.hpp"
#include "scene/playing.hpp"
#include "ui/viewport/point_handles.hpp"

namespace wf::ui {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

constexpr const char* two_waves =
    "k = 20 [0..40]  # Crests in a unit\n"
    "p = (0.5, -0.25)\n"
    "d = dist(p); wave(u) = sin(k u)\n"
    "wave(d) + wave(r)";

TEST(SheetText, PlacesAMistakeAtItsLineAndByte) {
    const SheetReading reading = read_sheet(TextModel("a = 2x\r\nπ a + $"));
    ASSERT_EQ(reading.diagnostics.size(), 1U);
    EXPECT_EQ(reading.diagnostics[0].line, 2);
    EXPECT_EQ(reading.diagnostics[0].column, 8);
    EXPECT_FALSE(reading.sound);
    EXPECT_NE(find_name(reading.names, "a"), nullptr);
}

TEST(SheetText, KnowsItsOwnNamesAndLinksItsDefinitions) {
    const SheetReading reading = read_sheet(TextModel(two_waves));
    EXPECT_EQ(find_name(reading.names, "k")->help, "Crests in a unit");
    EXPECT_EQ(find_name(reading.names, "wave")->signature(), "wave(u)");
    EXPECT_EQ(find_name(reading.names, "d")->help, "= dist(p)");
    EXPECT_NE(find_name(reading.names, "p.y"), nullptr);
    for (const KnownName& known : reading.names) EXPECT_FALSE(known.help.empty()) << known.name;

    std::vector<std::pair<std::string_view, bool>> linked;
    for (const EditorLink& link : alone_links(reading, two_waves, "wave"))
        linked.emplace_back(std::string_view(two_waves).substr(link.span.begin, link.span.size()), link.on);
    EXPECT_THAT(linked, ElementsAre(Pair("d", false), Pair("wave", true)));
}

TEST(SheetText, TellsANameThatIsStillBeingTyped) {
    const auto unfinished = [](const std::string& sheet) {
        TextModel model(sheet);
        model.select(Selection::at(sheet.size()));
        return ends_unfinished_name(read_sheet(model), model);
    };
    for (const char* sheet : {"s", "x + smoothstep", "f(u) = u; 2f(x) + f"}) EXPECT_TRUE(unfinished(sheet)) << sheet;
    for (const char* sheet : {"", "4t", "k = 2; x k", "amp ", "x + 1", "x # note"})
        EXPECT_FALSE(unfinished(sheet)) << sheet;
}

TEST(SheetText, AddsControlsWithoutChangingWhatIsDrawn) {
    for (const std::string sheet : {two_waves, "sin(k x)", "k = 2; k x", "k = 2", "# Rings\r\nr\r\n"}) {
        TextModel model(sheet);
        const auto drawn = [&] {
            const auto lines = reader::translate_formula(model.text()).lines;
            const auto line = std::ranges::find_if(lines, &reader::SheetLine::drawn);
            return std::string(model.text({line->begin, line->end}));
        };
        const std::string before = drawn();
        for (const auto kind : {reader::SheetLine::Kind::slider, reader::SheetLine::Kind::point}) {
            for (int count = 0; count < 5; ++count) {
                add_control_line(model, kind);
                const auto lines = reader::translate_formula(model.text()).lines;
                const auto added =
                    std::ranges::find(lines, model.text(model.selection().span()), &reader::SheetLine::name);
                ASSERT_NE(added, lines.end()) << model.text();
                EXPECT_EQ(added->kind, kind);
            }
        }
        EXPECT_EQ(drawn(), before);
    }
}

TEST(SheetText, SaysWhereADraggedPointAndAPlayingSliderAre) {
    const scene::Scene scene = reader::read_scene(scene::formula_source(two_waves));
    const SheetReading reading = read_sheet(TextModel(two_waves));
    scene::Settings settings;
    EXPECT_TRUE(moved_controls(reading, scene, settings).empty());

    const std::vector<Handle> handles = point_handles(scene, settings, {400, 200});
    ASSERT_EQ(handles.size(), 1U);
    EXPECT_EQ(handles[0].at, (Point{250, 125}));
    handles[0].move({50, 100});
    scene::start_playing(settings, scene.controls[0], {}, 4);
    EXPECT_THAT(moved_controls(reading, scene, settings), ElementsAre(Pair(1, "playing"), Pair(2, "now (-1.5, 0)")));
}

}  // namespace
}  // namespace wf::ui
