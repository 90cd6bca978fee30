#include "ptx/rounding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <random>

#include "ptx/splice.hpp"

namespace wf::ptx {
namespace {

/// Another formula for the same value makes several errors where this one makes one.
constexpr double most_last_places = 8;

constexpr std::string_view rounding_registers = R"(
.reg .f32 %round_near32, %round_gap32, %round_moved32;
.reg .f64 %round_near64, %round_gap64, %round_moved64;
.reg .b32 %round_bits, %round_high;
.reg .pred %round_inexact;
)";

/// The gap between rounding up and rounding down is 0 for an exact result. Where it is 1 or more, the maths library
/// is rounding to a whole number on purpose. The step is a hash of the result, so that equal results stay equal.
constexpr std::string_view moved_result = R"({operation}.rp{mode} %round_moved{bits}{sources};
{operation}.rm{mode} %round_gap{bits}{sources};
{operation}.rn{mode} %round_near{bits}{sources};
sub.f{bits} %round_gap{bits}, %round_moved{bits}, %round_gap{bits};
{take_bits}
xor.b32 %round_bits, %round_bits, {salt};
mul.lo.u32 %round_bits, %round_bits, {factor};
cvt.rn.f{bits}.s32 %round_moved{bits}, %round_bits;
mul.f{bits} %round_moved{bits}, %round_moved{bits}, {scale};
fma.rn.f{bits} %round_moved{bits}, %round_moved{bits}, %round_gap{bits}, %round_near{bits};
setp.gt.f{bits} %round_inexact, %round_gap{bits}, {zero};
setp.lt.and.f{bits} %round_inexact, %round_gap{bits}, {one}, %round_inexact;
{guard} selp.f{bits} {result}, %round_moved{bits}, %round_near{bits}, %round_inexact;)";

bool rounds_to_nearest(const Instruction& instruction) {
    constexpr auto operations = std::to_array<std::string_view>({"add", "sub", "mul", "fma", "div", "sqrt", "rcp"});
    return std::ranges::count(operations, instruction.opcode) > 0 &&
           (instruction.type() == Type::f32 || instruction.type() == Type::f64) &&
           std::ranges::all_of(instruction.modifiers, [](const std::string& it) {
               return it == "rn" || it == "ftz" || it == "f32" || it == "f64";
           });
}

std::string with_other_rounding(const Module& module, const Instruction& instruction, std::uint32_t salt,
                                std::uint32_t factor) {
    const bool wide = instruction.type() == Type::f64;
    const auto literal = [wide](double value) {
        return wide ? fmt::format("0d{:016X}", std::bit_cast<std::uint64_t>(value))
                    : fmt::format("0f{:08X}", std::bit_cast<std::uint32_t>(static_cast<float>(value)));
    };
    const Extent result = instruction.operands[0].extent;
    const Extent guard{instruction.extent.begin,
                       instruction.guard ? instruction.guard->extent.end : instruction.extent.begin};
    return fmt::format(
        fmt::runtime(moved_result), fmt::arg("operation", instruction.opcode), fmt::arg("bits", wide ? 64 : 32),
        fmt::arg("mode", fmt::format("{}.{}", instruction.has("ftz") ? ".ftz" : "", to_string(instruction.type()))),
        fmt::arg("sources", module.source({result.end, instruction.extent.end - 1})),
        fmt::arg("take_bits", wide ? "mov.b64 {%round_bits, %round_high}, %round_near64;\n"
                                     "xor.b32 %round_bits, %round_bits, %round_high;"
                                   : "mov.b32 %round_bits, %round_near32;"),
        fmt::arg("salt", salt), fmt::arg("factor", factor), fmt::arg("scale", literal(most_last_places * 0x1p-31)),
        fmt::arg("zero", literal(0)), fmt::arg("one", literal(1)), fmt::arg("guard", module.source(guard)),
        fmt::arg("result", module.source(result)));
}

}  // namespace

std::unique_ptr<wf::Module> OtherRounding::load(std::string_view ptx) {
    const Module module = parse(ptx);
    std::mt19937 random(seed_);
    const auto salt = static_cast<std::uint32_t>(random());
    const auto factor = static_cast<std::uint32_t>(random()) | 1U;
    Splice splice;
    for (const Function& function : module.functions) {
        if (std::ranges::none_of(function.body, rounds_to_nearest)) continue;
        splice.insert(function.body_extent.begin, std::string(rounding_registers));
        for (const Instruction& instruction : function.body) {
            if (rounds_to_nearest(instruction))
                splice.replace(instruction.extent, with_other_rounding(module, instruction, salt, factor));
        }
    }
    return below().load(splice.apply(module.text));
}

}  // namespace wf::ptx
