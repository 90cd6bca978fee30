#include "sim/executor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

#include "core/parallel.hpp"
#include "sim/module.hpp"

namespace wf::sim {
namespace {

class HostBuffer final : public Buffer {
  public:
    HostBuffer(Heap& heap, std::string_view name, std::size_t size, const BufferPlace& placement)
        : allocation_(heap.allocate({.name = std::string(name), .size = size, .buffer = this}, placement)) {}

    std::string_view name() const override { return allocation_->region().name; }
    std::size_t size() const override { return allocation_->region().size; }
    std::uint64_t address() const override { return allocation_->address(); }
    const Texture* texture() const override {
        const std::optional<Texture>& texture = allocation_->region().texture;
        return texture ? &*texture : nullptr;
    }
    void fill(std::byte value) override {
        if (value != std::byte{0} || !is_unused()) std::ranges::fill(bytes(), value);
    }

    void write(std::span<const std::byte> from, std::size_t offset) override {
        const std::span<std::byte> to = checked_part(*allocation_, offset, from.size());
        run_side_by_side(static_cast<int>(divide_up(from.size(), huge_page_bytes)), [&](int page) {
            const std::size_t first = page * huge_page_bytes;
            std::copy_n(&from[first], std::min(huge_page_bytes, from.size() - first), &to[first]);
        });
    }
    void read(std::span<std::byte> to, std::size_t offset) const override {
        std::ranges::copy(checked_part(*allocation_, offset, to.size()), to.begin());
    }

    std::span<std::byte> bytes() const { return allocation_->bytes(); }
    bool is_unused() const { return allocation_->is_unused(); }

  private:
    std::shared_ptr<Allocation> allocation_;
};

class Simulator final : public Executor {
  public:
    explicit Simulator(const Options& options) : device_(options) {}

    Backend backend() const override { return Backend::sim; }
    std::string description() const override {
        const int threads = device_.options.threads;
        return fmt::format("{}, {} thread{}", device_.kernels.name, threads, threads == 1 ? "" : "s");
    }
    /// The oldest that CUDA 13 compiles for, so what runs here runs on every card that it supports.
    int ptx_architecture() const override { return 75; }

    std::unique_ptr<Buffer> allocate_as(std::string_view name, std::size_t bytes,
                                        const BufferPlace& placement) override {
        return std::make_unique<HostBuffer>(device_.heap, name, bytes, placement);
    }
    std::unique_ptr<Module> load(std::string_view ptx) override {
        return std::make_unique<SimulatedModule>(device_, ptx);
    }
    void set_shuffle(Shuffle shuffle) override { device_.options.shuffle = shuffle; }
    void set_share(Share share) { device_.options.share = share; }

    RunReport finish() override { return std::exchange(device_.report, {}); }

  private:
    SimulatorState device_;
};

}  // namespace

std::unique_ptr<Executor> make_executor(const Options& options) { return std::make_unique<Simulator>(options); }

void set_share(Executor& simulator, Share share) { dynamic_cast<Simulator&>(simulator).set_share(share); }

std::map<std::string, std::vector<std::byte>> changed_variables(const Module& module) {
    std::map<std::string, std::vector<std::byte>> copies;
    for (const auto& [name, bytes] : dynamic_cast<const SimulatedModule&>(module).changed_variables())
        copies[std::string(name)].assign(bytes.begin(), bytes.end());
    return copies;
}

std::span<std::byte> host_bytes(Buffer& buffer) { return dynamic_cast<HostBuffer&>(buffer).bytes(); }
std::span<const std::byte> host_bytes(const Buffer& buffer) { return dynamic_cast<const HostBuffer&>(buffer).bytes(); }

bool holds_only_zeros(const Buffer& buffer) {
    if (dynamic_cast<const HostBuffer&>(buffer).is_unused()) return true;
    const std::span<const std::byte> bytes = host_bytes(buffer);
    // They are all zero if the first is, and each equals the next.
    return bytes.empty() ||
           (bytes.front() == std::byte{0} && std::memcmp(bytes.data(), bytes.data() + 1, bytes.size() - 1) == 0);
}

}  // namespace wf::sim
