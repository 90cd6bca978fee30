#include "runtime/code.hpp"

#include <cstring>

#include "core/error.hpp"
#include "ptx/link.hpp"
#include "runtime/refusal.hpp"

namespace wf::runtime {
namespace {

template <typename Value>
Value value_at(const char* bytes, std::size_t offset) {
    Value value;
    std::memcpy(static_cast<void*>(&value), bytes + offset, sizeof value);
    return value;
}

/// nvcc gives a wrapper that points to a header, after which come the images, each with a header of its own.
std::string ptx_in(const void* wrapper) {
    constexpr std::uint32_t magic = 0xBA55ED50;
    constexpr std::uint16_t ptx_image = 1;
    const char* const start = value_at<const char*>(static_cast<const char*>(wrapper), 8);
    if (value_at<std::uint32_t>(start, 0) == magic) {
        const char* image = start + value_at<std::uint16_t>(start, 6);
        for (const char* const end = image + value_at<std::uint64_t>(start, 8); image < end;) {
            const std::string_view payload(image + value_at<std::uint32_t>(image, 4),
                                           value_at<std::uint64_t>(image, 8));
            const std::string_view text = payload.substr(0, payload.find('\0'));
            if (value_at<std::uint16_t>(image, 0) == ptx_image && text.find(".address_size") != std::string_view::npos)
                return std::string(text);
            image = payload.data() + payload.size();
        }
    }
    refuse_unsupported("device code that `warpfield nvcc` did not compile");
}

}  // namespace

Unit& DeviceCode::add_unit(const void* wrapper, bool relocatable) { return units_.emplace_back(wrapper, relocatable); }

LoadedCode& DeviceCode::load(const Unit& unit) {
    const Unit* const key = unit.relocatable ? nullptr : &unit;
    if (const auto found = loaded_.find(key); found != loaded_.end()) return found->second;

    std::vector<std::string> texts;
    std::multimap<std::string_view, void**> hosts_pointers;
    for (const Unit& part : units_) {
        if (&part != &unit && !(part.relocatable && unit.relocatable)) continue;
        texts.push_back(ptx_in(part.fat_binary));
        for (const auto& [symbol, pointer] : part.managed) hosts_pointers.emplace(symbol, pointer);
    }
    LoadedCode code{.id = ++loads_};
    // A managed variable has two addresses for the same bytes: the simulator's, and one that the host can use.
    const auto storage_for = [&](const ptx::Variable& variable) -> sim::Storage {
        const auto [first, last] = hosts_pointers.equal_range(variable.name);
        if (first == last) return {};
        Allocation& shared =
            memory_.allocate({.kind = MemoryKind::managed, .bytes = variable.size, .symbol = variable.name});
        for (auto entry = first; entry != last; ++entry) *entry->second = shared.pointer();
        code.has_managed = true;
        return shared.as_storage();
    };
    try {
        const std::string text = ptx::link(texts);
        code.module = std::make_unique<sim::SimulatedModule>(simulator_, text, storage_for);
        recorder_.write(
            recording::Code{code.id, object_holding(unit.fat_binary), recorder_.save(std::as_bytes(std::span(text)))});
    } catch (const SceneError& error) {
        const Diagnostic& first = error.diagnostics().front();
        const bool is_mistake = error.kind() != SceneError::Kind::unsupported;
        throw Refusal{cudaErrorInvalidPtx,
                      {is_mistake ? Mistake::Kind::launch : Mistake::Kind::unsupported, first.message, first.fix}};
    }
    code.module->use_kernels_files();
    for (const ptx::Variable& declared : code.module->code().variables)
        if (const auto stored = code.module->variable(declared.name)) memory_.adopt(*stored);
    return loaded_[key] = std::move(code);
}

Symbol& DeviceCode::kernel(const void* stand_in) {
    if (const auto found = kernels.find(stand_in); found != kernels.end()) return found->second;
    refuse(cudaErrorInvalidDeviceFunction, "the function that it is given is no kernel.",
           "Pass a function that is declared __global__.");
}

Allocation& DeviceCode::variable(const void* stand_in) {
    if (Allocation* const managed = memory_.find(stand_in);
        managed != nullptr && managed->facts.host_can_touch() && !managed->facts.symbol.empty())
        return *managed;
    if (const auto found = variables.find(stand_in); found != variables.end()) {
        const auto stored = load(*found->second.unit).module->variable(found->second.name);
        if (Allocation* const known = stored ? memory_.find(stored->address()) : nullptr) return *known;
    }
    refuse(cudaErrorInvalidSymbol, "its symbol is not a __device__ or __constant__ variable.",
           "Pass the variable itself, with no & and no quotes. For memory from cudaMalloc, use cudaMemcpy.");
}

void DeviceCode::unload() {
    std::erase_if(loaded_, [&](const auto& entry) {
        const LoadedCode& code = entry.second;
        if (code.has_managed) return false;
        for (const ptx::Variable& declared : code.module->code().variables) {
            const auto stored = code.module->variable(declared.name);
            if (Allocation* const known = stored ? memory_.find(stored->address()) : nullptr)
                memory_.release(*known, 0);
        }
        return true;
    });
}

}  // namespace wf::runtime
