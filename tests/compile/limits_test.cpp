#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>
#include <future>

#include "compile/program.hpp"
#include "core/compile_limits.hpp"
#include "support/compilers.hpp"
#include "support/waiting.hpp"

namespace wf::compile {
namespace {

auto stopped_at(const char* limit) {
    return ::testing::ThrowsMessage<nvrtc::CompileStopped>(::testing::HasSubstr(limit));
}

const scene::Source quick_source{.text = "__global__ void k(float* out) { *out = 1; }"};
const scene::Source huge_array{.name = "huge.cu", .text = test::endless_compile};

TEST(CompileLimits, OneProcessServesCompileAfterCompile) {
    build(quick_source);
    const std::vector<int> before = test::compilers_of(::getpid());
    ASSERT_FALSE(before.empty());
    EXPECT_THROW(build({.text = "__global__ void k(float* out) { oops; }"}), SceneError);
    build(quick_source)->debug_code();
    EXPECT_EQ(test::compilers_of(::getpid()), before);
}

TEST(CompileLimits, TimeAndMemoryAreNamedAndTheNextCompileWorks) {
    build(quick_source);  // So that the parameter's type is known, and the limits are met by the kernel itself.
    {
        const CompileScope scope({.time = std::chrono::milliseconds(100)});
        EXPECT_THAT([] { build(huge_array); },
                    stopped_at("huge.cu: error: The compiler was stopped at its time limit of 0.1 s."));
    }
    {
        const CompileScope scope({.bytes = 1 << 20});
        EXPECT_THAT([] { build(huge_array); }, stopped_at("memory limit of 1 MB"));
    }
    EXPECT_FALSE(build(quick_source)->ptx.empty());
}

TEST(CompileLimits, ATypeProbeThatIsStoppedIsNotRememberedAsAnUnknownType) {
    const scene::Source source{.text =
                                   "struct Probed { float a, b[3]; };\n"
                                   "__global__ void k(float* out, Probed p) { *out = p.a; }"};
    std::stop_source stop;
    stop.request_stop();
    {
        const CompileScope scope({.stop = stop.get_token()});
        EXPECT_THROW(build(source), Cancelled);
    }
    EXPECT_EQ(build(source)->scene.launches[0].arguments[1].bytes, 16);
}

TEST(CompileLimits, TheDebugCompileObeysItsCallersScope) {
    const auto program = build(quick_source);
    std::stop_source stop;
    stop.request_stop();
    {
        const CompileScope scope({.stop = stop.get_token()});
        EXPECT_THROW(program->debug_code(), Cancelled);
    }
    EXPECT_FALSE(program->debug_code().ptx.empty());
}

TEST(CompileLimits, ACancelledCompileEndsWithItsProcess) {
    build(quick_source);
    std::stop_source stop;
    auto built = std::async(std::launch::async, [&] {
        const CompileScope scope({.stop = stop.get_token()});
        build(huge_array);
    });
    const int busy = test::wait_for_busy_compiler(::getpid());
    stop.request_stop();
    EXPECT_THROW(built.get(), Cancelled);
    EXPECT_FALSE(test::is_running(busy));
}

TEST(CompileLimits, AKilledCompilerIsReportedOrReplaced) {
    build(quick_source);
    const auto built = std::async(std::launch::async, [] { build(huge_array); }).share();
    ::kill(test::wait_for_busy_compiler(::getpid()), SIGKILL);
    EXPECT_THAT([&] { built.get(); }, stopped_at("crashed"));

    build(quick_source);
    for (const int idle : test::compilers_of(::getpid())) {
        ::kill(idle, SIGKILL);
        test::wait_until("its end", [&] { return !test::is_running(idle); });
    }
    EXPECT_FALSE(build(quick_source)->ptx.empty());
}

}  // namespace
}  // namespace wf::compile
