#pragma once

#include <array>
#include <map>
#include <tuple>
#include <vector>

#include "sim/generate/operations.hpp"
#include "sim/generate/plan.hpp"

namespace wf::sim::gates {

/// What was seen of one access before code was generated for it.
struct AccessHabit {
    Pattern pattern = Pattern::scattered;
    bool shared = false;

    bool operator==(const AccessHabit&) const = default;
};

/// Adds the loads and stores of one pass to a plan, in order, with the checks that keep them in bounds.
class Accesses {
  public:
    /// If it `gathers`, no load is expected to follow a pattern.
    Accesses(Plan& plan, const Operations& operations, bool gathers, std::span<const AccessHabit> habits,
             bool several_blocks);

    bool is_next_per_block() const { return habits_[count_].shared && several_blocks_; }
    /// The words that the op gives.
    std::array<Bits, 4> add_load(const Op& op, Pair address);
    /// Only checks it. Returns its group, and each lane's offset from the group's first place.
    std::pair<std::size_t, Bits> add_store(const Op& op, Pair address);
    /// Of the latest access: its group, and `index << shift` or, if the group is uniform, the address's low word.
    std::pair<std::size_t, Bits> latest_places() const { return {latest_->group, latest_->places}; }
    /// A check that no active lane has any of those bits set.
    void expect_none(Bits wrong);
    void add_checks_to(Pass& pass) const;

  private:
    /// What the accesses of a group have in common.
    struct Source {
        std::uint8_t group = 0;
        Pattern pattern = Pattern::same;
        Bits pointer;
        Bits offsets;  ///< In bytes: from the pointer if they are near, and else from the group's first place.
        Bits words;    ///< Near offsets, in words.
        Bits places;
    };

    bool find_index(Pair address, AccessGroup& group, Bits& index) const;
    const Source& source_for(const Op& op, Pair address);
    Source open_group(AccessGroup group, Pair address);
    Source follow_pattern(std::uint8_t number, const AccessGroup& group, Bits index);
    Source scatter(std::uint8_t number, const AccessGroup& group, Bits index);
    Bits setting(std::uint8_t group, std::size_t member) const;
    Bits read(Gate how, const Source& source, Bits from, std::int64_t offset) const;

    Plan& plan_;
    const Operations& operations_;
    const bool gathers_;
    const std::span<const AccessHabit> habits_;
    const bool several_blocks_;
    std::size_t count_ = 0;
    const Source* latest_ = nullptr;
    const Bits zero_;
    Bits doubt_;
    std::vector<Wire> pointers_;
    /// By address, size, the constant's alignment, and whether they store.
    std::map<std::tuple<Pair, Word, Word, bool>, Source> sources_;
};

}  // namespace wf::sim::gates
