#include "ptx/guard/sites.hpp"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "launch/grid.hpp"

namespace wf::ptx::guard {
namespace {

using Index = std::numeric_limits<std::int32_t>;
constexpr std::int64_t largest_unsigned = std::numeric_limits<std::uint32_t>::max();

std::int64_t divide_down(std::int64_t value, std::int64_t step) { return value / step - (value % step < 0 ? 1 : 0); }

Fault access_fault(const GuardedAccess& access, BadAccess::Problem problem, Memory memory,
                   std::optional<std::int64_t> offset = {}) {
    return fault_of({problem, access.kind, access.width, std::move(memory), offset}, access.line);
}

/// The evidence is the address, as far as it fits.
Fault explain_untraced(const Site& site, std::int32_t address) {
    using enum Memory::Kind;
    const GuardedAccess& access = site.accesses.front();
    if (address % access.width != 0) return access_fault(access, BadAccess::Problem::misaligned, {});
    const Space space = site.target.space;
    return access_fault(access, BadAccess::Problem::outside,
                        {space == Space::shared           ? shared
                         : space == Space::local          ? local
                         : address >= 0 && address < 4096 ? null
                                                          : nowhere});
}

Memory checked_memory(const CheckedMemory& target, const LaunchShape& shape, std::span<const Pointee> arguments) {
    using enum Memory::Kind;
    if (target.kind == CheckedMemory::Kind::argument) {
        const Pointee& pointee = arguments[target.argument];
        return {.kind = pointee.name.empty() ? null : buffer, .name = pointee.name, .bytes = pointee.size};
    }
    if (target.space == Space::local) return {.kind = local, .bytes = target.size};
    if (target.kind == CheckedMemory::Kind::dynamic_shared)
        return {dynamic_shared, source_name(target.symbol), target.symbol, shape.shared_bytes};
    return {target.space == Space::shared     ? shared
            : target.space == Space::constant ? constant
                                              : device,
            source_name(target.symbol), target.symbol, target.size};
}

Fault explain_access(const Site& site, std::uint32_t evidence, const Memory& memory) {
    const Reach& reach = site.reach;
    const std::int64_t number = reach.is_signed ? std::int64_t{static_cast<std::int32_t>(evidence)} : evidence;
    const std::int64_t place = reach.scale > 0 ? number * reach.scale : number - reach.first;
    const bool clamped = reach.scale == 0 && (number == Index::min() || number >= Index::max() - 15);
    for (const GuardedAccess& access : site.accesses) {
        const std::int64_t at = place + access.offset;
        if (!clamped && at >= 0 && at + access.width <= static_cast<std::int64_t>(memory.bytes)) continue;
        return access_fault(access, BadAccess::Problem::outside, memory, clamped ? std::nullopt : std::optional(at));
    }
    const GuardedAccess& access = site.accesses.front();
    return access_fault(access, BadAccess::Problem::misaligned, memory, place + access.offset);
}

}  // namespace

std::int64_t Reach::lowest() const {
    if (scale == 0) return -first;
    return std::max<std::int64_t>(-divide_down(first, scale), is_signed ? Index::min() : 0);
}

std::uint64_t Reach::places(std::size_t size) const {
    const std::int64_t room = static_cast<std::int64_t>(size) - end;
    if (scale == 0) return std::max<std::int64_t>(room - lowest() + 1, 0);
    const std::int64_t highest = std::min(divide_down(room, scale), is_signed ? Index::max() : largest_unsigned);
    return std::clamp<std::int64_t>(highest - lowest() + 1, 0, largest_unsigned);
}

Fault explain(const Site& site, const FaultSlot& slot, const LaunchShape& shape, std::span<const Pointee> arguments) {
    const std::uint64_t first = ~slot.inverted_first;
    const auto evidence = static_cast<std::uint32_t>(first);
    Fault fault = site.accesses.empty() ? site.fault
                  : site.target.kind == CheckedMemory::Kind::anything
                      ? explain_untraced(site, static_cast<std::int32_t>(evidence))
                      : explain_access(site, evidence, checked_memory(site.target, shape, arguments));
    fault.count = slot.count;
    fault.block = index_in(shape.grid, (first >> 32) / shape.block.count());
    fault.thread = index_in(shape.block, (first >> 32) % shape.block.count());
    return fault;
}

}  // namespace wf::ptx::guard
