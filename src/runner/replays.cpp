#include "runner/replays.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "inspect/run/observed_run.hpp"
#include "sim/executor.hpp"

namespace wf::runner {
namespace {

using recording::SavedMemory;

/// A record is written inside the user's program, which can put anything there.
void check_saved(const SavedMemory& saved) {
    const recording::Allocation& allocation = saved.allocation;
    const Texture texture = allocation.placement.texture.value_or(Texture());
    const auto fits = [&](recording::Blob blob) { return blob.size == 0 || blob.size == allocation.bytes; };
    const double reach = static_cast<double>(texture.pitch) * texture.size.y * texture.size.z;
    if (!fits(saved.contents) || !fits(saved.written) || allocation.bytes == 0 ||
        allocation.bytes > std::uint64_t{8} << 30 || allocation.pitch > allocation.bytes ||
        allocation.placement.reach > std::uint64_t{1} << 40 || texture.scalar > Scalar::f32 || texture.channels < 1 ||
        texture.channels > 4 || texture.size.count() == 0 || reach > 0x1p40)
        throw Error("The program's recording is damaged: it has an allocation that cannot be.");
}

/// What the texture that reads the memory takes a texel to be, and the parameter that receives that texture.
std::optional<std::pair<ElementType, std::uint64_t>> texel_of(const recording::KeptLaunch& kept,
                                                              const SavedMemory& saved) {
    for (const SavedMemory& other : kept.memory) {
        const std::optional<Texture>& texture = other.allocation.placement.texture;
        if (texture && texture->texels == saved.allocation.placement.address)
            return std::pair(ElementType::of(texture->scalar, texture->channels), other.allocation.id);
    }
    return std::nullopt;
}

Array array_in_launch(const Run& run, const recording::KeptLaunch& kept, const SavedMemory& saved) {
    const std::vector<ptx::Parameter>& parameters = run.kernel_of(kept.launch).parameters;
    const auto parameter_for = [&](std::uint64_t id) -> const ptx::Parameter* {
        const auto index =
            static_cast<std::size_t>(std::ranges::find(kept.launch.pointees, id) - kept.launch.pointees.begin());
        return index < parameters.size() ? &parameters[index] : nullptr;
    };
    if (saved.allocation.placement.texture) return array_over(saved.allocation, "handle", {});
    if (const ptx::Parameter* own = parameter_for(saved.allocation.id))
        return array_over(saved.allocation, own->name, own->is_pointer ? own->type : ElementType());
    Array array = run.array_of(saved.allocation);
    if (const auto texel = texel_of(kept, saved)) {
        const ptx::Parameter* handle = parameter_for(texel->second);
        array = array_over(saved.allocation, handle != nullptr ? handle->name : array.name, texel->first);
    }
    if (array.name.empty())
        array.name = fmt::format("memory_of_line_{}", run.record().place_of(saved.allocation.made).line);
    return array;
}

InitialArray initial_array(const Run& run, const recording::KeptLaunch& kept, const SavedMemory& saved) {
    using Kind = recording::Allocation::Kind;
    check_saved(saved);
    InitialArray array{array_in_launch(run, kept, saved), run.record().bytes_of(saved.contents)};
    array.padding = saved.allocation.bytes - array.bytes();
    const Kind kind = saved.allocation.kind;
    if (saved.contents.size == 0 && (kind == Kind::device || kind == Kind::array))
        array.unset.assign(saved.allocation.bytes, true);
    for (const std::byte mark : run.record().bytes_of(saved.written))
        array.unset.push_back((mark & std::byte{1}) == std::byte{0});
    array.unset.resize(std::min<std::size_t>(array.unset.size(), saved.allocation.bytes));
    return array;
}

KernelLaunch launch_of(const Run& run, const recording::KeptLaunch& kept) {
    const recording::Launch& launch = kept.launch;
    const KernelFacts& kernel = run.kernel_of(launch);
    const SourcePlace site = run.record().place_of(launch.site);
    KernelLaunch made{kernel.name, launch.symbol, launch.shape, {}, site.file == kernel.file ? site.line : launch.line,
                      launch.line};
    check_launch({launch.shape.grid, launch.shape.block});
    for (std::size_t index = 0; index < launch.arguments.size(); ++index) {
        LaunchArgument& argument = made.arguments.emplace_back();
        const std::span<const std::byte> bytes = std::as_bytes(std::span(launch.arguments[index]));
        argument.value.assign(bytes.begin(), bytes.end());
        argument.whole_number = whole_number(kernel, launch, index);
        if (index >= kernel.parameters.size()) continue;
        argument.name = kernel.parameters[index].name;
        if (!kernel.parameters[index].is_pointer || index >= launch.pointees.size()) continue;
        argument.pointee_bytes = kernel.parameters[index].type.bytes;
        for (std::size_t at = 0; at < kept.memory.size(); ++at)
            if (kept.memory[at].allocation.id == launch.pointees[index]) argument.array = at;
    }
    return made;
}

/// Neighbouring threads that each write three or four bytes are painting pixels.
int channels_in(const inspect::WriteMap& map) {
    const inspect::WritePattern& pattern = map.pattern;
    const std::int64_t step = pattern.x.overall.value_or(0);
    const bool of_bytes = map.array.element == ElementType::of(Scalar::u8);
    return of_bytes && (step == 3 || step == 4) && map.count % static_cast<std::size_t>(step) == 0 &&
                   pattern.bytes / pattern.writers >= 3
               ? static_cast<int>(step)
               : 1;
}

void take_shape(InitialArray& array, const inspect::WriteMap& map) {
    const auto step = [](const inspect::Stride& stride) {
        return std::abs(stride.thread.value_or(stride.overall.value_or(0)));
    };
    const auto row = static_cast<std::size_t>(std::max(step(map.pattern.x), step(map.pattern.y)));
    const int channels = channels_in(map);
    const std::size_t element = array.element.bytes * static_cast<std::size_t>(channels);
    const std::size_t bytes = array.bytes();
    if (array.shape.size() != 1 || std::cmp_not_equal(std::min(step(map.pattern.x), step(map.pattern.y)), element) ||
        row <= element || row % element != 0 || bytes % row != 0 || row == bytes)
        return;
    array.shape = {bytes / row, row / element};
    if (channels == 1) return;
    array.pixels = PixelFormat{Scalar::u8, channels};
    array.element = ElementType::of(Scalar::u8, channels);
}

}  // namespace

LaunchSequence sequence_of(const Run& run, const recording::KeptLaunch& kept) {
    const KernelFacts& kernel = run.kernel_of(kept.launch);
    LaunchSequence sequence{run.name_of(kernel.file),
                            {{kept.launch.file, SourceText::Kind::main, run.text_of(kernel.file)}},
                            kernel.warnings,
                            run.ptx_of(kept.launch)};
    for (const std::filesystem::path& file : kernel.users_files)
        if (file != kept.launch.file) sequence.sources.push_back({file, SourceText::Kind::header, run.text_of(file)});
    sequence.debug_code = [code = kernel.debug_code, is_users = kernel.is_users]() -> const DebugCode& {
        if (code) return *code;
        throw SceneError(SceneError::Kind::unsupported,
                         {{.message = is_users ? "This kernel has no -G build, so its threads cannot be watched."
                                               : "This kernel is a library's own, and its threads are not watched."}});
    };
    for (const auto& [symbol, contents] : kept.variables)
        if (!kernel.debug_code || kernel.variables.contains(symbol) || symbol == sim::heap_variable)
            sequence.variables[symbol] = run.record().bytes_of(contents);
    for (const SavedMemory& saved : kept.memory) {
        InitialArray array = initial_array(run, kept, saved);
        const std::string name = array.name;
        for (int number = 2; sequence.find_array(array.name); ++number) array.name = fmt::format("{}_{}", name, number);
        sequence.arrays.push_back(std::move(array));
    }
    sequence.launches = {launch_of(run, kept)};
    return sequence;
}

std::vector<inspect::WriteMap> observe_shapes(LaunchSequence& sequence, const std::stop_token& stop) {
    std::vector<inspect::WriteMap> maps = inspect::map_all_writes(sequence, stop);
    for (const inspect::WriteMap& map : maps) {
        if (map.writers.empty() || map.pattern.only_atomics) continue;
        InitialArray& array = sequence.arrays[map.index];
        take_shape(array, map);
        // A struct may rightly be stored with members that were never set.
        const bool of_numbers = array.element.members.size() == 1 && array.element.members[0].path.empty();
        array.output = of_numbers && std::ranges::count(map.writers, inspect::no_thread) == 0;
    }
    return maps;
}

}  // namespace wf::runner
