// Generated code must be impossible to tell from the interpreter, which the conformance suite compares with a GPU.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <random>

#include "sim/trial.hpp"

namespace wf::sim {
namespace {

std::vector<std::string> faults_of(const TrialResult& result) {
    std::vector<std::string> faults;
    faults.reserve(result.report.faults.size());
    for (const Fault& fault : result.report.faults) faults.push_back(to_string(fault));
    return faults;
}

/// Runs it interpreted, and then generated for each instruction set. Returns the first.
TrialResult run_every_way(const std::string& ptx, Trial trial) {
    trial.options.threads = 1;
    trial.options.runs_before_generating = UINT64_MAX;
    const TrialResult interpreted = run_ptx(ptx, trial);
    trial.options.runs_before_generating = 0;
    for (const std::int64_t left_out : std::array<std::int64_t, 2>{HWY_AVX2 - 1, 0}) {
        hwy::DisableTargets(left_out);
        const TrialResult generated = run_ptx(ptx, trial);
        SCOPED_TRACE(left_out == 0 ? "widest" : "without AVX-512");
        EXPECT_TRUE(generated.out == interpreted.out);
        EXPECT_EQ(faults_of(generated), faults_of(interpreted));
        EXPECT_EQ(generated.report.work, interpreted.report.work);
    }
    return interpreted;
}

/// Writes kernels that load and store in every size, pattern and form of address. They race, and now and then are out
/// of bounds or misaligned.
class RandomAccesses {
  public:
    explicit RandomAccesses(unsigned seed) : random_(seed) {}

    LaunchShape shape() { return {{one_of({5U, 70U})}, {one_of({7U, 32U, 48U, 64U, 100U, 256U})}}; }

    std::string kernel() {
        std::vector<unsigned> table(table_bytes / 4);
        std::ranges::generate(table, [this] { return static_cast<unsigned>(random_()); });
        std::string accesses;
        for (int count = one_of({1, 2, 3, 5}); count > 0; --count) accesses += maybe_skipped(some_accesses(), count);
        return fmt::format(R"(.version 8.0 .target sm_75 .address_size 64
            .global .align 16 .u32 table[{0}] = {{{1}}};
            .entry k(.param .u64 out) {{
              .reg .b32 %v<4>, %i, %id, %turn, %sum, %near; .reg .b64 %far, %at, %wide; .reg .pred %p;
              .shared .align 16 .u32 tile[{0}];
              mad.lo.u32 %id, %ctaid.x, %ntid.x, %tid.x; mov.b32 %i, %tid.x; mov.b32 %sum, 0; mov.b32 %turn, 0;
            fill:
              mad.lo.u32 %v0, %i, 2654435761, %ctaid.x; mad.lo.u32 %near, %i, 4, tile; st.shared.u32 [%near], %v0;
              add.u32 %i, %i, %ntid.x; setp.lt.u32 %p, %i, {0}; @%p bra fill;
              bar.sync 0;
              mov.u64 %far, table; and.b32 %i, %tid.x, {2}; setp.ne.u32 %p, %i, 0; @%p bra done;
            again:
              {3}
              add.u32 %turn, %turn, 1; and.b32 %i, %tid.x, {4}; add.u32 %i, %i, 4; setp.lt.u32 %p, %turn, %i; @%p bra again;
            done:
              bar.sync 0; rem.u32 %i, %id, {0}; mad.lo.u32 %near, %i, 4, tile; mad.wide.u32 %at, %i, 4, %far;
              ld.shared.u32 %v0, [%near]; ld.global.u32 %v1, [%at]; xor.b32 %v0, %v0, %v1; add.u32 %sum, %sum, %v0;
              ld.param.u64 %at, [out]; mad.wide.u32 %at, %id, 4, %at; st.global.u32 [%at], %sum;
            }})",
                           table.size(), fmt::join(table, ","), one_of({0, 0, 0, 1, 16, 0xFFE0}), accesses,
                           one_of({0, 0, 0, 3}));
    }

  private:
    static constexpr int table_bytes = 2048;

    template <typename Value>
    Value one_of(std::initializer_list<Value> values) {
        return values.begin()[random_() % values.size()];
    }

    /// Leaves in `%i` an index for elements of that size.
    std::string index(int size) {
        const int last = table_bytes / size - one_of({1, 4, 4, 4, 4, 4, 4, 0});
        const char* const lanes = one_of({"mov.b32 %i, %tid.x;", "and.b32 %i, %tid.x, 31;", "shr.u32 %i, %tid.x, 4;",
                                          "and.b32 %i, %tid.x, 15;", "mul.lo.u32 %i, %tid.x, 3;", "mov.b32 %i, 5;",
                                          "mov.b32 %i, %ctaid.x;", "and.b32 %i, %sum, 63;", "sub.u32 %i, 60, %tid.x;"});
        return fmt::format("{} mad.lo.s32 %i, %turn, {}, %i; max.s32 %i, %i, {}; min.s32 %i, %i, {};", lanes,
                           one_of({0, 1, -1, 16}), one_of({0, 0, 0, 0, 0, -1}), last);
    }

    std::string some_accesses() {
        const auto [size, type, words] = one_of<std::tuple<int, const char*, int>>({{1, "u8", 1},
                                                                                    {1, "s8", 1},
                                                                                    {2, "u16", 1},
                                                                                    {4, "u32", 1},
                                                                                    {4, "u32", 1},
                                                                                    {8, "v2.u32", 2},
                                                                                    {16, "v4.u32", 4}});
        const int scale = random_() % 16 == 0 ? std::max(size / 2, 1) : size * one_of({1, 1, 1, 2, 3});
        const int bias = one_of({0, 0, 8});
        const std::string_view address = one_of(
            {"mad.lo.u32 %near, %i, {0}, tile;", "mad.wide.s32 %at, %i, {0}, %far;", "mad.wide.u32 %at, %i, {0}, %far;",
             "sub.s32 %i, %i, {2}; add.s64 %wide, %far, {3}; mad.wide.s32 %at, %i, {0}, %wide;",
             "sub.s32 %i, %i, {2}; add.s64 %wide, %far, {3}; mad.wide.u32 %at, %i, {0}, %wide;",
             "cvt.s64.s32 %wide, %i; shl.b64 %wide, %wide, {1}; add.s64 %at, %far, %wide;",
             "cvt.u64.u32 %wide, %i; mad.lo.u64 %at, %wide, {0}, %far;"});
        std::string text =
            index(scale) + fmt::format(fmt::runtime(address), scale, std::bit_width(static_cast<unsigned>(scale)) - 1,
                                       bias, bias * scale);
        const bool shared = address.find("tile") != std::string_view::npos;
        const bool stores = random_() % 3 == 0;
        const char* const values = std::array{"%v0", "{%v0, %v1}", "{%v0, %v1, %v2, %v3}"}.at(words / 2);
        for (int number = one_of({0, 0, 2}); number >= 0; --number) {
            const std::string place =
                fmt::format("[{}+{}]", shared ? "%near" : "%at", number * size + (random_() % 40 == 0 ? 1 : 0));
            const std::string kind = fmt::format("{}.{}", shared ? "shared" : "global", type);
            if (stores) {
                text += fmt::format("\nadd.u32 %v0, %v0, %id; mov.b32 %v1, %sum; st.{} {}, {};", kind, place, values);
                continue;
            }
            text += fmt::format("\nld.{} {}, {};", kind, values, place);
            for (int word = 0; word < words && random_() % 20 != 0; ++word)
                text += fmt::format(" mad.lo.u32 %sum, %sum, 31, %v{};", word);
        }
        return text + "\n";
    }

    /// Mostly all lanes go the same way.
    std::string maybe_skipped(const std::string& text, int label) {
        const char* const test =
            one_of({"", "", "", "setp.eq.u32 %p, %id, 333;", "setp.eq.u32 %p, %turn, 2;",
                    "setp.lt.u32 %p, %ctaid.x, 40;", "setp.gt.u32 %p, %tid.x, 40;", "setp.eq.u32 %p, %sum, 77;"});
        if (*test == 0) return text + one_of({"", "", "bar.sync 0;"});
        return fmt::format("{0} @%p bra skip{1}; {2} skip{1}:\n", test, label, text);
    }

    std::mt19937 random_;
};

TEST(GeneratedCode, AccessesWhatTheInterpreterDoesAndReportsTheSameFaults) {
    constexpr unsigned seeds = 250;
    unsigned faulty = 0;
    for (unsigned seed = 0; seed < seeds; ++seed) {
        RandomAccesses random(seed);
        const std::string ptx = random.kernel();
        faulty += run_every_way(ptx, {.shape = random.shape()}).report.faults.empty() ? 0 : 1;
        ASSERT_FALSE(HasFailure()) << "Seed " << seed << ptx.substr(ptx.find(".entry"));
    }
    EXPECT_GT(faulty, seeds / 5);
    EXPECT_LT(faulty, seeds * 4 / 5);
}

// By the last turn the code has long been running, and all but its last vector have added to their sums.
TEST(GeneratedCode, StartsAgainWhenTheLastLaneIsOneElementOutOfBounds) {
    for (const char* const space : {"__device__", "__shared__"}) {
        for (const char* const type : {"int1", "int2", "int4"}) {
            SCOPED_TRACE(fmt::format("{} {}", space, type));
            const std::string ptx = trial_ptx(fmt::format(R"({0} {1} table[1024];
                KERNEL {{
                    table[threadIdx.x].x = threadIdx.x;
                    __syncthreads();
                    int sum = 0;
                    #pragma unroll 1
                    for (int i = 0; i <= 400; ++i) {{
                        {1} element = table[threadIdx.x + i / 400];
                        for (int word = 0; word < sizeof element / 4; ++word) sum += 1 + ((int*)&element)[word];
                    }}
                    out[TID] = sum - 401 * int(sizeof({1}) / 4);
                }})",
                                                          space, type));
            const TrialResult result = run_every_way(ptx, {.shape = {{1}, {1024}}});
            EXPECT_EQ(result.out, tabulate(1024, [](int thread) { return 400 * thread + (thread + 1) % 1024; }));
            ASSERT_EQ(result.report.faults.size(), 1);
            EXPECT_EQ(result.report.faults[0].thread.x, 1023);
        }
    }
}

TEST(GeneratedCode, FollowsALoadThatChangesItsPatternAndItsBuffer) {
    const std::string ptx = trial_ptx(R"(__device__ int even[1024], odd[1024];
        KERNEL {
            even[threadIdx.x] = threadIdx.x;
            odd[threadIdx.x] = 5000 + threadIdx.x;
            __syncthreads();
            int sum = 0;
            #pragma unroll 1
            for (int i = 0; i < 120; ++i) sum += (i / 50 % 2 ? odd : even)[threadIdx.x * (i / 20) % 1024];
            out[TID] = sum;
        })");
    EXPECT_EQ(run_every_way(ptx, {.shape = {{1}, {1024}}}).out, tabulate(1024, [](int thread) {
                  int sum = 0;
                  for (int i = 0; i < 120; ++i) sum += i / 50 % 2 * 5000 + thread * (i / 20) % 1024;
                  return sum;
              }));
}

TEST(GeneratedCode, StoresBytesInTheInterpretersOrderWhetherOrNotLanesOverlap) {
    for (const int apart : {0, 1, 3, 4, 8}) {
        const std::string ptx = fmt::format(R"(.version 8.0 .target sm_75 .address_size 64
            .entry k(.param .u64 out) {{
              .reg .b32 %id, %i, %v; .reg .b64 %at, %wide;
              mad.lo.u32 %id, %ctaid.x, %ntid.x, %tid.x; mul.lo.u32 %i, %id, {}; cvt.s64.s32 %wide, %i;
              ld.param.u64 %at, [out]; add.s64 %at, %at, %wide; st.global.u8 [%at+1], %id; add.u32 %v, %id, 7;
              st.global.u8 [%at+2], %v; st.global.u8 [%at+3], 300; st.global.u8 [%at+4], %ctaid.x;
            }})",
                                            apart);
        const TrialResult result = run_every_way(ptx, {.shape = {{16}, {64}}, .words = 2048});
        if (apart != 4) continue;
        EXPECT_EQ(result.out[1000], 44 << 24 | 1007 % 256 << 16 | 1000 % 256 << 8 | 999 / 64);
    }
}

TEST(GeneratedCode, DividesExactly) {
    // Dividends lie at and next to multiples of the divisor, where a quotient that is a little off would show.
    const std::string ptx = trial_ptx(R"(KERNEL {
        unsigned wrong = 0, random = TID * 2654435761u + 1;
        for (int i = 0; i < 96; ++i) {
            random = random * 1664525u + 1013904223u;
            unsigned b = i < 3 ? ~0u >> i : (random >> i % 32) | 1u << (31 - i % 32);
            unsigned whole = __umulhi(random * 40503u, ~0u / b);
            unsigned a = TID % 4 == 3 ? ~0u : whole * b + (TID % 4 == 2 ? b - 1 : 0) - TID % 2;
            unsigned quotient, rest;
            asm volatile("div.u32 %0, %2, %3; rem.u32 %1, %2, %3;" : "=r"(quotient), "=r"(rest) : "r"(a), "r"(b));
            wrong += rest >= b || 1ull * quotient * b + rest != a;
        }
        out[TID] = wrong;
    })");
    EXPECT_EQ(run_every_way(ptx, {.shape = {{8}, {256}}}).out, std::vector<int>(2048));
}

/// A loop of one block, in which each of `count` variables is made from others, and some are read afterwards.
std::string random_loop(std::mt19937& random, unsigned count) {
    const auto variable = [&] { return fmt::format("%v{}", random() % count); };
    std::string before;
    std::string body;
    std::string after;
    for (unsigned number = 0; number < count; ++number) {
        before += fmt::format("add.u32 %v{0}, {1}, {0};", number, random() % 3 == 0 ? "%ntid.x" : "%id");
        const std::array choices{fmt::format("mov.b32 %v{}, {};", number, variable()),
                                 fmt::format("mad.lo.u32 %v{0}, {1}, 5, %v{0};", number, variable()),
                                 fmt::format("add.u32 %v{0}, %v{0}, 3;", number),
                                 fmt::format("xor.b32 %v{}, {}, %turn;", number, variable())};
        body += choices.at(random() % choices.size());
        // Counting the zeros is work for each lane unless the row is uniform.
        if (random() % 2 == 0) after += fmt::format("clz.b32 %t, %v{0}; mad.lo.u32 %sum, %sum, %t, %v{0};", number);
    }
    const std::array limits{"and.b32 %limit, %id, 15;", "shr.u32 %limit, %id, 5;", "mad.lo.u32 %limit, %id, 0, 900;",
                            "mul.lo.u32 %limit, %id, 9;"};
    return fmt::format(R"(.version 8.0 .target sm_75 .address_size 64
        .entry k(.param .u64 out) {{
          .reg .b32 %v<{}>, %id, %turn, %limit, %sum, %t, %round; .reg .b64 %at; .reg .pred %p;
          mad.lo.u32 %id, %ctaid.x, %ntid.x, %tid.x; mov.b32 %sum, 1; mov.b32 %round, 0; {} {}
        outer: mov.b32 %turn, 0;
        inner: {} add.u32 %turn, %turn, 1; {} bra inner;
          {} add.u32 %round, %round, 1; setp.lt.u32 %p, %round, {}; @%p bra outer;
          ld.param.u64 %at, [out]; mad.wide.u32 %at, %id, 4, %at; st.global.u32 [%at], %sum;
        }})",
                       count, before, limits.at(random() % limits.size()), body,
                       random() % 2 == 0 ? "setp.lt.u32 %p, %turn, %limit; @%p" : "setp.ge.u32 %p, %turn, %limit; @!%p",
                       after, 1 + random() % 2);
}

TEST(GeneratedCode, TurnsLoopsAsTheInterpreterDoes) {
    for (unsigned seed = 0; seed < 150; ++seed) {
        std::mt19937 random(seed);
        const std::string ptx = random_loop(random, 1 + seed % 30);
        run_every_way(ptx, {.shape = {{2}, {seed % 2 == 0 ? 77U : 128U}}});
        ASSERT_FALSE(HasFailure()) << "Seed " << seed << ptx;
    }
}

TEST(GeneratedCode, AnEndlessLoopEndsAfterTheSameWork) {
    const std::string ptx = trial_ptx(R"(KERNEL {
        unsigned x = 2 * threadIdx.x;
        while (x != 101 - threadIdx.x / 40) x = x * 5 + 2;
        out[TID] = x;
    })");
    const TrialResult result = run_every_way(ptx, {.shape = {{1}, {64}}, .options = {.instruction_limit = 2'000'000}});
    ASSERT_EQ(result.report.faults.size(), 1);
    EXPECT_EQ(result.report.faults[0].kind, Fault::Kind::timeout);
    EXPECT_EQ(result.report.faults[0].line, 3);
}

TEST(GeneratedCode, AStoreFurtherOutPutsOffTheTimeoutJustAsLong) {
    const std::string ptx = trial_ptx(R"(KERNEL {
        #pragma unroll 1
        for (unsigned i = 0; i != gridDim.x; i += 2) out[min(i / 2, 3000u) * 64 + threadIdx.x] = i;
    })");
    const TrialResult result =
        run_every_way(ptx, {.shape = {{1}, {64}}, .words = 3001 * 64, .options = {.instruction_limit = 50'000}});
    ASSERT_EQ(result.report.faults.size(), 1);
    EXPECT_EQ(result.report.faults[0].kind, Fault::Kind::timeout);
    EXPECT_EQ(result.out[2999 * 64], 2 * 2999);
    EXPECT_GT(result.out.back(), 2 * 3000);
}

}  // namespace
}  // namespace wf::sim
