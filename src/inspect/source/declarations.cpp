#include "inspect/source/declarations.hpp"

#include <fmt/format.h>

#include "ptx/debug/declared_arrays.hpp"

namespace wf::inspect {

Declarations::Declarations(const LaunchSequence& sequence)
    : sequence_(sequence), variables_(ptx::declared_arrays(ptx::parse(sequence.debug_code().ptx))) {}

std::optional<Array> Declarations::of(const TouchedMemory& touched) const {
    if (touched.array) return sequence_.seen_by(touched.launch, *touched.array);
    return declaration_of(touched.memory, variables_);
}

std::string Declarations::name_at(const TouchedMemory& touched, std::int64_t offset) const {
    if (const std::optional<Array> array = of(touched)) return wf::name_at(*array, offset);
    if (!touched.memory.name.empty()) return fmt::format("a place in '{}'", touched.memory.name);
    return touched.memory.is_shared() ? "a place in dynamic shared memory" : "a place in no array";
}

}  // namespace wf::inspect
