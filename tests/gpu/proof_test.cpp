#include <fmt/format.h>
#include <gtest/gtest.h>

#include <random>

#include "play/offscreen_player.hpp"
#include "ptx/guard.hpp"
#include "ptx/guard/sites.hpp"
#include "support/backends.hpp"
#include "support/pictures.hpp"

namespace wf::ptx::guard {
namespace {

std::ptrdiff_t argument_guards(std::string_view text) {
    return std::ranges::count_if(rewrite(parse(text), 1).sites,
                                 [](const Site& site) { return site.target.kind == CheckedMemory::Kind::argument; });
}

scene::Source field_source(std::string_view declarations, std::string_view body) {
    return {
        .name = "field.cu",
        .text = fmt::format("{}\n__device__ float field(float x, float y, float t) {{\n{}\n}}", declarations, body)};
}

/// Guards over a plain executor, which count how often they load code.
class ProvenScenes : public test::OnBackends {
  protected:
    void SetUp() override {
        OnBackends::SetUp();
        if (IsSkipped()) return;
        plain = make_executor(false);
        guarded = with_guards(*plain, 0.1, [this](std::string_view text, std::string_view /*original*/) {
            ++loads;
            return plain->load(text);
        });
    }

    std::vector<Fault> faults_of(const scene::Source& source, scene::Settings settings = {}) {
        settings.size = Size{20, 9};
        play::OffscreenPlayer offscreen(*guarded, compile::build(source, settings), play::Heights::keep);
        offscreen.configure(settings, {});
        offscreen.paint({});
        return offscreen.report().faults;
    }

    std::unique_ptr<Executor> plain;
    std::unique_ptr<Executor> guarded;
    int loads = 0;
};
WF_ON_BACKENDS(ProvenScenes);

TEST_P(ProvenScenes, HaveNoGuardOnThePictureTheHeightsOrTheColourMap) {
    for (const char* formula : {"cos(20 r - t) / (1 + r)", "rgb(x, y, px / width)"}) {
        for (const int pixels : {1, 4, 8, 16}) {
            scene::Settings settings{.pixels_per_thread = pixels, .fast_math = pixels > 4};
            const auto program = compile::build(scene::formula_source(formula), settings);
            EXPECT_EQ(argument_guards(program->ptx), 0) << formula << " at " << pixels;
            for (const play::Heights heights : {play::Heights::skip, play::Heights::keep}) {
                loads = 0;
                play::OffscreenPlayer with(*guarded, program, heights);
                play::OffscreenPlayer without(*plain, program, heights);
                for (const auto& [size, block] :
                     {std::pair(Size{1, 1}, Dim3{16, 16}), std::pair(Size{67, 35}, Dim3{5, 3, 2}),
                      std::pair(Size{132, 7}, Dim3{8, 16})}) {
                    settings.size = size;
                    settings.block = block;
                    with.configure(settings, {});
                    without.configure(settings, {});
                    EXPECT_TRUE(test::same_picture(to_image(with.paint({}), {}), to_image(without.paint({}), {}), 1));
                    EXPECT_TRUE(with.report().faults.empty());
                }
                EXPECT_EQ(loads, 1) << formula << " at " << pixels;
            }
        }
    }
}

TEST_P(ProvenScenes, StayInsideTheColourMapWhateverTheValue) {
    for (const char* value :
         {"0.0f / zero", "1.0f / zero", "-1.0f / zero", "3e38f + zero", "__int_as_float(-1) + zero"}) {
        const scene::Source source = field_source("__constant__ float zero = 0;", fmt::format("return {};", value));
        EXPECT_TRUE(faults_of(source).empty()) << value;
    }
}

TEST_P(ProvenScenes, KeepTheGuardsOfTheFieldsOwnCode) {
    const auto stray =
        faults_of(field_source("__constant__ float table[4] = {1, 2, 3, 4};", "return table[int(9 * x)];"));
    ASSERT_EQ(stray.size(), 1U);
    EXPECT_EQ(stray[0].kind, Fault::Kind::out_of_bounds);
    EXPECT_EQ(stray[0].line, 3);

    // It ends by itself, so that a broken guard cannot hang the card.
    const auto slow = faults_of(field_source("", "for (int i = 0; i < 100000000; ++i) x = __sinf(x + y);\nreturn x;"));
    ASSERT_EQ(slow.size(), 1U);
    EXPECT_EQ(slow[0].kind, Fault::Kind::timeout);
}

TEST_P(ProvenScenes, GetEveryGuardForALaunchThatFailsTheProof) {
    const auto program = compile::build(field_source("__constant__ float level = 1;", "return level;"));
    const auto module = guarded->load(program->ptx);
    const float level = 7;
    module->write_variable(program->variables.at(0), std::as_bytes(std::span(&level, 1)));
    const auto picture = guarded->allocate("picture", 4 * 8 * 8);
    const auto heights = guarded->allocate("heights", 4 * 8 * 8);
    const auto colours = guarded->allocate("colour_map", 4096);
    const auto launch = [&](int height) {
        const int width = 8;
        const std::array<float, 2> pair{};
        const auto bytes = [](const auto& value) { return Argument(std::as_bytes(std::span(&value, 1))); };
        heights->fill(std::byte{0});
        module->launch(program->entries[0], {.block = {16, 16}},
                       std::array<Argument, 8>{picture.get(), heights.get(), bytes(width), bytes(height), bytes(level),
                                               bytes(pair), colours.get(), bytes(pair)});
        return guarded->finish().faults;
    };
    EXPECT_TRUE(launch(8).empty());
    EXPECT_EQ(loads, 1);
    const std::vector<Fault> faults = launch(9);
    EXPECT_EQ(loads, 2);
    ASSERT_EQ(faults.size(), 1U);
    EXPECT_EQ(faults[0].count, 8U);
    float first = 0;
    heights->read(std::as_writable_bytes(std::span(&first, 1)));
    EXPECT_EQ(first, level);
}

TEST(BoundsProof, FailsForAGridInWhichAColumnsNumberOverflows) {
    const Guarded code = rewrite(parse(compile::build(scene::formula_source("x"))->ptx), 1);
    const auto executor = sim::make_executor();
    const auto buffer = executor->allocate("any", 4096);
    const int side = 32;
    const Argument number = std::as_bytes(std::span(&side, 1));
    const std::array<Argument, 8> arguments{buffer.get(), buffer.get(), number,       number,
                                            number,       number,       buffer.get(), number};
    const auto holds = [&](std::uint32_t blocks) {
        BoundsProof::Premises premises;
        code.proof.describe({.grid = {blocks}, .block = {16}}, arguments, premises);
        return code.proof.holds(premises);
    };
    EXPECT_TRUE(holds(1 << 27));
    EXPECT_FALSE(holds((1 << 27) + 1));
}

TEST(BoundsProof, LeavesTheDefaultRippleNothingToReport) {
    const std::string text = rewrite(parse(compile::build(scene::built_in_source("ripple"))->ptx), 1).ptx;
    EXPECT_EQ(text.find("bra $wf_leave"), std::string::npos);
    EXPECT_EQ(text.find("bra $wf_halt"), std::string::npos);
}

TEST(BoundsProof, IsNotTriedOnAUsersKernelOrWhereAVariableWouldBeLost) {
    EXPECT_GT(argument_guards(compile::build(scene::built_in_source("ripple_kernel"))->ptx), 0);
    EXPECT_GT(argument_guards(compile::build(field_source("__device__ float last;", "return last += x;"))->ptx), 0);
}

/// `%r0` to `%r3` hold two arguments and the thread's column and row. The body may leave for `DONE`.
std::string kernel_with(std::string_view body, std::string_view index) {
    return fmt::format(R"(.version 8.0
.target sm_75
.address_size 64
.visible .entry k(.param .u64 out, .param .u32 a, .param .u32 b) {{
.reg .pred %p<9>;
.reg .b32 %r<30>;
.reg .b64 %rd<4>;
.loc 1 1 1
ld.param.u64 %rd0, [out]; cvta.to.global.u64 %rd1, %rd0;
ld.param.u32 %r0, [a]; ld.param.u32 %r1, [b];
mov.u32 %r27, %ctaid.x; mov.u32 %r28, %ntid.x; mov.u32 %r29, %tid.x; mad.lo.s32 %r2, %r27, %r28, %r29;
mov.u32 %r3, %tid.y;
{}
mul.wide.s32 %rd2, {}, 4; add.s64 %rd3, %rd1, %rd2;
st.global.u32 [%rd3], %r0;
DONE:
ret;
}}
.file 1 "field_kernel.cuh"
)",
                       body, index);
}

TEST(BoundsProof, UsesOnlyWhatHoldsOnEveryWayToTheAccess) {
    constexpr std::string_view index = "mul.lo.s32 %r4, %r2, %r0;\nsetp.ge.s32 %p0, %r2, %r1;\n";
    const auto guards = [&](std::string_view way) {
        return argument_guards(kernel_with(fmt::format("{}{}", index, way), "%r4"));
    };
    EXPECT_EQ(guards("@%p0 bra DONE;"), 0);
    EXPECT_EQ(guards("@%p0 ret;"), 0);
    EXPECT_EQ(guards(""), 1);
    EXPECT_EQ(guards("@!%p0 bra DONE;"), 1);
    EXPECT_EQ(guards("@%p0 bra NEXT;\nNEXT:"), 1);
    EXPECT_EQ(guards("@%p1 bra NEXT;\n@%p0 bra DONE;\nNEXT:"), 1);
    EXPECT_EQ(guards("@%p1 setp.lt.s32 %p0, 0, 0;\n@%p0 bra DONE;"), 1);
    EXPECT_EQ(guards("and.pred %p2, %p0, %p1;\n@%p2 bra DONE;"), 1);
    EXPECT_EQ(guards("or.pred %p2, %p0, %p1;\n@%p2 bra DONE;"), 0);
    EXPECT_EQ(guards("@%p0 bra DONE;\nadd.s32 %r4, %r4, %r0;"), 1);
    // The index that is stored to is not the one that was tested, but the next turn's.
    EXPECT_EQ(argument_guards(kernel_with("AGAIN: mov.u32 %r4, %clock;\n@%p1 bra PAST;\nsetp.ge.u32 %p0, %r4, %r0;\n"
                                          "@%p0 bra DONE;\nbra AGAIN;\nPAST:",
                                          "%r4")),
              1);
}

/// The simulator reports a bad access itself, so whatever it reports under the guards has slipped past them.
TEST(BoundsProof, NeverLetsABadAccessThroughInRandomKernels) {
    std::mt19937 random(5);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same kernels in every run.
    const auto pick = [&]<typename Value>(std::initializer_list<Value> all) {
        return all.begin()[random() % all.size()];
    };
    const auto plain = sim::make_executor({.threads = 1});
    int loads = 0;
    const auto guarded = with_guards(*plain, 60, [&](std::string_view text, std::string_view /*original*/) {
        ++loads;
        return plain->load(text);
    });
    int launches_without_guard = 0;
    for (int kernel = 0; kernel < 1500; ++kernel) {
        unsigned registers = 4;
        const auto any_register = [&] { return fmt::format("%r{}", random() % registers); };
        const auto any_value = [&] {
            return random() % 2 == 0 ? any_register() : fmt::to_string(pick({-1, 0, 1, 2, 3, 7, 30, 1 << 29}));
        };
        std::string body;
        for (; registers < 8; ++registers) {
            const char* operation =
                pick({"add.s32", "sub.s32", "mul.lo.s32", "and.b32", "or.b32", "shl.b32", "shr.s32", "shr.u32"});
            const std::string first = any_register();
            body += fmt::format("{} %r{}, {}, {};\n", operation, registers, first, any_value());
        }
        for (int test = 0; test < 2; ++test) {
            body += fmt::format("setp.{}", pick({"lt", "le", "gt", "ge", "eq", "ne"}));
            body += fmt::format(".{} %p{}, ", pick({"s32", "u32"}), test);
            body += any_register() + ", ";
            body += any_value();
            body += fmt::format(";\n@{}%p{} bra DONE;\n", pick({"", "!"}), test);
        }
        const std::string text = kernel_with(body, any_register());
        if (argument_guards(text) > 0) continue;
        for (int launch = 0; launch < 4; ++launch) {
            loads = 0;
            const auto module = guarded->load(text);
            const auto out = guarded->allocate("out", 4 * (1 + random() % 24));
            const std::array<int, 2> numbers{pick({-3, 0, 1, 4, 9, INT_MAX}), pick({INT_MIN, -1, 2, 5, 12, 1 << 30})};
            module->launch("k", {.grid = {2}, .block = {5, 3}},
                           std::array<Argument, 3>{out.get(), std::as_bytes(std::span(numbers).first(1)),
                                                   std::as_bytes(std::span(numbers).last(1))});
            ASSERT_TRUE(plain->finish().faults.empty())
                << text << numbers[0] << " " << numbers[1] << " " << out->size();
            guarded->finish();
            launches_without_guard += loads == 1 ? 1 : 0;
        }
    }
    EXPECT_GT(launches_without_guard, 1000);
}

}  // namespace
}  // namespace wf::ptx::guard
