#include "gpu/executor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>
#include <vector>

#include "gpu/code.hpp"
#include "gpu/memory.hpp"
#include "gpu/texture.hpp"
#include "ptx/guard.hpp"
#include "ptx/limits.hpp"
#include "ptx/module.hpp"
#include "ptx/precompute.hpp"

namespace wf::gpu {
namespace {

/// What an executor's modules launch into.
struct Queue {
    explicit Queue(const Device& device) : stream(device), timer(stream) {}

    Stream stream;
    EventTimer timer;
    int repeats = 1;
    std::optional<Turns::Launches> unfinished;
};

/// The driver reads as many bytes as each parameter has, whatever it was given.
void check_arguments(const ptx::Function& kernel, std::span<const Argument> arguments) {
    const auto refuse = [](std::string message) {
        throw SceneError(SceneError::Kind::launch, {{.message = std::move(message)}});
    };
    if (arguments.size() != kernel.parameter_count) {
        refuse(
            fmt::format("The kernel takes {} arguments, and was given {}.", kernel.parameter_count, arguments.size()));
    }
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const auto* value = std::get_if<std::span<const std::byte>>(&arguments[i]);
        const std::size_t given = value ? value->size() : sizeof(CUdeviceptr);
        if (given != kernel.variables[i].size) {
            refuse(fmt::format("The kernel's argument {} has {} bytes, and was given {}.", i + 1,
                               kernel.variables[i].size, given));
        }
    }
}

/// Guards need a few registers, which must not make a block too large that the `original` kernel could launch.
LoadedCode load_code(const Device& device, const ptx::Module& module, std::string_view original) {
    ptx::check_constant_memory(module);
    LoadedCode code(device, module.text);
    std::optional<LoadedCode> unguarded;
    int threads_lost = 0;
    for (const ptx::Function& kernel : module.functions) {
        if (original.empty() || !kernel.is_entry) continue;
        const int allowed = code.max_threads(kernel.name);
        if (allowed == static_cast<int>(kernel.max_threads.value_or(1024))) continue;
        if (!unguarded) unguarded.emplace(device, original);
        if (const int wanted = unguarded->max_threads(kernel.name); wanted > allowed)
            threads_lost = std::max(threads_lost, wanted);
    }
    if (threads_lost == 0) return code;
    // Registers are handed out in eights.
    return {device, module.text, device.attribute(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK) / threads_lost / 8 * 8};
}

class CardModule final : public Module {
  public:
    CardModule(Queue& queue, std::string_view text, std::string_view original = {})
        : queue_(queue), source_(ptx::parse(text)), code_(load_code(queue.stream.device(), source_, original)) {
        reserve_stack(queue.stream.device(), ptx::recursion_stack_bytes(source_));
        // Now, because the driver loads a kernel when it is first asked for, which a frame should not wait for.
        for (const ptx::Function& function : source_.functions) {
            if (function.is_entry) kernels_.emplace(function.name, code_.kernel(function.name));
        }
    }

    ~CardModule() override { queue_.stream.drain(); }

    void write_variable(std::string_view name, std::span<const std::byte> bytes) override {
        auto found = variables_.find(name);
        if (found == variables_.end()) found = variables_.emplace(name, code_.variable(std::string(name))).first;
        if (bytes.size() > found->second.size) {
            throw Error(fmt::format("{} bytes do not fit `{}`, which has {}.", bytes.size(), name, found->second.size));
        }
        queue_.stream.upload(found->second.address, bytes);
    }

    void launch(std::string_view entry, const LaunchShape& shape, std::span<const Argument> arguments,
                const std::stop_token& stop) override {
        if (stop.stop_requested()) throw Cancelled();
        const auto kernel = kernels_.find(entry);
        if (kernel == kernels_.end()) {
            throw SceneError(SceneError::Kind::launch, {{.message = fmt::format("There is no kernel `{}`.", entry)}});
        }
        check_launch(shape);
        check_resources(queue_.stream.device(), kernel->second, shape);
        check_arguments(*source_.find_function(entry), arguments);
        point_at(arguments);

        if (!queue_.unfinished) queue_.unfinished.emplace(queue_.stream.device().turns());
        queue_.timer.begin();
        for (int i = 0; i < queue_.repeats; ++i) {
            const auto& [grid, block, shared_bytes] = shape;
            call(queue_.stream.device(), "launch the kernel", &Driver::cuLaunchKernel, kernel->second, grid.x, grid.y,
                 grid.z, block.x, block.y, block.z, shared_bytes, queue_.stream.get(), parameters_.data(), nullptr);
        }
        queue_.timer.extend();
    }

  private:
    void point_at(std::span<const Argument> arguments) {
        addresses_.resize(arguments.size());
        parameters_.resize(arguments.size());
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            if (const auto* value = std::get_if<std::span<const std::byte>>(&arguments[i])) {
                parameters_[i] = const_cast<std::byte*>(value->data());
            } else {
                const Buffer* buffer = std::get<Buffer*>(arguments[i]);
                addresses_[i] = buffer ? buffer->address() : 0;
                parameters_[i] = &addresses_[i];
            }
        }
    }

    Queue& queue_;
    ptx::Module source_;
    LoadedCode code_;
    std::map<std::string, CUfunction, std::less<>> kernels_;
    std::map<std::string, VariableRange, std::less<>> variables_;
    // Kept between launches, so that a frame allocates nothing.
    std::vector<std::uint64_t> addresses_;
    std::vector<void*> parameters_;
};

class CardExecutor final : public Executor {
  public:
    CardExecutor(std::shared_ptr<Device> device, const Options& options)
        : device_(std::move(device)), options_(options), queue_(*device_) {}

    Backend backend() const override { return Backend::gpu; }
    std::string description() const override { return device_->info().name; }
    int ptx_architecture() const override { return device_->ptx_architecture(); }
    const std::shared_ptr<Device>& device() const override { return device_; }
    const Options& options() const override { return options_; }
    bool busy() const override { return queue_.stream.busy(); }
    void repeat_launches(int times) override { queue_.repeats = times; }
    Stream& stream() override { return queue_.stream; }

    std::unique_ptr<Buffer> allocate_as(std::string_view name, std::size_t bytes,
                                        const BufferPlace& placement) override {
        if (placement.address != 0)
            throw SceneError(SceneError::Kind::unsupported,
                             {{.message = "A launch that a program made is replayed only in the simulator."}});
        if (placement.texture) return std::make_unique<TextureBuffer>(queue_.stream, name, *placement.texture);
        return std::make_unique<DeviceBuffer>(queue_.stream, name, bytes);
    }

    std::unique_ptr<Module> load(std::string_view ptx) override { return load_made_from(ptx, {}); }

    ptx::LoadGuarded guarded_loader() {
        return
            [this](std::string_view guarded, std::string_view original) { return load_made_from(guarded, original); };
    }

    RunReport finish() override {
        queue_.stream.wait();
        queue_.unfinished.reset();
        return {.seconds = queue_.timer.take()};
    }

  private:
    std::unique_ptr<Module> load_made_from(std::string_view ptx, std::string_view original) {
        return ptx::load_precomputing(
            ptx, [&](std::string_view text) { return std::make_unique<CardModule>(queue_, text, original); });
    }

    std::shared_ptr<Device> device_;
    Options options_;
    Queue queue_;
};

/// The same card, with guards written into whatever it loads.
class GuardedCard final : public Executor {
  public:
    explicit GuardedCard(std::unique_ptr<CardExecutor> card)
        : card_(std::move(card)),
          guarded_(ptx::with_guards(*card_, card_->options().deadline_seconds, card_->guarded_loader())) {}

    Backend backend() const override { return Backend::gpu; }
    std::string description() const override { return card_->description(); }
    int ptx_architecture() const override { return card_->ptx_architecture(); }
    const std::shared_ptr<Device>& device() const override { return card_->device(); }
    const Options& options() const override { return card_->options(); }
    bool busy() const override { return card_->busy(); }
    void repeat_launches(int times) override { card_->repeat_launches(times); }
    Stream& stream() override { return card_->stream(); }
    std::unique_ptr<Buffer> allocate_as(std::string_view name, std::size_t bytes,
                                        const BufferPlace& placement) override {
        return card_->allocate_as(name, bytes, placement);
    }
    std::unique_ptr<Module> load(std::string_view ptx) override { return guarded_->load(ptx); }
    RunReport finish() override { return guarded_->finish(); }

  private:
    std::unique_ptr<CardExecutor> card_;
    std::unique_ptr<wf::Executor> guarded_;
};

}  // namespace

std::unique_ptr<Executor> make_executor(std::shared_ptr<Device> device, const Options& options) {
    auto card = std::make_unique<CardExecutor>(std::move(device), options);
    if (options.guards) return std::make_unique<GuardedCard>(std::move(card));
    return card;
}

}  // namespace wf::gpu
