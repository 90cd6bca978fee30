#include "inspect/memory/machine.hpp"

#include <algorithm>
#include <utility>

#include "sim/module.hpp"

namespace wf::inspect {
namespace {

sim::SimulatedModule& module_of(Replay& replay) { return dynamic_cast<sim::SimulatedModule&>(replay.module()); }

}  // namespace

Machine::Machine(const Catalogue& catalogue) : catalogue_(catalogue), dispatcher_(catalogue.sequence(), {}) { load(); }

void Machine::load() {
    replay_.reset();
    executor_ = sim::make_executor({.observer = &dispatcher_, .shuffle = catalogue_.sequence().shuffle});
    replay_ = std::make_unique<Replay>(*executor_, catalogue_.sequence());
    dispatcher_.set_buffers(replay_->buffers());
    has_heap_ = code().find_function("malloc") != nullptr;
    held_.clear();
}

RunReport Machine::run(std::size_t launch, std::span<Probe* const> probes, BlockChoice choice,
                       const std::stop_token& stop) {
    dispatcher_.aim(launch, probes, std::move(choice));
    try {
        replay_->launch(launch, stop);
    } catch (const SeenEnough&) {  // NOLINT(bugprone-empty-catch): the probe knows why it ended the run.
    }
    return executor_->finish();
}

const ptx::Module& Machine::code() { return module_of(*replay_).code(); }

std::span<std::byte> Machine::bytes(std::uint32_t array) {
    if (array < replay_->buffers().size()) {
        Buffer* const buffer = replay_->buffers()[array].get();
        return buffer != nullptr ? sim::host_bytes(*buffer) : std::span<std::byte>();
    }
    const std::shared_ptr<sim::Allocation> variable = module_of(*replay_).variable(catalogue_.symbol(array));
    return variable ? variable->bytes() : std::span<std::byte>();
}

std::vector<std::byte> Machine::heap() {
    if (!has_heap_) return {};
    for (const auto& [name, bytes] : module_of(*replay_).changed_variables())
        if (name == sim::heap_variable) return {bytes.begin(), bytes.end()};
    return {};
}

void Machine::restore(const MemoryState& state) {
    // Only a fresh simulator has an unused heap.
    if (has_heap_ && state.heap.bytes.empty()) load();
    if (!state.heap.bytes.empty()) replay_->module().write_variable(sim::heap_variable, state.heap.bytes);
    held_.resize(state.arrays.size());
    for (std::uint32_t array = 0; array < state.arrays.size(); ++array) {
        const std::span<const std::byte> wanted = state.arrays[array].bytes;
        const std::span<std::byte> memory = bytes(array);
        if (!memory.empty() && std::exchange(held_[array], wanted.data()) != wanted.data())
            std::ranges::copy(wanted, memory.begin());
    }
}

void Machine::note_held(const MemoryState& state) {
    held_.clear();
    for (const SavedBytes& saved : state.arrays) held_.push_back(saved.bytes.data());
}

void Machine::note_changed(std::uint32_t array) {
    if (array < held_.size()) held_[array] = nullptr;
}

}  // namespace wf::inspect
