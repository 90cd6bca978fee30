#include "ptx/guard/sites.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "launch/grid.hpp"

namespace wf::ptx::guard {
namespace {

using Index = std::numeric_limits<std::int32_t>;
constexpr std::int64_t largest_unsigned = std::numeric_limits<std::uint32_t>::max();

std::int64_t divide_down(std::int64_t value, std::int64_t step) { return value / step - (value % step < 0 ? 1 : 0); }

std::string deed(const GuardedAccess& access) {
    constexpr std::array verbs{"reads", "writes", "updates"};
    return fmt::format("It {} {} byte{}", verbs.at(static_cast<std::size_t>(access.kind)), access.width,
                       access.width == 1 ? "" : "s");
}

Fault misaligned(const GuardedAccess& access, const std::string& place) {
    return {.kind = Fault::Kind::misaligned,
            .line = access.line,
            .message = fmt::format("{} at {}, which is not a multiple of {}.", deed(access), place, access.width)};
}

/// The evidence is the address, as far as it fits.
Fault explain_untraced(const Site& site, std::int32_t address) {
    const GuardedAccess& access = site.accesses.front();
    if (address % access.width != 0) return misaligned(access, "an address");
    const Space space = site.target.space;
    const std::string place = space == Space::shared           ? "outside the block's shared memory"
                              : space == Space::local          ? "outside the thread's own arrays"
                              : address >= 0 && address < 4096 ? "through a null pointer"
                                                               : "outside every buffer and array";
    return {.line = access.line, .message = fmt::format("{} {}.", deed(access), place)};
}

Pointee pointee_of(const CheckedMemory& target, const LaunchShape& shape, std::span<const Pointee> arguments) {
    if (target.kind == CheckedMemory::Kind::argument) return arguments[target.argument];
    return {target.name, target.kind == CheckedMemory::Kind::dynamic_shared ? shape.shared_bytes : target.size};
}

Fault explain_access(const Site& site, std::uint32_t evidence, const Pointee& pointee) {
    const Reach& reach = site.reach;
    const std::int64_t number = reach.is_signed ? std::int64_t{static_cast<std::int32_t>(evidence)} : evidence;
    const std::int64_t place = reach.scale > 0 ? number * reach.scale : number - reach.first;
    const std::string what = site.target.space == Space::local ? "the thread's local memory" : "`" + pointee.name + "`";
    for (const GuardedAccess& access : site.accesses) {
        const std::int64_t at = place + access.offset;
        const bool clamped = reach.scale == 0 && (number == Index::min() || number >= Index::max() - 15);
        if (!clamped && at >= 0 && at + access.width <= static_cast<std::int64_t>(pointee.size)) continue;
        if (pointee.name.empty()) return {.line = access.line, .message = deed(access) + " through a null pointer."};
        return {
            .line = access.line,
            .message = fmt::format("{} {} {}, which has {} bytes.", deed(access),
                                   clamped ? "far outside" : fmt::format("at offset {} of", at), what, pointee.size)};
    }
    const GuardedAccess& access = site.accesses.front();
    return misaligned(access, fmt::format("offset {} of {}", place + access.offset, what));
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
                      : explain_access(site, evidence, pointee_of(site.target, shape, arguments));
    fault.count = slot.count;
    fault.block = index_in(shape.grid, (first >> 32) / shape.block.count());
    fault.thread = index_in(shape.block, (first >> 32) % shape.block.count());
    return fault;
}

}  // namespace wf::ptx::guard
