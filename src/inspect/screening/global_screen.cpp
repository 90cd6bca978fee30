#include "inspect/screening/global_screen.hpp"

#include <algorithm>

#include "inspect/run/parts.hpp"

namespace wf::inspect {
namespace {

constexpr ThreadId several_readers = no_thread - 1;

constexpr unsigned bit_of(AccessKind kind) { return 1U << static_cast<unsigned>(kind); }

bool touches_unset(const InitialArray& array, const sim::BatchAccess& access, const LaneSet& lanes) {
    bool found = false;
    lanes.for_each([&](std::uint32_t lane) {
        const auto first = static_cast<std::size_t>(access.offset(lane));
        for (std::size_t byte = first; byte < std::min(first + access.size, array.unset.size()); ++byte)
            found = found || array.unset[byte];
    });
    return found;
}

}  // namespace

sim::Interest GlobalScreen::begin() {
    regions_.clear();
    for (std::uint32_t region = 0; region < watched.regions.size(); ++region) {
        RegionUse& use = regions_.emplace_back();
        const WatchedArray& target = watched.arrays[region];
        if (target.array == nullptr) continue;
        use.tallies.resize(static_cast<std::size_t>(watched.workers));
        use.has_unset =
            std::find(target.array->unset.begin(), target.array->unset.end(), true) != target.array->unset.end();
        if (closeness_.of(watched, region).readers) use.readers = {target.array->count(), no_thread};
    }
    return by_batches({.accesses = true});
}

void GlobalScreen::on_accesses(const sim::BatchStep& step, const sim::BatchAccess& access) {
    if (&access.good != &step.lanes && access.good.masks != step.lanes.masks) throw Doubted{Doubt::bad_access};
    if (writes_.saw_threads_meet(step.batch.worker)) throw Doubted{Doubt::race};
    for_each_region(step, access, [&](const RegionAccess& part) {
        if (watched.regions[part.region].space != ptx::Space::global) return;
        RegionUse& use = regions_[part.region];
        if ((use.kinds.load(std::memory_order_relaxed) & bit_of(access.kind)) == 0) note_kind(part.region, access.kind);
        const InitialArray* const array = watched.arrays[part.region].array;
        if (array == nullptr || access.kind == AccessKind::store) return;
        if (use.has_unset && touches_unset(*array, access, part.good)) throw Doubted{Doubt::unset};
        if (access.kind == AccessKind::load) note_reads(step, access, part);
    });
}

void GlobalScreen::note_kind(std::uint32_t region, AccessKind kind) {
    RegionUse& use = regions_[region];
    const unsigned kinds = use.kinds.fetch_or(bit_of(kind)) | bit_of(kind);
    const WatchedArray& target = watched.arrays[region];
    if ((kinds & bit_of(AccessKind::atomic)) != 0 && kinds != bit_of(AccessKind::atomic)) throw Doubted{Doubt::race};
    // Writers are known only by whole elements, which leaves out variables and what lies between pitched rows.
    if (kind == AccessKind::store &&
        (target.array == nullptr || !writes_.tracks(target.index) || !target.array->strides.empty()))
        throw Doubted{Doubt::race};
    const bool in_place = target.output && !target.array->contents.empty();
    const bool needs_readers =
        (kinds & bit_of(AccessKind::load)) != 0 && (in_place || kinds != bit_of(AccessKind::load));
    if (needs_readers && use.readers.empty()) throw TooCoarse{watched.entry, region, {.readers = true}};
}

void GlobalScreen::note_reads(const sim::BatchStep& step, const sim::BatchAccess& access, const RegionAccess& part) {
    RegionUse& use = regions_[part.region];
    Tally& tally = use.tallies[static_cast<std::size_t>(step.batch.worker)];
    tally.read.add({part.lowest, part.highest});
    if (use.readers.empty()) return;
    std::uint64_t first_reads = 0;
    for_each_element(step.batch, access, part, [&, readers = use.readers.data()](std::size_t element, ThreadId thread) {
        const std::atomic_ref reader(readers[element]);
        const ThreadId before = reader.load(std::memory_order_relaxed);
        if (before == thread || before == several_readers) return;
        first_reads += before == no_thread ? 1 : 0;
        reader.store(before == no_thread ? thread : several_readers, std::memory_order_relaxed);
    });
    tally.first_reads += first_reads;
}

void GlobalScreen::compare_readers(const RegionUse& use, const WatchedArray& target) {
    const std::span<const ThreadId> writers = writes_.writers_of(target.index);
    if ((use.kinds & bit_of(AccessKind::store)) != 0) {
        // Two workers that both took an element to be unread have both counted it, and one has hidden the other.
        std::uint64_t first_reads = 0;
        for (const Tally& tally : use.tallies) first_reads += tally.first_reads;
        if (first_reads != count_parts(std::span(use.readers), [](ThreadId reader) { return reader != no_thread; }))
            throw Doubted{Doubt::race};
        for_each_part(writers.size(), [&, start = watched.grid->first_thread](std::size_t first, std::size_t end) {
            for (std::size_t element = first; element < end; ++element) {
                const ThreadId reader = use.readers[element];
                if (writers[element] + 1 > start && reader != no_thread && reader != writers[element])
                    throw Doubted{Doubt::race};
            }
        });
    }
    if (!target.output || target.array->contents.empty() || (use.kinds & bit_of(AccessKind::load)) == 0) return;
    IndexSet& read = facts_.read_elements[target.index];
    for (std::size_t element = 0; element < use.readers.size(); ++element)
        if (use.readers[element] != no_thread && (writers.empty() || writers[element] == no_thread)) read.add(element);
}

void GlobalScreen::end_launch() {
    if (writes_.threads_met()) throw Doubted{Doubt::race};
    for (std::uint32_t region = 0; region < regions_.size(); ++region) {
        const RegionUse& use = regions_[region];
        const WatchedArray& target = watched.arrays[region];
        if (target.array == nullptr) continue;
        if (!use.readers.empty()) compare_readers(use, target);
        if ((use.kinds & bit_of(AccessKind::load)) == 0) continue;
        for (const Tally& tally : use.tallies) facts_.read_spans[target.index].add(tally.read);
    }
}

}  // namespace wf::inspect
