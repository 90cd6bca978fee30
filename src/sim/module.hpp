#pragma once

#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "sim/launch.hpp"
#include "sim/loaded_code.hpp"
#include "sim/program.hpp"

namespace wf::sim {

/// PTX that a simulator has loaded. A whole program's runtime needs more of it than `Module` offers.
class SimulatedModule final : public Module {
  public:
    /// Gives a variable the memory of its caller's choice, or none to let it have its own.
    using StorageChoice = std::function<Storage(const ptx::Variable&)>;

    /// Throws SceneError.
    SimulatedModule(SimulatorState& device, std::string_view text, const StorageChoice& storage_for = {});

    void write_variable(std::string_view name, std::span<const std::byte> bytes) override;
    void launch(std::string_view entry, const LaunchShape& shape, std::span<const Argument> arguments,
                const std::stop_token& stop) override;

    const ptx::Module& code() const { return module_; }
    /// Null if there is no such `__device__` or `__constant__` variable.
    std::shared_ptr<Allocation> variable(std::string_view name) const;
    /// Those of its variables that no longer hold their first values, and the device heap if it has been used.
    std::vector<std::pair<std::string_view, std::span<const std::byte>>> changed_variables() const;

    /// From now on, faults name the lines of each kernel's own file, rather than those of the main file. That changes
    /// the code, so it must not be from a `CodeCache`.
    void use_kernels_files() { kernels_files_ = true; }
    /// The kernel, ready to be launched. Throws SceneError.
    Kernel kernel(std::string_view entry);

  private:
    void initialise(const ptx::Variable& variable, std::span<std::byte> bytes) const;
    void make_heap(std::size_t bytes);

    SimulatorState& device_;
    std::shared_ptr<LoadedCode> code_;
    ptx::Module& module_;
    std::vector<std::shared_ptr<Allocation>> variables_;
    std::vector<std::uint64_t> addresses_;
    std::map<std::string, const DecodedKernel*, std::less<>> programs_;
    bool kernels_files_ = false;
};

/// That part of the allocation. Throws Error if it has no such part.
std::span<std::byte> checked_part(const Allocation& allocation, std::size_t offset, std::size_t size);

}  // namespace wf::sim
