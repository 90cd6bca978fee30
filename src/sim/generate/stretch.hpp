#pragma once

#include <map>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "sim/generate/instructions.hpp"
#include "sim/generate/plan.hpp"
#include "sim/generate/schedule.hpp"

namespace wf::sim {

/// What the stretches of one function share. While it runs, rbx points to the `Arguments` and r14 to the active masks.
/// r12 is the first lane of the present step, and r13 is an eighth of that. rax and rcx are anyone's.
struct CodeFrame {
    Instructions& code;
    const Plan& plan;
    std::map<Wire, const void*> tables;      ///< The words of each constant and ramp.
    const void* lane_bits = nullptr;         ///< A vector whose lane n has bit n set.
    std::map<Wire, std::size_t> uniform_at;  ///< On the stack.
    std::size_t roundings_at = 0;            ///< Likewise.
    std::size_t stack_bytes = 0;

    std::size_t take_stack() { return std::exchange(stack_bytes, stack_bytes + code.vector_bytes); }
};

/// Writes a schedule's nodes for several vectors side by side, so that the processor always has independent work, and
/// decides which values stay in registers.
class Stretch {
  public:
    using Vector = Instructions::Vector;

    /// A pointer that is out of bounds jumps to `failed`.
    Stretch(CodeFrame& frame, const Schedule& schedule, std::size_t vectors, const Xbyak::Label& failed);

    void write_nodes();
    Vector fetch(Wire wire, std::size_t vector, std::span<const Wire> in_use = {});
    /// Where that vector lies in the row with that number.
    Xbyak::Address row(std::size_t number, std::size_t vector);
    Xbyak::Address mask_of(std::size_t vector) const;
    /// All ones in the vector's active lanes.
    void load_active(const Vector& to, std::size_t vector);
    /// Gives a uniform value its place on the stack for later stretches.
    void keep(Wire wire);

    /// Gives each variable a place of its own, and its first value.
    void start_loop(std::span<const Carry> carries);
    void end_turn(std::span<const Carry> carries);

  private:
    using Value = std::size_t;  ///< A node's, for one of the vectors or for all.

    struct Place {
        std::optional<int> in_register;
        std::optional<std::size_t> on_stack;
        std::size_t reads = 0;  ///< So far.
    };

    bool is_common(Wire wire) const { return schedule_[wire].uniform || schedule_[wire].gate == Gate::setting; }
    Value value_of(Wire wire, std::size_t vector) const { return wire * vectors_ + (is_common(wire) ? 0 : vector); }
    Wire wire_of(Value value) const { return static_cast<Wire>(value / vectors_); }
    std::size_t next_read(Value value) const;

    std::size_t take_stack();
    Vector take_register(Value value, std::span<const Wire> in_use, std::size_t vector);
    Vector hold(Value value, int number);
    void release(Value value);
    void reload(const Vector& to, Wire wire, std::size_t vector);
    Vector result_register(Wire wire, std::size_t vector);
    void write_node(Wire wire, std::size_t vector);
    void write_pointer(Wire wire, std::size_t vector, const std::array<Vector, 4>& in);
    void write_prefetch(const Node& pointer, const Xbyak::Reg64& place, std::size_t vector);
    void write_read(const Node& node, const Vector& to, std::size_t vector, const Vector& offsets);
    void set_variables(std::span<const Carry> carries, Wire Carry::* source);

    /// A general register with the pointer that lies at that offset from rbx or, if `on_stack`, from rsp.
    Xbyak::Reg64 pointer_at(std::size_t offset, bool on_stack);
    Xbyak::Reg64 take_pointer_register(std::size_t offset, bool on_stack);

    CodeFrame& frame_;
    Instructions& code_;
    const Schedule& schedule_;
    const std::size_t vectors_;
    const Xbyak::Label& failed_;
    std::size_t place_ = 0;  ///< In the schedule's order.
    std::vector<Place> places_;
    std::vector<std::optional<Value>> holders_;  ///< Of each register, but for a loop's variables'.
    std::vector<std::size_t> spare_stack_;
    std::map<Wire, Wire> next_to_variable_;
    std::vector<std::pair<std::size_t, bool>> pointers_;  ///< Those that were put in registers, the latest last.
};

}  // namespace wf::sim
