#include <gtest/gtest.h>

#include <filesystem>
#include <map>
#include <set>

#include "core/text.hpp"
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
        // A kernel that only prints has no access to guard, and its string is all that is listed.
        const bool only_prints = source.path.stem() == "hello";
        EXPECT_GT(guarded.sites.size() + guarded.proof.accesses.size() + (only_prints ? guarded.texts.size() : 0), 1U)
            << source.name;
        EXPECT_NO_THROW(gpu::assemble(guarded.ptx, 75)) << source.name;
        // The search through every buffer would cost far more than the guards may. A texture's handle has no other
        // check.
        EXPECT_EQ(guarded.reads_buffer_table, source.path.stem() == "texture") << source.name;
    }
}

class GuardedGallery : public test::OnBackends {};
WF_ON_BACKENDS(GuardedGallery);

struct FrameOutcome {
    Image picture;
    std::map<std::string, std::vector<std::byte>> outputs;
    std::multiset<std::string> printed;  ///< Blocks print in any order.
};

FrameOutcome outcome_on(Executor& executor, const std::shared_ptr<const compile::Program>& program,
                        const scene::Settings& settings) {
    const scene::Scene& scene = program->scene;
    play::OffscreenPlayer offscreen(executor, program);
    offscreen.configure(settings, scene.view);
    const Frame& frame = offscreen.paint({Time(1, 10)});
    EXPECT_TRUE(offscreen.report().faults.empty());
    if (scene.has_picture) return {.picture = to_image(frame, scene.view)};
    FrameOutcome outcome;
    for (const Array& array : offscreen.player().arrays())
        if (array.output) outcome.outputs[array.name] = offscreen.read(array);
    for (const std::string_view line : split(offscreen.report().printed, "\n"))
        if (!line.empty()) outcome.printed.emplace(line);
    return outcome;
}

TEST_P(GuardedGallery, GivesTheSameResults) {
    const auto plain = make_executor(false);
    const auto guarded = ptx::with_guards(*plain, 60);
    for (const scene::BuiltIn& built_in : scene::built_ins()) {
        SCOPED_TRACE(built_in.name);
        // Without fused multiplies, which the assembler may choose differently around a check.
        const scene::Settings settings{.size = Size{67, 35}};
        const auto program = compile::build(scene::built_in_source(built_in.name), settings, {.fmad = false});
        const FrameOutcome with = outcome_on(*guarded, program, settings);
        const FrameOutcome without = outcome_on(*plain, program, settings);
        if (program->scene.has_picture) {
            EXPECT_TRUE(test::same_picture(with.picture, without.picture));
        }
        EXPECT_EQ(with.outputs, without.outputs);
        EXPECT_TRUE(program->scene.has_picture || !with.outputs.empty() || !with.printed.empty());
        // With no guards, a GPU's driver prints by itself.
        if (GetParam() == Backend::sim) {
            EXPECT_EQ(with.printed, without.printed);
        }
    }
}

}  // namespace
}  // namespace wf
