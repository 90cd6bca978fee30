#include <gtest/gtest.h>

#include <filesystem>

#include "gpu/assemble.hpp"
#include "play/offscreen_player.hpp"
#include "ptx/guard.hpp"
#include "ptx/guard/sites.hpp"
#include "support/backends.hpp"
#include "support/pictures.hpp"

namespace wf {
namespace {

TEST(GuardedScenes, AllAssemble) {
    std::vector<scene::Source> sources;
    for (const char* folder : {"kernels/gallery", "kernels/starters", "tests/data/cases"}) {
        for (const auto& entry : std::filesystem::directory_iterator(folder)) {
            if (entry.path().extension() == ".cu") sources.push_back(scene::read_source(entry.path()));
        }
    }
    ASSERT_GE(sources.size(), 28U);
    for (const scene::Source& source : sources) {
        const ptx::guard::Guarded guarded = ptx::guard::rewrite(ptx::parse(compile::build(source)->ptx), 1);
        EXPECT_GT(guarded.sites.size() + guarded.proof.accesses.size(), 1U) << source.name;
        EXPECT_NO_THROW(gpu::assemble(guarded.ptx, 75)) << source.name;
        // The search through every buffer would cost far more than the guards may.
        EXPECT_FALSE(guarded.reads_buffer_table) << source.name;
    }
}

class GuardedGallery : public test::OnBackends {};
WF_ON_BACKENDS(GuardedGallery);

TEST_P(GuardedGallery, PaintsTheSamePictures) {
    const auto plain = make_executor(false);
    const auto guarded = ptx::with_guards(*plain, 60);
    for (const scene::BuiltIn& built_in : scene::built_ins()) {
        // Without fused multiplies, which the assembler may choose differently around a check.
        const scene::Settings settings{.size = Size{67, 35}};
        const auto program = compile::build(scene::built_in_source(built_in.name), settings, {.fmad = false});
        const auto paint = [&](Executor& executor) {
            play::OffscreenPlayer offscreen(executor, program);
            offscreen.configure(settings, program->scene.view);
            Image image = to_image(offscreen.paint({Time(1, 10)}), program->scene.view);
            EXPECT_TRUE(offscreen.report().faults.empty()) << built_in.name;
            return image;
        };
        EXPECT_TRUE(test::same_picture(paint(*guarded), paint(*plain))) << built_in.name;
    }
}

}  // namespace
}  // namespace wf
