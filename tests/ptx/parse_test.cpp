#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/error.hpp"
#include "ptx/module.hpp"

namespace wf::ptx {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr std::string_view sample_ptx = R"(// A comment.
.version 9.0
.target sm_75, debug
.address_size 64
.func (.param .b32 result) twice(.param .b32 x);
.extern .func (.param .b32 result) vprintf(.param .b64 format, .param .b64 values);
.const .align 4 .f32 gain = 0f3E800000;
.global .align 4 .b8 table[12] = {1, 0, 0, 0, 2};
.global .align 8 .u64 pointers[2] = {generic(table)+4, twice};
.extern .shared .align 16 .b8 tile[];
.func (.param .b32 result) twice(.param .b32 x) { ret; }
.visible .entry paint(.param .u64 .ptr .global .align 1 out, .param .align 8 .b8 options[16])
.maxntid 16, 8, 1
{
    .reg .pred %p<2>;
    .reg .b32 %r<9>;
    .reg .b64 %rd<3>;
    .loc 2 7 1
    .loc 1 20 3, function_name $L__info_string0, inlined_at 2 7 1
    .loc 1 30 5, function_name $L__info_string1+4, inlined_at 1 20 3
    @!%p1 ld.global.nc.v2.u32 {%r1, %r2}, [%rd2+-8];
    .loc 2 8 1
    {.reg.b32 %r1; /* shadows */ again: mov.u32 %r1, %tid.x; bra again;}
    shfl.sync.bfly.b32 %r1|%p1, %r2, 1, 0x1f, -1;
    { .param .b32 argument; call.uni twice, (argument); }
    cases: .branchtargets first, done;
    brx.idx %r1, cases;
first:
    ret;
done:
}
.file 1 "/include/library.hpp"
.file 2 "ripple.cu"
.section .debug_str { $L__info_string0: .b8 95,0 }
)";

TEST(Parse, ReadsVariablesWithTheirInitialValues) {
    const Module module = parse(sample_ptx);
    EXPECT_EQ(module.architecture, 75);
    EXPECT_TRUE(module.debug);
    EXPECT_EQ(module.find_variable("gain")->space, Space::constant);
    EXPECT_THAT(module.find_variable("gain")->initial,
                ElementsAre(std::byte{0}, std::byte{0}, std::byte{0x80}, std::byte{0x3e}));
    EXPECT_EQ(module.find_variable("table")->size, 12U);
    EXPECT_EQ(module.find_variable("tile")->size, 0U);
    const std::vector<Relocation>& relocations = module.find_variable("pointers")->relocations;
    ASSERT_EQ(relocations.size(), 2U);
    EXPECT_TRUE(relocations[0].generic);
    EXPECT_EQ(relocations[0].target.offset, 4);
    EXPECT_EQ(relocations[1].at, 8U);
    EXPECT_EQ(relocations[1].target.kind, Operand::Kind::function);
}

TEST(Parse, MergesDeclarationsWithDefinitions) {
    const Module module = parse(sample_ptx);
    ASSERT_EQ(module.functions.size(), 3U);
    EXPECT_TRUE(module.find_function("twice")->defined);
    EXPECT_FALSE(module.find_function("vprintf")->defined);
    const Function& paint = *module.find_function("paint");
    EXPECT_EQ(paint.parameter_count, 2U);
    EXPECT_EQ(paint.variables[0].space, Space::param);
    EXPECT_EQ(paint.variables[1].size, 16U);
    EXPECT_EQ(paint.max_threads, 128U);
}

TEST(Parse, ReadsAnInstructionAndWhereItCameFrom) {
    const Module module = parse(sample_ptx);
    const Instruction& load = module.find_function("paint")->body[0];
    EXPECT_EQ(module.source(load.extent), "@!%p1 ld.global.nc.v2.u32 {%r1, %r2}, [%rd2+-8];");
    EXPECT_EQ(load.spelling(), "ld.global.nc.v2.u32");
    EXPECT_TRUE(load.guard->negated);
    EXPECT_EQ(load.access_size(), 8U);
    EXPECT_EQ(load.address()->offset, -8);
    EXPECT_EQ(load.position, (Position{1, 30, 5}));
    EXPECT_THAT(load.inlined_at, ElementsAre(Position{1, 20, 3}, Position{2, 7, 1}));
    EXPECT_EQ(module.user_line(load), 7);
}

TEST(Parse, ResolvesNamesByScope) {
    const Module module = parse(sample_ptx);
    const std::vector<Instruction>& body = module.find_function("paint")->body;
    const std::uint32_t outer = body[0].operands[0].elements[0].index;
    EXPECT_NE(body[1].operands[0].index, outer);
    EXPECT_EQ(body[1].operands[1].name, "%tid.x");
    EXPECT_EQ(body[2].operands[0].index, 1U);
    EXPECT_EQ(body[3].operands[0].elements[0].index, outer);
    EXPECT_EQ(body[4].operands.size(), 3U);
    EXPECT_EQ(body[4].operands[1].kind, Operand::Kind::function);
    EXPECT_EQ(body[5].operands[1].elements[0].index, 6U);
    EXPECT_EQ(body[5].operands[1].elements[1].index, body.size());
}

TEST(Parse, NamesTheLineThatItCannotRead) {
    EXPECT_THAT([] { parse(".version 9.0\n.target sm_75\n.address_size 64\n.entry k() {\n mov.u32 %r1 5;\n}"); },
                ThrowsMessage<SceneError>(HasSubstr("line 5")));
}

TEST(Parse, RefusesOrAcceptsEveryTruncation) {
    std::size_t refused = 0;
    for (std::size_t length = 0; length < sample_ptx.size(); length += 3) {
        try {
            parse(sample_ptx.substr(0, length));
        } catch (const SceneError&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, sample_ptx.size() / 4);
}

TEST(SourceName, UndoesMangling) {
    EXPECT_EQ(source_name("_ZZ5paintP6uchar4iiE4tile"), "tile");
    EXPECT_EQ(source_name("_Z5paintILi4EEvPf"), "paint");
    EXPECT_EQ(source_name("gain"), "gain");
}

}  // namespace
}  // namespace wf::ptx
