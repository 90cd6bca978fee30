#include "inspect/probes/access_costs.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace wf::inspect {
namespace {

constexpr std::uint32_t sector_bytes = 32;
constexpr std::uint32_t bank_bytes = 4;
constexpr std::uint32_t bank_count = 32;

/// The different values among up to 32, which usually come in order.
class Distinct {
  public:
    void add(std::uint64_t value) {
        if (count_ != 0 && value <= highest_ &&
            (value == values_[count_ - 1] || std::ranges::count(values(), value) != 0))
            return;
        values_[count_++] = value;
        highest_ = std::max(highest_, value);
    }
    std::span<const std::uint64_t> values() const { return {values_.data(), count_}; }

  private:
    PerLane<std::uint64_t> values_;
    std::size_t count_ = 0;
    std::uint64_t highest_ = 0;
};

/// Lanes that want one word share a pass. The hardware serves 8-byte accesses by half warps and 16-byte ones by
/// quarters, and only lanes of one such group can conflict.
std::uint32_t passes_of(const PerLane<std::size_t>& addresses, std::uint32_t size, LaneMask lanes) {
    const std::uint32_t group = warp_size / std::max(1U, size / bank_bytes);
    std::uint32_t worst = 1;
    for (std::uint32_t first = 0; first < warp_size; first += group) {
        Distinct words;
        for_each_lane(lanes & first_lanes(group) << first, [&](int lane) { words.add(addresses[lane] / bank_bytes); });
        std::array<std::uint32_t, bank_count> wanted{};
        for (const std::uint64_t word : words.values()) worst = std::max(worst, ++wanted[word % bank_count]);
    }
    return worst;
}

}  // namespace

void AccessCosts::begin(const ptx::Instruction& instruction, const sim::BatchAccess& access) {
    instruction_ = &instruction;
    access_ = &access;
    latest_.lanes = 0;
}

std::uint32_t AccessCosts::units(std::uint32_t first, LaneMask lanes, bool shared) {
    const auto work_out = [&] { return shared ? passes(first, lanes) : sectors(first, lanes); };
    if (!access_->regions.uniform() || first % warp_size != 0) return work_out();
    const std::uint32_t* const words = access_->words.warp(first / warp_size);
    const auto start =
        static_cast<std::uint32_t>(access_->offset(first)) % (shared ? bank_count * bank_bytes : sector_bytes);
    std::uint32_t differences = (lanes ^ latest_.lanes) | (start ^ latest_.start);
    for (int lane = 0; lane < warp_size; ++lane) differences |= (words[lane] - words[0]) ^ latest_.steps[lane];
    if (differences == 0) return latest_.units;
    PerLane<std::uint32_t> steps;
    for (int lane = 0; lane < warp_size; ++lane) steps[lane] = words[lane] - words[0];
    latest_ = {lanes, start, steps, work_out()};
    return latest_.units;
}

std::array<std::uint8_t, sim::max_batch_warps> AccessCosts::whole_warps_sectors() const {
    std::uint32_t whole = 0;
    for (std::uint32_t warp = 0; warp < sim::max_batch_warps; ++warp)
        whole |= access_->good.masks[warp] == sim::all_lanes ? 1U << warp : 0;
    std::array<std::uint8_t, sim::max_batch_warps> counts{};
    kernels_->count_distinct(access_->words, static_cast<std::uint32_t>(access_->base), std::countr_zero(sector_bytes),
                             whole, counts);
    return counts;
}

/// An aligned access never straddles two sectors.
std::uint32_t AccessCosts::sectors(std::uint32_t first, LaneMask lanes) {
    const sim::BatchAccess access = *access_;
    const auto sector_of = [](std::int64_t offset) { return static_cast<std::uint64_t>(offset) / sector_bytes; };
    const std::uint64_t lowest = sector_of(access.lowest);
    if (access.regions.uniform() && sector_of(access.highest) - lowest < seen_at_.size()) {
        if (++counts_ == 0) std::tie(seen_at_, counts_) = std::pair(decltype(seen_at_){}, 1);
        const std::uint32_t now = counts_;
        std::uint32_t count = 0;
        for (const std::uint32_t lane : sim::SetBits{lanes})
            count += std::exchange(seen_at_[sector_of(access.offset(first + lane)) - lowest], now) != now ? 1 : 0;
        return count;
    }
    Distinct distinct;
    for (const std::uint32_t lane : sim::SetBits{lanes})
        distinct.add(std::uint64_t{access.regions[first + lane]} << 40 | sector_of(access.offset(first + lane)));
    return static_cast<std::uint32_t>(distinct.values().size());
}

std::uint32_t AccessCosts::passes(std::uint32_t first, LaneMask lanes) const {
    PerLane<std::size_t> addresses{};
    std::size_t differing_bits = 0;
    const int lowest = std::countr_zero(lanes);
    for (const std::uint32_t lane : sim::SetBits{lanes}) {
        addresses[lane] = regions_[access_->regions[first + lane]].shared_offset +
                          static_cast<std::size_t>(access_->offset(first + lane));
        differing_bits |= addresses[lane] ^ addresses[lowest];
    }
    for (const std::uint32_t width : {16U, 8U}) {
        const auto place = static_cast<std::uint32_t>(addresses[lowest] % width);
        if (differing_bits % width != 0 || !merged_->fills(*instruction_, width, place)) continue;
        // The wide access is counted once, at its first part.
        return place == 0 ? passes_of(addresses, width, lanes) : 1;
    }
    return passes_of(addresses, access_->size, lanes);
}

}  // namespace wf::inspect
