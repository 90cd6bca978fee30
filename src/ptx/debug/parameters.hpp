#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "launch/element_type.hpp"
#include "ptx/debug/dwarf.hpp"

namespace wf::ptx {

struct Parameter {
    std::string name;
    bool is_pointer = false;
    ElementType type;  ///< For a pointer, of what it points to. Of `void`, it has no bytes.
};

/// Those of the function with that PTX name. Empty if the debug information lacks it.
std::vector<Parameter> parameters_of(const dwarf::Entries& entries, std::string_view symbol);

}  // namespace wf::ptx
