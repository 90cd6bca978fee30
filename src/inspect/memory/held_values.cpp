#include "inspect/memory/held_values.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace wf::inspect {

CellOrigin BlockValues::origin_of(Cell cell, std::size_t element_bytes, std::size_t phases) const {
    CellOrigin origin;
    std::vector<bool> settled(element_bytes);
    bool stored = false;
    for (const CellWrite& write : writes | std::views::reverse) {
        if (write.cell != cell || write.phase >= phases) continue;
        if (origin.last == nullptr && write.kind != CellWrite::Kind::kept) origin.last = &write;
        stored = stored || write.kind == CellWrite::Kind::store;
        bool lasts = false;
        for (std::size_t byte = write.first; byte < write.first + write.size; ++byte) {
            lasts = lasts || !settled[byte];
            settled[byte] = true;
        }
        if (lasts) origin.values.push_back(write.value);
    }
    origin.only_updated = origin.last != nullptr && !stored;
    return origin;
}

HeldValues::HeldValues(BlockValues& values, std::span<const sim::Region> regions, std::vector<MappedRegion> mapped)
    : values_(values),
      regions_(regions),
      mapped_(std::move(mapped)),
      shared_(regions.size()),
      written_(regions.size()) {}

void HeldValues::clear() {
    for (std::size_t region = 0; region < regions_.size(); ++region)
        if (regions_[region].space == ptx::Space::shared) shared_[region].assign(regions_[region].size, 0);
    written_.assign(written_.size(), false);
    pages_.clear();
}

ValueId* HeldValues::find(Bytes bytes, bool make) {
    if (std::vector<ValueId>& shared = shared_[bytes.region]; !shared.empty()) return &shared[bytes.offset];
    if (!make && !written_[bytes.region]) return nullptr;
    written_[bytes.region] = true;
    // Each thread has a stack of its own.
    const bool is_stack = regions_[bytes.region].space == ptx::Space::local;
    const std::uint64_t owner = is_stack ? regions_.size() + bytes.thread : bytes.region;
    const std::uint64_t key = owner << 32 | static_cast<std::uint64_t>(bytes.offset) / page_bytes;
    const auto page = make ? pages_.try_emplace(key).first : pages_.find(key);
    return page == pages_.end() ? nullptr : &page->second[bytes.offset % page_bytes];
}

ValueId HeldValues::joined(const ValueId* held, std::uint32_t size) {
    ValueId all = held[0];
    for (std::uint32_t byte = 1; byte < size; ++byte) {
        if (held[byte] == held[byte - 1]) continue;
        const ValueId mark = (all | held[byte]) & ValueGraph::stored_bit;
        all = values_.graph.join(all & ~ValueGraph::stored_bit, held[byte] & ~ValueGraph::stored_bit) | mark;
    }
    return all;
}

ValueId HeldValues::load(Bytes from, std::uint32_t phase) {
    const ValueId* const held = find(from, false);
    const MappedRegion& region = mapped_[from.region];
    if (region.array == nullptr) return held == nullptr ? 0 : joined(held, from.size) & ~ValueGraph::stored_bit;
    ValueId value = 0;
    region.for_each_part(from.offset, from.size, [&](ElementPart part) {
        const ValueId there = held == nullptr ? 0 : joined(held + part.skipped, part.size);
        value = values_.graph.join(value, values_.graph.read({region.index, part.element}, phase, there));
    });
    return value;
}

void HeldValues::store(Bytes to, CellWrite write) {
    ValueId* const held = find(to, true);
    const auto put = [&](std::uint32_t skipped, std::uint32_t size) {
        const ValueId before = write.kind == CellWrite::Kind::store ? 0 : joined(held + skipped, size);
        write.value = values_.graph.join(before & ~ValueGraph::stored_bit, write.own);
        // What was only kept or updated still holds something of what the launch found there.
        const ValueId mark =
            write.kind == CellWrite::Kind::store ? ValueGraph::stored_bit : before & ValueGraph::stored_bit;
        std::fill_n(held + skipped, size, write.value | mark);
    };
    const MappedRegion& region = mapped_[to.region];
    if (region.array == nullptr) return put(0, to.size);
    region.for_each_part(to.offset, to.size, [&](ElementPart part) {
        put(part.skipped, part.size);
        write.cell = {region.index, part.element};
        write.first = part.first;
        write.size = static_cast<std::uint8_t>(part.size);
        values_.writes.push_back(write);
    });
}

}  // namespace wf::inspect
