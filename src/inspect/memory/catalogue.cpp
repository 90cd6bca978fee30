#include "inspect/memory/catalogue.hpp"

#include <fmt/format.h>

#include <ranges>
#include <utility>

namespace wf::inspect {
namespace {

/// The compiler's own variables, such as string literals, and ours have names that a user's may not have.
bool is_users_variable(const sim::Region& region) {
    if (region.variable == nullptr || region.size == 0) return false;
    if (region.space == ptx::Space::shared) return true;
    // This is how the name of a class's table of virtual functions starts.
    if (region.variable->name.starts_with("_ZT")) return false;
    return std::ranges::none_of(std::array{"$", "__", "warpfield_"},
                                [&](const char* start) { return region.name.starts_with(start); });
}

/// The PTX declares an `extern __shared__` array before all others, wherever the source has it. It lies after them.
std::size_t position_of(const sim::Region& region) {
    return region.variable->size == 0 ? std::numeric_limits<std::size_t>::max() : region.variable->extent.begin;
}

std::size_t first_passed_element(const LaunchSequence& sequence, std::size_t index) {
    const Array& array = sequence.arrays[index];
    for (const KernelLaunch& launch : sequence.launches) {
        for (const LaunchArgument& argument : launch.arguments) {
            std::uint64_t pointer = 0;
            if (argument.array != index || argument.name != array.name || argument.value.size() != sizeof pointer)
                continue;
            std::memcpy(&pointer, argument.value.data(), sizeof pointer);
            return array.element_at(static_cast<std::int64_t>(pointer - array.placement.address)).value_or(0);
        }
    }
    return 0;
}

}  // namespace

Catalogue::Catalogue(const LaunchSequence& sequence) : sequence_(sequence) {
    for (std::size_t index = 0; index < sequence.arrays.size(); ++index) {
        SurveyedArray array{sequence.arrays[index]};
        // The two halves of a scene's state have one name, so each takes that of the first parameter to receive it.
        const bool is_twin = std::ranges::count(sequence.arrays, array.name, &Array::name) > 1;
        for (const KernelLaunch& launch : sequence.launches | std::views::reverse)
            for (const LaunchArgument& argument : launch.arguments)
                if (is_twin && argument.array == index && !argument.name.empty()) array.name = argument.name;
        array.passed_from = first_passed_element(sequence, index);
        add(std::move(array), {});
    }
}

Catalogue::Identity Catalogue::identity_of(const sim::Region& region) {
    return {region.variable->name, region.size, region.shared_offset, position_of(region)};
}

void Catalogue::add(SurveyedArray array, Identity identity) {
    const std::string name = array.name;
    for (int number = 2; std::ranges::count(arrays_, array.name, &Array::name) > 0; ++number)
        array.name = fmt::format("{}_{}", name, number);
    arrays_.push_back(std::move(array));
    identities_.push_back(std::move(identity));
}

std::optional<Array> Catalogue::declared(const sim::Region& region) {
    Memory memory = memory_of(region);
    try {
        if (!declarations_) declarations_.emplace(sequence_);
        const auto& symbols = sequence_.debug_code().symbols;
        if (const auto found = symbols.find(memory.symbol); found != symbols.end()) memory.symbol = found->second;
    } catch (const SceneError&) {
        // A library's kernel has no `-G` code to read the declarations from.
        return std::nullopt;
    }
    std::optional<Array> array = declarations_->of({memory});
    return array && array->count() > 0 && array->bytes() <= region.size ? array : std::nullopt;
}

void Catalogue::add_variables(const ptx::Module& module) {
    std::vector<sim::Region> regions;
    for (const ptx::Variable& variable : module.variables)
        if (variable.space != ptx::Space::shared)
            regions.push_back({ptx::source_name(variable.name), variable.space, variable.size, nullptr, &variable});
    add_variables(regions);
}

void Catalogue::add_variables(std::span<const sim::Region> regions) {
    std::vector<const sim::Region*> fresh;
    for (const sim::Region& region : regions)
        if (is_users_variable(region) && std::ranges::count(identities_, identity_of(region)) == 0)
            fresh.push_back(&region);
    std::ranges::sort(fresh, {}, [](const sim::Region* region) { return position_of(*region); });
    for (const sim::Region* region : fresh) {
        const Array bytes{.name = region->name,
                          .element = ElementType::of(Scalar::u8),
                          .shape = {region->size},
                          .shape_origin = Origin::guessed};
        add({declared(*region).value_or(bytes), region->space, region->shared_offset}, identity_of(*region));
    }
}

std::vector<MappedRegion> Catalogue::map(const WatchedLaunch& launch) const {
    std::vector<MappedRegion> mapped(launch.regions.size());
    for (std::size_t region = 0; region < mapped.size(); ++region) {
        std::size_t index = arrays_.size();
        if (launch.arrays[region].array != nullptr)
            index = launch.arrays[region].index;
        else if (is_users_variable(launch.regions[region]))
            index = std::ranges::find(identities_, identity_of(launch.regions[region])) - identities_.begin();
        if (index < arrays_.size())
            mapped[region] = {static_cast<std::uint32_t>(index), &arrays_[index], arrays_[index].bytes()};
    }
    return mapped;
}

}  // namespace wf::inspect
