#include <fmt/format.h>

#include <map>
#include <random>

#include "conformance/suite.hpp"

namespace wf::conformance {
namespace {

struct Rule {
    std::vector<std::string_view> leaves;
    std::vector<std::string_view> branches;
};

// `$U`, `$L`, `$F` and `$D` are unsigned, 64-bit, float and double values, `$C` a condition, `$S` statements, `$B`
// statements in a loop's body, and `$W` a step that the whole block takes together.
const std::map<char, Rule>& grammar() {
    static const std::map<char, Rule> rules{
        {'U',
         {{"a", "b", "c", "a", "b", "c", "threadIdx.x", "blockIdx.x", "blockDim.x", "7u", "0x80000001u"},
          {"($U + $U)",
           "($U - $U)",
           "($U * $U)",
           "($U ^ $U)",
           "($U | $U)",
           "($U / ($U | 1))",
           "($U % ($U | 1))",
           "($U << ($U & 31))",
           "u32(int($U) >> ($U & 31))",
           "u32(min(int($U), int($U)))",
           "__umulhi($U, $U)",
           "u32(__popc($U))",
           "u32(short($U))",
           "u32($L >> 20)",
           "u32(__float2int_rz($F))",
           "__double2uint_rn($D)",
           "($C ? $U : $U)",
           "list[$U & 3]",
           "io.noise($U & 7)",
           "called($U, $F)"}}},
        {'L', {{"w", "u64(a)"}, {"($L + $L)", "($L * $U)", "($L >> ($U & 63))", "u64(s64(int($U)))", "($L ^ $L)"}}},
        {'F',
         {{"f", "g", "f", "g", "0.3f", "float(blockIdx.x)"},
          {"($F + $F)", "($F - $F)", "($F * $F)", "($F / $F)", "fmaf($F, $F, $F)", "sqrtf(fabsf($F))", "floorf($F)",
           "fminf($F, 99.0f)", "__saturatef($F)", "float($U & 1023)", "float(int($U))", "float($D)",
           "($C ? $F : $F)"}}},
        {'D', {{"d", "double(f)"}, {"($D + $D)", "($D * 0.7)", "($D / 3.0)", "double($U)", "fma($D, 0.1, $D)"}}},
        {'C',
         {{"(a & 1)", "(b & 6)", "(f < g)", "(threadIdx.x < 40)", "(blockIdx.x & 1)"},
          {"($U < $U)", "(int($U) >= int($U))", "($U % 3 == 0)", "($F > $F)", "!($F <= $F)", "($C && $C)",
           "($C || $C)"}}},
        {'S',
         {{"a += $U;", "b ^= $U;", "c = c * 3 + $U;", "w += $L;", "f = $F;", "g = 0.5f * g + $F;", "d = $D;",
           "list[$U & 3] += $U;"},
          {"$S $S", "$S $S $S", "if ($C) { $S }", "if ($C) { $S } else { $S }",
           "for (u32 i = 0, n = $U % 5; i < n; ++i) { a += i; $B }",
           "{ u32 left = 4; do { $B } while (--left && $C); }",
           "switch ($U & 7) { case 0: $S break; case 1: $S case 2: case 5: $S break; default: $S }"}}},
        {'B', {{"$S"}, {"$S", "$S if ($C) break; $S", "if ($C) continue; $S", "$B $B"}}},
        {'W',
         {{"a ^= __shfl_xor_sync(~0u, b, 5);", "c += __ballot_sync(~0u, $C);", "b += __syncthreads_count($C);",
           "common[threadIdx.x] = $U; __syncthreads(); b += common[$U % 96]; __syncthreads();", ""},
          {}}},
    };
    return rules;
}

/// Replaces each `$X` from left to right, so that the text depends on nothing but the seed.
std::string expand(std::string_view pattern, int depth, std::mt19937& random) {
    std::string text;
    for (std::size_t i = 0; i < pattern.size(); ++i) {
        if (pattern[i] != '$') {
            text += pattern[i];
            continue;
        }
        const char symbol = pattern[++i];
        const Rule& rule = grammar().at(symbol);
        const bool leaf = depth <= 0 || rule.branches.empty() || random() % 5 == 0;
        const auto& choices = leaf ? rule.leaves : rule.branches;
        const std::string_view choice = choices[random() % choices.size()];
        text += expand(choice, symbol == 'S' && leaf ? 2 : depth - 1, random);
    }
    return text;
}

constexpr std::string_view random_body = R"(
    __shared__ u32 common[96];
    u32 a = io.noise(0), b = io.noise(1), c = io.word(2), list[4] = {a, 1, 2, c};
    u64 w = io.wide(3);
    float f = io.unit(4), g = 9 * io.unit(5) - 4;
    double d = io.unit(6);
    $S $W $S $W
    if ($C) { $S io.put(a); return; }
    $S
    io.put(a ^ b * 3 ^ c * 5 ^ w * 7 ^ list[a & 3], f, g + d);
)";

}  // namespace

std::string random_kernels(unsigned seed, int count) {
    std::mt19937 random(seed);
    std::string text =
        "__device__ __noinline__ u32 called(u32 v, float by) { return by > 0.5f ? v * 9 : v & 1 ? ~v : v >> 3; }\n";
    for (int i = 0; i < count; ++i) {
        text +=
            fmt::format("CASE(random_{}_{}, \"grid=3 block=96\") {{{}}}\n", seed, i, expand(random_body, 3, random));
    }
    return text;
}

}  // namespace wf::conformance
