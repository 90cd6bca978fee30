#include "sim/executor.hpp"

#include <fmt/format.h>
#include <tbb/info.h>
#include <tbb/tick_count.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/error.hpp"
#include "ptx/limits.hpp"
#include "sim/decode/decode.hpp"
#include "sim/launch.hpp"

namespace wf::sim {
namespace {

std::span<std::byte> checked_part(const Allocation& allocation, std::size_t offset, std::size_t size) {
    const std::span<std::byte> all = allocation.bytes();
    if (offset > all.size() || size > all.size() - offset) {
        throw Error(fmt::format("{} bytes at offset {} do not fit in `{}`, which has {}.", size, offset,
                                allocation.region().name, all.size()));
    }
    return all.subspan(offset, size);
}

class HostBuffer final : public Buffer {
  public:
    HostBuffer(Heap& heap, std::string_view name, std::size_t size)
        : allocation_(heap.allocate({.name = std::string(name), .size = size, .buffer = this})) {}

    std::string_view name() const override { return allocation_->region().name; }
    std::size_t size() const override { return bytes().size(); }
    std::uint64_t address() const override { return allocation_->address(); }
    void fill(std::byte value) override { std::ranges::fill(bytes(), value); }

    void write(std::span<const std::byte> from, std::size_t offset) override {
        std::ranges::copy(from, checked_part(*allocation_, offset, from.size()).begin());
    }
    void read(std::span<std::byte> to, std::size_t offset) const override {
        std::ranges::copy(checked_part(*allocation_, offset, to.size()), to.begin());
    }

    std::span<std::byte> bytes() const { return allocation_->bytes(); }

  private:
    std::shared_ptr<Allocation> allocation_;
};

class SimulatedModule final : public Module {
  public:
    SimulatedModule(SimulatorState& device, std::string_view text) : device_(device), module_(ptx::parse(text)) {
        ptx::check_constant_memory(module_);
        for (const ptx::Variable& variable : module_.variables) {
            const bool is_stored = variable.space == ptx::Space::global || variable.space == ptx::Space::constant;
            variables_.push_back(is_stored ? device.heap.allocate({.name = ptx::source_name(variable.name),
                                                                   .space = variable.space,
                                                                   .size = variable.size,
                                                                   .variable = &variable})
                                           : nullptr);
            addresses_.push_back(is_stored ? variables_.back()->address() : 0);
        }
        for (const std::shared_ptr<Allocation>& variable : variables_) {
            if (variable) initialise(*variable->region().variable, variable->bytes());
        }
    }

    void write_variable(std::string_view name, std::span<const std::byte> bytes) override {
        const ptx::Variable* const variable = module_.find_variable(name);
        const Allocation* const allocation =
            variable != nullptr ? variables_[variable - module_.variables.data()].get() : nullptr;
        if (allocation == nullptr) throw Error(fmt::format("The program has no variable `{}`.", name));
        std::ranges::copy(bytes, checked_part(*allocation, 0, bytes.size()).begin());
    }

    void launch(std::string_view entry, const LaunchShape& shape, std::span<const Argument> arguments,
                const std::stop_token& stop) override {
        const ptx::Function* const function = module_.find_function(entry);
        if (function == nullptr || !function->is_entry || !function->defined) {
            throw SceneError(SceneError::Kind::launch, {{.message = fmt::format("There is no kernel `{}`.", entry)}});
        }
        std::unique_ptr<DecodedKernel>& program = programs_[function];
        if (!program) program = decode(module_, *function, addresses_, device_.kernels);
        const tbb::tick_count start = tbb::tick_count::now();
        launch_kernel(device_, {*program, addresses_}, shape, arguments, stop);
        device_.report.seconds += (tbb::tick_count::now() - start).seconds();
    }

    std::map<std::string, std::vector<std::byte>> changed_variables() const {
        std::map<std::string, std::vector<std::byte>> changed;
        for (const std::shared_ptr<Allocation>& stored : variables_) {
            if (!stored || stored->region().space != ptx::Space::global) continue;
            const ptx::Variable& variable = *stored->region().variable;
            std::vector<std::byte> initial(stored->bytes().size());
            initialise(variable, initial);
            if (!std::ranges::equal(initial, stored->bytes()))
                changed[variable.name].assign(stored->bytes().begin(), stored->bytes().end());
        }
        return changed;
    }

  private:
    void initialise(const ptx::Variable& variable, std::span<std::byte> bytes) const {
        std::ranges::copy(variable.initial, bytes.begin());
        for (const auto& [at, target, generic, byte] : variable.relocations) {
            const std::uint64_t pointer = target.kind == ptx::Operand::Kind::function
                                              ? address::of_function(target.index)
                                              : addresses_[target.index] + target.offset;
            const auto all = std::as_bytes(std::span(&pointer, 1));
            std::ranges::copy(byte ? all.subspan(*byte, 1) : all.first(std::min(all.size(), bytes.size() - at)),
                              &bytes[at]);
        }
    }

    SimulatorState& device_;
    ptx::Module module_;
    std::vector<std::shared_ptr<Allocation>> variables_;
    std::vector<std::uint64_t> addresses_;
    std::map<const ptx::Function*, std::unique_ptr<DecodedKernel>> programs_;
};

class Simulator final : public Executor {
  public:
    explicit Simulator(const Options& options) : device_{options, vector_kernels()} {
        if (options.threads <= 0) device_.options.threads = tbb::info::default_concurrency();
    }

    Backend backend() const override { return Backend::sim; }
    std::string description() const override {
        const int threads = device_.options.threads;
        return fmt::format("{}, {} thread{}", device_.kernels.name, threads, threads == 1 ? "" : "s");
    }
    /// The oldest that CUDA 13 compiles for, so what runs here runs on every card that it supports.
    int ptx_architecture() const override { return 75; }

    std::unique_ptr<Buffer> allocate(std::string_view name, std::size_t bytes) override {
        return std::make_unique<HostBuffer>(device_.heap, name, bytes);
    }
    std::unique_ptr<Module> load(std::string_view ptx) override {
        return std::make_unique<SimulatedModule>(device_, ptx);
    }
    RunReport finish() override { return std::exchange(device_.report, {}); }

  private:
    SimulatorState device_;
};

}  // namespace

std::unique_ptr<Executor> make_executor(const Options& options) { return std::make_unique<Simulator>(options); }

std::map<std::string, std::vector<std::byte>> changed_variables(const Module& module) {
    return dynamic_cast<const SimulatedModule&>(module).changed_variables();
}

std::span<std::byte> host_bytes(Buffer& buffer) { return dynamic_cast<HostBuffer&>(buffer).bytes(); }
std::span<const std::byte> host_bytes(const Buffer& buffer) { return dynamic_cast<const HostBuffer&>(buffer).bytes(); }

}  // namespace wf::sim
