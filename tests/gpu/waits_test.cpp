#include <gmock/gmock.h>

#include "gpu/assemble.hpp"
#include "gpu/kernels.hpp"
#include "ptx/guard.hpp"
#include "ptx/guard/sites.hpp"
#include "support/backends.hpp"

namespace wf {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::string with_wait_guards(std::string_view body) {
    return ptx::guard::rewrite(ptx::parse(test::int_kernel_ptx(body)), 1).ptx;
}

class GuardedWaits : public test::OnBackends {
  protected:
    /// Without its barriers a kernel cannot hang the card, even if the guards before them are broken.
    bool drop_barriers = false;

    test::IntKernel load(std::string_view body) {
        if (!plain_) {
            plain_ = make_executor(false);
            guarded_ = ptx::with_guards(*plain_, 20, [this](std::string_view guarded, std::string_view /*original*/) {
                return plain_->load(drop_barriers ? without_barriers(guarded) : guarded);
            });
        }
        // The simulator accepts more than the assembler does.
        if (GetParam() == Backend::sim) gpu::assemble(with_wait_guards(body), 75);
        return {*guarded_, test::int_kernel_ptx(body)};
    }

    /// The line and the number of threads of each fault, all of which must be deadlocks.
    static std::vector<std::pair<int, int>> stuck(const RunReport& report) {
        std::vector<std::pair<int, int>> places;
        for (const Fault& fault : report.faults) {
            EXPECT_EQ(fault.kind, Fault::Kind::deadlock) << to_string(fault);
            places.emplace_back(fault.line, fault.count);
        }
        std::ranges::sort(places);
        return places;
    }

    template <typename Expected>
    void expect_right(std::string_view body, int n, std::uint32_t threads, Expected expected) {
        SCOPED_TRACE(body);
        test::IntKernel kernel = load(body);
        EXPECT_THAT(stuck(kernel.run(n, {.block = {threads}})), IsEmpty());
        const std::vector<int> out = kernel.out();
        for (int i = 0; i < static_cast<int>(threads); ++i) ASSERT_EQ(out[i], expected(i)) << i;
    }

  private:
    static std::string without_barriers(std::string_view guarded) {
        const ptx::Module module = ptx::parse(guarded);
        std::string text = module.text;
        for (const ptx::Instruction& instruction : module.find_function("k")->body) {
            const auto [begin, end] = instruction.extent;
            if (instruction.opcode.starts_with("bar")) text.replace(begin, end - begin, end - begin, ' ');
        }
        return text;
    }

    std::unique_ptr<Executor> plain_;
    std::unique_ptr<Executor> guarded_;
};
WF_ON_BACKENDS(GuardedWaits);

TEST_P(GuardedWaits, EndAWarpThatIsSplitBetweenAShuffleAndABarrier) {
    drop_barriers = GetParam() == Backend::gpu;
    for (const char* mask : {"~0u", "~0u >> (in[0] - 100)"}) {
        test::IntKernel kernel = load(fmt::format(
            "int v = in[i]; if (i < n) v = __shfl_xor_sync({}, v, 1);\n__syncthreads();\nout[i] = v;", mask));
        EXPECT_THAT(stuck(kernel.run(40, {.block = {64}})), ElementsAre(std::pair(3, 8), std::pair(4, 24)));
        EXPECT_EQ(kernel.out()[31], 130);
        EXPECT_EQ(kernel.out()[32], -1);
        EXPECT_THAT(stuck(kernel.run(32, {.block = {64}})), IsEmpty());
        EXPECT_EQ(kernel.out()[32], 132);
    }
}

TEST_P(GuardedWaits, LeaveARightKernelAlone) {
    const char* const reduction = R"(__shared__ int sums[2]; int v = in[i];
        for (int step = 16; step > 0; step /= 2) v += __shfl_down_sync(~0u, v, step);
        if (i % 32 == 0) sums[i / 32] = v;
        __syncthreads();
        out[i] = sums[0] + sums[1];)";
    expect_right(reduction, 0, 64, [](int) { return 6400 + 63 * 32; });
    const char* const some_have_left = R"(if (i >= n) return;
        const unsigned votes = __ballot_sync(~0u, i % 2);
        __syncthreads();
        out[i] = __popc(votes);)";
    expect_right(some_have_left, 40, 45, [](int i) { return i < 32 ? 16 : i < 40 ? 4 : -1; });
    const char* const halves = R"(int v = in[i];
        if (i % 32 < n) v = __shfl_xor_sync((1u << n) - 1, v, 1); else v = __any_sync(0xffff0000, i == 20);
        __syncthreads();
        out[i] = v;)";
    expect_right(halves, 16, 64, [](int i) { return i % 32 < 16 ? 100 + (i ^ 1) : i < 32 ? 1 : 0; });
    const char* const both_sides = R"(__shared__ int s[64];
        if (i % 2) { s[i] = in[i] / n; __syncwarp(); out[i] = s[i - 1]; }
        else { s[i] = in[i]; __syncwarp(); out[i] = s[i + 1] + 1; }
        __syncthreads();)";
    expect_right(both_sides, 1, 64, [](int i) { return i % 2 != 0 ? 99 + i : 102 + i; });
}

TEST_P(GuardedWaits, KeepWhatEachBarrierCounts) {
    const char* const body = R"(__syncthreads();
        const int count = __syncthreads_count(i < n);
        const int all = 2 * !!__syncthreads_and(i < n) + !!__syncthreads_and(in[i]);
        const int any = 2 * !!__syncthreads_or(i == n) + !!__syncthreads_or(in[i] == n);
        out[i] = 100 * count + 10 * all + any;)";
    expect_right(body, 37, 50, [](int) { return 3712; });
}

// Only in the simulator, because these would hang a card if a guard were broken.
TEST(GuardedWaitsInTheSimulator, NeverLeaveThreadsWaiting) {
    const auto plain = sim::make_executor();
    const auto guarded = ptx::with_guards(*plain, 20);
    const auto faults = [](Executor& executor, std::string_view body) {
        return test::IntKernel(executor, test::int_kernel_ptx(body)).run(0, {.block = {64}}).faults;
    };
    const char* const numbers = R"(if (i < 32) asm volatile("bar.sync 1;"); else __syncthreads();)";
    EXPECT_EQ(faults(*plain, numbers).at(0).kind, Fault::Kind::deadlock);
    EXPECT_THAT(faults(*guarded, numbers), IsEmpty());

    const auto votes =
        faults(*guarded, "if (i % 2) out[i] = __shfl_sync(~0u, i, 3);\nelse out[i] = __ballot_sync(~0u, n);");
    ASSERT_EQ(votes.size(), 2U);
    EXPECT_EQ(votes[0].count, 32U);
    EXPECT_EQ(votes[1].count, 32U);
}

TEST(GuardedWaitsInTheSimulator, CostNothingWhereThreadsWaitInOneWay) {
    for (const char* body : {"__syncthreads(); out[i] = 1; __syncthreads();", "out[i] = __shfl_sync(~0u, i, n);"}) {
        EXPECT_THAT(with_wait_guards(body), Not(HasSubstr("match"))) << body;
    }
}

}  // namespace
}  // namespace wf
