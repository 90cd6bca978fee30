#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <vector>

#include "inspect/report.hpp"
#include "inspect/run/probe.hpp"
#include "inspect/source/listing.hpp"

namespace wf::inspect {

/// Which divisions of whole numbers may have been meant to give a fraction of a picture's side.
class QuotientRule {
  public:
    QuotientRule(const Listing& listing, const LaunchSequence& sequence);

    bool covers(const ptx::Module& module, const ptx::Instruction& instruction) const;
    /// One thread for which this is false rules the instruction out.
    bool stays_a_fraction(std::int64_t dividend, std::int64_t divisor) const;

  private:
    const Listing& listing_;
    std::vector<Size> pictures_;  ///< Of the outputs. Nothing says that a side of another array is to become 1.
};

/// Looks in a `-G` program for `x / width` in whole numbers, which was meant to run from 0 to 1 and stays 0.
class QuotientProbe final : public Probe {
  public:
    QuotientProbe(const Listing& listing, const LaunchSequence& sequence)
        : listing_(listing), rule_(listing, sequence) {}

    /// The `truncated` finding.
    std::optional<Finding> finding() const;
    void add(const QuotientProbe& other);

    bool watches(const ptx::Function& function, const ptx::Instruction& instruction) override;
    void before(const sim::Step& step) override;

  private:
    struct Division {
        /// What it divides may be x, y, -x or -y plus one constant. Each is unset once a thread rules it out.
        std::array<std::optional<std::int64_t>, 4> constants;
        bool suspect = true;
        int line = 0;
        std::int64_t divisor = 0;
        std::int64_t lowest = std::numeric_limits<std::int64_t>::max();  ///< Of what it divided.
        std::int64_t highest = std::numeric_limits<std::int64_t>::min();
    };

    sim::Interest begin() override { return {}; }

    const Listing& listing_;
    QuotientRule rule_;
    std::map<const ptx::Instruction*, Division> divisions_;
};

}  // namespace wf::inspect
