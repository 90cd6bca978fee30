#include "sim/run/tracking.hpp"

#include <atomic>

namespace wf::sim {
namespace {

/// Widens the worker's ranges, and returns the marks that the bytes get.
std::uint8_t note_range(Interpreter& interpreter, const Op& op, Place first, std::size_t length, Access::Kind kind) {
    const auto begin = static_cast<std::size_t>(first.offset);
    const ByteRange range{begin, begin + length + op.access_size};
    Outcome::Touched& touched = interpreter.outcome.touched(first.region);
    if (kind != Access::Kind::store) touched.loaded.add(range);
    if (kind != Access::Kind::load) touched.stored.add(range);
    const bool plain = kind != Access::Kind::atomic && static_cast<Ordering>(op.mode.variant) == Ordering::weak;
    if (kind != Access::Kind::load) return plain ? Usage::written | Usage::plainly_stored : Usage::written;
    return plain && interpreter.job.memory.usage(first.region)->marks_loads ? Usage::plainly_loaded : 0;
}

/// Workers that mark one byte at once are running threads that race, or that all give it the same mark.
template <typename Bits>
void mark_as(std::uint8_t* marks, std::uint8_t mark) {
    const auto repeated = static_cast<Bits>(0x0101010101010101U * mark);
    const std::atomic_ref cell(*reinterpret_cast<Bits*>(marks));
    if (const Bits old = cell.load(std::memory_order_relaxed); (old & repeated) != repeated)
        cell.store(old | repeated, std::memory_order_relaxed);
}

void mark_bytes(std::uint8_t* marks, std::size_t size, std::uint8_t mark) {
    if (size == 4) return mark_as<std::uint32_t>(marks, mark);
    if (size == 1) return mark_as<std::uint8_t>(marks, mark);
    if (size == 2) return mark_as<std::uint16_t>(marks, mark);
    for (std::size_t at = 0; at < size; at += sizeof(std::uint64_t)) mark_as<std::uint64_t>(marks + at, mark);
}

}  // namespace

void track_lane(Interpreter& interpreter, const Op& op, Place place, Access::Kind kind) {
    if (const std::uint8_t mark = note_range(interpreter, op, place, 0, kind))
        mark_bytes(&interpreter.job.memory.usage(place.region)->marks[place.offset], op.access_size, mark);
}

void track_lanes(Interpreter& interpreter, const Op& op, const CommonRegion& reach, Access::Kind kind) {
    const std::uint8_t mark = note_range(interpreter, op, reach.first, reach.length, kind);
    if (mark == 0) return;
    std::uint8_t* const first = &interpreter.job.memory.usage(reach.first.region)->marks[reach.first.offset];
    if (reach.length == 0) return mark_bytes(first, op.access_size, mark);
    const Row low = interpreter.row(op.in[0]);
    interpreter.scheduler.active().for_each(
        [first, low, mark, lowest = reach.lowest, size = op.access_size](std::uint32_t lane) {
            mark_bytes(first + (low[lane] - lowest), size, mark);
        });
}

}  // namespace wf::sim
