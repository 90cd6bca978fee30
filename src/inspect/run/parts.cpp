#include "inspect/run/parts.hpp"

#include <algorithm>

#include "core/geometry.hpp"
#include "core/parallel.hpp"

namespace wf::inspect {

void for_each_part(std::size_t count, const std::function<void(std::size_t, std::size_t)>& work) {
    constexpr std::size_t part_size = 1 << 17;
    const auto parts = static_cast<int>(divide_up(count, part_size));
    const auto one_part = [&](int part) { work(part * part_size, std::min(count, (part + 1) * part_size)); };
    run_side_by_side(parts, one_part);
}

bool any_has_bits(std::span<const std::uint32_t> words, std::uint32_t bits) {
    return count_parts(words, [bits](std::uint32_t word) { return (word & bits) == bits; }) > 0;
}

}  // namespace wf::inspect
