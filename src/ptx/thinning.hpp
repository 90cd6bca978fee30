#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "launch/executor.hpp"

namespace wf::ptx {

/// Which threads of a launch to run. They are thought of as rows, and one in the middle of each cell is chosen.
struct Thinning {
    std::uint32_t row = 1;     ///< How many threads make a row.
    std::uint32_t across = 1;  ///< The cell's sides, in threads.
    std::uint32_t down = 1;
};

/// A kernel of which only some threads are run. Each of them sees the `threadIdx`, `blockIdx`, `blockDim` and `gridDim`
/// that it has in the whole launch, and so stores just what it would there.
class ThinnedKernel final : public wf::Module {
  public:
    /// Null unless the kernel's threads are independent: they use no barrier, shuffle, atomic or shared memory, and
    /// read no argument or variable that they write. Throws SceneError.
    static std::unique_ptr<ThinnedKernel> load(Executor& executor, std::string_view ptx, const std::string& entry);
    /// It must be flat, and have fewer than 2^31 threads.
    static bool can_thin(const LaunchShape& shape);

    ThinnedKernel(std::unique_ptr<wf::Module> plain, std::uint32_t block_threads)
        : plain_(std::move(plain)), block_threads_(block_threads) {}

    Thinning thinning;

    void write_variable(std::string_view name, std::span<const std::byte> bytes) override {
        plain_->write_variable(name, bytes);
    }
    /// `shape` is that of the whole launch.
    void launch(std::string_view entry, const LaunchShape& shape, std::span<const Argument> arguments,
                const std::stop_token& stop) override;

  private:
    std::unique_ptr<wf::Module> plain_;
    std::uint32_t block_threads_;
};

}  // namespace wf::ptx
