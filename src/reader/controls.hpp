#pragma once

#include <functional>
#include <optional>

#include "reader/context.hpp"
#include "reader/cuda/device_code.hpp"

namespace wf::reader {

/// Finds what the source gives one field of a value.
using ValueSource = std::function<Expression(const Member& field)>;

/// Reads a value field by field from the host's `argument`, which may be empty.
ValueSource host_source(const Reading& reading, Tokens argument, const Type& type);

/// Adds a control for one field of a parameter or a variable, unless the scene has one of that name and value.
/// A guess at its value gets a note only if the kernel `uses_it`.
ControlSlot add_control(const Reading& reading, const Token& name, const Member& field, const Expression& given,
                        bool uses_it = true, std::optional<double> guess = {});

/// Makes controls of the `__constant__` variables that are kept, and fills those that the host would have.
void read_variables(const Reading& reading, const Items& kept);

}  // namespace wf::reader
