#include <fmt/format.h>
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include "sim/executor.hpp"

namespace wf::sim {
namespace {

using Bits = std::uint32_t;

/// Runs instructions that set `%d` from `%a` and `%b`, once for each pair.
std::vector<Bits> evaluate(std::string_view code, const std::vector<Bits>& a, const std::vector<Bits>& b) {
    const std::string ptx = fmt::format(R"(.version 8.0 .target sm_75 .address_size 64
        .entry k(.param .u64 first, .param .u64 second) {{
            .reg .b32 %a, %b, %d, %t; .reg .b64 %at<3>, %x, %y; .reg .pred %p; .reg .b16 %h;
            ld.param.u64 %at0, [first]; ld.param.u64 %at1, [second];
            mov.u32 %t, %ctaid.x;
            mad.wide.u32 %at0, %t, 4, %at0; mad.wide.u32 %at1, %t, 4, %at1;
            ld.u32 %a, [%at0]; ld.u32 %b, [%at1];
            {};
            st.u32 [%at0], %d;
        }})",
                                        code);
    const auto executor = make_executor({.threads = 1});
    const auto first = executor->allocate("a", a.size() * sizeof(Bits));
    const auto second = executor->allocate("b", b.size() * sizeof(Bits));
    first->write(std::as_bytes(std::span(a)));
    second->write(std::as_bytes(std::span(b)));
    executor->load(ptx)->launch("k", {{static_cast<Bits>(a.size())}, {1}},
                                std::array<Argument, 2>{first.get(), second.get()});
    for (const Fault& fault : executor->finish().faults) ADD_FAILURE() << to_string(fault);
    std::vector<Bits> results(a.size());
    first->read(std::as_writable_bytes(std::span(results)));
    return results;
}

float real(Bits bits) { return std::bit_cast<float>(bits); }
int whole(Bits bits) { return std::bit_cast<int>(bits); }
Bits result_bits(float value) { return std::isnan(value) ? 0x7fffffff : std::bit_cast<Bits>(value); }

/// Runs each test with the best instruction set and with the one that every processor of this kind has.
class Arithmetic : public testing::TestWithParam<bool> {
  protected:
    void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam() ? HWY_STATIC_TARGET : 0); }
    void TearDown() override { hwy::SetSupportedTargetsForTest(0); }

    /// On every pair of awkward values, and on random ones.
    static void expect_exact(std::string_view code, Bits (*reference)(Bits, Bits)) {
        constexpr std::array<Bits, 20> awkward{0,          1,          2,          31,         32,
                                               33,         0xffffffff, 0x7fffffff, 0x80000000, 0x80000001,
                                               0x7f800000, 0xff800000, 0x3f000000, 0x3fc00000, 0xc0200000,
                                               0x4f000000, 0x4f800000, 0xcf000000, 0x007fffff, 0x4b000001};
        std::vector<Bits> a;
        std::vector<Bits> b;
        std::mt19937 random(1);
        for (std::size_t i = 0; i < 1000; ++i) {
            const bool chosen = i < awkward.size() * awkward.size();
            a.push_back(chosen ? awkward[i / awkward.size()] : random());
            b.push_back(chosen ? awkward[i % awkward.size()] : random() >> i % 32);
        }
        const std::vector<Bits> results = evaluate(code, a, b);
        for (std::size_t i = 0; i < a.size(); ++i) {
            ASSERT_EQ(results[i], reference(a[i], b[i])) << fmt::format("{} of {:#x}, {:#x}", code, a[i], b[i]);
        }
    }

    /// The largest error over an interval, relative where the true value is above `floor`.
    static double worst_error(std::string_view opcode, double (*reference)(double), Range inputs, double floor) {
        constexpr int samples = 5000;
        std::vector<Bits> a(samples);
        for (int i = 0; i < samples; ++i)
            a[i] = result_bits(static_cast<float>(std::lerp(inputs.low, inputs.high, i / (samples - 1.0))));
        const std::vector<Bits> results = evaluate(fmt::format("{}.approx.f32 %d, %a", opcode), a, a);
        double worst = 0;
        for (int i = 0; i < samples; ++i) {
            const double exact = reference(real(a[i]));
            const double error = std::abs(real(results[i]) - exact) / std::max(std::abs(exact), floor);
            worst = std::isnan(error) ? 1 : std::max(worst, error);
        }
        return worst;
    }
};
INSTANTIATE_TEST_SUITE_P(With, Arithmetic, testing::Bool(),
                         [](const auto& oldest) { return oldest.param ? "baseline" : "best"; });

TEST_P(Arithmetic, DividesIntegersExactly) {
    expect_exact("div.u32 %d, %a, %b", [](Bits a, Bits b) { return b == 0 ? ~0U : a / b; });
    expect_exact("div.s32 %d, %a, %b",
                 [](Bits a, Bits b) { return b == 0 ? ~0U : Bits(std::int64_t{whole(a)} / whole(b)); });
    expect_exact("rem.s32 %d, %a, %b",
                 [](Bits a, Bits b) { return b == 0 ? ~0U : Bits(std::int64_t{whole(a)} % whole(b)); });
}

TEST_P(Arithmetic, ShiftsAndMultipliesAcrossWords) {
    expect_exact("shl.b32 %d, %a, %b", [](Bits a, Bits b) { return b > 31 ? 0 : a << b; });
    expect_exact("shr.s32 %d, %a, %b", [](Bits a, Bits b) { return Bits(whole(a) >> std::min(b, 31U)); });
    expect_exact("mul.hi.s32 %d, %a, %b", [](Bits a, Bits b) { return Bits(std::int64_t{whole(a)} * whole(b) >> 32); });
    expect_exact("mov.b64 %x, {%a, %b}; mul.lo.u64 %x, %x, %x; shr.u64 %x, %x, 19; cvt.u32.u64 %d, %x",
                 [](Bits a, Bits b) {
                     const std::uint64_t x = std::uint64_t{b} << 32 | a;
                     return Bits(x * x >> 19);
                 });
    expect_exact("mov.b64 %x, {%a, %b}; shr.s64 %x, %x, %a; cvt.u32.u64 %d, %x",
                 [](Bits a, Bits b) { return Bits(std::int64_t(std::uint64_t{b} << 32 | a) >> std::min(a, 63U)); });
    expect_exact("mov.b64 %x, {%a, %b}; shl.b64 %x, %x, %a; mov.b64 {%t, %d}, %x",
                 [](Bits a, Bits b) { return a > 63 ? 0 : Bits((std::uint64_t{b} << 32 | a) << a >> 32); });
}

TEST_P(Arithmetic, RoundsFloatsOnce) {
    expect_exact("fma.rn.f32 %d, %a, %b, %a",
                 [](Bits a, Bits b) { return result_bits(std::fma(real(a), real(b), real(a))); });
    expect_exact("cvt.rni.f32.f32 %d, %a", [](Bits a, Bits) { return result_bits(std::nearbyint(real(a))); });
    expect_exact("cvt.rmi.f32.f32 %d, %a", [](Bits a, Bits) { return result_bits(std::floor(real(a))); });
    expect_exact("cvt.rpi.f32.f32 %d, %a", [](Bits a, Bits) { return result_bits(std::ceil(real(a))); });
    expect_exact("cvt.rn.f32.u32 %d, %a", [](Bits a, Bits) { return result_bits(static_cast<float>(a)); });
    expect_exact("cvt.rz.f32.u32 %d, %a", [](Bits a, Bits) {
        return result_bits(static_cast<float>(a & ~0U << std::max(8 - std::countl_zero(a), 0)));
    });
    expect_exact(
        "cvt.f64.f32 %x, %a; cvt.f64.f32 %y, %b; mul.f64 %x, %x, %y; cvt.rn.f32.f64 %t, %x; mul.f32 %d, %t, 1.0",
        [](Bits a, Bits b) { return result_bits(real(a) * real(b)); });
}

TEST_P(Arithmetic, GivesOneNanEvenThroughAChainOfOperations) {
    expect_exact("mul.rn.f32 %t, %a, %b; sub.rn.f32 %t, %t, %a; selp.b32 %t, %t, %b, 1; xor.b32 %d, %t, 1",
                 [](Bits a, Bits b) { return result_bits(real(a) * real(b) - real(a)) ^ 1; });
}

TEST_P(Arithmetic, SaturatesConversionsToIntegers) {
    expect_exact("cvt.rzi.u32.f32 %d, %a",
                 [](Bits a, Bits) { return real(a) > 0 ? Bits(std::min<double>(real(a), ~0U)) : 0; });
    expect_exact("cvt.rni.s32.f32 %d, %a", [](Bits a, Bits) {
        return std::isnan(real(a)) ? 0 : Bits(int(std::clamp<double>(std::nearbyint(real(a)), -0x1p31, 0x1p31 - 1)));
    });
    expect_exact("cvt.f64.f32 %x, %a; cvt.rzi.s32.f64 %d, %x", [](Bits a, Bits) {
        return std::isnan(real(a)) ? 1U << 31 : Bits(int(std::clamp<double>(real(a), -0x1p31, 0x1p31 - 1)));
    });
    expect_exact("cvt.f64.f32 %x, %a; cvt.rpi.u32.f64 %d, %x", [](Bits a, Bits) {
        return std::isnan(real(a)) ? 1U << 31 : Bits(std::clamp<double>(std::ceil(real(a)), 0, ~0U));
    });
}

TEST_P(Arithmetic, KeepsEveryHalfThroughAFloat) {
    expect_exact("cvt.u16.u32 %h, %a; cvt.f32.f16 %t, %h; cvt.rn.f16.f32 %h, %t; cvt.u32.u16 %d, %h",
                 [](Bits a, Bits) { return (a & 0x7fff) > 0x7c00 ? 0x7fff : a & 0xffff; });
}

TEST_P(Arithmetic, ApproximatesWithinTheBoundsOfPtx) {
    EXPECT_LT(worst_error("sin", [](double x) { return std::sin(x); }, {-6.28, 6.28}, 1), std::exp2(-20.5));
    EXPECT_LT(worst_error("cos", [](double x) { return std::cos(x); }, {-314, 314}, 1), std::exp2(-14.7));
    EXPECT_LT(worst_error("ex2", [](double x) { return std::exp2(x); }, {-150, 127.9}, 0x1p-126), 0x1p-22);
    EXPECT_LT(worst_error("lg2", [](double x) { return std::log2(x); }, {1e-40, 9}, 1), 0x1p-22);
    EXPECT_LT(worst_error("rsqrt", [](double x) { return 1 / std::sqrt(x); }, {1e-40, 9}, 0), std::exp2(-22.9));
}

}  // namespace
}  // namespace wf::sim
