#include "play/scenes.hpp"

namespace wf::test {
namespace {

class Courses : public SceneTest {};
WF_ON_BACKENDS(Courses);

TEST_P(Courses, WholeProgramsOpenUnchanged) {
    for (const char* name : {"wrapper", "templates", "pipeline", "block_per_pixel"}) {
        const auto source = scene::read_source(fmt::format("tests/data/courses/{}.cu", name));
        EXPECT_TRUE(same_picture(play::paint_image(executor(), source), ramps(small, 51))) << name;
    }
}

TEST_P(Courses, TheirOwnLaunchFollowsTheSizeAndTheBlock) {
    for (const char* name : {"wrapper", "templates"}) {
        const auto source = scene::read_source(fmt::format("tests/data/courses/{}.cu", name));
        const Image image = play::paint_image(executor(), source, {.size = Size{90, 50}, .block = Dim3{4, 2}});
        EXPECT_TRUE(same_picture(image, ramps({90, 50}, 51))) << name;
    }
}

TEST_P(Courses, APastedKernelRunsOnceItsConstantIsGiven) {
    const std::string pasted =
        "#include <cooperative_groups.h>\nnamespace cg = cooperative_groups;\n"
        "__global__ void k(uchar4* p) {\n"
        "  auto block = cg::this_thread_block();\n"
        "  int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;\n"
        "  block.sync();\n  p[y * DIM + x] = make_uchar4(x, y, block.size() / 2, 0);\n}";
    EXPECT_TRUE(same_picture(paint(pasted, {.constants = {{"DIM", "32"}}}), ramps({32, 32}, 128)));
}

}  // namespace
}  // namespace wf::test
