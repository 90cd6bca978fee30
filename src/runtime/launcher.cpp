#include "runtime/launcher.hpp"

#include <fmt/format.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>

#include <bit>
#include "core/error.hpp"
#include "runtime/results.hpp"

namespace wf::runtime {
namespace {

constexpr std::size_t most_shapes_of_a_site = 3;
constexpr std::uint64_t most_kept_launches = 2000;
constexpr std::uint64_t most_kept_bytes = std::uint64_t{1} << 30;
constexpr std::uint64_t most_film_bytes = std::uint64_t{4} << 30;

#if CUDART_VERSION >= 13000
constexpr cudaError_t bad_shape = cudaErrorInvalidValue;
#else
constexpr cudaError_t bad_shape = cudaErrorInvalidConfiguration;
#endif

bool is_legal(const LaunchShape& shape) {
    try {
        check_launch(shape);
    } catch (const SceneError&) {
        return false;
    }
    return true;
}

[[noreturn]] void refuse_launch(const SceneError& error, const LaunchShape& shape) {
    const Diagnostic& first = error.diagnostics().front();
    Mistake why{Mistake::Kind::launch,
                fmt::format("{} So the kernel does not run, and cudaGetLastError() gives {}.", first.message,
                            cudaGetErrorName(bad_shape)),
                first.fix};
    if (!is_legal({shape.grid, shape.block}) && shape.grid.count() % warp_size == 0 &&
        is_legal({shape.block, shape.grid}))
        why.fix = fmt::format(
            "The grid comes first in <<<grid, block>>>. If {} was meant as the block, swap the two. "
            "Otherwise, use a smaller block and more of them.",
            to_string(shape.grid));
    throw Refusal{bad_shape, why};
}

recording::Launch describe_launch(Call& call, const LoadedCode& code, const ptx::Function& entry,
                                  const LaunchShape& shape, std::span<const Argument> arguments) {
    const auto file = code.module->code().files.find(entry.position.file);
    recording::Launch launch{call.runtime.launches + 1,
                             call.site(),
                             code.id,
                             entry.name,
                             file == code.module->code().files.end() ? "" : file->second,
                             entry.position.line,
                             shape};
    for (const Argument& argument : arguments) {
        const std::span<const std::byte> value = std::get<1>(argument);
        std::memcpy(launch.arguments.emplace_back(value.size()).data(), value.data(), value.size());
        std::uint64_t pointer = 0;
        if (value.size() == sizeof pointer) std::memcpy(&pointer, value.data(), sizeof pointer);
        const Allocation* const pointee = call.runtime.memory.find(pointer);
        launch.pointees.push_back(pointee != nullptr ? pointee->facts.id : 0);
    }
    return launch;
}

bool is_first_of_its_kind(Runtime& runtime, const Symbol& kernel, const recording::Launch& launch) {
    std::vector<LaunchShape>& shapes = runtime.shapes_seen[{launch.site, &kernel}];
    if (shapes.size() == most_shapes_of_a_site || std::ranges::count(shapes, launch.shape) > 0) return false;
    shapes.push_back(launch.shape);
    return true;
}

/// All the memory is saved, since only running the kernel shows which it touches.
std::optional<recording::KeptLaunch> keep(Runtime& runtime, const LoadedCode& code, const Symbol& kernel,
                                          const recording::Launch& launch) {
    const recording::Request& request = runtime.recorder.request();
    const bool first =
        request.check && (is_first_of_its_kind(runtime, kernel, launch) || launch.number == request.launch);
    const bool wanted = (request.keep_all || first) && runtime.kept_launches < most_kept_launches;
    if (!wanted && launch.number != request.launch) return std::nullopt;
    std::uint64_t unsaved = 0;
    for (const auto& [address, allocation] : runtime.memory.live())
        if (!allocation->saved || allocation->facts.host_can_touch()) unsaved += allocation->facts.bytes;
    // Repeats leave room for the kinds that are still to come.
    const std::uint64_t room = first ? most_kept_bytes : most_kept_bytes / 2;
    if (launch.number != request.launch && runtime.recorder.saved_bytes() + unsaved > room) return std::nullopt;

    ++runtime.kept_launches;
    recording::KeptLaunch kept{launch, first};
    for (const auto& [address, allocation] : runtime.memory.live())
        if (allocation->facts.kind != MemoryKind::variable)
            kept.memory.push_back(save_memory(runtime.recorder, *allocation));
    for (const auto& [symbol, bytes] : code.module->changed_variables())
        kept.variables.push_back({std::string(symbol), runtime.recorder.save(bytes)});
    return kept;
}

bool is_involved(const Allocation& allocation, const recording::Launch& launch) {
    return !allocation.usage.loaded.empty() || !allocation.usage.stored.empty() ||
           allocation.facts.kind == MemoryKind::handle || std::ranges::count(launch.pointees, allocation.facts.id) > 0;
}

bool is_hosts_memory(std::uint64_t address) {
    constexpr std::uint64_t page = 4096;
    unsigned char resident = 0;
    return !Allocations::is_ours(address) && ::mincore(std::bit_cast<void*>(address / page * page), 1, &resident) == 0;
}

/// A card does not notice an access that only just misses its memory, and its program goes on.
cudaError_t code_for(const recording::KernelFault& seen) {
    constexpr std::int64_t unnoticed = 1 << 20;
    const std::optional<BadAccess>& access = seen.fault.access;
    switch (seen.fault.kind) {
    case Fault::Kind::out_of_bounds: {
        const bool near = access && access->offset && *access->offset >= -unnoticed &&
                          *access->offset < static_cast<std::int64_t>(access->memory.bytes) + unnoticed;
        return near && seen.target == recording::KernelFault::Target::other ? cudaSuccess : cudaErrorIllegalAddress;
    }
    case Fault::Kind::misaligned: return cudaErrorMisalignedAddress;
    case Fault::Kind::timeout:
    case Fault::Kind::deadlock: return cudaErrorLaunchTimeout;
    case Fault::Kind::stack_overflow: return cudaErrorIllegalAddress;
    case Fault::Kind::assertion: return cudaErrorAssert;
    case Fault::Kind::trap: return cudaErrorLaunchFailure;
    case Fault::Kind::unsupported: break;
    }
    return cudaErrorNotSupported;
}

void take_fault(Runtime& runtime, const recording::Launch& launch, const Fault& fault) {
    using Target = recording::KernelFault::Target;
    recording::KernelFault seen{launch, fault};
    if (fault.access) {
        const recording::Allocation* const meant = runtime.memory.nearest(fault.access->address);
        if (meant != nullptr) seen.memory = *meant;
        if (meant != nullptr && !runtime.memory.is_live(*meant)) seen.target = Target::freed;
        if (meant == nullptr && is_hosts_memory(fault.access->address)) seen.target = Target::host;
    }
    const cudaError_t code = code_for(seen);
    if (runtime.sticky == cudaSuccess) runtime.sticky = code;
    runtime.anything_failed = runtime.anything_failed || code != cudaSuccess;
    const std::string key = fmt::format("{} {} {}", launch.symbol, static_cast<int>(fault.kind), fault.line);
    if (!runtime.recorder.is_news(launch.site, key)) return;
    if (runtime.recorder.request().check || (runtime.recorder.is_on() && fault.kind == Fault::Kind::unsupported))
        return runtime.recorder.write(seen);
    fmt::print(stderr, "warpfield: In the kernel `{}`, {}\n", ptx::source_name(launch.symbol), to_string(fault));
}

void take_usage(Runtime& runtime, const recording::Launch& launch, Ticket ticket, recording::KeptLaunch* kept) {
    Recorder& recorder = runtime.recorder;
    if (kept != nullptr) {
        std::erase_if(kept->memory, [&](recording::SavedMemory& saved) {
            const Allocation& allocation = *runtime.memory.find(saved.allocation.placement.address);
            saved.stored = !allocation.usage.stored.empty();
            return !is_involved(allocation, launch);
        });
        recorder.write(*kept);
    }
    const bool films = recorder.request().film && recorder.saved_bytes() < most_film_bytes;
    recording::FilmFrame frame;
    for (const auto& [address, allocation] : runtime.memory.live()) {
        if (!allocation->is_tracked() || !is_involved(*allocation, launch)) continue;
        sim::Usage& usage = allocation->usage;
        note_launch(runtime, *allocation, launch);
        if (recorder.request().check && !(usage.loaded.empty() && usage.stored.empty()))
            runtime.guard.add(*allocation, {ticket, usage.loaded, usage.stored, launch.site});
        if (films) frame.memory.emplace_back(save_memory(recorder, *allocation)).stored = !usage.stored.empty();
        usage.loaded = usage.stored = {};
    }
    if (films) recorder.write(recording::FilmFrame{launch, std::move(frame.memory)});
}

}  // namespace

sim::Kernel ready_kernel(Runtime& runtime, const Symbol& symbol) {
    try {
        sim::Kernel kernel = runtime.code.load(*symbol.unit).module->kernel(symbol.name);
        kernel.shared_limit = symbol.shared_limit;
        return kernel;
    } catch (const SceneError& error) {
        refuse_launch(error, {});
    }
}

void launch(Call& call, const void* stand_in, const LaunchShape& shape, void** values, cudaStream_t stream) {
    Runtime& runtime = call.runtime;
    Stream& queue = runtime.streams.stream(stream);
    const Symbol& symbol = runtime.code.kernel(stand_in);
    const sim::Kernel kernel = ready_kernel(runtime, symbol);
    const LoadedCode& code = runtime.code.load(*symbol.unit);
    const ptx::Function& entry = *kernel.program.entry->function;
    std::vector<Argument> arguments;
    arguments.reserve(entry.parameter_count);
    for (std::size_t i = 0; i < entry.parameter_count; ++i)
        arguments.emplace_back(
            std::span(static_cast<const std::byte*>((&required(values))[i]), entry.variables[i].size));

    const recording::Launch described = describe_launch(call, code, entry, shape, arguments);
    std::optional<recording::KeptLaunch> kept;
    if (runtime.recorder.is_on()) kept = keep(runtime, code, symbol, described);
    try {
        sim::launch_kernel(runtime.simulator, kernel, shape, arguments, {});
    } catch (const SceneError& error) {
        refuse_launch(error, shape);
    }
    ++runtime.launches;
    dawdle(runtime);
    const Ticket ticket = runtime.streams.enqueue(queue);
    const RunReport report = std::exchange(runtime.simulator.report, {});
    if (runtime.printed.empty()) runtime.printed_at = call.site();
    if (runtime.printed.size() < runtime.simulator.options.print_limit) runtime.printed += report.printed;
    call.add_step({.kind = recording::Step::Kind::launch, .stream = queue.id, .launch = described});
    for (const Fault& fault : report.faults) take_fault(runtime, described, fault);
    if (kept) {
        kept->work = report.work;
        kept->ran_to_end =
            std::ranges::all_of(report.faults, [](const Fault& fault) { return fault.access.has_value(); });
    }
    if (runtime.recorder.is_on()) take_usage(runtime, described, ticket, kept ? &*kept : nullptr);
}

}  // namespace wf::runtime
