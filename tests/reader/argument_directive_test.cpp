#include <gmock/gmock.h>

#include "reader/edit.hpp"
#include "reader/read_scene.hpp"

namespace wf::reader {
namespace {

using ::testing::HasSubstr;

constexpr const char* unnamed_kernel = R"(
struct Lens { int across; float zoom; };
__global__ void k(float* p, uchar4* q, const unsigned char* r, int a, Lens lens, float width, int2 z) {
    p[0] = 1; q[0].x = r[0] + a + lens.across + lens.zoom + width + z.x;
})";

Scene with_lines(const std::string& lines, const Settings& settings = {}) {
    return read_scene({.name = "k.cu", .text = lines + unnamed_kernel}, settings);
}

const Binding& bound(const Scene& scene, std::size_t index) { return scene.launches.at(0).arguments.at(index); }

TEST(ArgumentDirective, BeatsNamesAndOrder) {
    const Scene scene = with_lines(R"(// @argument q picture
// @argument r image format=bgr8  // from a camera
// @argument p format=float3
// @argument a height
// @argument lens.across width
// @argument width seconds
// @argument z mouse)");
    EXPECT_EQ(bound(scene, 0).role, Binding::Role::buffer);
    EXPECT_EQ(to_string(scene.buffers.at(0).element), "float3");
    EXPECT_EQ(bound(scene, 1).role, Binding::Role::picture);
    EXPECT_EQ(bound(scene, 2).role, Binding::Role::image);
    EXPECT_EQ(to_string(scene.buffers.at(1).format), "bgr8");
    EXPECT_EQ(bound(scene, 3).role, Binding::Role::height);
    EXPECT_EQ(bound(scene, 4).members.at(0).role, Binding::Role::width);
    EXPECT_EQ(bound(scene, 5).role, Binding::Role::seconds);
    EXPECT_EQ(bound(scene, 6).role, Binding::Role::mouse);
}

TEST(ArgumentDirective, LeavesDocumentationAlone) {
    EXPECT_EQ(bound(with_lines("// @argument a the height of a cell\n// @argument gone Unused\n// @argument"), 3).role,
              Binding::Role::controls);
}

TEST(ArgumentDirective, NamesWhatIsWrong) {
    for (const auto& [line, cause] : {std::pair("a widht", "no role 'widht'"),
                                      {"gone width", "No kernel has a parameter called gone"},
                                      {"a picture", "no pointer"},
                                      {"p width", "it is a pointer"},
                                      {"a mouse", "two numbers"},
                                      {"z width", "one number"},
                                      {"lens width", "lens.across"},
                                      {"lens.down width", "no such member"},
                                      {"r image format=jpeg", "no pixel format 'jpeg'"},
                                      {"a width\n// @argument a height", "already has an @argument"}}) {
        EXPECT_THAT([text = line] { with_lines(std::string("// @argument ") + text); },
                    ::testing::ThrowsMessage<SceneError>(HasSubstr(cause)));
    }
}

TEST(ArgumentDirective, SettingsAreSavedIntoTheLinesThatAreThere) {
    const Settings settings{.arguments = {{"a", {.role = ArgumentRole::ticks}},
                                          {"p", {.shape = "[3][4]", .contents = "index"}},
                                          {"q", {.role = ArgumentRole::picture}},
                                          {"r", {.contents = "{1, 2}"}},
                                          {"gone", {.role = ArgumentRole::width}}}};
    const Scene scene = with_lines("// @argument a width // why\n// @buffer p count=9 init=random\n", settings);
    const std::string text = saved_text(scene, settings, scene.view);
    EXPECT_EQ(text, std::string("// @argument a ticks // why\n// @buffer p[3][4] init=index\n// @argument q picture\n"
                                "// @buffer r init={1, 2}\n") +
                        unnamed_kernel);
    const Scene reopened = read_scene({.name = "k.cu", .text = text});
    for (const Scene* each : {&scene, &reopened}) {
        EXPECT_EQ(bound(*each, 3).role, Binding::Role::ticks);
        EXPECT_THAT(each->buffers.at(0).shape, ::testing::ElementsAre("3", "4"));
        EXPECT_EQ(each->buffers.at(1).contents.kind, Contents::Kind::list);
    }
}

}  // namespace
}  // namespace wf::reader
