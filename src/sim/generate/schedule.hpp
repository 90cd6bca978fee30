#pragma once

#include <span>
#include <vector>

#include "sim/generate/circuit.hpp"

namespace wf::sim {

/// It is read from memory wherever it is needed, and so never computed or saved.
inline bool is_at_hand(const Node& node) {
    return node.gate == Gate::input ? !node.uniform : node.gate <= Gate::active;
}

/// The nodes that one stretch of code computes: those uniform ones, or those others, that its roots need.
class Schedule {
  public:
    Schedule(const Circuit& circuit, std::vector<Wire> roots, bool uniform);

    const Node& operator[](Wire wire) const { return nodes_[wire]; }
    std::size_t size() const { return nodes_.size(); }
    const std::vector<Wire>& order() const { return order_; }
    /// The places in `order` of the nodes that read it, lowest first. A root's last is past them all.
    std::span<const std::uint32_t> readers(Wire wire) const {
        return std::span(readers_).subspan(first_reader_[wire], first_reader_[wire + 1] - first_reader_[wire]);
    }
    /// The most values that must be kept at once.
    std::size_t most_live() const;
    /// Whether its longest chain takes more than twice as long as all its instructions do for that many vectors.
    bool mostly_waits(std::size_t vectors) const;
    /// Moves nodes forward into the time in which others wait for their sources, when each is computed for that many
    /// vectors. It keeps no more values at once than there is room for, unless the present order does.
    void fill_waits(std::size_t vectors, std::size_t room);

  private:
    bool computes(Wire wire) const { return nodes_[wire].uniform == uniform_ && !is_at_hand(nodes_[wire]); }
    bool takes_register(Wire wire) const {
        return computes(wire) && nodes_[wire].gate != Gate::vector_pointer && nodes_[wire].gate != Gate::note;
    }
    bool can_absorb(Wire wire) const { return computes(wire) && readers(wire).size() == 1; }
    void find_order();
    void find_readers();
    void absorb_comparison(Node& node);
    void absorb_logic(Node& node);

    std::vector<Node> nodes_;
    std::vector<Wire> roots_;
    bool uniform_;
    std::vector<Wire> order_;
    std::vector<std::uint32_t> readers_;
    std::vector<std::size_t> first_reader_;
};

/// The node's function of bits, applied to eight cases at once. Nothing if it is not bitwise.
std::optional<std::uint8_t> truth_of(const Node& node, std::array<std::uint8_t, 3> in);
/// The eight cases of three bits, in the order of the processor's truth tables.
inline constexpr std::array<std::uint8_t, 3> truth_cases{0xF0, 0xCC, 0xAA};

}  // namespace wf::sim
