#pragma once

#include <optional>
#include <vector>

#include "inspect/memory/history.hpp"
#include "inspect/memory/source_probe.hpp"
#include "inspect/probes/access_costs.hpp"

namespace wf::inspect {

/// Writes down one block's history. It must come after the `SourceProbe` whose writes it reads.
class HistoryProbe final : public Probe {
  public:
    /// What is kept of one history.
    static constexpr std::size_t max_bytes = 64 << 20;

    HistoryProbe(const Catalogue& catalogue, SourceProbe& sources, BlockValues& values, BlockHistory& history)
        : catalogue_(catalogue), sources_(sources), values_(values), history_(history) {}

    std::size_t bytes() const { return bytes_; }

    bool watches(const ptx::Function& function, const ptx::Instruction& instruction) override;
    void on_line(const sim::Step& step, std::uint32_t count) override;
    void on_access(const sim::Step& step, const sim::Access& access) override;
    void after(const sim::Step& step) override;
    void on_sync(const sim::Step& step, const sim::Sync& sync) override;
    void on_barrier_release(int worker, Dim3 block, std::uint32_t barrier) override;

  private:
    sim::Interest begin() override;
    /// Whether there is room for that much more.
    bool keeps(std::size_t bytes);
    std::uint32_t units_of(const sim::Step& step, const WarpAccess& part, std::uint32_t region);

    const Catalogue& catalogue_;
    SourceProbe& sources_;
    BlockValues& values_;
    BlockHistory& history_;
    std::vector<MappedRegion> regions_;
    std::vector<std::uint32_t> region_of_;  ///< For each array.
    std::optional<MergedAccesses> merged_;
    std::optional<AccessCosts> costs_;
    std::size_t next_write_ = 0;
    int barrier_line_ = 0;
    std::size_t bytes_ = 0;
};

}  // namespace wf::inspect
