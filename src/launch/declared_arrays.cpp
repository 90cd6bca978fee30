#include "launch/declared_arrays.hpp"

namespace wf {

std::optional<Array> declaration_of(const Memory& memory, const DeclaredArrays& declared) {
    std::optional<Array> found;
    if (const auto own = declared.find(memory.symbol); own != declared.end()) found = own->second;
    if (memory.kind != Memory::Kind::dynamic_shared) return found;
    if (!found) {
        for (const auto& [symbol, array] : declared) {
            if (array.count() != 0) continue;
            if (found && *found != array) return std::nullopt;
            found = array;
        }
    }
    if (found && !found->shape.empty()) {
        found->shape[0] = 1;
        found->shape[0] = memory.bytes / found->bytes();
    }
    return found;
}

}  // namespace wf
