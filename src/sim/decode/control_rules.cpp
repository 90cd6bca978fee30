#include "sim/decode/inlining.hpp"
#include "sim/decode/translator.hpp"
#include "sim/run/handlers.hpp"

namespace wf::sim {
namespace {

void jump_to_label(Translator& t) {
    const std::uint32_t target = t.block_at(t.operand(0));
    t.emit(run_jump);
    t.lead_to({target});
}

void jump_by_table(Translator& t) {
    std::vector<std::uint32_t> targets;
    for (const ptx::Operand& label : t.operand(1).elements) targets.push_back(t.block_at(label));
    t.emit(run_switch, {t.word(0)}).immediate = static_cast<std::int64_t>(targets.size());
    t.lead_to(std::move(targets));
}

template <Handler run>
void end_thread(Translator& t) {
    t.emit(run);
    t.lead_to({});
}

/// The rows of a call's arguments or results, one after another.
std::vector<RowSlot> passed_rows(const Translator& t, const ptx::Operand& list) {
    std::vector<RowSlot> rows;
    for (const ptx::Operand& passed : list.elements) {
        if (passed.kind != ptx::Operand::Kind::variable || !t.homes[passed.index].first_row) throw Unsupported{};
        for (std::size_t i = 0; i < words_in(t.variable(passed).size); ++i) {
            rows.push_back(*t.homes[passed.index].first_row + static_cast<RowSlot>(i));
        }
    }
    return rows;
}

void call_runtime(Translator& t, std::string_view name, std::span<const RowSlot> arguments,
                  std::span<const RowSlot> results) {
    if (name == "vprintf" && arguments.size() == 4) {
        const RowSlot count = t.emit(run_print, arguments, 1).out[0];
        if (!results.empty()) t.move(results[0], count);
    } else if (name == "malloc" && arguments.size() == 2 && results.size() == 2) {
        t.linkage.program.allocates = true;
        const auto pointer = t.emit(run_allocate, arguments, 2).out;
        t.move(results[0], pointer[0]);
        t.move(results[1], pointer[1]);
    } else if (name == "free" && arguments.size() == 2) {
        t.emit(run_free, arguments);
    } else if (name == "__assertfail" && arguments.size() >= 2) {
        t.emit(run_failed_assertion, arguments.first(2));
        t.lead_to({});
    } else {
        throw Unsupported{};
    }
}

void call_function(Translator& t) {
    const std::vector<ptx::Function>& functions = t.linkage.program.module->functions;
    const std::vector<RowSlot> results = passed_rows(t, t.operand(0));
    const std::vector<RowSlot> arguments = passed_rows(t, t.operand(2));
    const ptx::Operand& target = t.operand(1);
    const bool direct = target.kind == ptx::Operand::Kind::function;
    if (direct && !functions[target.index].defined) return call_runtime(t, target.name, arguments, results);
    if (const Graph* callee = direct && t.linkage.inlined ? t.linkage.inlined(target.index) : nullptr;
        callee != nullptr && std::cmp_equal(arguments.size() + results.size(), callee->interface))
        return inline_call(t, *callee, arguments, results);
    direct ? t.linkage.reach(target.index) : t.linkage.reach_all_pointed_to();
    for (std::size_t i = 0; i < arguments.size(); ++i) t.move(t.argument(i), arguments[i]);
    const Value pointer = t.read(target, ptx::Type::u64);
    t.emit(run_call, {pointer.low, pointer.high}).immediate = direct ? std::int64_t{target.index} : -1;
    t.lead_on();
    for (std::size_t i = 0; i < results.size(); ++i) t.move(results[i], t.argument(arguments.size() + i));
}

void emit_exchange(Translator& t, Exchange kind, Value value, std::size_t mask_index, RowSlot lane, RowSlot clamp) {
    t.linkage.program.uses_warps = true;
    const bool returns = kind != Exchange::sync;
    Op& op = t.emit(run_exchange, {t.word(mask_index), value.low, value.high, lane, clamp}, returns ? 2 : 0);
    op.mode.variant = static_cast<std::uint8_t>(kind);
    const auto results = op.out;
    t.lead_on();
    if (returns) write_pair(t, results[0], results[1]);
}

/// The kind that is `first`, or that many after it as the modifier is along the list.
Exchange exchange_kind(const Translator& t, Exchange first, std::initializer_list<std::string_view> modifiers) {
    const auto chosen = t.choice(modifiers);
    if (!chosen) throw Unsupported{};
    return static_cast<Exchange>(static_cast<std::size_t>(first) + *chosen);
}

void shuffle_lanes(Translator& t) {
    emit_exchange(t, exchange_kind(t, Exchange::shuffle_up, {"up", "down", "bfly", "idx"}), t.in(1), 4, t.word(2),
                  t.word(3));
}

void poll_lanes(Translator& t, Exchange kind, ptx::Type type) {
    emit_exchange(t, kind, t.in(1, type), 2, t.constant(0), t.constant(0));
}

void vote_lanes(Translator& t) {
    poll_lanes(t, exchange_kind(t, Exchange::vote_all, {"all", "any", "uni", "ballot"}), ptx::Type::pred);
}

void wait_at_barrier(Translator& t) {
    const RowSlot zero = t.constant(0);
    if (t.has("warp")) return emit_exchange(t, Exchange::sync, {zero, zero}, 0, zero, zero);
    const auto kind = static_cast<Barrier>(t.choice({"sync", "arrive", "popc", "and", "or"}).value_or(0));
    const std::size_t reduces = kind >= Barrier::count ? 1 : 0;
    const std::size_t operands = t.instruction().operands.size();
    const bool counted = operands == 2 + 2 * reduces;
    t.linkage.program.cooperates = true;
    if (counted) t.linkage.program.uses_warps = true;
    Op& op = t.emit(run_barrier,
                    {t.word(reduces), counted ? t.word(reduces + 1) : zero,
                     reduces != 0 ? t.in(operands - 1, ptx::Type::pred).low : zero},
                    reduces);
    op.mode.variant = static_cast<std::uint8_t>(kind);
    const RowSlot result = op.out[0];
    t.lead_on();
    if (reduces != 0) t.out(result);
}

void read_active_mask(Translator& t) {
    t.linkage.program.uses_warps = true;
    t.out(t.emit(run_active_mask, {}, 1).out[0]);
}

constexpr std::string_view barrier_modifiers = " cta warp sync arrive red popc and or aligned ";

constexpr Rule control_table[] = {
    {"bra", " uni ", jump_to_label},
    {"brx", " idx uni ", jump_by_table},
    {"call", " uni ", call_function},
    {"ret", " uni ", leave_function},
    {"exit", "", end_thread<run_exit>},
    {"trap", "", end_thread<run_trap>},
    {"brkpt", "", end_thread<run_trap>},
    {"bar", barrier_modifiers, wait_at_barrier},
    {"barrier", barrier_modifiers, wait_at_barrier},
    {"shfl", " sync up down bfly idx ", shuffle_lanes},
    {"vote", " sync all any uni ballot ", vote_lanes},
    {"match", " sync any all ",
     [](Translator& t) { poll_lanes(t, exchange_kind(t, Exchange::match_any, {"any", "all"}), t.type()); }},
    {"activemask", "", read_active_mask},
    {"nanosleep", "", [](Translator& /*it may sleep for no time*/) {}},
    {"pmevent", " mask ", [](Translator& /*there are no counters*/) {}},
};

}  // namespace

void leave_function(Translator& t) {
    t.emit(t.function.is_entry ? run_exit : run_return);
    t.lead_to({});
}

std::span<const Rule> control_rules() { return control_table; }

}  // namespace wf::sim
