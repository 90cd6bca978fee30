#include "core/pages.hpp"

#include <sys/mman.h>

#include <memory>

namespace wf {

void prefer_huge_pages(void* start, std::size_t bytes) {
    constexpr std::size_t huge_page = 2 << 20;
    if (std::align(huge_page, huge_page, start, bytes) != nullptr)
        madvise(start, bytes - bytes % huge_page, MADV_HUGEPAGE);
}

}  // namespace wf
