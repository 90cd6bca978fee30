#pragma once

#include <memory>

#include "sim/generate/circuit.hpp"
#include "sim/observer.hpp"

namespace wf::sim {

/// `AVX-512` or `AVX2`. Null if no code is generated for this processor.
const char* generated_instruction_set();

/// A circuit as a loop over the vectors that have an active lane.
class MachineCode {
  public:
    /// Takes the words of each input's row and of each result's, and a mask for each of a batch's 32 warps.
    using Function = void (*)(const Word* const* inputs, Word* const* results, const LaneMask* active);

    explicit MachineCode(const Circuit& circuit);
    ~MachineCode();

    /// Null if the system allows no new code.
    Function function() const { return function_; }

  private:
    class Assembler;

    std::unique_ptr<Assembler> assembler_;
    Function function_ = nullptr;
};

}  // namespace wf::sim
