#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "gpu/stream.hpp"
#include "launch/executor.hpp"

namespace wf::gpu {

/// A variable's place on the card.
struct VariableRange {
    std::uint64_t address = 0;
    std::uint64_t size = 0;

    auto operator<=>(const VariableRange&) const = default;
};

/// PTX, assembled for the card and loaded onto it.
class LoadedCode {
  public:
    /// Throws SceneError.
    LoadedCode(const Device& device, std::string_view ptx, int max_registers = 0);

    // These throw Error if there is no such name.
    CUfunction kernel(const std::string& name) const;
    VariableRange variable(const std::string& name) const;
    /// The largest block that the kernel's registers and launch bounds allow.
    int max_threads(const std::string& name) const;

  private:
    const Device* device_;
    ModuleHandle module_;
};

/// Gives every thread of later launches at least that much stack.
void reserve_stack(const Device& device, std::size_t bytes);

/// Throws a SceneError that names the limit, if this kernel needs more of the card than a block may have.
void check_resources(const Device& device, CUfunction kernel, const LaunchShape& shape);

}  // namespace wf::gpu
