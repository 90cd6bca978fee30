// Each further instruction set adds to the build time. AVX-512 gets only what generated code does not do.
#define HWY_DISABLED_TARGETS \
    (~(HWY_AVX3 | HWY_AVX2 | HWY_SSE2 | HWY_NEON_WITHOUT_AES | HWY_WASM | HWY_EMU128 | HWY_SCALAR))

#include <type_traits>
#include <utility>

#include "sim/math/series.hpp"
#include "sim/math/vector_kernels.hpp"
#include "sim/run/interpreter.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/math/vector_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "sim/math/vector_math-inl.hpp"

#include "sim/math/vector_access-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace wf::sim::HWY_NAMESPACE {
namespace {

using namespace lanewise;

template <bool merge>
HWY_INLINE void put(V value, Word* warp, std::size_t at, V mask) {
    if constexpr (merge) value = IfThenElse(lanes_in(mask, at), value, LoadU(du, warp + at));
    StoreU(value, du, warp + at);
}

/// Goes through warps with the first one last: an output may be the row of a uniform input, whose words are the first
/// warp's.
class WarpOrder {
  public:
    explicit HWY_INLINE WarpOrder(std::uint32_t warps) : left_(std::rotr(warps, 1)) {}

    HWY_INLINE bool done() const { return left_ == 0; }
    HWY_INLINE std::size_t take() {
        const std::size_t warp = (hwy::Num0BitsBelowLS1Bit_Nonzero32(left_) + 1) % max_batch_warps;
        left_ &= left_ - 1;
        return warp;
    }

  private:
    std::uint32_t left_;
};

/// Hides how a pointer was computed. Otherwise GCC derives every unrolled address anew, and runs out of registers.
template <typename Value>
HWY_INLINE Value* settled(Value* pointer) {
    asm("" : "+r"(pointer));
    return pointer;
}

template <auto function, bool merge, std::size_t... input>
HWY_INLINE void apply(Interpreter& interpreter, const Op& op, std::index_sequence<input...> /*inputs*/) {
    constexpr bool wide = std::is_same_v<decltype(function((void(input), V{})...)), Pair>;
    const LaneSet& active = interpreter.scheduler.active();
    Row& low = interpreter.row(op.out[0]);
    Row& high = wide ? interpreter.row(op.out[1]) : low;
    const Word* const in_words[] = {interpreter.row(op.in[input]).words...};
    const std::size_t in_spread[] = {interpreter.row(op.in[input]).spread...};
    std::uint32_t warps = active.warps;
    if constexpr (!merge) {
        low.spread = high.spread = (in_spread[input] | ...);
        if (low.uniform()) warps = 1;
    }
    Word* const low_words = low.words;
    Word* const high_words = high.words;
    WarpOrder order(warps);
    do {
        const std::size_t warp = order.take();
        const std::size_t first = warp * warp_lanes;
        const Word* const from[] = {settled(in_words[input] + (first & in_spread[input]))...};
        Word* const to_low = settled(low_words + first);
        Word* const to_high = wide ? settled(high_words + first) : nullptr;
        const V mask = words(merge ? active.masks[warp] : 0);
        WF_UNROLL_WARP
        for (std::size_t at = 0; at < warp_lanes; at += width) {
            const auto result = function(LoadU(du, from[input] + at)...);
            if constexpr (wide) {
                put<merge>(result.low, to_low, at, mask);
                put<merge>(result.high, to_high, at, mask);
            } else {
                put<merge>(result, to_low, at, mask);
            }
        }
    } while (!order.done());
}

template <typename Result, typename... Inputs>
std::index_sequence_for<Inputs...> inputs_of(Result (*)(Inputs...));

HWY_NOINLINE void spread_outputs(Interpreter& interpreter, const Op& op) {
    for (std::size_t i = 0; i < op.outputs; ++i) interpreter.row(op.out[i]).spread_out(interpreter.lanes);
}

template <auto function>
HWY_NOINLINE const Op* run_merging(Interpreter& interpreter, const Op& op) {
    spread_outputs(interpreter, op);
    apply<function, true>(interpreter, op, decltype(inputs_of(function)){});
    return &op + 1;
}

template <auto function>
const Op* run_lanewise(Interpreter& interpreter, const Op& op) {
    if (interpreter.must_merge(op)) return run_merging<function>(interpreter, op);
    apply<function, false>(interpreter, op, decltype(inputs_of(function)){});
    return &op + 1;
}

void split(const Row& predicate, const LaneSet& lanes, LaneSet& yes, LaneSet& no) {
    std::uint32_t yes_warps = 0;
    std::uint32_t no_warps = 0;
    for (const std::uint32_t warp : SetBits{lanes.warps}) {
        const Word* const from = warp_words(predicate, warp * warp_lanes);
        LaneMask set = 0;
        WF_UNROLL_WARP
        for (std::size_t at = 0; at < warp_lanes; at += width) {
            set |= static_cast<LaneMask>(BitsFromMask(du, MaskFromVec(LoadU(du, from + at)))) << at;
        }
        const LaneMask mask = lanes.masks[warp];
        yes.masks[warp] = mask & set;
        no.masks[warp] = mask & ~set;
        yes_warps |= static_cast<std::uint32_t>((mask & set) != 0) << warp;
        no_warps |= static_cast<std::uint32_t>((mask & ~set) != 0) << warp;
    }
    yes.warps = yes_warps;
    no.warps = no_warps;
}

void move_bits(Row& to, const Row& from, BitMove move, const LaneSet& lanes, bool merge) {
    const Row source = from;
    const Row old = move.kept != 0 || merge ? to : source;
    to.spread = source.spread | old.spread;
    for (WarpOrder order(to.uniform() ? 1 : lanes.warps); !order.done();) {
        const std::size_t warp = order.take();
        const std::size_t first = warp * warp_lanes;
        const Word* const sources = warp_words(source, first);
        const Word* const olds = warp_words(old, first);
        Word* const target = to.words + first;
        const V mask = words(merge ? lanes.masks[warp] : all_lanes);
        WF_UNROLL_WARP
        for (std::size_t at = 0; at < warp_lanes; at += width) {
            const V before = LoadU(du, olds + at);
            const V moved = ShiftLeftSame(ShiftRightSame(LoadU(du, sources + at), move.right), move.left);
            const V after = (moved & words(move.taken)) | (before & words(move.kept));
            StoreU(IfThenElse(lanes_in(mask, at), after, before), du, target + at);
        }
    }
}

void fill_words(Word* to, std::size_t count, Word first, Word step) {
    V values = words(first) + Iota(du, 0) * words(step);
    for (std::size_t at = 0; at < count; at += width, values += words(step * width)) StoreU(values, du, to + at);
}

constexpr VectorKernels make_kernels() {
    VectorKernels kernels{nullptr,    {},         split,       summary,    extremes,       move_bits,
                          load_words, load_quads, store_lanes, fill_words, count_distinct, HWY_NATIVE_FMA != 0};
#if HWY_TARGET != HWY_AVX3
#define WF_HANDLE(op, function) kernels.handlers[static_cast<std::size_t>(VectorOp::op)] = run_lanewise<function>;
#define WF_OP(op) WF_HANDLE(op, lanewise::op)
#define WF_UNARY(op) WF_HANDLE(op, unary_f64<lanewise::op>)
#define WF_COMPARE(relation)                                   \
    WF_HANDLE(relation##_f32, compare_f32<Relation::relation>) \
    WF_HANDLE(relation##_f64, compare_f64<Relation::relation>)
    // clang-format off
    WF_OP(move) WF_OP(add) WF_OP(subtract) WF_OP(multiply) WF_OP(multiply_add) WF_OP(wide_multiply_add_s)
    WF_OP(wide_multiply_add_u) WF_OP(add_64) WF_OP(subtract_64) WF_OP(divide_s) WF_OP(divide_u) WF_OP(remainder_s)
    WF_OP(remainder_u) WF_OP(min_s) WF_OP(min_u) WF_OP(max_s) WF_OP(max_u) WF_OP(abs_s)
    WF_OP(bit_and) WF_OP(bit_or) WF_OP(bit_xor) WF_OP(shift_left) WF_OP(shift_right_s) WF_OP(shift_right_u)
    WF_OP(funnel_right) WF_OP(sign_extend) WF_OP(select) WF_OP(pack_halves) WF_OP(pack_bytes)
    WF_OP(equal) WF_OP(less_s) WF_OP(less_u)
    WF_OP(add_f32) WF_OP(subtract_f32) WF_OP(multiply_f32) WF_OP(fma_f32) WF_OP(add_ftz) WF_OP(subtract_ftz)
    WF_OP(multiply_ftz) WF_OP(fma_ftz) WF_OP(flush) WF_OP(saturate) WF_OP(divide_f32) WF_OP(divide_approx)
    WF_OP(sqrt_f32) WF_OP(rsqrt_f32) WF_OP(min_f32) WF_OP(max_f32) WF_OP(abs_f32) WF_OP(negate_f32)
    WF_OP(sin_approx) WF_OP(cos_approx) WF_OP(exp2_approx) WF_OP(log2_approx)
    WF_OP(round_f32) WF_OP(trunc_f32) WF_OP(floor_f32) WF_OP(ceil_f32)
    WF_OP(add_f64) WF_OP(subtract_f64) WF_OP(multiply_f64) WF_OP(fma_f64) WF_OP(divide_f64) 
    WF_OP(min_f64) WF_OP(max_f64) WF_UNARY(sqrt_f64) WF_UNARY(abs_f64) WF_UNARY(negate_f64) WF_UNARY(round_f64)
    WF_UNARY(trunc_f64) WF_UNARY(floor_f64) WF_UNARY(ceil_f64) WF_UNARY(rcp_rough_f64) WF_UNARY(rsqrt_rough_f64)
    WF_COMPARE(equal) WF_COMPARE(differ) WF_COMPARE(less) WF_COMPARE(less_equal) WF_COMPARE(unordered)
    WF_OP(s32_to_f32) WF_OP(u32_to_f32) WF_OP(f32_to_s32) WF_OP(f32_to_nearest_s32) WF_OP(f32_to_u32)
    WF_OP(f32_to_f64) WF_OP(f64_to_f32) WF_OP(s32_to_f64) WF_OP(u32_to_f64) WF_OP(f64_to_s32) WF_OP(f64_to_u32)
    WF_OP(add_raw) WF_OP(subtract_raw) WF_OP(multiply_raw) WF_OP(fma_raw)  WF_OP(count_ones)
    WF_OP(fma_down)
#endif
    return kernels;
    // clang-format on
}

const VectorKernels& target_kernels() {
    static const VectorKernels kernels = [] {
        VectorKernels named = make_kernels();
        named.name = hwy::TargetName(HWY_TARGET);
        return named;
    }();
    return kernels;
}

const VectorKernels* find_kernels() { return &target_kernels(); }

}  // namespace
}  // namespace wf::sim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace wf::sim {

HWY_EXPORT(find_kernels);

const VectorKernels& vector_kernels() {
    const VectorKernels& best = *HWY_DYNAMIC_DISPATCH(find_kernels)();
    if (best.handler(VectorOp::move) != nullptr) return best;
    static const VectorKernels completed = [&] {
        VectorKernels kernels = best;
        kernels.name = "AVX-512";
#if HWY_TARGETS & HWY_AVX2
        kernels.handlers = N_AVX2::find_kernels()->handlers;
#endif
        return kernels;
    }();
    return completed;
}

}  // namespace wf::sim
#endif
