#include "inspect/memory/survey_probe.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inspect/flow/flow_program.hpp"

namespace wf::inspect {
namespace {

void mark_registers(const ptx::Operand& operand, std::vector<bool>& marks) {
    if (operand.kind == ptx::Operand::Kind::reg) marks[operand.index] = true;
    for (const ptx::Operand& element : operand.elements) mark_registers(element, marks);
}

std::vector<const ptx::Instruction*> heeded_atomics(const ptx::Module& module) {
    std::vector<const ptx::Instruction*> heeded;
    for (const ptx::Function& function : module.functions) {
        std::vector<bool> read(function.registers.size());
        for (const ptx::Instruction& instruction : function.body)
            for (const ptx::Operand& operand :
                 std::span(instruction.operands).subspan(writes_first_operand(instruction) ? 1 : 0))
                mark_registers(operand, read);
        for (const ptx::Instruction& instruction : function.body)
            if (instruction.opcode == "atom" && instruction.operands[0].kind == ptx::Operand::Kind::reg &&
                read[instruction.operands[0].index])
                heeded.push_back(&instruction);
    }
    std::ranges::sort(heeded);
    return heeded;
}

Bounds columns_of(const std::uint32_t* words, LaneMask lanes, std::uint32_t base, std::uint32_t factor) {
    Bounds columns;
    if (lanes != sim::all_lanes) {
        for (const std::uint32_t lane : sim::SetBits{lanes}) columns.add((base + words[lane]) * factor);
        return columns;
    }
    // A loop of a fixed length is done in SIMD.
    std::uint32_t low = columns.low;
    std::uint32_t high = columns.high;
    for (int lane = 0; lane < warp_size; ++lane) {
        const std::uint32_t column = (base + words[lane]) * factor;
        low = column < low ? column : low;
        high = column > high ? column : high;
    }
    return {low, high};
}

}  // namespace

void MemoryBudget::spend(std::size_t bytes) {
    if (spent_.fetch_add(bytes) + bytes <= limit) return;
    throw SceneError(SceneError::Kind::unsupported,
                     {{.message = fmt::format("Keeping the arrays as each launch finds them, and who wrote each "
                                              "element, would take more than {} GiB.",
                                              limit >> 30),
                       .fix = "Trace it with smaller arrays, or with fewer launches."}});
}

sim::Interest SurveyProbe::begin() {
    catalogue_.add_variables(watched.regions);
    regions_ = catalogue_.map(watched);
    const std::size_t arrays = catalogue_.arrays().size();
    for (const Array& array : catalogue_.arrays()) factors_.push_back(column_factor(array, *watched.grid));
    writers_.resize(arrays);
    found_.writers.assign(arrays, {});
    heeded_ = heeded_atomics(*watched.module);
    workers_.assign(static_cast<std::size_t>(watched.workers),
                    {.uses = std::vector<Use>(arrays), .batch = std::vector<BatchReach>(2 * arrays)});
    std::ranges::fill(touching_.subspan(watched.grid->first_warp, watched.grid->warps()), 0);
    return by_batches({.accesses = true});
}

void SurveyProbe::begin_batch(const sim::WatchedBatch& batch) { workers_[batch.worker].touching = {}; }

void SurveyProbe::on_accesses(const sim::BatchStep& step, const sim::BatchAccess& access) {
    Worker& worker = workers_[step.batch.worker];
    const bool writes = access.kind != AccessKind::load;
    // A bad access counts wherever it went, or a thread that lacks its guard would pass for a spare one.
    LaneSet dropped = step.lanes;
    dropped.remove(access.good);
    worker.touching.add(dropped);
    for_each_region(step, access, [&](const RegionAccess& part) {
        const ptx::Space space = watched.regions[part.region].space;
        if (access.kind == AccessKind::atomic && space == ptx::Space::global && !order_matters_ &&
            std::ranges::binary_search(heeded_, step.instruction))
            order_matters_ = true;
        const MappedRegion& target = regions_[part.region];
        if (target.array == nullptr) return;
        // An array is in use even if every access to it is dropped, so that the view can show those.
        worker.uses[target.index].tried = true;
        if (part.good.empty()) return;
        if (space != ptx::Space::constant) worker.touching.add(part.good);
        (writes ? worker.uses[target.index].written : worker.uses[target.index].read) = true;
        if (space == ptx::Space::shared) return;

        BatchReach& reach = worker.batch[2 * target.index + (writes ? 1 : 0)];
        reach.offsets.add({static_cast<std::uint32_t>(part.lowest), static_cast<std::uint32_t>(part.highest)});
        const std::uint32_t factor = factors_[target.index];
        for (const std::uint32_t warp : sim::SetBits{part.good.warps})
            reach.columns[warp].add(factor == 0 ? Bounds{0, 0}
                                                : columns_of(access.words.warp(warp), part.good.masks[warp],
                                                             static_cast<std::uint32_t>(access.base), factor));
        writes ? note_writers(step, access, part) : note_readers(step, access, part);
    });
}

void SurveyProbe::note_readers(const sim::BatchStep& step, const sim::BatchAccess& access, const RegionAccess& part) {
    const MappedRegion& target = regions_[part.region];
    ThreadId* const writers = writers_[target.index].threads;
    if (writers == nullptr || order_matters_) return;
    const std::uint32_t block_threads = watched.grid->block_threads;
    bool met = false;
    for_each_thread(step.batch, part.good, [&](std::uint32_t lane, ThreadId thread) {
        target.for_each_part(access.offset(lane), access.size, [&](ElementPart read) {
            const ThreadId writer = std::atomic_ref(writers[read.element]).load(std::memory_order_relaxed);
            if (writer != no_thread && writer != thread)
                met = met || writer - (thread - lane % step.batch.stride) >= block_threads;
        });
    });
    if (met) order_matters_ = true;
}

void SurveyProbe::note_writers(const sim::BatchStep& step, const sim::BatchAccess& access, const RegionAccess& part) {
    const MappedRegion& target = regions_[part.region];
    std::call_once(writers_[target.index].making, [&] {
        budget_.spend(target.array->count() * sizeof(ThreadId));
        found_.writers[target.index] = {target.array->count(), no_thread};
        writers_[target.index].threads = found_.writers[target.index].data();
    });
    ThreadId* const writers = writers_[target.index].threads;
    const std::uint32_t block_threads = watched.grid->block_threads;
    const bool stores = access.kind == AccessKind::store;
    const bool one_at_a_time = found_.in_turn || catalogue_.sequence().shuffle;
    bool met = false;
    const auto note = [&](std::uint32_t lane, ThreadId thread) {
        target.for_each_part(access.offset(lane), access.size, [&](ElementPart written) {
            const std::atomic_ref writer(writers[written.element]);
            ThreadId before = writer.load(std::memory_order_relaxed);
            do {
                if (before == thread) return;
                if (before == no_thread) continue;
                const ThreadId block_start = thread - lane % step.batch.stride;
                met = met || before - block_start >= block_threads;
                // Of blocks that run side by side the highest counts as the last, so every run gives the same answer.
                if (!one_at_a_time && before >= block_start + block_threads) return;
            } while (!writer.compare_exchange_weak(before, thread, std::memory_order_relaxed));
        });
    };
    for_each_thread(step.batch, part.good, note);
    // Where all lanes store to one place, the first one's bytes stay.
    if (stores && access.regions.uniform() && part.lowest == part.highest)
        note(part.good.first(), thread_of(step.batch, part.good.first()));
    if (met && stores) order_matters_ = true;
}

void SurveyProbe::end_batch(const sim::WatchedBatch& batch) {
    Worker& worker = workers_[batch.worker];
    for_each_warp(batch, worker.touching, [&](std::uint32_t first_lane, LaneMask lanes) {
        touching_[first_warp_of(batch) + first_lane / batch.warp_width()] = lanes;
    });
    // Small blocks share a box, or there would be nearly as many boxes as threads.
    const std::uint32_t group = batch.stride > warp_size ? 1 : batch.blocks;
    const std::uint32_t warps = divide_up(group * batch.stride, sim::warp_lanes);
    for (std::uint32_t index = 0; index < worker.batch.size(); ++index) {
        BatchReach& reach = worker.batch[index];
        if (reach.offsets.empty()) continue;
        for (std::uint32_t block = 0; block < batch.blocks; block += group) {
            Bounds columns;
            for (const Bounds each : std::span(reach.columns).subspan(std::size_t{block} * warps, warps))
                columns.add(each);
            if (!columns.empty())
                worker.reaches.push_back({static_cast<std::uint32_t>(batch.first_block) + block, group, index / 2,
                                          index % 2 == 1, reach.offsets, columns});
        }
        reach = {};
    }
    if (const std::size_t held = worker.reaches.capacity(); held > worker.counted_reaches)
        budget_.spend((held - std::exchange(worker.counted_reaches, held)) * sizeof(BlockReach));
}

void SurveyProbe::end_launch() {
    found_.reaches.clear();
    for (const Worker& worker : workers_)
        found_.reaches.insert(found_.reaches.end(), worker.reaches.begin(), worker.reaches.end());
    list_uses();
}

void SurveyProbe::list_uses() {
    const LaunchSequence& sequence = catalogue_.sequence();
    std::vector<std::uint32_t> touched;
    for (std::uint32_t array = 0; array < catalogue_.arrays().size(); ++array)
        if (std::ranges::any_of(workers_, [&](const Worker& worker) { return worker.uses[array].tried; }))
            touched.push_back(array);
    std::ranges::stable_sort(touched, {}, [&](std::uint32_t array) { return catalogue_.position(array); });

    found_.uses.clear();
    const auto list = [&](std::size_t array) {
        if (std::ranges::count(found_.uses, array, &ArrayUse::array) > 0) return;
        ArrayUse& use = found_.uses.emplace_back(static_cast<std::uint32_t>(array));
        for (const Worker& worker : workers_) {
            use.read = use.read || worker.uses[array].read;
            use.written = use.written || worker.uses[array].written;
        }
    };
    for (const LaunchArgument& argument : sequence.launches[watched.grid->launch].arguments)
        if (argument.array && !sequence.arrays[*argument.array].numbers_behind) list(*argument.array);
    for (const std::uint32_t array : touched) list(array);
}

}  // namespace wf::inspect
