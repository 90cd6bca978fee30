#include "sim/generate/machine_code.hpp"

#include <hwy/targets.h>
#include <xbyak/xbyak.h>

#include <algorithm>
#include <optional>

#include "sim/run/lanes.hpp"

namespace wf::sim {
namespace {

bool has_avx512() { return (hwy::SupportedTargets() & HWY_AVX3) != 0; }

}  // namespace

const char* generated_instruction_set() {
    if (has_avx512()) return "AVX-512";
    return (hwy::SupportedTargets() & HWY_AVX2) != 0 ? "AVX2" : nullptr;
}

/// The function's arguments stay in rdi, rsi and rdx. In the loop, r8 counts groups of 32 vectors, r9 has a bit for
/// each of the group's that is still to do, r10 is the vector's number and r11 its offset in a row. Uniform values, and
/// those for which there is no register, lie on the stack.
class MachineCode::Assembler : public Xbyak::CodeGenerator {
  public:
    explicit Assembler(const Circuit& circuit)
        : CodeGenerator(1024 + 96 * (circuit.nodes().size() + circuit.results.size()), Xbyak::DontSetProtectRWE),
          circuit_(circuit),
          nodes_(circuit.nodes()),
          places_(nodes_.size()),
          holders_(wide_ ? 31 : 15) {
        find_readers();
        push(rbp);
        mov(rbp, rsp);
        const std::size_t frame_size_at = getSize() + 3;
        sub(rsp, 0x10000);
        and_(rsp, -64);
        if (wide_) {
            mov(eax, 0xAAAA);
            kmovw(odd_lanes_, eax);
        }
        write_uniform_part();
        if (!std::ranges::all_of(circuit.results, &Circuit::Result::uniform)) write_loop();
        write_uniform_results();
        vzeroupper();
        leave();
        ret();
        rewrite(frame_size_at, frame_bytes_, 4);
        setProtectModeRE();
    }

  private:
    using Wire = Circuit::Wire;
    using Vector = Xbyak::Ymm;

    /// Where a node's value is now.
    struct Place {
        std::optional<int> in_register;
        std::optional<std::size_t> on_stack;
        std::vector<std::size_t> readers;  ///< The nodes still to read it, the next one last. Results come after all.
    };

    Vector vector(int number) const { return wide_ ? Xbyak::Zmm(number) : Xbyak::Ymm(number); }
    /// It never holds a node's value.
    Vector spare() const { return vector(static_cast<int>(holders_.size())); }

    void find_readers() {
        for (const Circuit::Result& result : circuit_.results) places_[result.wire].readers.push_back(nodes_.size());
        for (std::size_t node = nodes_.size(); node-- > 0;) {
            if (places_[node].readers.empty()) continue;
            for (const Wire source : nodes_[node].sources) places_[source].readers.push_back(node);
        }
    }

    Xbyak::Address stack_place(Wire wire) {
        std::optional<std::size_t>& offset = places_[wire].on_stack;
        if (!offset) offset = std::exchange(frame_bytes_, frame_bytes_ + vector_bytes_);
        return ptr[rsp + *offset];
    }

    /// A free register, or else the one whose value is needed last.
    Vector take_register(Wire wire, std::span<const Wire> in_use) {
        const auto next_read = [&](std::optional<Wire> holder) -> std::size_t {
            if (!holder) return SIZE_MAX;
            return std::ranges::count(in_use, *holder) > 0 ? 0 : places_[*holder].readers.back();
        };
        const auto chosen = std::ranges::max_element(holders_, {}, next_read);
        const auto number = static_cast<int>(chosen - holders_.begin());
        if (*chosen) {
            if (!places_[**chosen].on_stack && nodes_[**chosen].gate != Gate::input)
                vmovaps(stack_place(**chosen), vector(number));
            places_[**chosen].in_register.reset();
        }
        *chosen = wire;
        places_[wire].in_register = number;
        return vector(number);
    }

    void free_register(Wire wire) {
        if (const std::optional<int> number = std::exchange(places_[wire].in_register, std::nullopt))
            holders_[static_cast<std::size_t>(*number)].reset();
    }

    Vector fetch(Wire wire, std::span<const Wire> in_use = {}) {
        if (const std::optional<int> number = places_[wire].in_register) return vector(*number);
        const Vector to = take_register(wire, in_use);
        if (places_[wire].on_stack) {
            vmovaps(to, stack_place(wire));
        } else {
            mov(rax, ptr[rdi + sizeof(Word*) * nodes_[wire].detail]);
            vmovups(to, ptr[rax + r11]);
        }
        return to;
    }

    void write_node(Wire wire) {
        const Circuit::Node& node = nodes_[wire];
        std::array<Vector, 3> in;
        std::ranges::transform(node.sources, in.begin(), [&](Wire source) { return fetch(source, node.sources); });
        write_gate(node, take_register(wire, node.sources), in[0], in[1], in[2]);
        for (const Wire source : node.sources) {
            std::erase(places_[source].readers, wire);
            if (places_[source].readers.empty()) free_register(source);
        }
    }

    void write_uniform_part() {
        for (Wire wire = 0; wire < nodes_.size(); ++wire) {
            if (!nodes_[wire].uniform || places_[wire].readers.empty()) continue;
            write_node(wire);
            vmovaps(stack_place(wire), fetch(wire));
        }
        for (Wire wire = 0; wire < nodes_.size(); ++wire) free_register(wire);
    }

    void write_loop() {
        Xbyak::Label next_group;
        Xbyak::Label next_vector;
        Xbyak::Label group_done;
        xor_(r8d, r8d);
        L(next_group);
        // A group's masks fill one vector.
        imul(eax, r8d, static_cast<int>(vector_bytes_ / 32));
        if (wide_) {
            vmovups(spare(), ptr[rdx + rax]);
            vptestmw(k1, spare(), spare());
            kmovd(r9d, k1);
        } else {
            vpxor(spare(), spare(), spare());
            vpcmpeqb(spare(), spare(), ptr[rdx + rax]);
            vpmovmskb(r9d, spare());
            not_(r9d);
        }
        test(r9d, r9d);
        jz(group_done, T_NEAR);
        L(next_vector);
        tzcnt(r10d, r9d);
        add(r10d, r8d);
        imul(r11d, r10d, static_cast<int>(vector_bytes_));
        for (Wire wire = 0; wire < nodes_.size(); ++wire)
            if (!nodes_[wire].uniform && nodes_[wire].gate != Gate::input && !places_[wire].readers.empty())
                write_node(wire);
        write_results();
        blsr(r9d, r9d);
        jnz(next_vector, T_NEAR);
        L(group_done);
        add(r8d, 32);
        cmp(r8d, static_cast<std::uint32_t>(max_batch_warps * warp_lanes * sizeof(Word) / vector_bytes_));
        jb(next_group, T_NEAR);
        if (wide_) return;
        Xbyak::Label past_table;
        jmp(past_table);
        L(lane_shifts_);
        for (Word lane = 0; lane < 8; ++lane) dd(31 - lane);
        L(past_table);
    }

    void write_results() {
        if (std::ranges::any_of(circuit_.results, &Circuit::Result::merges)) {
            if (wide_) {
                kmovw(k2, ptr[rdx + r10 * 2]);
            } else {
                vpbroadcastb(spare(), ptr[rdx + r10]);
                vpsllvd(spare(), spare(), ptr[rip + lane_shifts_]);
            }
        }
        for (std::size_t index = 0; index < circuit_.results.size(); ++index) {
            const Circuit::Result& result = circuit_.results[index];
            if (result.uniform) continue;
            const Vector value = fetch(result.wire);
            mov(rax, ptr[rsi + sizeof(Word*) * index]);
            if (!result.merges) {
                vmovups(ptr[rax + r11], value);
            } else if (wide_) {
                vmovups(ptr[rax + r11] | k2, value);
            } else {
                // AVX2's own masked store is very slow on some processors.
                const Wire old = static_cast<Wire>(places_.size());
                places_.push_back({.readers = {nodes_.size()}});
                const Vector merged = take_register(old, std::span(&result.wire, 1));
                vmovups(merged, ptr[rax + r11]);
                vblendvps(merged, merged, value, spare());
                vmovups(ptr[rax + r11], merged);
                free_register(old);
            }
        }
    }

    /// Last, since the loop may have read those rows.
    void write_uniform_results() {
        for (std::size_t index = 0; index < circuit_.results.size(); ++index) {
            if (!circuit_.results[index].uniform) continue;
            vmovaps(spare(), stack_place(circuit_.results[index].wire));
            mov(rax, ptr[rsi + sizeof(Word*) * index]);
            for (std::size_t at = 0; at < warp_lanes * sizeof(Word); at += vector_bytes_)
                vmovups(ptr[rax + at], spare());
        }
    }

    /// `to` is none of the others.
    void write_gate(const Circuit::Node& node, const Vector& to, const Vector& a, const Vector& b, const Vector& c) {
        const auto code = static_cast<std::uint8_t>(node.detail);
        switch (node.gate) {
        case Gate::constant:
            mov(eax, node.detail);
            vmovd(Xbyak::Xmm(to.getIdx()), eax);
            return vpbroadcastd(to, Xbyak::Xmm(to.getIdx()));
        case Gate::input: mov(rax, ptr[rdi + sizeof(Word*) * node.detail]); return vbroadcastss(to, ptr[rax]);
        case Gate::copy: return vmovaps(to, a);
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
        case Gate::add_f32: return vaddps(to, a, b);
        case Gate::subtract_f32: return vsubps(to, a, b);
        case Gate::multiply_f32: return vmulps(to, a, b);
        case Gate::divide_f32: return vdivps(to, a, b);
        case Gate::fma_f32: vmovaps(to, c); return vfmadd231ps(to, a, b);
        case Gate::sqrt_f32: return vsqrtps(to, a);
        case Gate::min_f32: return vminps(to, a, b);
        case Gate::max_f32: return vmaxps(to, a, b);
        case Gate::s32_to_f32: return vcvtdq2ps(to, a);
        case Gate::f32_to_s32: return vcvttps2dq(to, a);
        case Gate::f32_to_nearest_s32: return vcvtps2dq(to, a);
        case Gate::multiply_even_s: return vpmuldq(to, a, b);
        case Gate::multiply_even_u: return vpmuludq(to, a, b);
        case Gate::add_f64: return vaddpd(to, a, b);
        case Gate::subtract_f64: return vsubpd(to, a, b);
        case Gate::multiply_f64: return vmulpd(to, a, b);
        case Gate::divide_f64: return vdivpd(to, a, b);
        case Gate::fma_f64: vmovaps(to, c); return vfmadd231pd(to, a, b);
        default:
            return wide_ ? write_avx512_gate(node.gate, code, to, a, b, c)
                         : write_avx2_gate(node.gate, code, to, a, b, c);
        }
    }

    void write_avx512_gate(Gate gate, std::uint8_t code, const Vector& to, const Vector& a, const Vector& b,
                           const Vector& c) {
        constexpr std::uint8_t second_if_first_else_third = 0xCA;
        switch (gate) {
        case Gate::equal: vpcmpeqd(k1, a, b); return vpmovm2d(to, k1);
        case Gate::greater_s: vpcmpgtd(k1, a, b); return vpmovm2d(to, k1);
        case Gate::compare_f32: vcmpps(k1, a, b, code); return vpmovm2d(to, k1);
        case Gate::compare_f64: vcmppd(k1, a, b, code); return vpmovm2q(to, k1);
        case Gate::round_f32: return vrndscaleps(to, a, code);
        case Gate::even_lanes: vmovaps(to, a); return vmovsldup(to | odd_lanes_, b);
        case Gate::odd_lanes: vmovshdup(to, a); return vmovaps(to | odd_lanes_, b);
        default: vmovaps(to, c); return vpternlogd(to, a, b, second_if_first_else_third);
        }
    }

    void write_avx2_gate(Gate gate, std::uint8_t code, const Vector& to, const Vector& a, const Vector& b,
                         const Vector& c) {
        switch (gate) {
        case Gate::equal: return vpcmpeqd(to, a, b);
        case Gate::greater_s: return vpcmpgtd(to, a, b);
        case Gate::compare_f32: return vcmpps(to, a, b, code);
        case Gate::compare_f64: return vcmppd(to, a, b, code);
        case Gate::round_f32: return vroundps(to, a, code);
        case Gate::even_lanes: vmovsldup(to, b); return vblendps(to, a, to, 0xAA);
        case Gate::odd_lanes: vmovshdup(to, a); return vblendps(to, to, b, 0xAA);
        case Gate::select_lanes: return vblendvps(to, b, a, c);
        default:
            vxorps(to, a, b);
            vandps(to, to, c);
            return vxorps(to, to, b);
        }
    }

    const bool wide_ = has_avx512();
    const std::size_t vector_bytes_ = wide_ ? 64 : 32;
    const Xbyak::Opmask odd_lanes_ = k3;
    // These two are valid only while it is made.
    const Circuit& circuit_;
    const std::vector<Circuit::Node>& nodes_;
    std::vector<Place> places_;
    std::vector<std::optional<Wire>> holders_;  ///< Of each register.
    std::size_t frame_bytes_ = 0;
    Xbyak::Label lane_shifts_;
};

MachineCode::MachineCode(const Circuit& circuit) {
    try {
        assembler_ = std::make_unique<Assembler>(circuit);
        function_ = assembler_->getCode<Function>();
    } catch (const Xbyak::Error& error) {
        if (static_cast<int>(error) != Xbyak::ERR_CANT_PROTECT) throw;
    }
}

MachineCode::~MachineCode() = default;

}  // namespace wf::sim
