#include "sim/module.hpp"

#include <chrono>

#include <fmt/format.h>
#include <algorithm>

#include "core/error.hpp"
#include "sim/run/device_heap.hpp"

namespace wf::sim {

std::span<std::byte> checked_part(const Allocation& allocation, std::size_t offset, std::size_t size) {
    const std::span<std::byte> all = allocation.bytes();
    if (offset > all.size() || size > all.size() - offset) {
        throw Error(fmt::format("{} bytes at offset {} do not fit in `{}`, which has {}.", size, offset,
                                allocation.region().name, all.size()));
    }
    return all.subspan(offset, size);
}

SimulatedModule::SimulatedModule(SimulatorState& device, std::string_view text, const StorageChoice& storage_for)
    : device_(device),
      code_(device.options.code ? device.options.code->load(text) : std::make_shared<LoadedCode>(text)),
      module_(code_->module) {
    for (const ptx::Variable& variable : module_.variables) {
        const bool is_stored = variable.space == ptx::Space::global || variable.space == ptx::Space::constant;
        const Region region{.name = ptx::source_name(variable.name),
                            .space = variable.space,
                            .size = variable.size,
                            .variable = &variable};
        variables_.push_back(is_stored ? device.heap.allocate_variable(variable.name, region,
                                                                       storage_for ? storage_for(variable) : Storage{})
                                       : nullptr);
        addresses_.push_back(is_stored ? variables_.back()->address() : 0);
    }
    for (const std::shared_ptr<Allocation>& variable : variables_) {
        if (variable) initialise(*variable->region().variable, variable->bytes());
    }
}

void SimulatedModule::make_heap(std::size_t bytes) {
    device_.device_heap.reset();
    device_.device_heap = device_.heap.allocate_variable(
        heap_variable, {.name = std::string(heap_variable), .size = bytes, .is_heap = true});
}

std::shared_ptr<Allocation> SimulatedModule::variable(std::string_view name) const {
    const ptx::Variable* const found = module_.find_variable(name);
    return found != nullptr ? variables_[found - module_.variables.data()] : nullptr;
}

void SimulatedModule::write_variable(std::string_view name, std::span<const std::byte> bytes) {
    if (name == heap_variable && bytes.empty()) return device_.device_heap.reset();
    if (name == heap_variable) make_heap(heap_size_in(bytes));
    const std::shared_ptr<Allocation> allocation = name == heap_variable ? device_.device_heap : variable(name);
    if (!allocation) throw Error(fmt::format("The program has no variable `{}`.", name));
    std::ranges::copy(bytes, checked_part(*allocation, 0, bytes.size()).begin());
}

Kernel SimulatedModule::kernel(std::string_view entry) {
    auto found = programs_.find(entry);
    if (found == programs_.end()) {
        const ptx::Function* const function = module_.find_function(entry);
        if (function == nullptr || !function->is_entry || !function->defined)
            throw SceneError(SceneError::Kind::launch, {{.message = fmt::format("There is no kernel `{}`.", entry)}});
        if (kernels_files_) module_.main_file = function->position.file;
        found = programs_.emplace(entry, &code_->kernel(*function, addresses_, device_.kernels)).first;
    }
    if (found->second->allocates && !device_.device_heap) make_heap(device_.options.heap_bytes);
    return {*found->second, addresses_};
}

void SimulatedModule::launch(std::string_view entry, const LaunchShape& shape, std::span<const Argument> arguments,
                             const std::stop_token& stop) {
    const Kernel ready = kernel(entry);
    const auto start = std::chrono::steady_clock::now();
    launch_kernel(device_, ready, shape, arguments, stop);
    device_.report.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

std::vector<std::pair<std::string_view, std::span<const std::byte>>> SimulatedModule::changed_variables() const {
    std::vector<std::pair<std::string_view, std::span<const std::byte>>> changed;
    for (const std::shared_ptr<Allocation>& stored : variables_) {
        if (!stored) continue;
        const ptx::Variable& declared = *stored->region().variable;
        std::vector<std::byte> initial(stored->bytes().size());
        initialise(declared, initial);
        if (!std::ranges::equal(initial, stored->bytes())) changed.emplace_back(declared.name, stored->bytes());
    }
    if (device_.device_heap) {
        const std::span<const std::byte> used = used_part(device_.device_heap->bytes());
        if (!used.empty()) changed.emplace_back(heap_variable, used);
    }
    return changed;
}

void SimulatedModule::initialise(const ptx::Variable& variable, std::span<std::byte> bytes) const {
    std::ranges::copy(variable.initial, bytes.begin());
    for (const auto& [at, target, generic, byte] : variable.relocations) {
        const std::uint64_t pointer = target.kind == ptx::Operand::Kind::function
                                          ? address::of_function(target.name)
                                          : addresses_[target.index] + target.offset;
        const auto all = std::as_bytes(std::span(&pointer, 1));
        std::ranges::copy(byte ? all.subspan(*byte, 1) : all.first(std::min(all.size(), bytes.size() - at)),
                          &bytes[at]);
    }
}

}  // namespace wf::sim
