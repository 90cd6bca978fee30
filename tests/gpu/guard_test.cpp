#include "ptx/guard.hpp"

#include <gmock/gmock.h>

#include <random>

#include "gpu/assemble.hpp"
#include "gpu/kernels.hpp"
#include "ptx/guard/sites.hpp"
#include "support/backends.hpp"
#include "support/faults.hpp"

namespace wf {
namespace {

using testing::Each;
using testing::HasSubstr;
using testing::IsEmpty;

/// Runs the guarded PTX on the card, and in the simulator, where a missed check shows as a fault of the simulator's.
class Guards : public test::OnBackends {
  protected:
    double deadline_seconds = 20;  ///< Far off, so that a busy machine fails no test of another guard.

    test::IntKernel load(std::string_view body, std::string_view before = {}, bool debug = false) {
        if (!plain_) {
            plain_ = make_executor(false);
            guarded_ = ptx::with_guards(*plain_, deadline_seconds);
        }
        const std::string text = test::int_kernel_ptx(body, before, debug);
        // The simulator accepts more than the assembler does.
        if (GetParam() == Backend::sim) gpu::assemble(ptx::guard::rewrite(ptx::parse(text), 1).ptx, 75);
        return {*guarded_, text};
    }

    static Fault only_fault(const RunReport& report, Fault::Kind kind) {
        EXPECT_EQ(report.faults.size(), 1U) << (report.faults.empty() ? "" : to_string(report.faults.back()));
        if (report.faults.empty()) return {};
        EXPECT_EQ(report.faults[0].kind, kind) << to_string(report.faults[0]);
        return report.faults[0];
    }

    static std::vector<std::string> messages(const RunReport& report) {
        std::vector<std::string> texts;
        texts.reserve(report.faults.size());
        for (const Fault& fault : report.faults) texts.push_back(to_string(fault));
        return texts;
    }

    /// `n` = 0 is right and gives `out[i] = 100 + i`; `n` = `wrong` makes a fault of that kind, with those words.
    void expect_caught(std::string_view body, std::string_view before, int wrong, Fault::Kind kind,
                       const std::string& words, bool debug = false) {
        SCOPED_TRACE(body);
        test::IntKernel kernel = load(body, before, debug);
        EXPECT_THAT(test::with_bytes(only_fault(kernel.run(wrong), kind)), HasSubstr(words));
        EXPECT_THAT(messages(kernel.run(0)), IsEmpty());
        const std::vector<int> out = kernel.out();
        for (int i = 0; i < 64; ++i) ASSERT_EQ(out[i], 100 + i);
    }

    void expect_outside(std::string_view body, std::string_view before, int wrong, const std::string& words) {
        expect_caught(body, before, wrong, Fault::Kind::out_of_bounds, words);
    }

  private:
    std::unique_ptr<Executor> plain_;
    std::unique_ptr<Executor> guarded_;
};
WF_ON_BACKENDS(Guards);

TEST_P(Guards, NameTheFirstThreadThatWritesPastTheEndAndDropOnlyThoseWrites) {
    test::IntKernel kernel = load("int v = in[i];\nout[i + n] = v;");
    const Fault fault = only_fault(kernel.run(3), Fault::Kind::out_of_bounds);
    EXPECT_EQ(to_string(fault),
              "thread (29, 0, 0) of block (1, 0, 0), line 4: It writes past the end of 'out'. It happened 3 times.");
    EXPECT_EQ(fault.access->offset, 256);
    EXPECT_EQ(kernel.out()[2], -1);
    EXPECT_EQ(kernel.out()[63], 160);
    EXPECT_THAT(messages(kernel.run(0)), IsEmpty());
}

TEST_P(Guards, GiveZeroForABadLoad) {
    test::IntKernel kernel = load("out[i] = in[i + n];");
    EXPECT_THAT(test::with_bytes(only_fault(kernel.run(-1), Fault::Kind::out_of_bounds)),
                HasSubstr("at offset -4 of `in`"));
    EXPECT_EQ(kernel.out()[0], 0);
    EXPECT_EQ(kernel.out()[1], 100);
}

TEST_P(Guards, NameThreadsInThreeDimensions) {
    test::IntKernel kernel = load(
        "out[threadIdx.x == 1 && threadIdx.y == 2 && threadIdx.z == 3 && blockIdx.y == 4 && blockIdx.z == 1 ? n : 0] = "
        "1;");
    const Fault fault = only_fault(kernel.run(64, {.grid = {1, 5, 2}, .block = {2, 3, 5}}), Fault::Kind::out_of_bounds);
    EXPECT_EQ(fault.thread, (Dim3{1, 2, 3}));
    EXPECT_EQ(fault.block, (Dim3{0, 4, 1}));
}

TEST_P(Guards, CoverEveryFormOfIndex) {
    expect_outside("out[(unsigned)(i + n)] = in[i];", "", -1, "at offset 17179869180 of `out`");
    expect_outside("out[i + (long long)n * n] = in[i];", "", 1, "at offset 256 of `out`");
    expect_outside("out[i + (long long)n * n] = in[i];", "", 1 << 20, "far outside 'out'");
    expect_outside("int v = in[i]; for (int* p = out + i; p <= out + i + n; ++p) *p = v;", "", 1, "at offset 256 of");
    expect_outside("atomicExch(out + i + n, in[i]);", "", 1, "updates 4 bytes");
    expect_outside("if (i < 16) ((int4*)out)[i] = ((const int4*)in)[i + n];", "", 1, "reads 16 bytes at offset 256");
    expect_outside("if (i < 32) { int* p = out + 2 * i + n; p[0] = 100 + 2 * i; p[1] = 101 + 2 * i; }", "", 1,
                   "at offset 256 of `out`");
}

TEST_P(Guards, CoverEverySpace) {
    expect_outside(
        "__shared__ int tile[32]; tile[threadIdx.x] = in[i]; __syncthreads(); out[i] = tile[threadIdx.x + n];", "", 1,
        "at offset 128 of `tile` (128 bytes)");
    expect_outside("out[i] = in[i] + table[n];", "__constant__ int table[4];", 4, "at offset 16 of `table`");
    expect_outside("kept[i + n] = in[i]; out[i] = in[i];", "__device__ int kept[64];", 1, "at offset 256 of `kept`");
    expect_outside("int own[64]; for (int j = 0; j < 64; ++j) own[j] = in[j]; out[i] = own[i + n];", "", -1,
                   "the thread's own arrays");
}

TEST_P(Guards, MeasureDynamicSharedMemoryAtEachLaunch) {
    test::IntKernel kernel =
        load("extern __shared__ int s[]; s[threadIdx.x] = in[i]; __syncthreads(); out[i] = s[31 - threadIdx.x];");
    EXPECT_THAT(messages(kernel.run(0, {.block = {32}, .shared_bytes = 128})), IsEmpty());
    EXPECT_EQ(kernel.out()[0], 131);
    EXPECT_THAT(
        test::with_bytes(only_fault(kernel.run(0, {.block = {32}, .shared_bytes = 124}), Fault::Kind::out_of_bounds)),
        HasSubstr("at offset 124 of `s` (124 bytes)"));
}

TEST_P(Guards, CoverPointersThatCouldBeToAnything) {
    const char* const get =
        "__device__ int kept[64]; __constant__ int zero[1]; "
        "__device__ __noinline__ int get(const int* p, int at) { return p[at]; }";
    expect_outside("out[i] = get(in, i + n);", get, 1 << 26, "outside every buffer");
    expect_outside("kept[i] = in[i]; out[i] = get(kept, i + n) + get(zero, 0) + get(in, 0) - 100;", get, 1 << 26,
                   "outside");
    expect_outside("__shared__ int s[32]; s[i % 32] = in[i]; out[i] = get(s, i % 32 + n) + get(in, 0) - 100;", get,
                   1 << 16, "outside");
    expect_outside("int own[2] = {in[i], 0}; out[i] = get(own, n) + get(in, 0) - 100;", get, 1 << 16, "outside");
    expect_outside("int* volatile p = n ? nullptr : out; p[i] = in[i];", "", 1, "null or unset pointer");
    expect_outside("const int* p = i % 2 ? in : out; out[i] = in[i]; out[i] = p[i + n];", "", 1 << 26, "outside");
}

TEST_P(Guards, CoverUnoptimisedCode) {
    expect_caught("int v[1] = {in[i]}; put(out, i + n, v);",
                  "__device__ void put(int* p, int at, int* v) { p[at] = *v; }", 1 << 26, Fault::Kind::out_of_bounds,
                  "It writes outside", true);
}

TEST_P(Guards, CatchMisalignedAccesses) {
    expect_caught("out[i] = *(const int*)((const char*)in + 4 * i - (i == 5 ? n : 0));", "", 2, Fault::Kind::misaligned,
                  "a multiple of 4. reads 4 bytes at offset 18 of `in`");
    expect_caught("__shared__ int s[40]; s[i % 32] = in[i]; out[i] = *(volatile int*)((char*)s + i % 32 * 4 + n);", "",
                  1, Fault::Kind::misaligned, "of `s`");
}

// These loops end by themselves within seconds, so a broken guard cannot hang the card.
TEST_P(Guards, StopALongLoopWithoutStrandingTheBarrier) {
    deadline_seconds = 0.05;
    expect_caught(
        "float x = i; if (i % 32 == 7) for (int j = 0; j < n; ++j) x = x * x + 0.1f;\n"
        "__syncthreads(); out[i] = in[i] + (x == -1);",
        "", 500'000'000, Fault::Kind::timeout, "still looping after 0.05 s");
    expect_caught("int x = in[i]; for (int j = 0; j < n; ++j) { __syncthreads(); x = x * x + j; } out[i] = x;", "",
                  100'000'000, Fault::Kind::timeout, "still looping");
}

TEST_P(Guards, LookAtTheClockSoonInALoopOfAtomics) {
    deadline_seconds = 0;
    test::IntKernel kernel = load("for (int j = 0; j < n && atomicCAS(out, 0, 1) != 0; ++j) {}");
    only_fault(kernel.run(2000), Fault::Kind::timeout);
}

TEST_P(Guards, LetALoopRunPastALookAtTheClock) {
    test::IntKernel kernel = load("unsigned x = 0; for (int j = 0; j < n; ++j) x = 3 * x + 1; out[i] = x;");
    constexpr int turns = 50'001;
    unsigned expected = 0;
    for (int j = 0; j < turns; ++j) expected = 3 * expected + 1;
    EXPECT_THAT(messages(kernel.run(turns)), IsEmpty());
    EXPECT_THAT(kernel.out(), Each(static_cast<int>(expected)));
}

TEST_P(Guards, DoNotStartAGridThatIsTooLargeToEnd) {
    test::IntKernel kernel = load("out[0] = 1;");
    only_fault(kernel.run(0, {.grid = {4096, 1025}, .block = {1024}}), Fault::Kind::timeout);
    EXPECT_EQ(kernel.out()[0], -1);
}

TEST_P(Guards, LimitTheDepthOfCalls) {
    const char* const down =
        "__device__ __noinline__ int down(int n, const int* p) { return n ? down(n - 1, p) * p[n & 1] / p[n & 1] % "
        "1000 : *p; }";
    expect_caught("out[i] = down(n + 20, in) + i;", down, 100'000, Fault::Kind::stack_overflow, "stack");
}

TEST_P(Guards, CheckFunctionPointers) {
    const char* const functions =
        "using F = int (*)(int); __device__ int same(int v) { return v; } __device__ int twice(int v) { return 2 * v; "
        "} "
        "__device__ F table[3] = {same, twice};";
    expect_caught("out[i] = table[n](in[i]);", functions, 2, Fault::Kind::trap, "not to a function");
}

TEST_P(Guards, CheckTheIndexOfAJumpTable) {
    expect_caught(R"(int v = in[i];
asm("{ table: .branchtargets one, two; brx.idx %1, table; one: add.s32 %0, %0, 0; two: }" : "+r"(v) : "r"(i % 2 + n));
out[i] = v;)",
                  "", 1, Fault::Kind::trap, "no case");
}

TEST_P(Guards, TurnAssertAndTrapIntoFaults) {
    expect_caught("assert(i + n < 64); out[i] = in[i];", "", 1, Fault::Kind::assertion, "`i + n < 64` failed");
    expect_caught("if (n) __trap(); out[i] = in[i];", "", 1, Fault::Kind::trap, "trap");
}

TEST_P(Guards, CapturePrintf) {
    test::IntKernel kernel = load(
        R"(if (i == 3) { printf("plain\n"); printf("%d %.2f %s %lld\n", in[i], n / 4.0f, n ? "yes" : "no", 1LL << 40); })");
    EXPECT_EQ(kernel.run(1).printed, "plain\n103 0.25 yes 1099511627776\n");
    EXPECT_EQ(kernel.run(0).printed, "plain\n103 0.00 no 1099511627776\n");
}

TEST_P(Guards, CapPrintf) {
    test::IntKernel kernel = load(R"(printf("x");)");
    EXPECT_EQ(kernel.run(0, {.grid = {5}, .block = {1000}}).printed,
              std::string(4096, 'x') + "[904 more calls of printf are left out]\n");
}

TEST_P(Guards, LeaveTheLibrarysSlowPathsWorking) {
    test::IntKernel kernel = load("out[i] = 1000 * sin(1e22 * n) + 1000 * sinf(1e9f * n) + pow(2.0, n + 3.0);");
    EXPECT_THAT(messages(kernel.run(1)), IsEmpty());
    EXPECT_THAT(kernel.out(), Each(static_cast<int>(1000 * std::sin(1e22) + 1000 * std::sin(1e9) + 16)));
}

TEST_P(Guards, RefuseWhatTheyCannotMakeSafe) {
    for (const char* body : {"out[i] = (long long)malloc(n);", R"(asm volatile("bar.sync 1, 64;");)"}) {
        EXPECT_THAT([&] { load(body); }, testing::ThrowsMessage<SceneError>(HasSubstr("Switch the guards off")));
    }
}

TEST(GuardLimits, AdmitExactlyTheIndicesThatFit) {
    std::mt19937 random(7);
    const auto pick = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
    for (int trial = 0; trial < 2000; ++trial) {
        const int first = pick(-40, 40);
        const ptx::guard::Reach reach{pick(1, 12), pick(0, 1) == 1, first, first + pick(1, 20)};
        const int size = pick(0, 100);
        for (int index = -50; index < 150; ++index) {
            const std::int64_t place =
                reach.scale * (reach.is_signed ? std::int64_t{index} : static_cast<unsigned>(index));
            ASSERT_EQ(static_cast<std::uint32_t>(index - reach.lowest()) < reach.places(size),
                      place + reach.first >= 0 && place + reach.end <= size);
        }
    }
}

}  // namespace
}  // namespace wf
