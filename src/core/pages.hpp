#pragma once

#include <cstddef>

namespace wf {

/// Call it before a large piece of memory is first touched. Taking it in small pages would keep every core waiting for
/// the system. It is only a hint.
void prefer_huge_pages(void* start, std::size_t bytes);

}  // namespace wf
