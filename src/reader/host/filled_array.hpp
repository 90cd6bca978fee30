#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "reader/context.hpp"

namespace wf::reader {

/// The elements that the host's own arithmetic has put into an array by the time that it reaches `use`, the place
/// where it copies or passes it. Empty if it writes none, or any in a way that cannot be worked out. A note says so of
/// `name`, which is what the kernel calls the array.
std::vector<std::byte> filled_array(const Reading& reading, Tokens use, const Type& element, const std::string& name);

/// The same for one struct that is passed or copied: the numbers of each of its fields, unknown for a field that the
/// host leaves unset. Empty if it cannot be worked out.
std::vector<Expression> filled_fields(const Reading& reading, Tokens use, const Type& type);

}  // namespace wf::reader
