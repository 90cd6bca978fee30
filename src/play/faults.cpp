#include "play/faults.hpp"

#include <optional>

#include "launch/sequence.hpp"

namespace wf::play {
namespace {

std::optional<Array> array_of(const Memory& memory, const Player& player) {
    if (!memory.symbol.empty() || memory.kind == Memory::Kind::dynamic_shared)
        return memory.kind == Memory::Kind::local ? std::nullopt
                                                  : declaration_of(memory, player.program()->declared_arrays());
    if (memory.kind != Memory::Kind::buffer) return std::nullopt;
    for (const scene::Launch& launch : player.plan().launches) {
        for (const scene::Binding& binding : launch.arguments) {
            const Array* array = binding.is_pointer() ? player.array_for(binding) : nullptr;
            if (array != nullptr && array->name == memory.name)
                return through_pointer(*array, array->name, binding.bytes);
        }
    }
    return std::nullopt;
}

}  // namespace

void name_elements(RunReport& report, const Player& player) {
    for (Fault& fault : report.faults) {
        if (!fault.access) continue;
        if (const std::optional<Array> array = array_of(fault.access->memory, player))
            fault.message = fault_of(*fault.access, fault.line, &*array).message;
    }
}

}  // namespace wf::play
