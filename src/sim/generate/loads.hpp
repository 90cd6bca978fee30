#pragma once

#include <array>
#include <map>
#include <tuple>
#include <vector>

#include "sim/generate/operations.hpp"
#include "sim/generate/plan.hpp"

namespace wf::sim::gates {

/// What was seen of one load before code was generated for it.
struct LoadHabit {
    Pattern pattern = Pattern::scattered;
    bool shared = false;

    bool operator==(const LoadHabit&) const = default;
};

/// Adds the loads of one pass to a plan, with the checks that keep them in bounds.
class Loads {
  public:
    /// If it `gathers`, no load is expected to follow a pattern.
    Loads(Plan& plan, const Operations& operations, bool gathers);

    /// The words that the op gives. `number` counts the run's loads.
    std::array<Bits, 4> add(const Op& op, std::size_t number, Pair address, LoadHabit habit, bool several_blocks);
    void add_checks_to(Pass& pass) const;

  private:
    /// What the loads of a group have in common.
    struct Source {
        std::uint8_t group = 0;
        Pattern pattern = Pattern::same;
        Bits pointer;
        Bits offsets;  ///< In bytes: from the pointer if they are near, and else from the group's first place.
        Bits words;    ///< Near offsets, in words.
    };

    bool find_index(Pair address, LoadGroup& group, Bits& index) const;
    Source open_group(LoadGroup group, Pair address);
    Source follow_pattern(std::uint8_t number, const LoadGroup& group, Bits index);
    Source scatter(std::uint8_t number, const LoadGroup& group, Bits index);
    Bits setting(std::uint8_t group, std::size_t member) const;
    Bits read(Gate how, const Source& source, Bits from, std::int64_t offset) const;

    Plan& plan_;
    const Operations& operations_;
    const bool gathers_;
    const Bits zero_;
    Bits doubt_;
    std::vector<Wire> pointers_;
    std::map<std::tuple<Pair, Word, Word>, Source> sources_;  ///< By address, size and the constant's alignment.
};

}  // namespace wf::sim::gates
