#include "sim/generate/stretch.hpp"

#include <algorithm>
#include <utility>

namespace wf::sim {
namespace {

namespace x86 = Xbyak::util;

constexpr std::array pointer_registers{x86::rdx, x86::rsi, x86::rdi, x86::r8, x86::r9, x86::r10, x86::r11};

bool is_pointer(const Node& node) { return node.gate == Gate::vector_pointer || node.gate == Gate::uniform_pointer; }

std::size_t bounds_offset(const Node& node, std::size_t member) {
    return offsetof(Arguments, bounds) + node.variant * sizeof(GroupBounds) + member;
}

}  // namespace

Stretch::Stretch(CodeFrame& frame, const Schedule& schedule, std::size_t vectors, const Xbyak::Label& failed)
    : frame_(frame),
      code_(frame.code),
      schedule_(schedule),
      vectors_(vectors),
      failed_(failed),
      places_(schedule.size() * vectors),
      holders_(code_.spare().getIdx()) {
    for (const auto [wire, offset] : frame.uniform_at) places_[value_of(wire, 0)].on_stack = offset;
}

std::size_t Stretch::next_read(Value value) const {
    const std::span<const std::uint32_t> readers = schedule_.readers(wire_of(value));
    return places_[value].reads < readers.size() ? readers[places_[value].reads] : SIZE_MAX;
}

std::size_t Stretch::take_stack() {
    if (spare_stack_.empty()) return frame_.take_stack();
    const std::size_t offset = spare_stack_.back();
    spare_stack_.pop_back();
    return offset;
}

Stretch::Vector Stretch::hold(Value value, int number) {
    if (static_cast<std::size_t>(number) < holders_.size()) holders_[number] = value;
    places_[value].in_register = number;
    return code_.vector(number);
}

/// A free register, or else the one whose value is needed last.
Stretch::Vector Stretch::take_register(Value value, std::span<const Wire> in_use, std::size_t vector) {
    auto chosen = std::ranges::find(holders_, std::optional<Value>());
    if (chosen == holders_.end()) {
        chosen = std::ranges::max_element(holders_, {}, [&](std::optional<Value> holder) -> std::size_t {
            const Value held = holder.value_or(0);
            if (std::ranges::any_of(in_use, [&](Wire wire) { return value_of(wire, vector) == held; })) return 0;
            return next_read(held);
        });
        const Value evicted = chosen->value_or(0);
        Place& place = places_[evicted];
        if (!place.on_stack && !is_at_hand(schedule_[wire_of(evicted)])) {
            place.on_stack = take_stack();
            code_.vmovaps(x86::ptr[x86::rsp + *place.on_stack], code_.vector(place.in_register.value_or(0)));
        }
        place.in_register.reset();
    }
    return hold(value, static_cast<int>(chosen - holders_.begin()));
}

void Stretch::release(Value value) {
    const Node& node = schedule_[wire_of(value)];
    if (node.gate == Gate::carried || is_pointer(node)) return;
    Place& place = places_[value];
    if (const auto number = std::exchange(place.in_register, std::nullopt))
        if (static_cast<std::size_t>(*number) < holders_.size() && holders_[*number] == value)
            holders_[*number].reset();
    if (node.uniform) return;
    if (const auto offset = std::exchange(place.on_stack, std::nullopt)) spare_stack_.push_back(*offset);
}

Xbyak::Reg64 Stretch::take_pointer_register(std::size_t offset, bool on_stack) {
    pointers_.emplace_back(offset, on_stack);
    return pointer_registers.at((pointers_.size() - 1) % pointer_registers.size());
}

Xbyak::Reg64 Stretch::pointer_at(std::size_t offset, bool on_stack) {
    for (std::size_t age = 1; age <= std::min(pointers_.size(), pointer_registers.size()); ++age) {
        const std::size_t index = pointers_.size() - age;
        if (pointers_[index] == std::pair(offset, on_stack))
            return pointer_registers.at(index % pointer_registers.size());
    }
    const Xbyak::Reg64 to = take_pointer_register(offset, on_stack);
    code_.mov(to, x86::ptr[(on_stack ? x86::rsp : x86::rbx) + offset]);
    return to;
}

Xbyak::Address Stretch::row(std::size_t number, std::size_t vector) {
    return x86::ptr[pointer_at(offsetof(Arguments, rows) + number * sizeof(Word*), false) + x86::r12 * 4 +
                    vector * code_.vector_bytes];
}

Xbyak::Address Stretch::mask_of(std::size_t vector) const {
    return x86::ptr[x86::r14 + x86::r13 + vector * code_.lanes / 8];
}

void Stretch::load_active(const Vector& to, std::size_t vector) {
    if (code_.wide) {
        code_.kmovw(x86::k1, mask_of(vector));
        return code_.vpmovm2d(to, x86::k1);
    }
    code_.vpbroadcastb(to, mask_of(vector));
    code_.vpand(to, to, x86::ptr[x86::rip + frame_.lane_bits]);
    code_.vpcmpeqd(to, to, x86::ptr[x86::rip + frame_.lane_bits]);
}

void Stretch::reload(const Vector& to, Wire wire, std::size_t vector) {
    const Node& node = schedule_[wire];
    if (const auto offset = places_[value_of(wire, vector)].on_stack)
        return code_.vmovaps(to, x86::ptr[x86::rsp + *offset]);
    switch (node.gate) {
    case Gate::constant:
        if (node.detail == 0) return code_.vxorps(to, to, to);
        return code_.vbroadcastss(to, x86::ptr[x86::rip + frame_.tables.at(wire)]);
    case Gate::ramp: return code_.vmovups(to, x86::ptr[x86::rip + frame_.tables.at(wire)]);
    case Gate::setting: return code_.vbroadcastss(to, x86::ptr[x86::rbx + node.detail]);
    case Gate::active: return load_active(to, vector);
    case Gate::shared_start:
        return code_.vmovups(
            to, x86::ptr[x86::rbx + x86::r12 * 4 + offsetof(Arguments, shared_starts) + vector * code_.vector_bytes]);
    default: return code_.vmovups(to, row(node.detail, vector));
    }
}

Stretch::Vector Stretch::fetch(Wire wire, std::size_t vector, std::span<const Wire> in_use) {
    const Value value = value_of(wire, vector);
    if (const std::optional<int> number = places_[value].in_register) return code_.vector(*number);
    const Vector to = take_register(value, in_use, vector);
    reload(to, wire, vector);
    return to;
}

void Stretch::keep(Wire wire) {
    if (is_at_hand(schedule_[wire]) || frame_.uniform_at.contains(wire)) return;
    std::optional<std::size_t>& offset = places_[value_of(wire, 0)].on_stack;
    if (!offset) {
        const Vector value = fetch(wire, 0);
        offset = frame_.take_stack();
        code_.vmovaps(x86::ptr[x86::rsp + *offset], value);
    }
    frame_.uniform_at.emplace(wire, *offset);
}

/// Where possible that of a source which is read for the last time, since some instructions overwrite one.
Stretch::Vector Stretch::result_register(Wire wire, std::size_t vector) {
    const Node& node = schedule_[wire];
    const auto is_free_after = [&](Wire old) {
        const std::span<const std::uint32_t> readers = schedule_.readers(old);
        if (!readers.empty() && readers.back() > place_) return false;
        for (std::size_t source = 0; source < node.source_count; ++source)
            if (node.wires.at(source) == old && !code_.may_overwrite(node, source)) return false;
        return !is_common(old) || vector + 1 == vectors_;
    };
    const auto register_of = [&](Wire old) { return places_[value_of(old, vector)].in_register; };
    if (const auto variable = next_to_variable_.find(wire); variable != next_to_variable_.end()) {
        const std::optional<int> home = register_of(variable->second);
        if (home && static_cast<std::size_t>(*home) >= holders_.size() && is_free_after(variable->second))
            return hold(value_of(wire, vector), *home);
    }
    for (const Wire source : node.sources()) {
        const std::optional<int> number = register_of(source);
        if (!number || static_cast<std::size_t>(*number) >= holders_.size() || !is_free_after(source)) continue;
        places_[value_of(source, vector)].in_register.reset();
        return hold(value_of(wire, vector), *number);
    }
    return take_register(value_of(wire, vector), node.sources(), vector);
}

void Stretch::write_pointer(Wire wire, std::size_t vector, const std::array<Vector, 4>& in) {
    using namespace x86;
    const Node& node = schedule_[wire];
    const AccessGroup& group = frame_.plan.groups[node.variant];
    const std::size_t offset = places_[value_of(wire, vector)].on_stack.emplace(frame_.take_stack());
    const Xbyak::Reg64 to = take_pointer_register(offset, true);
    code_.vmovd(to.cvt32(), Xbyak::Xmm(in[0].getIdx()));
    if (group.uniform) {
        const std::size_t window = group.first_access * sizeof(Window);
        code_.vmovd(eax, Xbyak::Xmm(in[1].getIdx()));
        code_.shl(rax, 32);
        code_.lea(to, ptr[to + rax + group.lowest]);
        code_.mov(rcx, ptr[rbx + offsetof(Arguments, windows)]);
        code_.sub(to, ptr[rcx + window + offsetof(Window, start)]);
        code_.mov(rax, ptr[rcx + window + offsetof(Window, size)]);
        code_.sub(rax, group.span());
        code_.jb(failed_, Instructions::T_NEAR);
        code_.cmp(to, rax);
        code_.ja(failed_, Instructions::T_NEAR);
    } else {
        code_.sub(to.cvt32(), ptr[rbx + bounds_offset(node, offsetof(GroupBounds, first_index))]);
        code_.cmp(to.cvt32(), ptr[rbx + bounds_offset(node, offsetof(GroupBounds, vector_starts))]);
        code_.jae(failed_, Instructions::T_NEAR);
    }
    if (const Word misaligning_bits = (group.size - 1) >> group.shift; misaligning_bits != 0) {
        code_.test(to.cvt32(), misaligning_bits);
        code_.jnz(failed_, Instructions::T_NEAR);
    }
    if (group.shift != 0) code_.shl(to, static_cast<int>(group.shift));
    if (group.per_block)
        code_.add(to.cvt32(), ptr[rbx + r12 * 4 + offsetof(Arguments, shared_starts) + vector * code_.vector_bytes]);
    code_.add(to, group.uniform ? ptr[rcx + group.first_access * sizeof(Window) + offsetof(Window, host)]
                                : ptr[rbx + bounds_offset(node, offsetof(GroupBounds, host))]);
    code_.mov(ptr[rsp + offset], to);
    if (!group.uniform && !group.shared) write_prefetch(node, to, vector);
}

void Stretch::write_prefetch(const Node& pointer, const Xbyak::Reg64& place, std::size_t vector) {
    using namespace x86;
    constexpr Word line_bytes = 64;
    const AccessGroup& group = frame_.plan.groups[pointer.variant];
    if (vector == 0) code_.mov(ptr[rbx + bounds_offset(pointer, offsetof(GroupBounds, last_place))], place);
    code_.mov(rax, ptr[rbx + bounds_offset(pointer, offsetof(GroupBounds, stride))]);
    const Word bytes = group.pattern == Pattern::consecutive ? group.size * code_.lanes : 1;
    for (Word at = 0; at < bytes; at += line_bytes) code_.prefetcht0(ptr[place + rax + at]);
}

void Stretch::write_read(const Node& node, const Vector& to, std::size_t vector, const Vector& offsets) {
    const auto constant =
        static_cast<std::size_t>(static_cast<std::int32_t>(node.detail) - frame_.plan.groups[node.variant].lowest);
    if (node.gate != Gate::gather) {
        const Xbyak::Reg64 from = pointer_at(places_[value_of(node.wires[0], vector)].on_stack.value_or(0), true);
        if (node.gate == Gate::read_word) return code_.vbroadcastss(to, x86::ptr[from + constant]);
        if (node.gate == Gate::read_vector) return code_.vmovups(to, x86::ptr[from + constant]);
        const std::size_t half = frame_.plan.groups[node.variant].size * code_.lanes / 2;
        code_.vmovups(Xbyak::Xmm(to.getIdx()), x86::ptr[from + constant]);
        return code_.vinsertf128(to, to, x86::ptr[from + constant + half], 1);
    }
    const Xbyak::Reg64 from = pointer_at(bounds_offset(node, offsetof(GroupBounds, host)), false);
    code_.vxorps(to, to, to);
    if (code_.wide) {
        code_.kxnorw(x86::k1, x86::k0, x86::k0);
        return code_.vpgatherdd(to | x86::k1, x86::ptr[from + offsets + constant]);
    }
    code_.vpcmpeqd(code_.spare(), code_.spare(), code_.spare());
    code_.vpgatherdd(to, x86::ptr[from + offsets + constant], code_.spare());
}

void Stretch::write_node(Wire wire, std::size_t vector) {
    const Node& node = schedule_[wire];
    std::array<Vector, 4> in;
    std::ranges::transform(node.sources(), in.begin(), [&](Wire source) {
        return is_pointer(schedule_[source]) ? code_.spare() : fetch(source, vector, node.sources());
    });
    if (is_pointer(node)) {
        write_pointer(wire, vector, in);
    } else if (node.gate == Gate::note) {
        code_.vmovups(row(node.detail, vector), in[0]);
    } else if (const Vector to = result_register(wire, vector); node.gate == Gate::input) {
        code_.vbroadcastss(to, x86::ptr[pointer_at(offsetof(Arguments, rows) + node.detail * sizeof(Word*), false)]);
    } else if (node.gate == Gate::gather || (node.gate >= Gate::read_vector && node.gate <= Gate::read_halves)) {
        write_read(node, to, vector, in[0]);
    } else {
        code_.write_gate(node, to, in);
    }
    for (const Wire source : node.sources()) {
        if (is_common(source) && vector + 1 < vectors_) continue;
        const Value value = value_of(source, vector);
        if (++places_[value].reads == schedule_.readers(source).size()) release(value);
    }
}

void Stretch::write_nodes() {
    for (; place_ < schedule_.order().size(); ++place_) {
        const Wire wire = schedule_.order()[place_];
        const Rounding rounding = schedule_[wire].rounding();
        const bool switches = !code_.wide && rounding != Rounding::nearest;
        if (switches) code_.set_rounding(rounding, x86::rsp + frame_.roundings_at);
        for (std::size_t vector = 0; vector < vectors_; ++vector) write_node(wire, vector);
        if (switches) code_.set_rounding(Rounding::nearest, x86::rsp + frame_.roundings_at);
    }
}

void Stretch::set_variables(std::span<const Carry> carries, Wire Carry::* source) {
    for (const Carry& carry : carries) {
        for (std::size_t vector = 0; vector < vectors_; ++vector) {
            const Vector value = fetch(carry.*source, vector);
            const Place& home = places_[value_of(carry.variable, vector)];
            if (home.on_stack) {
                code_.vmovaps(x86::ptr[x86::rsp + *home.on_stack], value);
            } else if (const Vector to = code_.vector(home.in_register.value_or(0)); to != value) {
                code_.vmovaps(to, value);
            }
        }
    }
    // What follows is reached from two places.
    for (std::optional<Value>& holder : holders_)
        if (const auto value = std::exchange(holder, std::nullopt)) places_[*value].in_register.reset();
    pointers_.clear();
}

void Stretch::start_loop(std::span<const Carry> carries) {
    constexpr std::size_t working_registers = 7;
    for (const Carry& carry : carries) {
        next_to_variable_.emplace(carry.next, carry.variable);
        for (std::size_t vector = 0; vector < vectors_; ++vector) {
            Place& home = places_[value_of(carry.variable, vector)];
            if (holders_.size() > working_registers) {
                holders_.pop_back();
                home.in_register = static_cast<int>(holders_.size());
            } else {
                home.on_stack = frame_.take_stack();
            }
        }
    }
    set_variables(carries, &Carry::first);
}

void Stretch::end_turn(std::span<const Carry> carries) { set_variables(carries, &Carry::next); }

}  // namespace wf::sim
