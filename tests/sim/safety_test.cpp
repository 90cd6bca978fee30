#include <gmock/gmock.h>

#include <chrono>
#include <thread>

#include "core/error.hpp"
#include "sim/trial.hpp"
#include "support/faults.hpp"

namespace wf::sim {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const Options impatient{.instruction_limit = 1'000'000};

class Safety : public BothBuilds {
  protected:
    static Fault only_fault(const TrialResult& result, Fault::Kind kind, int line) {
        EXPECT_EQ(result.report.faults.size(), 1U);
        if (result.report.faults.empty()) return {};
        const Fault& fault = result.report.faults.front();
        EXPECT_EQ(fault.kind, kind) << to_string(fault);
        EXPECT_EQ(fault.line, line) << to_string(fault);
        return fault;
    }
};
WF_ON_BOTH_BUILDS(Safety);

TEST_P(Safety, DropsStoresPastTheEndAndNamesTheFirstThread) {
    const TrialResult result = run("KERNEL {\n out[TID] = 7; }", {.shape = {{90}, {32}}, .words = 100});
    const Fault fault = only_fault(result, Fault::Kind::out_of_bounds, 2);
    EXPECT_EQ(fault.count, 90U * 32 - 100);
    EXPECT_EQ(fault.block, (Dim3{3, 0, 0}));
    EXPECT_EQ(fault.thread, (Dim3{4, 0, 0}));
    EXPECT_EQ(test::with_bytes(fault),
              "It writes past the end of 'out'. writes 4 bytes at offset 400 of `out` (400 bytes)");
    EXPECT_THAT(result.out, testing::Each(7));
}

TEST_P(Safety, LoadsZeroFromBeforeTheStart) {
    const TrialResult result =
        run("__device__ int table[2] = {5, 6};\nKERNEL { out[TID] = 1 + table[TID - 1]; }", {.shape = {{1}, {3}}});
    EXPECT_THAT(test::with_bytes(only_fault(result, Fault::Kind::out_of_bounds, 2)), HasSubstr("offset -4 of `table`"));
    EXPECT_EQ(result.out, (std::vector{1, 6, 7}));
}

TEST_P(Safety, KeepsEachSharedArrayToItself) {
    const TrialResult result = run(R"(KERNEL { __shared__ int a[31], b[32]; b[TID] = 1;
        a[TID] = 2;
        __syncthreads(); out[TID] = b[31 - TID] + a[TID / 2]; })");
    EXPECT_THAT(test::with_bytes(only_fault(result, Fault::Kind::out_of_bounds, 2)), HasSubstr("`a` (124 bytes)"));
    EXPECT_THAT(result.out, testing::Each(3));
}

TEST_P(Safety, ChecksLocalArraysWildPointersAndAlignment) {
    only_fault(run("KERNEL { int a[4] = {1, 2, 3, 4};\n out[TID] = a[TID * 100]; }"), Fault::Kind::out_of_bounds, 2);
    EXPECT_THAT(only_fault(run("__device__ int* none;\nKERNEL { *none = 1; }"), Fault::Kind::out_of_bounds, 2).message,
                HasSubstr("null"));
    only_fault(run("KERNEL {\n *(int*)(0x123456789abcull * 64 * (TID + 1)) = 1; }"), Fault::Kind::out_of_bounds, 2);
    EXPECT_EQ(only_fault(run("KERNEL {\n *(int*)((char*)out + TID) = 1; }"), Fault::Kind::misaligned, 2).count, 24U);
    only_fault(run("__device__ void (*none)();\nKERNEL { none(); }"), Fault::Kind::trap, 2);
}

TEST_P(Safety, BlamesTheEndlessLoopRatherThanOneInsideIt) {
    const TrialResult result = run(R"(KERNEL {
        while (*(volatile int*)out == 0) {
            for (int i = 0; i < 5 + TID / 8; ++i) out[1] += sinf(i);
        }
    })",
                                   {.shape = {{64}, {32}}, .options = impatient});
    EXPECT_EQ(only_fault(result, Fault::Kind::timeout, 2).block, (Dim3{0, 0, 0}));
}

TEST_P(Safety, LetsOneThreadPaintAWholePicture) {
    EXPECT_EQ(output("KERNEL { for (int i = 299999; i >= 0; --i) out[i] = i; }",
                     {.shape = {{1}, {1}}, .words = 300000, .options = impatient}),
              tabulate(300000, [](int i) { return i; }));
}

TEST_P(Safety, EndsRunawayRecursion) {
    only_fault(run("__device__ __noinline__ int f(int* p, int n) {\n return *(volatile int*)p == 0 ? f(p, n + 1) * f(p "
                   "+ n, n) : 1; "
                   "}\nKERNEL { out[1] = f(out, 0); }"),
               Fault::Kind::stack_overflow, 2);
}

TEST_P(Safety, TakesALargeArrayInAFunctionForNoOverflow) {
    const char* const source = R"(
    __device__ __noinline__ int f(int i) { int a[34000]; a[i] = i; a[i + 1] = 2; return a[i + i % 2]; }
    KERNEL { __syncthreads(); out[TID] = f(TID); })";
    EXPECT_EQ(output(source, {.shape = {{1}, {1024}}}), tabulate(1024, [](int i) { return i % 2 != 0 ? 2 : i; }));
}

// On one core each batch follows another, whose values it would otherwise find.
TEST_P(Safety, ShowsNoThreadWhatAnEarlierOneLeft) {
    const Trial many_batches{.shape = {{64}, {32}}, .options = {.threads = 1}};
    for (const char* source : {
             "KERNEL { int sum; for (int i = 0; i <= TID % 3; ++i) asm volatile(\"add.s32 %0, %0, 5;\" : \"+r\"(sum));"
             " out[TID] = sum; }",
             "__device__ __noinline__ int f(int n) { volatile int a[3]; a[n] += 5 + 5 * n; return a[n]; }"
             " KERNEL { out[TID] = f(TID % 3); }",
         }) {
        EXPECT_EQ(output(source, many_batches), tabulate(2048, [](int i) { return 5 + 5 * (i % 3); })) << source;
    }
}

TEST(Limits, DropAnAtomicOnALocalVariable) {
    const TrialResult result =
        run_cuda("KERNEL { int own = 3;\n atomicAdd(&own, 1); out[TID] = own; }", {.debug = true});
    ASSERT_EQ(result.report.faults.size(), 1U);
    EXPECT_EQ(result.report.faults[0].line, 2);
    EXPECT_THAT(result.report.faults[0].message, HasSubstr("atomics work only on global and shared memory"));
    EXPECT_THAT(result.out, testing::Each(3));
}

TEST_P(Safety, EndsADeadlock) {
    only_fault(
        run("KERNEL { if (TID < 16) {\n out[TID] = __shfl_sync(~0u, TID, 3); }\n __syncthreads(); out[TID] += 1; }"),
        Fault::Kind::deadlock, 2);
}

TEST_P(Safety, EndsOnlyTheThreadsThatFailAnAssertion) {
    const TrialResult result = run("KERNEL {\n assert(threadIdx.x < 30);\n out[TID] = 1; }");
    const Fault fault = only_fault(result, Fault::Kind::assertion, 2);
    EXPECT_EQ(fault.message, "The assertion `threadIdx.x < 30` failed.");
    EXPECT_EQ(fault.count, 2U);
    EXPECT_EQ(result.out, tabulate(32, [](int i) { return i < 30; }));
}

TEST_P(Safety, NamesWhatItDoesNotSupport) {
    EXPECT_THAT(
        only_fault(run("KERNEL {\n asm volatile(\"movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;\" : \"+r\"(*out)); }"),
                   Fault::Kind::unsupported, 2)
            .message,
        HasSubstr("`movmatrix.sync.aligned.m8n8.trans.b16`"));
}

TEST_P(Safety, MallocGivesEachThreadItsOwnAndNullOnceTheHeapIsFull) {
    const auto result =
        run("KERNEL { volatile int* own = (int*)malloc(8); own[1] = threadIdx.x; __syncthreads();\n"
            " out[threadIdx.x] = malloc(1 << 30) ? -1 : own[1]; free((void*)own); }");
    EXPECT_THAT(result.report.faults, ::testing::IsEmpty());
    EXPECT_EQ(result.out, tabulate(32, [](int i) { return i; }));
}

// NVRTC passes inline assembly through unread, so the simulator meets whatever was typed.
TEST(Limits, RefuseMalformedAssembly) {
    for (const char* wrong :
         {"st.global.v4.u32 [%x], %r", "add.f32 %r, %r", "ld.global.pred %r, [%x]", "bra nowhere", "mov.b32 5, %r",
          "cvt.s32 %r, %r", "add.banana.s32 %r, %r, %r", "call %x, (%r)", "@%none ret", "mov.b32 %r, %none"}) {
        const std::string ptx = std::string(
                                    ".version 8.0 .target sm_75 .address_size 64 .entry k(.param .u64 out) { .reg .b32 "
                                    "%r; .reg .b64 %x; ") +
                                wrong + "; }";
        const RunReport report = run_ptx(ptx, {}).report;
        ASSERT_EQ(report.faults.size(), 1U) << wrong;
        EXPECT_EQ(report.faults[0].kind, Fault::Kind::unsupported) << wrong;
    }
}

TEST(Limits, CapPrinting) {
    const std::string printed =
        run_cuda(R"(KERNEL { printf("thread %d\n", TID); })", {.shape = {{400}, {256}}}).report.printed;
    EXPECT_THAT(printed, testing::StartsWith("thread 0\nthread 1\n"));
    EXPECT_THAT(printed, testing::EndsWith("left out.]\n"));
    EXPECT_LT(printed.size(), 70'000U);
}

TEST(Limits, RefuseLaunchesThatCudaWould) {
    EXPECT_THAT([] { run_cuda("KERNEL {}", {.shape = {{1}, {64, 64}}}); },
                ThrowsMessage<SceneError>(HasSubstr("1024")));
    EXPECT_THAT(
        [] {
            run_cuda("KERNEL { __shared__ int a[9000]; a[TID] = TID; __syncthreads(); *out = a[*out]; }",
                     {.shape = {{1}, {32}, 20000}});
        },
        ThrowsMessage<SceneError>(HasSubstr("56000 bytes of shared memory")));
    EXPECT_THAT([] { run_cuda("KERNEL { int a[200000]; a[TID] = 1; *out = a[*out]; }"); },
                ThrowsMessage<SceneError>(HasSubstr("local memory")));
}

TEST(Limits, RefuseMoreConstantMemoryThanACardHas) {
    const std::string kernel = "__constant__ int table[16383]; KERNEL { out[TID] = table[TID] + more[TID % 1]; }";
    EXPECT_THAT(run_cuda("__constant__ int more[1];" + kernel).out, testing::Each(0));
    EXPECT_THAT([&] { run_cuda("__constant__ int more[2];" + kernel); },
                ThrowsMessage<SceneError>(testing::AllOf(HasSubstr("65540 bytes"), HasSubstr("`table`"))));
}

TEST(Limits, DoNotStartAGridThatIsTooLargeToEnd) {
    const TrialResult result = run_cuda("KERNEL { *out = 1; }", {.shape = {{65535, 65535}, {256}}, .words = 1});
    ASSERT_EQ(result.report.faults.size(), 1U);
    EXPECT_EQ(result.report.faults[0].kind, Fault::Kind::timeout);
    EXPECT_EQ(result.out[0], 0);
}

TEST(Limits, CancelAnEndlessLaunch) {
    const std::string ptx = trial_ptx("KERNEL { while (*(volatile int*)out == 0) {} }");
    const std::stop_source source;
    const std::jthread canceller([source] {
        std::this_thread::sleep_for(std::chrono::milliseconds(30));
        source.request_stop();
    });
    EXPECT_THROW(
        run_ptx(ptx, {.shape = {{100}, {64}}, .options = {.instruction_limit = ~0ULL}, .stop = source.get_token()}),
        Cancelled);
}

}  // namespace
}  // namespace wf::sim
