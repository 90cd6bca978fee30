#include <map>

#include "reader/read_scene.hpp"
#include "release/released.hpp"

namespace wf::test {
namespace {

INSTANTIATE_TEST_SUITE_P(On, ReleaseOn, ::testing::Values("sim", "gpu"), [](const auto& test) { return test.param; });

using ControlValues = std::map<std::string, std::vector<double>>;

scene::Scene saved_scene(const std::string& name) {
    return reader::read_scene(scene::read_source(released("scenes/" + name)));
}

ControlValues values_of(const scene::Scene& scene) {
    ControlValues values;
    for (const auto& control : scene.controls) values[control.name] = control.initial;
    return values;
}

TEST_P(ReleaseOn, SavedScenesPaintWhatTheyDid) {
    for (const std::string name : {"formula", "field", "kernel", "program"}) {
        EXPECT_TRUE(same_picture(render(on_backend(name + ".cu --time 0.5")),
                                 read_image(released("pictures/" + name + ".png")), 1))
            << name;
    }
    EXPECT_TRUE(same_picture(render(on_backend("surface.cu --time 0.5 --view 2d --overlay none")),
                             read_image(released("pictures/surface.png")), 1));
}

TEST_P(ReleaseOn, AnEmbeddedScenePaintsItsOwnPicture) {
    // A PNG carries the path of its input picture, and not the pixels.
    const std::map<std::string, std::string> options{
        {"formula_embedded.png", ""}, {"torch_embedded.png", ""}, {"kernel_embedded.png", " --image photo.png"}};
    for (const auto& [name, extra] : options)
        EXPECT_TRUE(same_picture(render(on_backend(name + extra)), read_image(folder / name), 1)) << name;
}

TEST_P(ReleaseOn, AnEmbeddedSceneIsLiveWithItsHeaderTimeAndPointer) {
    // Red falls from 255 around the pointer, green is ticks + x, and blue is a control.
    const Image saved = render(on_backend("torch_embedded.png"));
    EXPECT_EQ(saved.size, (Size{40, 24}));
    EXPECT_EQ(saved.at(10, 6), (Rgba{255, 90, 77}));
    EXPECT_EQ(saved.at(13, 10), (Rgba{155, 93, 77}));
    const Image moved = render(on_backend("torch_embedded.png --time 2 --mouse 30,20 --set blue=5"));
    EXPECT_EQ(moved.at(30, 20), (Rgba{255, 150, 5}));
}

TEST_F(Release, SavedScenesKeepTheirLaunch) {
    const std::map<std::string, std::string> launches{
        {"formula.cu", R"({"size": [48, 32], "grid": [2, 8, 1], "block": [8, 4, 1]})"},
        {"field.cu", R"({"size": [36, 24], "grid": [3, 2, 1], "block": [16, 16, 1]})"},
        {"kernel.cu", R"({"size": [40, 24], "grid": [5, 6, 1], "block": [8, 4, 1]})"},
        {"program.cu", R"({"size": [48, 20], "grid": [3, 5, 1], "block": [16, 4, 1]})"},
        {"torch_embedded.png", R"({"size": [40, 24], "grid": [5, 3, 1], "block": [8, 8, 1]})"}};
    for (const auto& [name, launch] : launches) {
        const nlohmann::json report = json_of("check " + name);
        const auto expected = nlohmann::json::parse(launch);
        for (const auto& [key, value] : expected.items()) EXPECT_EQ(report.at("launch").at(key), value) << name;
        EXPECT_EQ(report.at("findings"), nlohmann::json::array()) << name;
    }
}

TEST(ReleaseScenes, ASavedFormulaIsStillAFormulaWithItsSlidersMoved) {
    const scene::Scene formula = saved_scene("formula.cu");
    EXPECT_EQ(formula.kind, scene::Kind::formula);
    EXPECT_EQ(values_of(formula), (ControlValues{{"amp", {0.75}}, {"k", {7.5}}}));
    EXPECT_EQ(formula.controls.at(1).range, (Range{0, 40}));
    EXPECT_EQ(formula.view, (View{.colormap = "magma", .range = Range{-0.5, 1}}));
    EXPECT_TRUE(formula.fast_math);
}

TEST(ReleaseScenes, ASavedFieldKeepsEveryTypeOfControl) {
    const scene::Scene field = saved_scene("field.cu");
    EXPECT_EQ(field.title, "Hills");
    EXPECT_EQ(field.description, "A colour field with one control of each type.");
    ASSERT_EQ(
        values_of(field),
        (ControlValues{
            {"scale", {4.5}}, {"steps", {6}}, {"mirrored", {1}}, {"shift", {0.75, -0.5}}, {"ink", {1, 0.5, 0.25}}}));
    EXPECT_EQ(field.controls.front().range, (Range{1, 10}));
    EXPECT_EQ(field.controls.front().help, "How many hills");
    EXPECT_TRUE(field.controls.back().colour);
    EXPECT_EQ(field.view, (View{.flip = true}));
}

TEST(ReleaseScenes, ASavedViewKeepsItsCameraAndOverlay) {
    EXPECT_EQ(saved_scene("surface.cu").view, (View{.mode = ViewMode::both,
                                                    .camera = {7.215188F, 42.59494F, 3.4F},
                                                    .overlay = Overlay::blocks,
                                                    .height = 0.5F,
                                                    .channel = HeightChannel::green,
                                                    .wireframe = true,
                                                    .axes = false}));
}

TEST(ReleaseScenes, ASavedKernelAndAWholeProgramKeepTheirDirectives) {
    const scene::Scene kernel = saved_scene("kernel.cu");
    EXPECT_EQ(kernel.title, "Two passes");
    EXPECT_EQ(kernel.period, Time(4, 1));
    EXPECT_EQ(values_of(kernel), (ControlValues{{"blue", {90}}, {"gain", {3}}, {"lift", {5}}}));
    EXPECT_TRUE(kernel.fast_math);

    const scene::Scene program = saved_scene("program.cu");
    EXPECT_EQ(values_of(program), (ControlValues{{"slope", {1.5}}}));
    EXPECT_EQ(program.view, (View{.colormap = "cividis", .range = Range{0, 100}}));
    EXPECT_TRUE(program.fast_math);
}

}  // namespace
}  // namespace wf::test
