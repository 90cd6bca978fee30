#include "sim/generate/instructions.hpp"

#include "sim/generate/schedule.hpp"

namespace wf::sim {

Instructions::Instructions(InstructionSet set, std::size_t most_bytes)
    : CodeGenerator(most_bytes, Xbyak::DontSetProtectRWE),
      wide(set == InstructionSet::avx512),
      lanes(vector_lanes_of(set)),
      vector_bytes(lanes * sizeof(Word)) {}

void Instructions::set_up_gates() {
    if (!wide) return;
    mov(eax, 0xAAAA);
    kmovw(odd_lanes_, eax);
}

void Instructions::prepare_roundings(const Xbyak::RegExp& table) {
    constexpr std::array<Word, 3> control_bits{0x6000, 0x2000, 0x4000};
    vstmxcsr(ptr[table]);
    for (std::size_t rounding = 1; const Word bits : control_bits) {
        mov(eax, ptr[table]);
        or_(eax, bits);
        mov(ptr[table + rounding++ * sizeof(Word)], eax);
    }
}

void Instructions::set_rounding(Rounding rounding, const Xbyak::RegExp& table) {
    vldmxcsr(ptr[table + static_cast<std::size_t>(rounding) * sizeof(Word)]);
}

void Instructions::test_bits(const Vector& value) {
    if (!wide) return vptest(value, value);
    vptestmd(k1, value, value);
    kortestw(k1, k1);
}

bool Instructions::may_overwrite(const Node& node, std::size_t source) const {
    switch (node.gate) {
    case Gate::gather:
    case Gate::even_lanes:
    case Gate::odd_lanes: return false;
    case Gate::select_bits:
    case Gate::compare_u: return wide;
    case Gate::fix_up: return source == 0 && node.wires[0] != node.wires[1] && node.wires[0] != node.wires[2];
    case Gate::mask_if_tiny: return source == 0;
    case Gate::permute_two: return source != 1 && node.wires.at(source) != node.wires[1];
    default: return true;
    }
}

void Instructions::write_gate(const Node& node, const Vector& to, const std::array<Vector, 4>& in) {
    const auto& [a, b, c, d] = in;
    const auto code = static_cast<std::uint8_t>(node.detail);
    switch (node.gate) {
    case Gate::copy: return vmovaps(to, a);
    case Gate::first_lane: return vpbroadcastd(to, Xbyak::Xmm(a.getIdx()));
    case Gate::permute: return vpermd(to, a, b);
    case Gate::add: return vpaddd(to, a, b);
    case Gate::subtract: return vpsubd(to, a, b);
    case Gate::multiply: return vpmulld(to, a, b);
    case Gate::min_s: return vpminsd(to, a, b);
    case Gate::min_u: return vpminud(to, a, b);
    case Gate::max_s: return vpmaxsd(to, a, b);
    case Gate::max_u: return vpmaxud(to, a, b);
    case Gate::abs_s: return vpabsd(to, a);
    case Gate::bit_and: return vandps(to, a, b);
    case Gate::and_not: return vandnps(to, a, b);
    case Gate::bit_or: return vorps(to, a, b);
    case Gate::bit_xor: return vxorps(to, a, b);
    case Gate::shift_left: return vpsllvd(to, a, b);
    case Gate::shift_right_s: return vpsravd(to, a, b);
    case Gate::shift_right_u: return vpsrlvd(to, a, b);
    case Gate::shift_left_by: return vpslld(to, a, code);
    case Gate::shift_right_s_by: return vpsrad(to, a, code);
    case Gate::shift_right_u_by: return vpsrld(to, a, code);
    case Gate::multiply_even_s: return vpmuldq(to, a, b);
    case Gate::multiply_even_u: return vpmuludq(to, a, b);
    default: return write_float_gate(node, to, in);
    }
}

void Instructions::write_float_gate(const Node& node, const Vector& to, const std::array<Vector, 4>& in) {
    const auto& [a, b, c, d] = in;
    // In AVX-512 an instruction's last operand carries its rounding.
    const auto last = [&](const Vector& operand) -> Vector {
        const std::array modes{T_rn_sae, T_rz_sae, T_rd_sae, T_ru_sae};
        return node.variant == 0 || !wide ? operand : operand | modes.at(node.variant);
    };
    switch (node.gate) {
    case Gate::add_f32: return vaddps(to, a, last(b));
    case Gate::subtract_f32: return vsubps(to, a, last(b));
    case Gate::multiply_f32: return vmulps(to, a, last(b));
    case Gate::divide_f32: return vdivps(to, a, b);
    case Gate::fma_f32:
        if (to == a || to == b) return vfmadd213ps(to, to == a ? b : a, last(c));
        if (to != c) vmovaps(to, c);
        return vfmadd231ps(to, a, last(b));
    case Gate::sqrt_f32: return vsqrtps(to, a);
    case Gate::min_f32: return vminps(to, a, b);
    case Gate::max_f32: return vmaxps(to, a, b);
    case Gate::s32_to_f32: return vcvtdq2ps(to, a);
    case Gate::f32_to_s32: return vcvttps2dq(to, a);
    case Gate::f32_to_nearest_s32: return vcvtps2dq(to, a);
    case Gate::add_f64: return vaddpd(to, a, b);
    case Gate::subtract_f64: return vsubpd(to, a, b);
    case Gate::multiply_f64: return vmulpd(to, a, b);
    case Gate::divide_f64: return vdivpd(to, a, b);
    case Gate::fma_f64:
        // Which of several NaNs comes out depends on the form, and doubles show theirs.
        if (to == c) return vfmadd231pd(to, a, b);
        vmovaps(spare(), c);
        vfmadd231pd(spare(), a, b);
        return vmovaps(to, spare());
    default: return wide ? write_avx512_gate(node, to, in) : write_avx2_gate(node, to, in);
    }
}

void Instructions::compare_to_mask(Gate gate, std::uint8_t code, const Vector& a, const Vector& b) {
    if (gate == Gate::compare_s) return vpcmpd(k1, a, b, code);
    if (gate == Gate::compare_u) return vpcmpud(k1, a, b, code);
    vcmpps(k1, a, b, code);
}

void Instructions::write_avx512_gate(const Node& node, const Vector& to, std::array<Vector, 4> in) {
    constexpr std::uint8_t subnormal_class = 0x20;
    const auto& [a, b, c, d] = in;
    const auto code = static_cast<std::uint8_t>(node.detail);
    switch (node.gate) {
    case Gate::compare_s:
    case Gate::compare_u:
    case Gate::compare_f32: compare_to_mask(node.gate, code, a, b); return vpmovm2d(to, k1);
    case Gate::compare_f64: vcmppd(k1, a, b, code); return vpmovm2q(to, k1);
    case Gate::select_if: compare_to_mask(static_cast<Gate>(node.variant), code, a, b); return vpblendmd(to | k1, d, c);
    case Gate::round_f32: return vrndscaleps(to, a, code);
    case Gate::fix_up:
        if (to != a) vmovaps(to, a);
        return vfixupimmps(to, b, c, 0);
    case Gate::mask_if_tiny:
        vfpclassps(k1, a, subnormal_class);
        if (to != a) vmovaps(to, a);
        return vandps(to | k1, a, b);
    case Gate::scale_f32: return vscalefps(to, a, b);
    case Gate::even_lanes: vmovaps(to, a); return vmovsldup(to | odd_lanes_, b);
    case Gate::odd_lanes: vmovshdup(to, a); return vmovaps(to | odd_lanes_, b);
    case Gate::permute_two:
        if (to == c) return vpermi2d(to, a, b);
        if (to != a) vmovaps(to, a);
        return vpermt2d(to, c, b);
    default: {
        // The instruction overwrites its first operand, so the source that is in `to` goes first.
        std::array cases = truth_cases;
        for (const std::size_t other : {1, 2}) {
            if (to == in[0] || to != in.at(other)) continue;
            std::swap(in[0], in.at(other));
            std::swap(cases[0], cases.at(other));
        }
        if (to != a) vmovaps(to, a);
        return vpternlogd(to, b, c, truth_of(node, cases).value_or(0));
    }
    }
}

void Instructions::compare_integers(const Node& node, const Vector& to, const Vector& a, const Vector& b) {
    bool opposite = (node.detail & opposite_comparison_bit) != 0;
    if (static_cast<Comparison>(node.detail & ~opposite_comparison_bit) == Comparison::equal) {
        vpcmpeqd(to, a, b);
    } else if (node.gate == Gate::compare_s) {
        vpcmpgtd(to, b, a);
    } else {
        vpmaxud(to, a, b);
        vpcmpeqd(to, to, a);
        opposite = !opposite;
    }
    if (!opposite) return;
    vpcmpeqd(spare(), spare(), spare());
    vpxor(to, to, spare());
}

void Instructions::write_avx2_gate(const Node& node, const Vector& to, const std::array<Vector, 4>& in) {
    const auto& [a, b, c, d] = in;
    const auto code = static_cast<std::uint8_t>(node.detail);
    switch (node.gate) {
    case Gate::compare_s:
    case Gate::compare_u: return compare_integers(node, to, a, b);
    case Gate::compare_f32: return vcmpps(to, a, b, code);
    case Gate::compare_f64: return vcmppd(to, a, b, code);
    case Gate::round_f32: return vroundps(to, a, code);
    case Gate::even_lanes: vmovsldup(to, b); return vblendps(to, a, to, 0xAA);
    case Gate::odd_lanes: vmovshdup(to, a); return vblendps(to, to, b, 0xAA);
    case Gate::even_words: return vshufps(to, a, b, 0x88);
    case Gate::odd_words: return vshufps(to, a, b, 0xDD);
    case Gate::select_lanes: return vblendvps(to, b, a, c);
    default:
        vxorps(to, a, b);
        vandps(to, to, c);
        return vxorps(to, to, b);
    }
}

}  // namespace wf::sim
