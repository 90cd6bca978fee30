#include "sim/generate/machine_code.hpp"

#include <hwy/targets.h>

#include <algorithm>

#include "sim/generate/stretch.hpp"
#include "sim/generate/windows.hpp"

namespace wf::sim {
namespace {

Schedule schedule_of(const Circuit& circuit, const Pass& pass) {
    std::vector<Wire> roots = pass.pointers;
    roots.insert(roots.end(), pass.notes.begin(), pass.notes.end());
    if (pass.doubt) roots.push_back(*pass.doubt);
    for (const Carry& carry : pass.carries) roots.insert(roots.end(), {carry.first, carry.next});
    if (pass.carries.empty()) {
        for (const RowResult& result : pass.results) roots.push_back(result.wire);
        roots.insert(roots.end(), pass.masks.begin(), pass.masks.end());
    }
    return {circuit, roots, false};
}

/// What is worked out once, before the first vector.
std::vector<Wire> uniform_roots(const Plan& plan, const Schedule& quick, const Schedule& gathering) {
    std::vector<Wire> roots = plan.uniform_pointers;
    if (plan.uniform_doubt) roots.push_back(*plan.uniform_doubt);
    for (const RowResult& result : plan.uniform_results) roots.push_back(result.wire);
    for (const AccessGroup& group : plan.groups)
        if (group.base) roots.insert(roots.end(), group.base->begin(), group.base->end());
    for (Wire wire = 0; wire < plan.circuit.nodes().size(); ++wire)
        if (plan.circuit[wire].uniform && !(quick.readers(wire).empty() && gathering.readers(wire).empty()))
            roots.push_back(wire);
    return roots;
}

/// As many as the registers can hold.
std::size_t vectors_at_once(InstructionSet set, const Schedule& schedule, const Pass& pass) {
    const std::size_t registers = set == InstructionSet::avx512 ? 32 : 16;
    // A loop's turns are counted for each warp, and its slowest lane holds up the others.
    if (!pass.carries.empty()) return 2 * pass.carries.size() + 7 < registers ? 2 : 1;
    const std::size_t live = schedule.most_live();
    if (4 * live <= registers) return 4;
    // Saving a few values to the stack costs less than waiting does.
    if (4 * live <= 2 * registers && schedule.mostly_waits(2)) return 4;
    return 2 * live <= registers + registers / 2 ? 2 : 1;
}

}  // namespace

std::optional<InstructionSet> generated_instruction_set() {
    if ((hwy::SupportedTargets() & HWY_AVX3) != 0) return InstructionSet::avx512;
    if ((hwy::SupportedTargets() & HWY_AVX2) != 0) return InstructionSet::avx2;
    return std::nullopt;
}

/// Writes the function. Besides the registers of `CodeFrame`, r15 counts a loop's turns, or is the end of the lanes
/// that are being gathered for.
class MachineCode::Assembler {
  public:
    Assembler(const Plan& plan, MachineCode& owner)
        : plan_(plan),
          quick_(schedule_of(plan.circuit, plan.quick)),
          gathering_(schedule_of(plan.circuit, plan.gathering.value_or(Pass{}))),
          roots_(uniform_roots(plan, quick_, gathering_)),
          uniform_(plan.circuit, roots_, true),
          vectors_(vectors_at_once(plan.circuit.set, quick_, plan.quick)),
          owner_(owner),
          code_(*(owner.code_ = std::make_unique<Instructions>(plan.circuit.set, most_bytes()))),
          frame_{code_, plan} {
        quick_.fill_waits(vectors_, code_.spare().getIdx() / vectors_);
    }

    void write() {
        using namespace Xbyak::util;
        constexpr std::array saved{rbx, r12, r13, r14, r15};
        write_tables();
        const auto function = code_.getCurr<decltype(function_)>();
        for (const Xbyak::Reg64& preserved : saved) code_.push(preserved);
        code_.push(rbp);
        code_.mov(rbp, rsp);
        const std::size_t frame_size_at = code_.getSize() + 3;
        code_.sub(rsp, 0x10000);
        code_.and_(rsp, -64);
        code_.mov(rbx, rdi);
        code_.set_up_gates();
        const auto is_nearest = [](const Node& node) { return node.rounding() == Rounding::nearest; };
        if (!code_.wide && !std::ranges::all_of(plan_.circuit.nodes(), is_nearest)) {
            frame_.roundings_at = frame_.take_stack();
            code_.prepare_roundings(rsp + frame_.roundings_at);
        }
        write_uniform_part();
        const Pass& pass = plan_.quick;
        if (!pass.results.empty() || !pass.masks.empty() || !quick_.order().empty()) write_steps();
        write_uniform_results();
        Xbyak::Label leave;
        code_.mov(eax, static_cast<Word>(Ending::done));
        code_.jmp(leave);
        code_.L(other_way_);
        code_.mov(eax, static_cast<Word>(Ending::other_way));
        code_.jmp(leave);
        code_.L(failed_);
        code_.mov(eax, static_cast<Word>(Ending::failed));
        code_.L(leave);
        code_.vzeroupper();
        code_.leave();
        for (auto preserved = saved.rbegin(); preserved != saved.rend(); ++preserved) code_.pop(*preserved);
        code_.ret();
        code_.rewrite(frame_size_at, frame_.stack_bytes, 4);
        code_.setProtectModeRE();
        owner_.function_ = function;
        owner_.step_lanes_ = step_lanes(vectors_);
    }

  private:
    using Vector = Instructions::Vector;
    static constexpr auto far = Instructions::T_NEAR;

    std::size_t most_bytes() const {
        constexpr std::size_t longest_node = 256;
        const std::size_t ends = 2 * plan_.quick.carries.size() + plan_.quick.results.size() + 4;
        return 1024 + 8 * plan_.circuit.nodes().size() +
               longest_node * (vectors_ * (quick_.order().size() + ends) + gathering_.order().size() + ends +
                               uniform_.order().size() + roots_.size());
    }

    Word step_lanes(std::size_t vectors) const { return static_cast<Word>(vectors) * code_.lanes; }
    static Xbyak::Address argument(std::size_t offset) { return Xbyak::util::dword[Xbyak::util::rbx + offset]; }

    void write_tables() {
        frame_.lane_bits = code_.getCurr();
        for (Word lane = 0; lane < code_.lanes; ++lane) code_.dd(1U << lane);
        for (const Gate kind : {Gate::ramp, Gate::constant}) {
            for (Wire wire = 0; wire < plan_.circuit.nodes().size(); ++wire) {
                const Node& node = plan_.circuit[wire];
                if (node.gate != kind) continue;
                frame_.tables.emplace(wire, code_.getCurr());
                if (kind == Gate::constant) code_.dd(node.detail);
                for (Word lane = 0; kind == Gate::ramp && lane < code_.lanes; ++lane) code_.dd(lane * node.detail);
            }
        }
        code_.align(64);
    }

    void write_uniform_part() {
        using namespace Xbyak::util;
        Stretch stretch(frame_, uniform_, 1, failed_);
        stretch.write_nodes();
        if (plan_.uniform_doubt) {
            code_.test_bits(stretch.fetch(*plan_.uniform_doubt, 0));
            code_.jnz(other_way_, far);
        }
        for (const Wire root : roots_) stretch.keep(root);
        if (std::ranges::all_of(plan_.groups, &AccessGroup::uniform)) return;
        for (std::size_t number = 0; number < plan_.groups.size(); ++number) {
            const std::size_t at = offsetof(Arguments, bounds) + number * sizeof(GroupBounds);
            if (const auto& base = plan_.groups[number].base) {
                code_.vmovd(argument(at), Xbyak::Xmm(stretch.fetch(base->front(), 0).getIdx()));
                code_.vmovd(argument(at + sizeof(Word)), Xbyak::Xmm(stretch.fetch(base->back(), 0).getIdx()));
            }
        }
        const auto callee = +[](Arguments* arguments, const MachineCode* owner) noexcept {
            return find_bounds(*arguments, owner->groups_, owner->set_);
        };
        code_.vzeroupper();
        code_.mov(rdi, rbx);
        code_.mov(rsi, reinterpret_cast<std::uintptr_t>(&owner_));
        code_.mov(rax, reinterpret_cast<std::uintptr_t>(callee));
        code_.call(rax);
        code_.test(al, al);
        code_.jz(failed_, far);
        code_.set_up_gates();
    }

    void skip_if_inactive(std::size_t vectors, const Xbyak::Label& past) {
        code_.cmp(Xbyak::AddressFrame(step_lanes(vectors))[Xbyak::util::r14 + Xbyak::util::r13], 0);
        code_.jz(past, far);
    }

    void advance(std::size_t vectors) {
        code_.add(Xbyak::util::r12d, step_lanes(vectors));
        code_.add(Xbyak::util::r13d, step_lanes(vectors) / 8);
    }

    void write_steps() {
        using namespace Xbyak::util;
        Xbyak::Label step;
        Xbyak::Label step_done;
        Xbyak::Label next_step;
        Xbyak::Label off_pattern;
        code_.mov(r14, ptr[rbx + offsetof(Arguments, active)]);
        code_.mov(r12d, argument(offsetof(Arguments, first_lane)));
        code_.and_(r12d, ~(step_lanes(vectors_) - 1));
        code_.mov(r13d, r12d);
        code_.shr(r13d, 3);
        code_.L(step);
        skip_if_inactive(vectors_, step_done);
        write_pass(plan_.quick, quick_, vectors_, plan_.gathering ? off_pattern : failed_);
        code_.L(step_done);
        advance(vectors_);
        code_.L(next_step);
        code_.cmp(r12d, argument(offsetof(Arguments, end_lane)));
        code_.jb(step, far);
        if (!plan_.gathering) return;

        Xbyak::Label vector;
        Xbyak::Label vector_done;
        Xbyak::Label done;
        code_.jmp(done, far);
        code_.L(off_pattern);
        code_.lea(r15d, ptr[r12 + step_lanes(vectors_)]);
        code_.L(vector);
        skip_if_inactive(1, vector_done);
        code_.add(argument(offsetof(Arguments, gathered_lanes)), code_.lanes);
        write_pass(*plan_.gathering, gathering_, 1, failed_);
        code_.L(vector_done);
        advance(1);
        code_.cmp(r12d, r15d);
        code_.jb(vector, far);
        code_.jmp(next_step, far);
        code_.L(done);
    }

    /// Sets the zero flag if none of the vectors has a bit set.
    void test_vectors(Stretch& stretch, Wire wire, std::size_t vectors) {
        Vector any = stretch.fetch(wire, 0);
        for (std::size_t vector = 1; vector < vectors; ++vector) {
            if (vector == 1) code_.vmovaps(code_.spare(), any);
            any = code_.spare();
            code_.vorps(any, any, stretch.fetch(wire, vector));
        }
        code_.test_bits(any);
    }

    void write_loop(Stretch& stretch, std::span<const Carry> carries, std::size_t vectors) {
        using namespace Xbyak::util;
        Xbyak::Label turn;
        Xbyak::Label done;
        stretch.start_loop(carries);
        code_.xor_(r15d, r15d);
        code_.align(32);
        code_.L(turn);
        stretch.write_nodes();
        stretch.end_turn(carries);
        code_.inc(r15d);
        test_vectors(stretch, carries.front().variable, vectors);
        code_.jz(done);
        code_.cmp(r15d, argument(offsetof(Arguments, most_turns)));
        code_.jb(turn, far);
        code_.L(done);
        code_.mov(dword[rbx + r13 * 4 + offsetof(Arguments, turns)], r15d);
    }

    void write_pass(const Pass& pass, const Schedule& schedule, std::size_t vectors, const Xbyak::Label& failed) {
        Stretch stretch(frame_, schedule, vectors, failed);
        pass.carries.empty() ? stretch.write_nodes() : write_loop(stretch, pass.carries, vectors);
        if (pass.doubt) {
            test_vectors(stretch, *pass.doubt, vectors);
            code_.jnz(failed, far);
        }
        for (std::size_t number = 0; number < pass.masks.size(); ++number)
            for (std::size_t vector = 0; vector < vectors; ++vector)
                write_mask(stretch.fetch(pass.masks[number], vector), number, vector);
        const bool merges = std::ranges::any_of(pass.results, &RowResult::merges);
        for (std::size_t vector = 0; merges && vector < vectors; ++vector)
            if (code_.wide) code_.kmovw(active_mask(vector), stretch.mask_of(vector));
        if (code_.wide || !merges) {
            for (const RowResult& result : pass.results)
                for (std::size_t vector = 0; vector < vectors; ++vector) write_result(stretch, result, vector);
            return;
        }
        for (std::size_t vector = 0; vector < vectors; ++vector) {
            stretch.load_active(code_.spare(), vector);
            code_.vmovaps(ptr_to_active(), code_.spare());
            for (const RowResult& result : pass.results) write_result(stretch, result, vector);
        }
    }

    static Xbyak::Opmask active_mask(std::size_t vector) { return Xbyak::Opmask(static_cast<int>(4 + vector)); }
    Xbyak::Address ptr_to_active() const { return Xbyak::util::ptr[Xbyak::util::rsp + active_at_]; }

    void write_mask(const Vector& predicate, std::size_t number, std::size_t vector) {
        using namespace Xbyak::util;
        const Xbyak::Address to =
            ptr[rbx + r13 + offsetof(Arguments, masks) + number * max_batch_lanes / 8 + vector * code_.lanes / 8];
        if (code_.wide) {
            code_.vpmovd2m(k1, predicate);
            return code_.kmovw(to, k1);
        }
        code_.vmovmskps(eax, predicate);
        code_.mov(to, al);
    }

    void write_result(Stretch& stretch, const RowResult& result, std::size_t vector) {
        const Vector value = stretch.fetch(result.wire, vector);
        const Xbyak::Address to = stretch.row(result.row, vector);
        if (!result.merges) return code_.vmovups(to, value);
        if (code_.wide) return code_.vmovups(to | active_mask(vector), value);
        // AVX2's own masked store is very slow on some processors.
        code_.vxorps(code_.spare(), value, to);
        code_.vandps(code_.spare(), code_.spare(), ptr_to_active());
        code_.vxorps(code_.spare(), code_.spare(), to);
        code_.vmovups(to, code_.spare());
    }

    /// Last, since the vectors may have read those rows.
    void write_uniform_results() {
        using namespace Xbyak::util;
        Stretch stretch(frame_, uniform_, 1, failed_);
        for (const RowResult& result : plan_.uniform_results) {
            const Vector value = stretch.fetch(result.wire, 0);
            code_.mov(rax, ptr[rbx + offsetof(Arguments, rows) + result.row * sizeof(Word*)]);
            for (std::size_t at = 0; at < warp_lanes * sizeof(Word); at += code_.vector_bytes)
                code_.vmovups(ptr[rax + at], value);
        }
    }

    const Plan& plan_;
    Schedule quick_;
    const Schedule gathering_;
    const std::vector<Wire> roots_;
    const Schedule uniform_;
    const std::size_t vectors_;
    MachineCode& owner_;
    Instructions& code_;
    CodeFrame frame_;
    const std::size_t active_at_ = frame_.take_stack();
    Xbyak::Label failed_;
    Xbyak::Label other_way_;
};

MachineCode::MachineCode(const Plan& plan) : set_(plan.circuit.set), groups_(plan.groups) {
    try {
        Assembler(plan, *this).write();
    } catch (const Xbyak::Error& error) {
        if (static_cast<int>(error) != Xbyak::ERR_CANT_PROTECT) throw;
    }
}

MachineCode::~MachineCode() = default;

}  // namespace wf::sim
