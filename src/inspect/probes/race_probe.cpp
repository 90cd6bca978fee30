#include "inspect/probes/race_probe.hpp"

#include <algorithm>
#include <cstring>

namespace wf::inspect {
namespace {

constexpr std::uint32_t word_bytes = 4;
constexpr std::uint32_t last_clock = (1U << 24) - 1;
/// Most reads are of inputs that the launch never writes. Past this many touches, reads of a buffer that has not
/// been written so far are let go; past the second limit, all reads and atomics are compared but not kept.
constexpr std::size_t touches_for_inputs = std::size_t{1} << 21;
constexpr std::size_t touches_for_reads = std::size_t{1} << 24;
constexpr std::size_t most_deferred = std::size_t{1} << 23;

constexpr std::size_t list_of(sim::Access::Kind kind) { return static_cast<std::size_t>(kind); }

/// What `cuda::atomic` makes of a load or a store.
bool is_atomic_load_or_store(const ptx::Instruction& instruction) {
    return instruction.has("relaxed") || instruction.has("acquire") || instruction.has("release");
}

void read_stored(const sim::Step& step, PerLane<StoredWords>& stored) {
    const ptx::Operand& source = step.instruction->operands.back();
    const std::size_t size = std::min<std::size_t>(size_of(step.instruction->type()), sizeof(std::uint64_t));
    std::size_t at = 0;
    for (StoredWords& words : stored) words[0] = 0;
    for (const ptx::Operand& part : source.elements.empty() ? std::span(&source, 1) : std::span(source.elements)) {
        if (at + size > sizeof(StoredWords)) break;
        const PerLane<std::uint64_t> values = step.state->read(part);
        for (int lane = 0; lane < warp_size; ++lane)
            std::memcpy(reinterpret_cast<std::byte*>(stored[lane].data()) + at, &values[lane], size);
        at += size;
    }
}

/// All the bits of the bytes that a `Touch::bytes` names.
constexpr std::uint32_t bits_of_bytes(std::uint32_t bytes) { return (bytes * 0x204081U & 0x01010101U) * 0xffU; }

}  // namespace

sim::Interest RaceProbe::begin() {
    heads_.assign(watched.regions.size(), {});
    global_pool_.assign(1, {});
    std::size_t output_bytes = 0;
    for (const WatchedArray& array : watched.arrays) output_bytes += array.output ? array.array->bytes() : 0;
    if (!only_shared_) global_pool_.reserve(output_bytes / word_bytes + touches_for_inputs);
    fenced_.assign(watched.grid->blocks(), false);
    return {.accesses = true, .syncs = true};
}

void RaceProbe::begin_block(int /*worker*/, Dim3 block) {
    block_start_ = watched.grid->thread_id(block, 0);
    clock_ = barrier_clock_ = 0;
    sync_clocks_.assign(watched.grid->block_threads, 0);
    block_used_atomic_ = false;
    forget_shared_memory();
}

void RaceProbe::forget_shared_memory() {
    if (shared_pool_.size() == 1) return;
    shared_pool_.assign(1, {});
    for (std::size_t region = 0; region < heads_.size(); ++region)
        if (watched.regions[region].space == ptx::Space::shared)
            for (std::vector<Link>& heads : heads_[region]) heads.clear();
}

void RaceProbe::on_sync(const sim::Step& step, const sim::Sync& sync) {
    if (sync.kind != sim::Sync::Kind::warp) return;
    clock_ = std::min(clock_ + 1, last_clock);
    for_each_lane(step.lanes, [&](int lane) { sync_clocks_[step.warp * warp_size + lane] = clock_; });
}

void RaceProbe::on_barrier_release(int /*worker*/, Dim3 /*block*/, std::uint32_t /*barrier*/) {
    barrier_clock_ = clock_ = std::min(clock_ + 1, last_clock);
    forget_shared_memory();
}

bool RaceProbe::watches(const ptx::Function& /*function*/, const ptx::Instruction& instruction) {
    return instruction.opcode == "membar" || instruction.opcode == "fence" || instruction.has("release") ||
           instruction.has("acq_rel");
}

void RaceProbe::before(const sim::Step& step) {
    if (watches(*step.function, *step.instruction)) fenced_[flatten(step.block, watched.grid->shape.grid)] = true;
}

void RaceProbe::on_access(const sim::Step& step, const sim::Access& access) {
    const LaneMask lanes = good_lanes(step, access);
    if (lanes == 0) return;
    const std::uint32_t first_region = access.region[std::countr_zero(lanes)];
    if (watched.regions[first_region].space == ptx::Space::constant) return;
    const bool ordering = access.kind != Kind::atomic && is_atomic_load_or_store(*step.instruction);
    // An atomic load stays a load, because it does not race with a plain one.
    const Kind kind = ordering && access.kind == Kind::store ? Kind::atomic : access.kind;
    block_used_atomic_ = block_used_atomic_ || ordering || kind == Kind::atomic;
    if (kind == Kind::store) read_stored(step, stored_);
    const ThreadId first_thread = watched.thread(step);
    Touch now;
    now.clock = clock_;
    now.line = static_cast<std::uint32_t>(step.user_line);
    now.is_volatile = step.instruction->has("volatile") ? 1 : 0;
    now.is_indivisible = ordering || kind == Kind::atomic || (now.is_volatile != 0 && kind == Kind::load) ? 1 : 0;
    for_each_lane(lanes, [&](int lane) {
        const std::uint32_t region = access.region[lane];
        const ptx::Space space = watched.regions[region].space;
        // On the heap, one thread may get the very bytes that another has freed.
        if (space == ptx::Space::local || watched.regions[region].is_heap) return;
        if (only_shared_ && space != ptx::Space::shared) return;
        if (access.kind == Kind::load && space == ptx::Space::global && global_pool_.size() > touches_for_inputs &&
            heads_[region][list_of(Kind::store)].empty() && heads_[region][list_of(Kind::atomic)].empty())
            return;
        const auto offset = static_cast<std::uint64_t>(access.offset[lane]);
        now.thread = first_thread + static_cast<ThreadId>(lane);
        now.bytes = first_lanes(std::min(access.size, word_bytes)) << offset % word_bytes;
        for (std::uint32_t word = 0; word * word_bytes < access.size; ++word) {
            now.value = stored_[lane][word % stored_[lane].size()] << 8 * (offset % word_bytes);
            touch({region, static_cast<std::uint32_t>(offset / word_bytes) + word}, kind, now,
                  space == ptx::Space::shared ? shared_pool_ : global_pool_);
        }
    });
}

void RaceProbe::touch(Word word, Kind kind, const Touch& now, std::vector<Touch>& pool) {
    Heads& all = heads_[word.region];
    std::vector<Link>& own = all[list_of(kind)];
    if (own.empty()) own.resize(divide_up<std::size_t>(watched.regions[word.region].size, word_bytes));
    Link& head = own[word.index];
    const bool again = head != 0 && pool[head].thread == now.thread && pool[head].clock == now.clock;
    for (const Kind earlier : {Kind::load, Kind::store, Kind::atomic}) {
        const std::vector<Link>& heads = all[list_of(earlier)];
        if (heads.empty() || heads[word.index] == 0) continue;
        if (earlier == kind && (kind != Kind::store || (again && pool[head].next == 0))) continue;
        compare(word, earlier, kind, now, pool);
    }
    if (head != 0 && pool[head].thread == now.thread && pool[head].clock == now.clock) {
        pool[head].bytes |= now.bytes;
        pool[head].value = (pool[head].value & ~bits_of_bytes(now.bytes)) | now.value;
        pool[head].is_indivisible &= now.is_indivisible;
    } else if (kind == Kind::store && head != 0 && (pool[head].bytes & ~now.bytes) == 0) {
        const Link rest = pool[head].next;
        pool[head] = now;
        pool[head].next = rest;
    } else if (kind == Kind::store || pool.size() < touches_for_reads) {
        pool.push_back(now);
        pool.back().next = head;
        head = static_cast<Link>(pool.size() - 1);
    }
}

void RaceProbe::compare(Word word, Kind earlier_kind, Kind kind, const Touch& now, std::vector<Touch>& pool) {
    const bool both_store = earlier_kind == Kind::store && kind == Kind::store;
    const WatchedArray& target = watched.arrays[word.region];
    Touch* kept = nullptr;
    bool kept_a_conflict = false;
    for (Link link = heads_[word.region][list_of(earlier_kind)][word.index]; link != 0; link = pool[link].next) {
        Touch& earlier = pool[link];
        const std::uint32_t common = earlier.bytes & now.bytes;
        bool conflicts = false;
        if (common != 0 && earlier.thread != now.thread) {
            if (!ordered(earlier, now)) {
                if (both_store) contended_lines_.add(now.line);
                // Threads may all store one value, such as a flag: whichever wins, the result is the same.
                conflicts =
                    !both_store || (((earlier.value ^ now.value) & bits_of_bytes(common)) != 0 && !target.output);
                if (both_store && target.output) overwrite(word, earlier, now);
            }
            if (conflicts) {
                RacingAccess first{earlier.thread, static_cast<int>(earlier.line), earlier_kind};
                RacingAccess second{now.thread, static_cast<int>(now.line), kind};
                if (earlier_kind == Kind::load) std::swap(first, second);
                race(word.region, word.index * word_bytes + static_cast<std::uint32_t>(std::countr_zero(common)), first,
                     second);
            }
        }
        // A touch that has been judged can go, or a word that every thread uses would take quadratic time. The
        // newest stays, and one that conflicts, so that later threads are still caught.
        const bool covered = (earlier.bytes & ~now.bytes) == 0;
        const bool still_needed = earlier_kind == Kind::store && kind != Kind::store;
        if (kept != nullptr && covered && !still_needed && (!conflicts || kept_a_conflict)) {
            kept->next = earlier.next;
        } else {
            kept = &earlier;
            kept_a_conflict = kept_a_conflict || conflicts;
        }
    }
}

bool RaceProbe::ordered(const Touch& earlier, const Touch& now) const {
    if (earlier.is_indivisible != 0 && now.is_indivisible != 0) return true;
    const Grid& grid = *watched.grid;
    const ThreadId in_block = earlier.thread - block_start_;
    // One block may hand results to another with a fence and then an atomic.
    if (in_block >= grid.block_threads)
        return block_used_atomic_ && fenced_[(earlier.thread - grid.first_thread) / grid.block_threads];
    if (earlier.clock < barrier_clock_ || earlier.clock == last_clock) return true;
    const ThreadId own = now.thread - block_start_;
    if (in_block / warp_size != own / warp_size) return false;
    // Older course code finishes a reduction within one warp through a volatile pointer.
    return (earlier.is_volatile != 0 && now.is_volatile != 0) ||
           earlier.clock < std::min(sync_clocks_[in_block], sync_clocks_[own]);
}

void RaceProbe::overwrite(Word word, const Touch& earlier, const Touch& now) {
    const WatchedArray& target = watched.arrays[word.region];
    const auto [place, fresh] = found_.overwrites.try_emplace(target.index);
    Overwrites& overwrites = place->second;
    const std::int64_t start = std::int64_t{word.index} * word_bytes;
    const std::uint32_t common = earlier.bytes & now.bytes;
    const bool differs = ((earlier.value ^ now.value) & bits_of_bytes(common)) != 0;
    if (fresh || (differs && !overwrites.values_differ)) {
        overwrites.first = {{earlier.thread, static_cast<int>(earlier.line), Kind::store},
                            {now.thread, static_cast<int>(now.line), Kind::store},
                            watched.touched(word.region),
                            start + std::countr_zero(common)};
    }
    overwrites.values_differ = overwrites.values_differ || differs;
    for_each_lane(common, [&](int byte) {
        target.for_each_element(start + byte, 1, [&](std::size_t element) { overwrites.elements.add(element); });
    });
}

void RaceProbe::race(std::uint32_t region, std::uint32_t offset, RacingAccess writer, RacingAccess other) {
    if (watched.arrays[region].picture && deferred_.size() < most_deferred)
        deferred_.push_back({writer, other, region, offset});
    else
        count_race({writer, other, region, offset});
}

void RaceProbe::count_race(const Deferred& race) {
    const WatchedArray& target = watched.arrays[race.region];
    if (target.picture) {
        const auto overwrites = found_.overwrites.find(target.index);
        const std::optional<std::size_t> pixel = target.array->element_at(race.offset);
        if (overwrites != found_.overwrites.end() && pixel && overwrites->second.elements.contains(*pixel)) return;
    }
    if (target.output) found_.raced_arrays.insert(target.index);
    found_.racing_threads.add(race.writer.thread);
    found_.racing_threads.add(race.other.thread);
    found_.in_shared_memory = found_.in_shared_memory || watched.regions[race.region].space == ptx::Space::shared;
    if (!found_.race) found_.race = Conflict{race.writer, race.other, watched.touched(race.region), race.offset};
}

void RaceProbe::end_launch() {
    for (const Deferred& race : deferred_) count_race(race);
    deferred_.clear();
}

void RaceProbe::add(const RaceProbe& other) {
    found_.racing_threads.add(other.found_.racing_threads);
    keep_earlier(found_.race, other.found_.race, [](const Conflict& race) { return race.writer.thread; });
    found_.in_shared_memory = found_.in_shared_memory || other.found_.in_shared_memory;
    contended_lines_.add(other.contended_lines_);
}

Conflicts RaceProbe::take() {
    found_.lost_update = found_.race && found_.race->other.kind == Kind::load &&
                         contended_lines_.contains(static_cast<std::size_t>(found_.race->other.line));
    return std::move(found_);
}

}  // namespace wf::inspect
