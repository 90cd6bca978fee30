#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "runtime/allocations.hpp"
#include "runtime/recorder.hpp"
#include "sim/module.hpp"

namespace wf::runtime {

/// The device code of one source file, as its object registers it when the program starts.
struct Unit {
    struct ManagedVariable {
        std::string symbol;
        void** hosts_pointer = nullptr;
    };

    const void* fat_binary = nullptr;
    bool relocatable = false;  ///< It was compiled with `-rdc`, and is linked with all others that were.
    std::vector<ManagedVariable> managed;
};

/// One unit, or all the relocatable ones, in the simulator.
struct LoadedCode {
    std::uint32_t id = 0;
    std::unique_ptr<sim::SimulatedModule> module;
    bool has_managed = false;
};

/// A kernel or a variable.
struct Symbol {
    const Unit* unit = nullptr;
    std::string name;
    std::uint32_t shared_limit = usual_shared_limit;
};

/// A program's device code, which is loaded when it is first used.
class DeviceCode {
  public:
    DeviceCode(sim::SimulatorState& simulator, Allocations& memory, Recorder& recorder)
        : simulator_(simulator), memory_(memory), recorder_(recorder) {}

    Unit& add_unit(const void* wrapper, bool relocatable);
    /// By the addresses of their stand-ins in the host's code.
    std::map<const void*, Symbol> kernels;
    std::map<const void*, Symbol> variables;

    // These throw a Refusal.
    LoadedCode& load(const Unit& unit);
    Symbol& kernel(const void* stand_in);
    Allocation& variable(const void* stand_in);

    /// Its variables get their first values again at the next use, but for the managed ones.
    void unload();

  private:
    sim::SimulatorState& simulator_;
    Allocations& memory_;
    Recorder& recorder_;
    std::deque<Unit> units_;
    std::map<const Unit*, LoadedCode> loaded_;  ///< Null stands for the relocatable ones.
    std::uint32_t loads_ = 0;
};

}  // namespace wf::runtime
