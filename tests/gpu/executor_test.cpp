#include <gmock/gmock.h>

#include <thread>

#include "gpu/assemble.hpp"
#include "gpu/code.hpp"
#include "gpu/kernels.hpp"
#include "gpu/pinned_range.hpp"
#include "support/backends.hpp"

namespace wf::gpu {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(Device, NamesTheRemedyForAnOldDriver) {
    EXPECT_NO_THROW(check_driver(13000, 13010));
    EXPECT_NO_THROW(check_driver(12020, 12090));
    EXPECT_THAT([] { check_driver(12040, 13000); },
                ThrowsMessage<Unavailable>(AllOf(HasSubstr("up to 12.4"), HasSubstr("580"), HasSubstr("./run"))));
}

TEST(Device, NamesTheRemedyForAnOldCard) {
    const DeviceInfo pascal{.name = "GeForce GTX 1060", .architecture = 61};
    EXPECT_NO_THROW(check_card(pascal, 12090));
    EXPECT_THAT([&] { check_card(pascal, 13000); },
                ThrowsMessage<Unavailable>(AllOf(HasSubstr("GTX 1060 has compute capability 6.1"), HasSubstr("12.9"))));
    EXPECT_THAT([] { check_card({.architecture = 35}, 12090); }, ThrowsMessage<Unavailable>(HasSubstr("simulator")));
}

TEST(Device, PassesOverACardThatIsTooOldForTheBuild) {
    EXPECT_EQ(first_usable_card(std::array{61, 86}, 13000), 1);
    EXPECT_EQ(first_usable_card(std::array{61, 86}, 12090), 0);
    EXPECT_EQ(first_usable_card(std::array{61, 52}, 13000), 0);
}

TEST(Assembler, NeedsNoDriver) {
    const Cubin cubin = assemble(test::int_kernel_ptx("out[i] = n;"), 86);
    EXPECT_TRUE(cubin.image.starts_with("\177ELF"));
    EXPECT_THAT(cubin.log, HasSubstr("registers"));
    EXPECT_THROW(assemble(".version 8.0\n.target sm_75\nnonsense", 86), SceneError);
    EXPECT_FALSE(can_assemble_for(990));
}

TEST(Card, RunsKernelsWithTheirConstants) {
    WF_NEEDS_GPU();
    for (const bool guards : {false, true}) {
        const auto executor = make_executor(test::gpu_device(), {.guards = guards});
        test::IntKernel kernel(*executor, test::int_kernel_ptx("out[i] = in[i] * n + c;", "__constant__ int c = 1;"));
        EXPECT_GT(kernel.run(2).seconds, 0);
        EXPECT_EQ(kernel.out()[5], 211);
        const int seven = 7;
        kernel.module().write_variable("c", std::as_bytes(std::span(&seven, 1)));
        kernel.run(2);
        EXPECT_EQ(kernel.out()[5], 217);
        EXPECT_EQ(executor->finish().seconds, 0);
    }
}

TEST(Card, RefusesALaunchThatTheKernelCannotTake) {
    WF_NEEDS_GPU();
    const auto executor = make_executor(test::gpu_device());
    test::IntKernel kernel(*executor, test::int_kernel_ptx("__shared__ int s[8192]; s[i] = n; out[i] = s[n];"));
    EXPECT_THAT([&] { kernel.run(0, {.shared_bytes = 32768}); }, ThrowsMessage<SceneError>(HasSubstr("65536 bytes")));
    EXPECT_THROW(kernel.module().launch("k", {}, {}), SceneError);
    EXPECT_THROW(kernel.module().launch("absent", {}, {}), SceneError);
    EXPECT_THAT([&] { executor->allocate("huge", std::size_t{1} << 46); }, ThrowsMessage<Error>(HasSubstr("`huge`")));
    EXPECT_TRUE(kernel.run(0).faults.empty());
}

TEST(Card, LaunchesWithGuardsEveryBlockThatItCanWithout) {
    WF_NEEDS_GPU();
    const auto executor = make_executor(test::gpu_device());
    for (int values = 40; values < 72; values += 4) {
        const std::string ptx = test::int_kernel_ptx(
            fmt::format("int v[{0}]; for (int j = 0; j < {0}; ++j) v[j] = in[(i + j) % 64];"
                        "while (n--) for (int j = 0; j < {0}; ++j) v[j] += v[(j + 1) % {0}] * out[n + j];"
                        "for (int j = 0; j < {0}; ++j) out[(i + j) % 64] = v[j];",
                        values));
        const auto threads = static_cast<std::uint32_t>(LoadedCode(*test::gpu_device(), ptx).max_threads("k"));
        test::IntKernel kernel(*executor, ptx);
        EXPECT_TRUE(kernel.run(0, {.block = {threads}}).faults.empty()) << values;
        EXPECT_EQ(kernel.out()[5], 105) << values;
    }
}

TEST(Card, SaysWhetherItIsBusy) {
    WF_NEEDS_GPU();
    const auto executor = make_executor(test::gpu_device());
    test::IntKernel kernel(*executor, test::int_kernel_ptx("float x = i; while (n--) x = x * x + 0.1f; out[i] = x;"));
    kernel.launch(30'000'000, {});
    EXPECT_TRUE(executor->busy());
    EXPECT_TRUE(executor->finish().faults.empty());
    EXPECT_FALSE(executor->busy());
}

TEST(Card, ServesSeveralThreads) {
    WF_NEEDS_GPU();
    const std::string ptx = test::int_kernel_ptx("out[i] = in[i] + n;");
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (int first = 0; first < 4000; first += 1000) {
        threads.emplace_back([&, first] {
            const auto executor = make_executor(test::gpu_device());
            test::IntKernel kernel(*executor, ptx);
            for (int n = first; n < first + 50; ++n) {
                kernel.run(n);
                EXPECT_EQ(kernel.out()[1], 101 + n);
            }
        });
    }
}

TEST(Card, ReadsIntoPinnedMemory) {
    WF_NEEDS_GPU();
    const auto executor = make_executor(test::gpu_device());
    std::vector<std::byte> memory(1 << 20);
    const PinnedRange range(*executor, memory);
    EXPECT_TRUE(range.pinned());
    const auto buffer = executor->allocate("b", memory.size());
    buffer->fill(std::byte{9});
    buffer->read(memory);
    EXPECT_EQ(std::ranges::count(memory, std::byte{9}), 1 << 20);
    EXPECT_THROW(buffer->read(memory, 1), Error);
}

void lose_cuda() {
    const auto executor = make_executor(test::gpu_device(), {.guards = false});
    test::IntKernel kernel(*executor, test::int_kernel_ptx("if (n) __trap();"));
    kernel.run(1);
}

TEST(CardDeathTest, IsLostByAnUnguardedFault) {
    WF_NEEDS_GPU();
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto survive = [] {
        try {
            lose_cuda();
        } catch (const Lost&) {
            std::exit(0);
        }
    };
    EXPECT_EXIT(survive(), testing::ExitedWithCode(0), "");
}

}  // namespace
}  // namespace wf::gpu
