// Loads and stores for the lanes of a row. Like vector_math-inl.hpp, which must come first, it has no include guard.

#include <hwy/cache_control.h>

#include <algorithm>
#include <cstring>

#include "sim/math/vector_kernels.hpp"

// Only the instruction sets that matter are worth the time that unrolling takes to compile.
#undef WF_UNROLL_WARP
#if HWY_TARGET == HWY_SSE2
#define WF_UNROLL_WARP HWY_UNROLL(1)
#else
#define WF_UNROLL_WARP HWY_UNROLL(8)
#endif

HWY_BEFORE_NAMESPACE();
namespace wf::sim::HWY_NAMESPACE::lanewise {

constexpr std::size_t width = MaxLanes(du);
constexpr LaneMask vector_lanes = (1U << width) - 1;

alignas(64) constexpr PerLane<Word> lane_bits = [] {
    PerLane<Word> table{};
    for (std::size_t lane = 0; lane < warp_lanes; ++lane) table[lane] = 1U << lane;
    return table;
}();

/// Which lanes of the vector that starts at lane `at` of a warp are in the warp's mask.
HWY_INLINE auto lanes_in(V mask, std::size_t at) { return TestBit(mask, Load(du, &lane_bits[at])); }

HWY_INLINE const Word* warp_words(const Row& row, std::size_t first_lane) {
    return row.words + (first_lane & row.spread);
}

HWY_INLINE Word any_bits(V v) {
    Word lanes[width];
    StoreU(v, du, lanes);
    Word all = 0;
    for (const Word word : lanes) all |= word;
    return all;
}

inline AddressSummary summary(const Row& low, const Row& high, const LaneSet& lanes) {
    const V first_low = words(low[lanes.first()]);
    const V first_high = words(high[lanes.first()]);
    V lowest = first_low;
    V highest = first_low;
    V low_changes = Zero(du);
    V high_changes = Zero(du);
    for (const std::uint32_t warp : SetBits{lanes.warps}) {
        const Word* const lows = warp_words(low, warp * warp_lanes);
        const Word* const highs = warp_words(high, warp * warp_lanes);
        const V mask = words(lanes.masks[warp]);
        WF_UNROLL_WARP
        for (std::size_t at = 0; at < warp_lanes; at += width) {
            const auto included = lanes_in(mask, at);
            const V value = IfThenElse(included, LoadU(du, lows + at), first_low);
            lowest = Min(lowest, value);
            highest = Max(highest, value);
            low_changes = low_changes | (value ^ first_low);
            high_changes = high_changes | IfThenElseZero(included, LoadU(du, highs + at) ^ first_high);
        }
    }
    return {AllTrue(du, high_changes == Zero(du)), ReduceMin(du, lowest), ReduceMax(du, highest),
            any_bits(low_changes)};
}

inline std::array<Word, 2> extremes(const Row& row, const LaneSet& lanes) {
    const V first = words(row[lanes.first()]);
    V lowest = first;
    V highest = first;
    for (const std::uint32_t warp : SetBits{lanes.warps}) {
        const Word* const from = warp_words(row, warp * warp_lanes);
        const LaneMask mask = lanes.masks[warp];
        WF_UNROLL_WARP
        for (std::size_t at = 0; at < warp_lanes; at += width) {
            const V all = LoadU(du, from + at);
            const V value = mask == all_lanes ? all : IfThenElse(lanes_in(words(mask), at), all, first);
            lowest = Min(lowest, value);
            highest = Max(highest, value);
        }
    }
    return {ReduceMin(du, lowest), ReduceMax(du, highest)};
}

/// Of a warp's values, with a bit for each value in a word. 0 if that takes more than a few words.
template <typename ValuesAt>
HWY_INLINE std::uint32_t count_near_values(ValuesAt values_at) {
    constexpr Word word_bits = 32;
    V lowest = values_at(0);
    V highest = lowest;
    for (std::size_t at = width; at < warp_lanes; at += width) {
        lowest = Min(lowest, values_at(at));
        highest = Max(highest, values_at(at));
    }
    const Word first = ReduceMin(du, lowest);
    const Word span = ReduceMax(du, highest) - first;
    std::uint32_t count = 0;
    for (Word start = 0; span < 4 * word_bits && start <= span; start += word_bits) {
        V seen = Zero(du);
        for (std::size_t at = 0; at < warp_lanes; at += width) {
            const V step = values_at(at) - words(first + start);
            seen = seen | IfThenElseZero(step < words(word_bits), words(1) << (step & words(word_bits - 1)));
        }
        count += count_bits(any_bits(seen));
    }
    return count;
}

inline void count_distinct(const Row& row, Word added, int shift, std::uint32_t warps,
                           std::array<std::uint8_t, max_batch_warps>& counts) {
    const auto lanes_before = IndicesFromVec(du, Max(Iota(du, 0), words(1)) - words(1));
    for (const std::uint32_t warp : SetBits{warps}) {
        const Word* const first = warp_words(row, warp * warp_lanes);
        const auto values_at = [&](std::size_t at)
                                   HWY_ATTR { return ShiftRightSame(LoadU(du, first + at) + words(added), shift); };
        std::size_t count = 1;
        auto falls = MaskFalse(du);
        WF_UNROLL_WARP
        for (std::size_t at = 0; at < warp_lanes; at += width) {
            const V now = values_at(at);
            const V before = at == 0 ? TableLookupLanes(now, lanes_before) : values_at(at - 1);
            count += CountTrue(du, now != before);
            falls = Or(falls, now < before);
        }
        counts[warp] = static_cast<std::uint8_t>(AllFalse(du, falls) ? count : count_near_values(values_at));
    }
}

template <int SizeBits>
HWY_INLINE bool are_adjacent(const Word* offsets) {
    return AllTrue(du, LoadU(du, offsets) == words(offsets[0]) + hn::ShiftLeft<SizeBits>(Iota(du, 0)));
}

/// Calls `copy(lane, count)` for each lane, or for a whole vector of lanes whose elements, of `1 << SizeBits` bytes,
/// are adjacent.
template <int SizeBits, typename Copy>
HWY_INLINE void for_each_run(const Word* offsets, const LaneSet& lanes, Copy copy) {
    for (const std::uint32_t warp : SetBits{lanes.warps}) {
        const LaneMask mask = lanes.masks[warp];
        for (std::size_t at = 0; at < warp_lanes; at += width) {
            const std::size_t first = warp * warp_lanes + at;
            const LaneMask part = mask >> at & vector_lanes;
            if (part != vector_lanes) {
                for (const std::uint32_t lane : SetBits{part}) copy(first + lane, 1);
            } else if (are_adjacent<SizeBits>(offsets + first)) {
                copy(first, width);
            } else {
                HWY_UNROLL(8)
                for (std::size_t lane = 0; lane < width; ++lane) copy(first + lane, 1);
            }
        }
    }
}

/// Within `size` bytes of `base`, whatever is near a lane's word may be read too.
inline void load_words(Word* to, const std::byte* base, const Word* offsets, Word lowest, std::size_t size,
                       const LaneSet& lanes) {
    for (const std::uint32_t warp : SetBits{lanes.warps}) {
        const LaneMask mask = lanes.masks[warp];
        WF_UNROLL_WARP
        for (std::size_t at = 0; at < warp_lanes; at += width) {
            const std::size_t first = warp * warp_lanes + at;
            const std::size_t start = offsets[first] - lowest;
            const LaneMask part = mask >> at & vector_lanes;
            // Neighbouring lanes mostly want neighbouring words, or the same one.
            const V steps = hn::ShiftRight<2>(LoadU(du, offsets + first) - words(offsets[first]));
            if (part == vector_lanes && start + sizeof(V) <= size && AllTrue(du, steps < words(width))) [[likely]] {
                const V near = LoadU(du, reinterpret_cast<const Word*>(base + start));
                StoreU(TableLookupLanes(near, IndicesFromVec(du, steps)), du, to + first);
                continue;
            }
            for (const std::uint32_t lane : SetBits{part})
                std::memcpy(to + first + lane, base + (offsets[first + lane] - lowest), sizeof(Word));
        }
    }
}

inline void load_quads(const std::array<Word*, 4>& to, const std::byte* base, const Word* offsets, Word lowest,
                       const LaneSet& lanes) {
    for_each_run<4>(offsets, lanes, [=](std::size_t lane, std::size_t count) HWY_ATTR {
        const auto* const from = reinterpret_cast<const Word*>(base + (offsets[lane] - lowest));
        if (count == 1) {
            for (std::size_t word = 0; word < to.size(); ++word)
                std::memcpy(to[word] + lane, from + word, sizeof(Word));
            return;
        }
        V parts[4];
        LoadInterleaved4(du, from, parts[0], parts[1], parts[2], parts[3]);
        for (std::size_t word = 0; word < to.size(); ++word) StoreU(parts[word], du, to[word] + lane);
    });
}

/// Stores a whole vector of lanes, one after another.
template <int SizeBits>
HWY_INLINE void store_adjacent(std::byte* to, const std::array<Row, 4>& rows, std::size_t first) {
    const auto word = [&](std::size_t index) HWY_ATTR { return LoadU(du, warp_words(rows[index], first)); };
    if constexpr (SizeBits < 2) {
        using Narrow = hwy::UnsignedFromSize<1 << SizeBits>;
        const hn::Rebind<Narrow, decltype(du)> narrow;
        StoreU(TruncateTo(narrow, word(0)), narrow, reinterpret_cast<Narrow*>(to));
    } else if constexpr (SizeBits == 2) {
        StoreU(word(0), du, reinterpret_cast<Word*>(to));
    } else if constexpr (SizeBits == 3) {
        StoreInterleaved2(word(0), word(1), du, reinterpret_cast<Word*>(to));
    } else {
        StoreInterleaved4(word(0), word(1), word(2), word(3), du, reinterpret_cast<Word*>(to));
    }
}

/// Stores some lanes of a vector, each at its own offset.
template <std::size_t Size>
HWY_INLINE void store_apart(const LaneStore& store, V offsets, std::size_t first, LaneMask part) {
    constexpr std::size_t count = (Size + sizeof(Word) - 1) / sizeof(Word);
    Word places[width];
    StoreU(offsets, du, places);
    const Word* from[count];
    for (std::size_t index = 0; index < count; ++index) from[index] = warp_words(store.words[index], first);
    const auto store_lane = [&, base = store.base](std::size_t lane) HWY_ATTR {
        HWY_UNROLL(4)
        for (std::size_t index = 0; index < count; ++index)
            std::memcpy(base + places[lane] + index * sizeof(Word), from[index] + lane, std::min(Size, sizeof(Word)));
    };
    if (part == vector_lanes) {
        HWY_UNROLL(4)
        for (std::size_t lane = 0; lane < width; ++lane) store_lane(lane);
    } else {
        for (const std::uint32_t lane : SetBits{part}) store_lane(lane);
    }
}

template <int SizeBits>
std::array<Word, 2> store_sized(const LaneStore& given, const LaneSet& lanes) {
    static constexpr std::array<Word, max_batch_lanes> zeros{};
    constexpr std::size_t size = std::size_t{1} << SizeBits;
    const LaneStore store = given;
    const Word* const starts = store.starts != nullptr ? store.starts : zeros.data();
    const auto place = [&](std::size_t lane) { return store.offsets[lane] + starts[lane]; };
    V lowest = words(all_lanes);
    V highest = Zero(du);
    for (const std::uint32_t warp : SetBits{lanes.warps}) {
        const LaneMask mask = lanes.masks[warp];
        for (std::size_t at = 0; at < warp_lanes; at += width) {
            const std::size_t first = warp * warp_lanes + at;
            const LaneMask part = mask >> at & vector_lanes;
            const V offsets = LoadU(du, store.offsets + first);
            const Word start = place(first);
            if (part == vector_lanes &&
                AllTrue(du, offsets + LoadU(du, starts + first) == words(start) + hn::ShiftLeft<SizeBits>(Iota(du, 0))))
                [[likely]] {
                lowest = Min(lowest, offsets);
                highest = Max(highest, offsets);
                std::byte* const to = store.base + (start - store.origin);
                store_adjacent<SizeBits>(to, store.words, first);
                HWY_UNROLL(4)
                for (std::size_t ahead = 0; ahead < size * width; ahead += 64) hwy::Prefetch(to + store.stride + ahead);
                continue;
            }
            lowest = Min(lowest, IfThenElse(lanes_in(words(mask), at), offsets, lowest));
            highest = Max(highest, IfThenElseZero(lanes_in(words(mask), at), offsets));
            store_apart<size>(store, offsets + LoadU(du, starts + first) - words(store.origin), first, part);
        }
    }
    return {ReduceMin(du, lowest), ReduceMax(du, highest)};
}

inline std::array<Word, 2> store_lanes(const LaneStore& store, const LaneSet& lanes) {
    constexpr std::array by_size{store_sized<0>, store_sized<1>, store_sized<2>, store_sized<3>, store_sized<4>};
    return by_size[std::countr_zero(store.size)](store, lanes);
}

}  // namespace wf::sim::HWY_NAMESPACE::lanewise
HWY_AFTER_NAMESPACE();
