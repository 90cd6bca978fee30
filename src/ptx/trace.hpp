#pragma once

#include <memory>
#include <string>

#include "launch/schedule.hpp"
#include "ptx/layer.hpp"

namespace wf::ptx {

/// Makes each block of one kernel record its multiprocessor, and the times of its start and its end. Guards go on top
/// of it, since they would refuse its own stores.
class BlockTimer final : public Layer {
  public:
    static constexpr std::uint64_t max_blocks = 1 << 21;

    /// `kernel` is a PTX name.
    BlockTimer(Executor& below, std::string kernel) : Layer(below), kernel_(std::move(kernel)) {}

    /// A launch of more than `max_blocks` throws Error.
    std::unique_ptr<wf::Module> load(std::string_view ptx) override;
    /// Of the kernel's last launch, which it waits for. Throws Error if there was none.
    Schedule schedule() const;

  private:
    class TracedModule;

    std::string kernel_;
    Dim3 grid_;
    std::unique_ptr<Buffer> stamps_;
};

}  // namespace wf::ptx
