#include <gtest/gtest.h>

#include "nvrtc/nvrtc.hpp"
#include "ptx/guard.hpp"
#include "ptx/guard/sites.hpp"

namespace wf::ptx::guard {
namespace {

constexpr std::string_view six_turns = R"(.version 8.0
.target sm_75
.address_size 64
.global .align 4 .b8 table[24];
.visible .entry k() {
.reg .pred %p<2>;
.reg .b32 %r<2>;
.reg .b64 %rd<1>;
mov.u32 %r0, 0;
mov.u64 %rd0, table;
TURN:
ld.global.u32 %r1, [%rd0];
add.s64 %rd0, %rd0, 4;
add.s32 %r0, %r0, 1;
setp.ne.s32 %p0, %r0, 6;
@%p0 bra TURN;
ret;
})";

/// Which guards the loop gets once `from` has become `to`.
std::string guards_with(std::string_view from, std::string_view to) {
    std::string text(six_turns);
    text.replace(text.find(from), from.size(), to);
    const std::string guarded = rewrite(parse(text), 1).ptx;
    const auto note = [&](const char* sign, const char* name) {
        return guarded.find(sign) == std::string::npos ? "" : name;
    };
    return std::string(note("%wf_ok", "bounds ")) + note("%globaltimer", "deadline");
}

TEST(CountedLoops, NeedNoGuards) { EXPECT_EQ(guards_with("", ""), ""); }

TEST(CountedLoops, KeepTheBoundsOfAnAccessThatMayStray) {
    EXPECT_EQ(guards_with("%r0, 6", "%r0, 7"), "bounds ");
    EXPECT_EQ(guards_with("[%rd0]", "[%rd0+4]"), "bounds ");
    EXPECT_EQ(guards_with("[%rd0]", "[%rd0+-4]"), "bounds ");
    EXPECT_EQ(guards_with("%rd0, 4", "%rd0, 2"), "bounds ");
    EXPECT_EQ(guards_with("%rd0, 4", "%rd0, 8"), "bounds ");
    EXPECT_EQ(guards_with("mov.u64", "@%p1 mov.u64"), "bounds ");
    EXPECT_EQ(guards_with("@%p0 bra", "ld.global.u32 %r1, [%rd0];\n@%p0 bra"), "bounds ");
}

TEST(CountedLoops, KeepEveryGuardWhereTheCountIsInDoubt) {
    const std::pair<const char*, const char*> doubts[] = {
        {"%r0, 6", "%r0, 0"},         {"%r0, 6", "%r0, 600"},
        {"%r0, 6", "%r0, %r1"},       {"%r0, 1", "%r0, 4"},
        {"%r0, 1", "%r0, 0"},         {"%r0, 0", "%r0, 7"},
        {"%r0, 0", "%r0, %tid.x"},    {"add.s32", "@%p1 add.s32"},
        {"u32 %r1, [", "u32 %r0, ["}, {"@%p0", "@!%p0"},
        {"ret;", "bra TURN;"},        {"mov.u32 %r0, 0;", "@%p1 bra PAST;\nmov.u32 %r0, 0;\nPAST:"},
    };
    for (const auto& [from, to] : doubts) EXPECT_EQ(guards_with(from, to), "bounds deadline") << to;
}

TEST(CountedLoops, AreTheOnlyOnesThatAreNotOpen) {
    const auto is_open = [](std::string_view body) {
        return has_open_loop(parse(
            nvrtc::compile_cuda("__device__ int twice(int n) { return n < 2 ? n : twice(n - 1) * twice(n - 2) + 1; }\n"
                                "__global__ void k(float* out, int n) { " +
                                std::string(body) + " }")));
    };
    EXPECT_FALSE(is_open("*out = sinf(*out);"));
    EXPECT_TRUE(is_open("while (*out < n) *out *= 1.5f;"));
    EXPECT_TRUE(is_open("*out = twice(n);"));
    EXPECT_TRUE(is_open("__nanosleep(n);"));
}

TEST(CountedLoops, IncludeTheOneInAPreciseSine) {
    const std::string ptx = nvrtc::compile_cuda("__global__ void k(float* out) { *out = sinf(*out); }");
    ASSERT_NE(ptx.find("nounroll"), std::string::npos);
    EXPECT_EQ(rewrite(parse(ptx), 1).ptx.find("%globaltimer"), std::string::npos);
}

}  // namespace
}  // namespace wf::ptx::guard
