#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "ptx/module.hpp"

namespace wf::sim {

struct DecodedKernel;
struct VectorKernels;

/// PTX that has been parsed, with its kernels as they run unobserved. Any thread may use it.
class LoadedCode {
  public:
    /// Throws SceneError.
    explicit LoadedCode(std::string_view text);

    /// Decodes it the first time. `addresses` are those of the module's variables. Throws SceneError.
    const DecodedKernel& kernel(const ptx::Function& entry, const std::vector<std::uint64_t>& addresses,
                                const VectorKernels& kernels);

    ptx::Module module;

  private:
    std::mutex decoding_;
    std::map<const ptx::Function*, std::map<std::vector<std::uint64_t>, std::shared_ptr<const DecodedKernel>>> kernels_;
};

/// Lets several simulators parse the same PTX, decode it and generate its code only once. Any thread may use it.
class CodeCache {
  public:
    /// Throws SceneError.
    std::shared_ptr<LoadedCode> load(std::string_view text);

  private:
    std::mutex adding_;
    std::map<std::string, std::shared_ptr<LoadedCode>, std::less<>> loaded_;
};

}  // namespace wf::sim
