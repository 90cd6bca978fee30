#include "core/pages.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>

namespace wf {
namespace {

TEST(Pages, AreZeroAndAlignedAndKeepTheirBytesWhenTaken) {
    for (const std::size_t size : {std::size_t{1}, huge_page_bytes - 1, huge_page_bytes, 3 * huge_page_bytes + 5}) {
        for (const Pages pages : {Pages::small, Pages::huge}) {
            const std::shared_ptr<std::byte> memory = allocate_zeros(size, pages);
            ASSERT_NE(memory, nullptr);
            EXPECT_EQ(reinterpret_cast<std::uintptr_t>(memory.get()) % 64, 0);
            const std::span bytes(memory.get(), size);
            bytes.front() = std::byte{7};
            take_pages(std::array{bytes});
            EXPECT_EQ(bytes.front(), std::byte{7});
            EXPECT_TRUE(std::ranges::all_of(bytes.subspan(1), [](std::byte byte) { return byte == std::byte{0}; }));
        }
    }
}

TEST(Pages, MoreThanThereIsRoomForIsNull) { EXPECT_EQ(allocate_zeros(std::size_t{1} << 60, Pages::huge), nullptr); }

}  // namespace
}  // namespace wf
