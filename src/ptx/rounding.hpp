#pragma once

#include <cstdint>

#include "ptx/layer.hpp"

namespace wf::ptx {

/// Runs a module with other rounding errors. A `float` or `double` operation whose result is not exact is moved by a
/// few units in its last place, up or down as the seed decides. What changes then is what rounding alone can change.
class OtherRounding final : public Layer {
  public:
    OtherRounding(Executor& below, std::uint32_t seed) : Layer(below), seed_(seed) {}

    std::unique_ptr<wf::Module> load(std::string_view ptx) override;

  private:
    std::uint32_t seed_;
};

}  // namespace wf::ptx
