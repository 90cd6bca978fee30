#include "inspect/run/dispatcher.hpp"

#include <algorithm>
#include <utility>

namespace wf::inspect {
namespace {

bool uses_atomics(const ptx::Module& module) {
    return std::ranges::any_of(module.functions, [](const ptx::Function& function) {
        return std::ranges::find(function.body, "atom", &ptx::Instruction::opcode) != function.body.end();
    });
}

}  // namespace

void ProbeDispatcher::match_arrays(std::span<const sim::Region> regions) {
    arrays_.assign(regions.size(), {});
    for (std::size_t index = 0; index < buffers_.size(); ++index) {
        if (!buffers_[index]) continue;
        const auto region = std::ranges::find(regions, buffers_[index].get(), &sim::Region::buffer) - regions.begin();
        const InitialArray& array = sequence_.arrays[index];
        arrays_.at(static_cast<std::size_t>(region)) = {&array, index, array.output, array.output && array.pixels};
    }
    watched_.arrays = arrays_;
}

void ProbeDispatcher::aim(std::size_t launch, std::span<Probe* const> probes, BlockChoice choice) {
    launches_ = launch;
    probes_ = probes;
    choice_ = std::move(choice);
}

sim::Interest ProbeDispatcher::with_choice(sim::Interest interest, const BlockChoice& choice) const {
    interest.texels = true;
    interest.parallel = interest.parallel && !choice.in_turn;
    interest.lone_blocks = choice.in_turn;
    if (choice.blocks.size() == 1) {
        interest.only_block = index_in(watched_.grid->shape.grid, choice.blocks.front());
        interest.run_others = choice.in_turn;
    } else {
        interest.sampled_blocks = choice.blocks;
    }
    return interest;
}

sim::Interest ProbeDispatcher::begin_launch(const sim::LaunchInfo& launch) {
    for (auto* list : {&lines_, &branches_, &calls_, &accesses_, &local_accesses_, &syncs_, &watchers_}) list->clear();
    sim::Interest all{.parallel = true};

    watched_.module = &launch.module;
    watched_.entry = static_cast<std::size_t>(&launch.entry - launch.module.functions.data());
    watched_.regions = launch.regions;
    watched_.workers = launch.workers;
    watched_.grid = &numbering_.grids().at(launches_++);
    match_arrays(launch.regions);
    for (Probe* probe : probes_) {
        const sim::Interest interest = probe->attach(watched_);
        all.parallel = all.parallel && interest.parallel;
        if (!interest.batches.empty()) {
            all.batches.insert(all.batches.end(), interest.batches.begin(), interest.batches.end());
            all.accesses = all.accesses || interest.accesses;
            all.local_accesses = all.local_accesses || interest.local_accesses;
            continue;
        }
        const auto enrol = [&](bool sim::Interest::* kind, std::vector<Probe*>& list) {
            if (interest.*kind) list.push_back(probe);
            all.*kind = !list.empty();
        };
        enrol(&sim::Interest::lines, lines_);
        enrol(&sim::Interest::branches, branches_);
        enrol(&sim::Interest::calls, calls_);
        enrol(&sim::Interest::accesses, accesses_);
        enrol(&sim::Interest::local_accesses, local_accesses_);
        enrol(&sim::Interest::syncs, syncs_);
        if (probes_.size() == 1) all.only_block = interest.only_block;
    }
    if (choice_) return with_choice(std::move(all), *choice_);
    if (!all.only_block) all.sampled_blocks = sequence_.launches[watched_.grid->launch].sampled_blocks;
    if (!all.sampled_blocks.empty()) {
        all.run_others = launches_ < numbering_.grids().size();
        return all;
    }
    // What a block gets from an atomic depends on the blocks before it, and a later launch on all of this one.
    all.run_others = all.only_block && probes_.front()->needs_other_blocks() &&
                     (launches_ < numbering_.grids().size() || uses_atomics(launch.module));
    return all;
}

bool ProbeDispatcher::watches(const ptx::Function& function, const ptx::Instruction& instruction) {
    bool wanted = false;
    for (Probe* probe : probes_) {
        if (!probe->watches(function, instruction)) continue;
        wanted = true;
        if (std::ranges::find(watchers_, probe) == watchers_.end()) watchers_.push_back(probe);
    }
    return wanted;
}

void ProbeDispatcher::on_access(const sim::Step& step, const sim::Access& access) {
    const bool on_stack = good_lanes(step, access) == step.lanes &&
                          watched_.regions[access.region[std::countr_zero(step.lanes)]].space == ptx::Space::local;
    tell(on_stack ? local_accesses_ : accesses_, &Observer::on_access, step, access);
}

}  // namespace wf::inspect
