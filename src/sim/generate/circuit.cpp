#include "sim/generate/circuit.hpp"

#include <algorithm>
#include <bit>

namespace wf::sim {

void Node::set_sources(std::span<const Wire> sources) {
    source_count = static_cast<std::uint8_t>(sources.size());
    std::ranges::copy(sources, wires.begin());
}

std::size_t Circuit::Hash::operator()(const Node& node) const {
    std::size_t hash = std::size_t{node.detail} << 8 | static_cast<std::size_t>(node.gate);
    for (const Wire source : node.sources()) hash = hash * 0x100000001b3 + source;
    return hash;
}

Circuit::Circuit(InstructionSet target) : set(target) {
    for (const Word value : {0U, ~0U, 0x11111100U, 0x00000088U}) constant(value);
}

Wire Circuit::intern(const Node& node) {
    const auto [place, fresh] = known_.try_emplace(node, static_cast<Wire>(nodes_.size()));
    if (fresh) nodes_.push_back(node);
    return place->second;
}

Wire Circuit::shift_by(Gate gate, Wire a, Word by) {
    if (by == 0 || known(a) == 0) return a;
    if (gate == Gate::shift_right_s) return add(Gate::shift_right_s_by, {a}, std::min<Word>(by, 31));
    return by > 31 ? constant(0)
                   : add(gate == Gate::shift_left ? Gate::shift_left_by : Gate::shift_right_u_by, {a}, by);
}

std::optional<Wire> Circuit::simplify(Gate gate, Wire a, Wire b) {
    const bool commutes = gate == Gate::add || gate == Gate::multiply || gate == Gate::bit_and ||
                          gate == Gate::bit_or || gate == Gate::bit_xor;
    if (commutes && known(a)) std::swap(a, b);
    const Node first = nodes_[a];
    // Interleaving undoes itself, so a chain of doubles is split into words only at its end.
    if ((gate == Gate::even_lanes || gate == Gate::odd_lanes) && first.gate == Gate::even_lanes &&
        nodes_[b].gate == Gate::odd_lanes && first.wires == nodes_[b].wires)
        return first.wires[gate == Gate::even_lanes ? 0 : 1];

    const std::optional<Word> value = known(b);
    if (!value) return std::nullopt;
    switch (gate) {
    case Gate::subtract:
        if (first.gate == Gate::constant) return constant(first.detail - *value);
        [[fallthrough]];
    case Gate::add:
    case Gate::bit_or: return value == 0 ? std::optional(a) : std::nullopt;
    case Gate::bit_and: return value == 0 ? std::optional(b) : std::nullopt;
    case Gate::bit_xor:
        if (value == ~Word{0} && compares_words(first.gate))
            return add(first.gate, first.sources(), first.detail ^ opposite_comparison_bit);
        return value == 0 ? std::optional(a) : std::nullopt;
    case Gate::multiply:
        if (!std::has_single_bit(*value)) return std::nullopt;
        return shift_by(Gate::shift_left, a, std::countr_zero(*value));
    case Gate::shift_left:
    case Gate::shift_right_s:
    case Gate::shift_right_u: return shift_by(gate, a, *value);
    default: return std::nullopt;
    }
}

Wire Circuit::add(Gate gate, std::span<const Wire> sources, Word detail, std::uint8_t variant) {
    if (const auto simpler = sources.size() == 2 ? simplify(gate, sources[0], sources[1]) : std::nullopt)
        return *simpler;
    const bool uniform = (gate < Gate::carried || gate > Gate::copy) &&
                         std::ranges::all_of(sources, [this](Wire source) { return nodes_[source].uniform; });
    Node node{.gate = gate, .variant = variant, .uniform = uniform, .detail = detail};
    node.set_sources(sources);
    return intern(node);
}

}  // namespace wf::sim
