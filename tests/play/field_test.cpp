#include "play/scenes.hpp"
#include "reader/edit.hpp"
#include "reader/read_scene.hpp"

namespace wf::test {
namespace {

class Fields : public SceneTest {};
WF_ON_BACKENDS(Fields);

Image exact_ripple(Size size, double amplitude, double t) {
    Image image(size);
    const double side = std::min(size.width, size.height);
    for (int py = 0; py < size.height; ++py) {
        for (int px = 0; px < size.width; ++px) {
            const double x = (2 * px + 1 - size.width) / side;
            const double y = (size.height - 1 - 2 * py) / side;
            const double value = amplitude * std::sin(20 * std::hypot(x, y) - 4 * t) + y / 4;
            image.at(px, py) = Colormap::named("viridis").exact(std::clamp((value + 1) / 2, 0.0, 1.0));
        }
    }
    return image;
}

TEST_P(Fields, MatchDoublePrecisionAtAwkwardSizesAndBlocks) {
    for (const int pixels : {1, 3, 4, 8}) {
        scene::Settings settings{.size = small, .pixels_per_thread = pixels, .values = {{"amp", "0.7"}}};
        play::OffscreenPlayer offscreen = open(scene::formula_source("amp * sin(20*r - 4*t) + y/4"), settings);
        for (const Size size : {Size{1, 1}, Size{257, 131}, Size{64, 9}, Size{2, 33}}) {
            for (const Dim3 block : {Dim3{16, 16}, Dim3{256}, Dim3{7, 3, 5}}) {
                settings.size = size;
                settings.block = block;
                offscreen.configure(settings, {});
                const Image image = to_image(offscreen.paint({Time(1, 2)}), {});
                EXPECT_TRUE(same_picture(image, exact_ripple(size, 0.7, 0.5), 1))
                    << pixels << " pixels a thread, " << to_string(size) << ", block " << to_string(block);
                EXPECT_THAT(offscreen.report().faults, ::testing::IsEmpty());
            }
        }
    }
}

TEST_P(Fields, GiveColoursHeightsAndTheMouse) {
    const auto colour = scene::formula_source("rgb(px/255, py/255, 2)");
    EXPECT_TRUE(same_picture(play::paint_image(executor(), colour, {.size = small}), ramps(small, 255)));

    play::OffscreenPlayer offscreen = open(scene::formula_source("mouse_x + 10 mouse_y + px"), {.size = Size{8, 4}});
    EXPECT_EQ(offscreen.paint({}).heights[3], 3);
    EXPECT_EQ(offscreen.paint({.mouse = Point{8, 0}}).heights[3], 15);
}

TEST_P(Fields, AreRepaintedOnlyWhenSomethingChanged) {
    play::OffscreenPlayer offscreen = open(scene::formula_source("k x"));
    offscreen.paint({});
    offscreen.configure({.size = small}, {});
    EXPECT_FALSE(offscreen.player().needs_paint({Time(5, 1), Point{1, 1}}));
    offscreen.configure({.size = small, .values = {{"k", "2"}}}, {});
    EXPECT_TRUE(offscreen.player().needs_paint({}));
    offscreen.paint({});
    offscreen.configure({.size = small, .values = {{"k", "2"}}}, {.colormap = "gray"});
    EXPECT_TRUE(offscreen.player().needs_paint({}));
}

TEST_P(Fields, KeepTheirPictureWhenSavedOrEditedAsAKernel) {
    for (const char* formula : {"amp sin(9x - t) + mouse_y", "rgb(amp x, y, px/width)"}) {
        const scene::Settings settings{.size = small, .pixels_per_thread = 4, .values = {{"amp", "0.5"}}};
        const View view{.colormap = "magma", .range = Range{-2, 1}};
        const play::Moment moment{Time(1, 2), Point{3, 4}};
        play::OffscreenPlayer offscreen = open(scene::formula_source(formula), settings);
        offscreen.configure(settings, view);
        const Image expected = to_image(offscreen.paint(moment), view);

        const std::string saved = reader::saved_text(offscreen.player().scene(), settings, view);
        EXPECT_EQ(reader::read_scene(cuda(saved)).formula, formula);
        EXPECT_TRUE(same_picture(paint(saved, {}, moment), expected));
        const std::string kernel = reader::as_kernel(offscreen.player().scene(), settings, view);
        EXPECT_EQ(reader::read_scene(cuda(kernel)).kind, scene::Kind::kernel);
        EXPECT_TRUE(same_picture(paint(kernel, {}, moment), expected, 1));
    }
}

TEST(EditAsKernel, EveryFieldInTheGalleryCompilesAndKeepsItsUseOfTime) {
    std::vector<scene::Source> sources{scene::formula_source("x y")};
    for (const scene::BuiltIn& built_in : scene::built_ins()) sources.push_back(scene::built_in_source(built_in.name));
    for (const scene::Source& source : sources) {
        const scene::Scene field = reader::read_scene(source);
        if (field.kind == scene::Kind::kernel) continue;
        const auto program = compile::build(cuda(reader::as_kernel(field, {}, field.view)));
        EXPECT_EQ(program->scene.uses_time, field.uses_time) << source.name;
        EXPECT_EQ(program->scene.controls.size(), field.controls.size()) << source.name;
    }
}

}  // namespace
}  // namespace wf::test
