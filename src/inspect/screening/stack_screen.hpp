#pragma once

#include <optional>
#include <vector>

#include "inspect/flow/flow_program.hpp"
#include "inspect/screening/screen.hpp"
#include "inspect/source/local_arrays.hpp"

namespace wf::inspect {

/// Makes sure that a thread reads only those of its own variables that it has written, and keeps within its arrays.
class StackScreen final : public BatchProbe {
  public:
    explicit StackScreen(FlowCode& flow) : flow_(flow) {}

    bool wants_unset(const ptx::Function& function) override;
    std::vector<const ptx::Operand*> wants_operands(const ptx::Function& function,
                                                    const ptx::Instruction& instruction) override;
    void begin_batch(const sim::WatchedBatch& batch) override;
    void on_unset(const sim::BatchStep& step) override;
    void on_operands(const sim::BatchStep& step, std::span<const sim::Row> words) override;
    void on_accesses(const sim::BatchStep& step, const sim::BatchAccess& access) override;

  private:
    enum class Written : std::uint8_t { by_none, by_some, by_all };

    /// Both are for each byte of the stack.
    struct alignas(64) Worker {
        std::vector<Written> written;
        std::vector<LaneSet> lanes;  ///< Valid where it is written by some.

        LaneSet& writers_of(std::size_t byte);
        void check_place(const sim::BatchStep& step, const sim::BatchAccess& access, const RegionAccess& part);
        void check_lanes(const sim::BatchAccess& access, const RegionAccess& part);
    };

    sim::Interest begin() override;

    FlowCode& flow_;
    const std::vector<FlowFunction>* functions_ = nullptr;
    std::optional<ArrayAccesses> arrays_;
    std::vector<Worker> workers_;
};

}  // namespace wf::inspect
