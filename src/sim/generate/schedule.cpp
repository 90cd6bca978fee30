#include "sim/generate/schedule.hpp"

#include <algorithm>
#include <numeric>

namespace wf::sim {
namespace {

constexpr std::size_t instructions_a_cycle = 4;

/// In cycles, roughly.
std::size_t latency_of(Gate gate) {
    switch (gate) {
    case Gate::gather: return 30;
    case Gate::divide_f32:
    case Gate::divide_f64:
    case Gate::sqrt_f32: return 20;
    case Gate::vector_pointer:
    case Gate::read_vector:
    case Gate::read_word: return 10;
    default: return gate >= Gate::add && gate <= Gate::truth_table && gate != Gate::multiply ? 2 : 4;
    }
}

}  // namespace

std::optional<std::uint8_t> truth_of(const Node& node, std::array<std::uint8_t, 3> in) {
    const auto [a, b, c] = in;
    switch (node.gate) {
    case Gate::bit_and: return a & b;
    case Gate::and_not: return ~a & b;
    case Gate::bit_or: return a | b;
    case Gate::bit_xor: return a ^ b;
    case Gate::select_bits:
    case Gate::select_lanes: return (a & c) | (b & ~c);
    case Gate::truth_table: {
        Word result = 0;
        for (int bit = 0; bit < 8; ++bit)
            result |= (node.detail >> ((a >> bit & 1) << 2 | (b >> bit & 1) << 1 | (c >> bit & 1)) & 1) << bit;
        return result;
    }
    default: return std::nullopt;
    }
}

Schedule::Schedule(const Circuit& circuit, std::vector<Wire> roots, bool uniform)
    : nodes_(circuit.nodes()), roots_(std::move(roots)), uniform_(uniform) {
    find_order();
    if (circuit.set != InstructionSet::avx512) return;
    for (const Wire wire : order_) absorb_comparison(nodes_[wire]);
    find_order();
    for (const Wire wire : order_) absorb_logic(nodes_[wire]);
    find_order();
}

void Schedule::find_order() {
    std::vector<std::uint8_t> needed(nodes_.size());
    order_.clear();
    for (const Wire root : roots_) needed[root] = 1;
    for (auto wire = static_cast<Wire>(nodes_.size()); wire-- > 0;) {
        if (needed[wire] == 0 || !computes(wire)) continue;
        order_.push_back(wire);
        for (const Wire source : nodes_[wire].sources()) needed[source] = 1;
    }
    std::ranges::reverse(order_);
    find_readers();
}

void Schedule::find_readers() {
    first_reader_.assign(nodes_.size() + 1, 0);
    for (const Wire root : roots_) ++first_reader_[root];
    for (const Wire wire : order_)
        for (const Wire source : nodes_[wire].sources()) ++first_reader_[source];
    // The counts become the end of each list, and filling the lists backwards leaves their starts.
    std::partial_sum(first_reader_.begin(), first_reader_.end(), first_reader_.begin());
    readers_.resize(first_reader_.back());
    auto place = static_cast<std::uint32_t>(order_.size());
    for (const Wire root : roots_) readers_[--first_reader_[root]] = place;
    while (place-- > 0)
        for (const Wire source : nodes_[order_[place]].sources()) readers_[--first_reader_[source]] = place;
}

/// AVX-512 compares into a mask register, which a blend can read as it is.
void Schedule::absorb_comparison(Node& node) {
    constexpr Wire zero = Circuit::zero;
    const auto absorb = [&](Wire choice, Wire yes, Wire no) {
        const Node& test = nodes_[choice];
        if (!compares_words(test.gate) || !can_absorb(choice)) return false;
        const Wire tested = test.wires[0];
        const bool finds_nan = test.gate == Gate::compare_f32 && tested == test.wires[1] &&
                               static_cast<Comparison>(test.detail) == Comparison::unordered;
        if (finds_nan && (no == tested || yes == zero)) {
            node.gate = Gate::fix_up;
            node.set_sources(no == tested ? std::array{yes, tested, Circuit::keep_at_nan}
                                          : std::array{no, tested, Circuit::zero_at_nan});
            return true;
        }
        node.gate = Gate::select_if;
        node.variant = static_cast<std::uint8_t>(test.gate);
        node.detail = test.detail;
        node.set_sources(std::array{test.wires[0], test.wires[1], yes, no});
        return true;
    };
    const auto [a, b, c, unused] = node.wires;
    if (node.gate == Gate::select_bits || node.gate == Gate::select_lanes) absorb(c, a, b);
    if (node.gate == Gate::and_not) absorb(a, zero, b);
    if (node.gate == Gate::bit_and && !absorb(b, a, zero)) absorb(a, b, zero);
    if (node.gate == Gate::bit_or && !absorb(b, Circuit::ones, a)) absorb(a, Circuit::ones, b);
}

/// AVX-512 has one instruction for any bitwise function of three vectors.
void Schedule::absorb_logic(Node& node) {
    if (!truth_of(node, truth_cases)) return;
    for (const Wire inner : node.sources()) {
        if (!can_absorb(inner) || !truth_of(nodes_[inner], truth_cases)) continue;
        std::vector<Wire> leaves;
        const auto cases_of = [&](Wire leaf) {
            const auto place = static_cast<std::size_t>(std::ranges::find(leaves, leaf) - leaves.begin());
            if (place == leaves.size()) leaves.push_back(leaf);
            return truth_cases.at(place % truth_cases.size());
        };
        std::array<std::uint8_t, 3> in{};
        std::ranges::transform(nodes_[inner].sources(), in.begin(), cases_of);
        const std::uint8_t inner_truth = truth_of(nodes_[inner], in).value_or(0);
        std::ranges::transform(node.sources(), in.begin(),
                               [&](Wire source) { return source == inner ? inner_truth : cases_of(source); });
        if (leaves.size() > truth_cases.size()) continue;
        leaves.resize(truth_cases.size(), Wire{leaves.front()});
        node.detail = truth_of(node, in).value_or(0);
        node.gate = Gate::truth_table;
        return node.set_sources(leaves);
    }
}

std::size_t Schedule::most_live() const {
    std::vector<std::size_t> ending(order_.size() + 1);
    std::size_t live = 0;
    std::size_t most = 0;
    for (std::size_t place = 0; const Wire wire : order_) {
        live -= ending[place++];
        if (!takes_register(wire)) continue;
        ++ending[readers(wire).back()];
        most = std::max(most, ++live);
    }
    return most;
}

bool Schedule::mostly_waits(std::size_t vectors) const {
    std::vector<std::size_t> ready_at(nodes_.size());
    for (const Wire wire : order_) {
        for (const Wire source : nodes_[wire].sources()) ready_at[wire] = std::max(ready_at[wire], ready_at[source]);
        ready_at[wire] += latency_of(nodes_[wire].gate);
    }
    return instructions_a_cycle * std::ranges::max(ready_at) > 2 * vectors * order_.size();
}

void Schedule::fill_waits(std::size_t vectors, std::size_t room) {
    constexpr std::ptrdiff_t furthest = 48;
    constexpr std::size_t not_yet = SIZE_MAX;
    // Times count instructions.
    std::vector<std::size_t> ready_at(nodes_.size());
    std::vector<std::size_t> reads_left(nodes_.size());
    for (const Wire wire : order_) {
        ready_at[wire] = not_yet;
        reads_left[wire] = readers(wire).size();
    }
    std::size_t now = 0;
    std::size_t live = 0;
    const auto start_of = [&](Wire wire) {
        std::size_t start = now;
        for (const Wire source : nodes_[wire].sources()) start = std::max(start, ready_at[source]);
        return start;
    };
    const auto frees = [&](Wire source) { return reads_left[source] == 1 && takes_register(source); };
    for (auto next = order_.begin(); next != order_.end(); ++next) {
        auto best = next;
        for (auto other = next + 1; other != order_.end() && other - next < furthest && start_of(*best) > now; ++other)
            if (start_of(*other) < start_of(*best) &&
                (live < room || std::ranges::any_of(nodes_[*other].sources(), frees)))
                best = other;
        std::rotate(next, best, best + 1);
        now = start_of(*next);
        ready_at[*next] = now + instructions_a_cycle * latency_of(nodes_[*next].gate);
        now += vectors;
        live += takes_register(*next) ? 1 : 0;
        for (const Wire source : nodes_[*next].sources()) {
            live -= frees(source) ? 1 : 0;
            --reads_left[source];
        }
    }
    find_readers();
}

}  // namespace wf::sim
