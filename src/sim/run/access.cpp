#include "sim/run/access.hpp"

#include <cstring>

#include "sim/run/interpreter.hpp"
#include "sim/run/tracking.hpp"

namespace wf::sim {
namespace {

std::size_t region_size(const Interpreter& interpreter, const CallFrame& frame, std::uint32_t region) {
    return region == MemoryMap::stack_region ? frame.stack_end() : interpreter.job.memory.regions()[region].size;
}

bool is_inside(const Interpreter& interpreter, const CallFrame& frame, Place place, std::size_t size) {
    return place.region != Access::no_region && place.offset >= 0 &&
           place.offset + size <= region_size(interpreter, frame, place.region);
}

BadAccess bad_access(const Interpreter& interpreter, const Op& op, std::uint64_t at, Verdict verdict,
                     Access::Kind kind) {
    using enum BadAccess::Problem;
    BadAccess access{.kind = kind, .bytes = op.access_size, .address = at};
    const Place place = interpreter.job.memory.locate(at);
    if (place.region == Access::no_region) {
        if (address::zone_of(at) == address::null_zone) access.memory.kind = Memory::Kind::null;
        return access;
    }
    access.problem = verdict == Verdict::misaligned       ? misaligned
                     : verdict == Verdict::private_atomic ? local_atomic
                     : verdict == Verdict::read_only      ? read_only
                                                          : outside;
    access.memory = memory_of(interpreter.job.memory.regions()[place.region]);
    access.offset = place.offset;
    return access;
}

std::byte* stack_byte(Row& row, std::uint32_t lane, std::size_t offset) {
    return reinterpret_cast<std::byte*>(row.words + (lane & row.spread)) + offset % sizeof(Word);
}

}  // namespace

Verdict judge(const Interpreter& interpreter, const CallFrame& frame, Place place, std::uint32_t size,
              Access::Kind kind) {
    if (!is_inside(interpreter, frame, place, size)) return Verdict::outside;
    if ((place.offset & (size - 1)) != 0) return Verdict::misaligned;
    const ptx::Space space = interpreter.job.memory.regions()[place.region].space;
    if (space == ptx::Space::local && kind == Access::Kind::atomic) return Verdict::private_atomic;
    const bool read_only = space == ptx::Space::constant || space == ptx::Space::param;
    return read_only && kind != Access::Kind::load ? Verdict::read_only : Verdict::fine;
}

CommonRegion common_region(Interpreter& interpreter, const Op& op, Access::Kind kind) {
    const Row& low = interpreter.row(op.in[0]);
    const Row& high = interpreter.row(op.in[1]);
    const LaneSet& active = interpreter.scheduler.active();
    KnownAddresses& known = interpreter.known_addresses[op.address_slot];
    if (!op.repeats_address) {
        known.summary = low.uniform() && high.uniform() ? AddressSummary{true, low[0], low[0], 0}
                                                        : interpreter.kernels.summary(low, high, active);
        known.has_offsets = false;
    }
    const AddressSummary& summary = known.summary;
    if (!summary.same_high_word || (summary.differing_bits & (op.access_size - 1)) != 0) return {};
    const CallFrame& frame = interpreter.scheduler.frame();
    const Place first =
        interpreter.job.memory.locate((std::uint64_t{high[active.first()]} << 32 | summary.lowest) + op.immediate);
    const Word length = summary.highest - summary.lowest;
    const bool fine = judge(interpreter, frame, first, op.access_size, kind) == Verdict::fine &&
                      is_inside(interpreter, frame, first, std::size_t{length} + op.access_size);
    return {fine, first, summary.lowest, length};
}

Place checked_place(Interpreter& interpreter, const Op& op, std::uint32_t lane, Access::Kind kind) {
    constexpr std::uint64_t lane_work = 16;
    interpreter.watchdog.charge(lane_work);
    const std::uint64_t at = interpreter.input_64(op, 0, lane) + op.immediate;
    const Place place = interpreter.job.memory.locate(at);
    const CallFrame& frame = interpreter.scheduler.frame();
    const Verdict verdict = judge(interpreter, frame, place, op.access_size, kind);
    if (verdict == Verdict::fine) {
        if (interpreter.job.memory.usage(place.region) != nullptr) track_lane(interpreter, op, place, kind);
        return place;
    }
    interpreter.watchdog.charge(lane_work);
    interpreter.report(
        {verdict == Verdict::misaligned ? Fault::Kind::misaligned : Fault::Kind::out_of_bounds,
         interpreter.user_line(op, frame), std::uint64_t{place.region} << 8 | static_cast<std::uint8_t>(kind)},
        lane, 1, [&] { return bad_access(interpreter, op, at, verdict, kind); });
    return {};
}

std::byte* host_address(Interpreter& interpreter, Place place, std::uint32_t lane) {
    const MemoryMap& memory = interpreter.job.memory;
    if (std::byte* const bytes = memory.bytes(place.region)) return bytes + place.offset;
    return &interpreter
                .shared[interpreter.shared_starts[lane] + memory.regions()[place.region].shared_offset + place.offset];
}

void read_place(Interpreter& interpreter, Place place, std::uint32_t lane, std::span<std::byte> bytes) {
    if (place.region != MemoryMap::stack_region) {
        std::memcpy(bytes.data(), host_address(interpreter, place, lane), bytes.size());
        return;
    }
    for (std::size_t offset = place.offset; std::byte& byte : bytes) {
        byte = *stack_byte(interpreter.stack[offset / sizeof(Word)], lane, offset);
        ++offset;
    }
}

void write_place(Interpreter& interpreter, Place place, std::uint32_t lane, std::span<const std::byte> bytes) {
    if (place.region != MemoryMap::stack_region) {
        std::memcpy(host_address(interpreter, place, lane), bytes.data(), bytes.size());
        return;
    }
    for (std::size_t offset = place.offset; const std::byte byte : bytes) {
        Row& row = interpreter.stack[offset / sizeof(Word)];
        row.spread_out(interpreter.lanes);
        *stack_byte(row, lane, offset++) = byte;
    }
}

bool peek(Interpreter& interpreter, const CallFrame& frame, std::uint32_t lane, std::uint64_t at,
          std::span<std::byte> bytes) {
    const Place place = interpreter.job.memory.locate(at);
    if (!is_inside(interpreter, frame, place, bytes.size())) return false;
    if (interpreter.block_of(lane) - interpreter.batch.first_block >= interpreter.batch.blocks) return false;
    if (!bytes.empty()) read_place(interpreter, place, lane, bytes);
    return true;
}

}  // namespace wf::sim
