#include <atomic>
#include <cstring>
#include <utility>

#include "sim/run/access.hpp"
#include "sim/run/events.hpp"
#include "sim/run/interpreter.hpp"
#include "sim/run/tracking.hpp"

namespace wf::sim {
namespace {

constexpr std::size_t max_access_words = 4;

using Words = std::array<Word, max_access_words>;

std::span<std::byte> bytes_of(Words& words, const Op& op) {
    return std::as_writable_bytes(std::span(words)).first(op.access_size);
}

Word size_mask(const Op& op) { return op.access_size >= sizeof(Word) ? all_lanes : (1U << (8 * op.access_size)) - 1; }

bool has_uniform_address(Interpreter& interpreter, const Op& op) {
    return interpreter.row(op.in[0]).uniform() && interpreter.row(op.in[1]).uniform();
}

/// The active lanes' places in host memory: lane n's is `base + (offsets[n] - lowest)`.
struct HostPlaces {
    std::byte* base = nullptr;
    const Word* offsets = nullptr;
    Word lowest = 0;
    bool all_same = false;
    std::size_t size = 0;  ///< From `base`, to the end of the memory that holds them.

    std::byte* operator[](std::uint32_t lane) const { return base + (offsets[lane] - lowest); }
};

void add_warp(Word* __restrict sums, const Word* __restrict a, const Word* __restrict b) {
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < warp_lanes; ++lane) sums[lane] = a[lane] + b[lane];
}

HostPlaces host_places(Interpreter& interpreter, const Op& op, const CommonRegion& reach) {
    const Row& low = interpreter.row(op.in[0]);
    std::byte* const base = host_address(interpreter, reach.first, 0);
    const bool is_shared = interpreter.job.memory.bytes(reach.first.region) == nullptr;
    // Of a buffer, no more is read than lies between the lanes' words, since the host may have protected the rest.
    const std::size_t size =
        is_shared ? static_cast<std::size_t>(interpreter.shared.data() + interpreter.shared.size() - base)
                  : std::size_t{reach.length} + op.access_size;
    HostPlaces places{base, low.words, reach.lowest, reach.length == 0, size};
    if (interpreter.batch.blocks == 1 || !is_shared) return places;
    // Each of the batch's blocks has its own shared memory.
    KnownAddresses& known = interpreter.known_addresses[op.address_slot];
    if (!std::exchange(known.has_offsets, true)) {
        known.offsets.resize(interpreter.lanes);
        for (const std::uint32_t warp : SetBits{interpreter.scheduler.active().warps}) {
            const std::uint32_t first = warp * warp_lanes;
            add_warp(&known.offsets[first], low.warp(warp), &interpreter.shared_starts[first]);
        }
    }
    return {base, known.offsets.data(), reach.lowest, false, size};
}

/// Calls `visit` with the access's size as a constant, so that the copies compile to single moves.
template <typename Visit>
void with_size(const Op& op, Visit visit) {
    switch (op.access_size) {
    case 1: return visit(std::integral_constant<std::size_t, 1>{});
    case 2: return visit(std::integral_constant<std::size_t, 2>{});
    case 4: return visit(std::integral_constant<std::size_t, 4>{});
    case 8: return visit(std::integral_constant<std::size_t, 8>{});
    default: return visit(std::integral_constant<std::size_t, 16>{});
    }
}

template <typename Read>
void load_lanes(Interpreter& interpreter, const Op& op, Read read) {
    std::array<Word*, max_access_words> outputs{};
    for (std::size_t i = 0; i < op.outputs; ++i) outputs[i] = interpreter.lane_output(op, i);
    with_size(op, [&](auto size) {
        interpreter.scheduler.active().for_each([outputs, read, size](std::uint32_t lane) {
            Words words{};
            read(lane, words, size);
#pragma GCC unroll 4
            for (std::size_t i = 0; i * sizeof(Word) < size; ++i) outputs[i][lane] = words[i];
        });
    });
}

template <typename Write>
void store_lanes(Interpreter& interpreter, const Op& op, Write write) {
    std::array<Row, max_access_words> inputs;
    for (std::size_t i = 2; i < op.inputs; ++i) inputs[i - 2] = interpreter.row(op.in[i]);
    with_size(op, [&](auto size) {
        interpreter.scheduler.active().for_each([inputs, write, size](std::uint32_t lane) {
            Words words{};
#pragma GCC unroll 4
            for (std::size_t i = 0; i * sizeof(Word) < size; ++i) words[i] = inputs[i][lane];
            write(lane, words, size);
        });
    });
}

void load_from_host(Interpreter& interpreter, const Op& op, const HostPlaces& places) {
    if (places.all_same) {
        Words words{};
        with_size(op, [&](auto size) { std::memcpy(words.data(), places.base, size); });
        const bool stays_uniform = has_uniform_address(interpreter, op) && !interpreter.must_merge(op);
        for (std::size_t i = 0; i < op.outputs; ++i) {
            interpreter.set_output(op, i, words[i]);
            if (!stays_uniform) interpreter.row(op.out[i]).spread_out(interpreter.lanes);
        }
    } else if (op.access_size == sizeof(Word)) {
        interpreter.kernels.load_words(interpreter.lane_output(op, 0), places.base, places.offsets, places.lowest,
                                       places.size, interpreter.scheduler.active());
    } else if (op.access_size == sizeof(Words) && op.outputs == max_access_words) {
        std::array<Word*, max_access_words> outputs{};
        for (std::size_t i = 0; i < op.outputs; ++i) outputs[i] = interpreter.lane_output(op, i);
        interpreter.kernels.load_quads(outputs, places.base, places.offsets, places.lowest,
                                       interpreter.scheduler.active());
    } else {
        load_lanes(interpreter, op, [places](std::uint32_t lane, Words& words, auto size) {
            std::memcpy(words.data(), places[lane], size);
        });
    }
}

void store_to_host(Interpreter& interpreter, const Op& op, const HostPlaces& places) {
    const LaneSet& active = interpreter.scheduler.active();
    LaneStore store{.base = places.base, .offsets = places.offsets, .origin = places.lowest, .size = op.access_size};
    for (std::size_t i = 2; i < op.inputs; ++i) store.words.at(i - 2) = interpreter.row(op.in[i]);
    if (places.all_same) return store_first_lane(places.base, store.words, op.access_size, active);
    interpreter.kernels.store(store, active);
}

void load_from_stack(Interpreter& interpreter, const Op& op, const CommonRegion& reach) {
    const auto first = static_cast<std::size_t>(reach.first.offset);
    if (reach.length != 0) {
        const Row low = interpreter.row(op.in[0]);
        return load_lanes(interpreter, op, [&, mask = size_mask(op)](std::uint32_t lane, Words& words, auto size) {
            const std::size_t offset = first + (low[lane] - reach.lowest);
            for (std::size_t i = 0; i * sizeof(Word) < size; ++i) {
                words[i] = interpreter.stack[offset / sizeof(Word) + i][lane] >> (offset % sizeof(Word) * 8) & mask;
            }
        });
    }
    const bool merge = interpreter.must_merge(op);
    const BitMove move{.right = static_cast<int>(first % sizeof(Word) * 8), .taken = size_mask(op)};
    for (std::size_t i = 0; i < op.outputs; ++i) {
        Row& output = interpreter.row(op.out[i]);
        if (merge) output.spread_out(interpreter.lanes);
        interpreter.kernels.move_bits(output, interpreter.stack[first / sizeof(Word) + i], move,
                                      interpreter.scheduler.active(), merge);
    }
}

void store_to_stack(Interpreter& interpreter, const Op& op, const CommonRegion& reach) {
    const auto first = static_cast<std::size_t>(reach.first.offset);
    if (reach.length != 0) {
        const Row low = interpreter.row(op.in[0]);
        return store_lanes(interpreter, op, [&, mask = size_mask(op)](std::uint32_t lane, Words& words, auto size) {
            const std::size_t offset = first + (low[lane] - reach.lowest);
            const std::size_t shift = offset % sizeof(Word) * 8;
            for (std::size_t i = 0; i * sizeof(Word) < size; ++i) {
                Row& row = interpreter.stack[offset / sizeof(Word) + i];
                row.spread_out(interpreter.lanes);
                row.words[lane] = (row.words[lane] & ~(mask << shift)) | (words[i] & mask) << shift;
            }
        });
    }
    const bool merge = !interpreter.scheduler.converged();
    const int shift = static_cast<int>(first % sizeof(Word) * 8);
    const BitMove move{.left = shift, .taken = size_mask(op) << shift, .kept = ~(size_mask(op) << shift)};
    for (std::size_t i = 2; i < op.inputs; ++i) {
        Row& row = interpreter.stack[first / sizeof(Word) + i - 2];
        if (merge) row.spread_out(interpreter.lanes);
        interpreter.kernels.move_bits(row, interpreter.row(op.in[i]), move, interpreter.scheduler.active(), merge);
    }
}

CommonRegion begin_access(Interpreter& interpreter, const Op& op, Access::Kind kind) {
    const CommonRegion reach = common_region(interpreter, op, kind);
    if (interpreter.job.interest.accesses || interpreter.job.interest.local_accesses)
        tell_access(interpreter, op, kind, reach);
    track_access(interpreter, op, reach, kind);
    // Generated code cannot tell whether its lanes happen to load from one address, and must count the same work.
    const bool may_be_generated = kind == Access::Kind::load && reach.first.region != MemoryMap::stack_region;
    const bool varies = may_be_generated ? !has_uniform_address(interpreter, op) : reach.length != 0;
    interpreter.watchdog.charge(access_work(interpreter.scheduler.active(), 1, varies ? words_in(op.access_size) : 0));
    return reach;
}

}  // namespace

void store_first_lane(std::byte* to, std::span<const Row> rows, std::size_t size, const LaneSet& lanes) {
    for (std::size_t at = 0; at < size; at += sizeof(Word)) {
        const Word word = rows[at / sizeof(Word)][lanes.first()];
        size >= sizeof(Word) ? std::memcpy(to + at, &word, sizeof word) : std::memcpy(to, &word, size);
    }
}

const Op* run_load(Interpreter& interpreter, const Op& op) {
    const CommonRegion reach = begin_access(interpreter, op, Access::Kind::load);
    if (!reach.valid) {
        load_lanes(interpreter, op, [&](std::uint32_t lane, Words& words, auto /*size*/) {
            const Place place = checked_place(interpreter, op, lane, Access::Kind::load);
            if (place.region != Access::no_region) read_place(interpreter, place, lane, bytes_of(words, op));
        });
    } else if (reach.first.region == MemoryMap::stack_region) {
        load_from_stack(interpreter, op, reach);
    } else {
        load_from_host(interpreter, op, host_places(interpreter, op, reach));
    }
    if (static_cast<Ordering>(op.mode.variant) == Ordering::polled) interpreter.note_poll(false);
    return &op + 1;
}

const Op* run_store(Interpreter& interpreter, const Op& op) {
    if (static_cast<Ordering>(op.mode.variant) == Ordering::polled) interpreter.note_poll(true);
    const CommonRegion reach = begin_access(interpreter, op, Access::Kind::store);
    if (!reach.valid) {
        store_lanes(interpreter, op, [&](std::uint32_t lane, Words& words, auto /*size*/) {
            const Place place = checked_place(interpreter, op, lane, Access::Kind::store);
            if (place.region == Access::no_region) return;
            write_place(interpreter, place, lane, bytes_of(words, op));
            interpreter.watchdog.note_store(place.region, place.offset, place.offset);
        });
    } else if (reach.first.region == MemoryMap::stack_region) {
        store_to_stack(interpreter, op, reach);
    } else {
        store_to_host(interpreter, op, host_places(interpreter, op, reach));
        interpreter.watchdog.note_store(reach.first.region, reach.first.offset, reach.first.offset + reach.length);
    }
    return &op + 1;
}

const Op* run_stack_address(Interpreter& interpreter, const Op& op) {
    interpreter.set_output(
        op, 0, address::stack_start + interpreter.scheduler.frame().stack_begin + static_cast<Word>(op.immediate));
    return &op + 1;
}

const Op* run_fence(Interpreter& interpreter, const Op& op) {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    interpreter.watchdog.charge(access_work(interpreter.scheduler.active(), 1, 0));
    return &op + 1;
}

}  // namespace wf::sim
