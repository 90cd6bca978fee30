#include "sim/run/access.hpp"

#include <fmt/format.h>

#include <cstring>

#include "sim/run/machine.hpp"

namespace wf::sim {
namespace {

std::size_t region_size(const Machine& machine, const Frame& frame, std::uint32_t region) {
    return region == MemoryMap::stack_region ? frame.stack_end() : machine.job.memory.regions()[region].size;
}

bool is_inside(const Machine& machine, const Frame& frame, Place place, std::size_t size) {
    return place.region != Access::no_region && place.offset >= 0 &&
           place.offset + size <= region_size(machine, frame, place.region);
}

std::string describe_access(const Machine& machine, const Op& op, std::uint64_t at, Verdict verdict,
                            Access::Kind kind) {
    constexpr std::array verbs{"reads", "writes", "updates"};
    const std::string action = fmt::format("It {} {} byte{}", verbs.at(static_cast<std::size_t>(kind)), op.access_size,
                                           op.access_size == 1 ? "" : "s");
    const Place place = machine.job.memory.locate(at);
    if (place.region == Access::no_region) {
        return address::zone_of(at) == address::null_zone
                   ? fmt::format("{} through a null or unset pointer.", action)
                   : fmt::format("{} at address {:#x}, which is in no buffer.", action, at);
    }
    const Region& region = machine.job.memory.regions()[place.region];
    const bool named = region.buffer != nullptr || region.variable != nullptr;
    const std::string where = fmt::format("{} at offset {} of {}", action, place.offset,
                                          named ? fmt::format("`{}`", region.name) : "its " + region.name);
    if (verdict == Verdict::misaligned) return fmt::format("{}, which is not a multiple of {}.", where, op.access_size);
    if (verdict == Verdict::private_atomic)
        return fmt::format("{}, and atomics work only on global and shared memory.", where);
    if (verdict == Verdict::read_only) return fmt::format("{}, which is read-only.", where);
    return fmt::format("{}, which has {} bytes.", where, region_size(machine, machine.scheduler.frame(), place.region));
}

std::byte* stack_byte(Row& row, std::uint32_t lane, std::size_t offset) {
    return reinterpret_cast<std::byte*>(row.words + (lane & row.spread)) + offset % sizeof(Word);
}

}  // namespace

Verdict judge(const Machine& machine, const Frame& frame, Place place, std::uint32_t size, Access::Kind kind) {
    if (!is_inside(machine, frame, place, size)) return Verdict::outside;
    if ((place.offset & (size - 1)) != 0) return Verdict::misaligned;
    const ptx::Space space = machine.job.memory.regions()[place.region].space;
    if (space == ptx::Space::local && kind == Access::Kind::atomic) return Verdict::private_atomic;
    const bool read_only = space == ptx::Space::constant || space == ptx::Space::param;
    return read_only && kind != Access::Kind::load ? Verdict::read_only : Verdict::fine;
}

Reach reach_of(Machine& machine, const Op& op, Access::Kind kind) {
    const Row& low = machine.row(op.in[0]);
    const Row& high = machine.row(op.in[1]);
    const LaneSet& active = machine.scheduler.active();
    const Survey survey =
        low.uniform() && high.uniform() ? Survey{true, low[0], low[0], 0} : machine.kernels.survey(low, high, active);
    if (!survey.same_high_word || (survey.differing_bits & (op.access_size - 1)) != 0) return {};
    const Frame& frame = machine.scheduler.frame();
    const Place first =
        machine.job.memory.locate((std::uint64_t{high[active.first()]} << 32 | survey.lowest) + op.immediate);
    const Word length = survey.highest - survey.lowest;
    const bool fine = judge(machine, frame, first, op.access_size, kind) == Verdict::fine &&
                      is_inside(machine, frame, first, std::size_t{length} + op.access_size);
    return {fine, first, survey.lowest, length};
}

Place checked_place(Machine& machine, const Op& op, std::uint32_t lane, Access::Kind kind) {
    constexpr std::uint64_t lane_work = 16;
    machine.watchdog.charge(lane_work);
    const std::uint64_t at = machine.input_64(op, 0, lane) + op.immediate;
    const Place place = machine.job.memory.locate(at);
    const Frame& frame = machine.scheduler.frame();
    const Verdict verdict = judge(machine, frame, place, op.access_size, kind);
    if (verdict == Verdict::fine) return place;
    machine.watchdog.charge(lane_work);
    machine.report({verdict == Verdict::misaligned ? Fault::Kind::misaligned : Fault::Kind::out_of_bounds,
                    machine.user_line(op, frame), std::uint64_t{place.region} << 8 | static_cast<std::uint8_t>(kind)},
                   lane, 1, [&] { return describe_access(machine, op, at, verdict, kind); });
    return {};
}

std::byte* host_address(Machine& machine, Place place, std::uint32_t lane) {
    const MemoryMap& memory = machine.job.memory;
    if (std::byte* const bytes = memory.bytes(place.region)) return bytes + place.offset;
    return &machine.shared[machine.shared_starts[lane] + memory.regions()[place.region].shared_offset + place.offset];
}

void read_place(Machine& machine, Place place, std::uint32_t lane, std::span<std::byte> bytes) {
    if (place.region != MemoryMap::stack_region) {
        std::memcpy(bytes.data(), host_address(machine, place, lane), bytes.size());
        return;
    }
    for (std::size_t offset = place.offset; std::byte& byte : bytes) {
        byte = *stack_byte(machine.stack[offset / sizeof(Word)], lane, offset);
        ++offset;
    }
}

void write_place(Machine& machine, Place place, std::uint32_t lane, std::span<const std::byte> bytes) {
    if (place.region != MemoryMap::stack_region) {
        std::memcpy(host_address(machine, place, lane), bytes.data(), bytes.size());
        return;
    }
    for (std::size_t offset = place.offset; const std::byte byte : bytes) {
        Row& row = machine.stack[offset / sizeof(Word)];
        row.spread_out(machine.lanes);
        *stack_byte(row, lane, offset++) = byte;
    }
}

bool peek(Machine& machine, const Frame& frame, std::uint32_t lane, std::uint64_t at, std::span<std::byte> bytes) {
    const Place place = machine.job.memory.locate(at);
    if (!is_inside(machine, frame, place, bytes.size())) return false;
    if (machine.block_of(lane) - machine.batch.first_block >= machine.batch.blocks) return false;
    if (!bytes.empty()) read_place(machine, place, lane, bytes);
    return true;
}

}  // namespace wf::sim
