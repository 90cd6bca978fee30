#include "reader/cuda/type_probe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <span>
#include <unordered_map>
#include <utility>

#include "core/text.hpp"
#include "nvrtc/nvrtc.hpp"
#include "ptx/debug/layout.hpp"

namespace wf::reader {
namespace {

constexpr std::size_t max_type_bytes = 1 << 24;
constexpr std::size_t max_remembered_bytes = 4 << 20;
constexpr std::string_view probe_variable = "wf_probed_";

/// A probe's variable is a pointer, which needs no constructor and no room. But the debug information describes what
/// it points to only if some code steps over one.
constexpr std::string_view probe_helper = R"(
template <class T> __device__ void wf_takes_pointer(T*);
template <class T> __device__ const volatile void* wf_step_over(T* pointer) {
    if constexpr (requires { **pointer; wf_takes_pointer(*pointer); static_cast<const volatile void*>(*pointer); }) return wf_step_over(*pointer);
    else if constexpr (requires { sizeof(T); }) return pointer + 1;
    else return nullptr;
}
)";

struct RememberedTypes {
    std::mutex mutex;
    std::unordered_map<std::string, Type> by_text;
    std::size_t bytes = 0;
    std::size_t compiles = 0;
};

RememberedTypes& remembered_types() {
    static RememberedTypes types;
    return types;
}

void remember(const TypeProbe& probe, const Type& type) {
    std::string text = probe.text();
    std::size_t bytes = sizeof(std::pair<std::string, Type>) + text.size();
    for (const Member& field : type.fields) bytes += sizeof field + field.path.size();
    RememberedTypes& types = remembered_types();
    const std::scoped_lock lock(types.mutex);
    // Forgetting everything costs the open scene one compile, so nothing cleverer is needed.
    if (types.bytes + bytes > max_remembered_bytes) {
        types.by_text.clear();
        types.bytes = 0;
    }
    if (types.by_text.emplace(std::move(text), type).second) types.bytes += bytes;
}

Type type_of_probe(const ptx::dwarf::Entries& entries, const ptx::dwarf::Entry& variable) {
    namespace dwarf = ptx::dwarf;
    Type type{.pointers = -1};
    const dwarf::Entry* holder = &variable;
    const dwarf::Entry* held = dwarf::type_of(entries, variable);
    for (; held != nullptr && dwarf::is_pointer(*held); ++type.pointers)
        holder = std::exchange(held, dwarf::type_of(entries, *held));
    for (const auto* step = holder; step != held; step = dwarf::entry_at(entries, step->type))
        type.is_const = type.is_const || step->tag == dwarf::Tag::const_type;

    ptx::Layout layout = ptx::layout_of(entries, held);
    if (layout.element.bytes > max_type_bytes) return type;
    type.bytes = layout.element.bytes;
    type.holds_pointer = layout.holds_pointer;
    type.held = std::move(layout.pointers);
    type.bit_field = std::move(layout.bit_field);
    if (type.bit_field.empty()) type.fields = std::move(layout.element.members);
    return type;
}

struct BatchResult {
    std::vector<Type> types;          ///< In the order of the probes. Empty if the compile failed.
    std::set<std::size_t> suspected;  ///< The probes that an error points at.
};

BatchResult compile_batch(std::span<const TypeProbe> probes) {
    std::map<TypeProbe::Declaration, std::vector<std::size_t>> declarations;
    for (std::size_t index = 0; index < probes.size(); ++index) {
        for (const TypeProbe::Declaration& it : probes[index].declarations) declarations[it].push_back(index);
    }
    // Each part claims to be a file of its own, so that an error says which probes it concerns.
    std::string text(probe_helper);
    std::map<std::string, std::vector<std::size_t>> probes_of_file;
    const auto add_part = [&](const std::string& part, std::vector<std::size_t> users) {
        const std::string file = fmt::format("part_{}", probes_of_file.size());
        text += fmt::format("#line 1 \"{}\"\n{}\n", file, part);
        probes_of_file[file] = std::move(users);
    };
    for (const auto& [declaration, users] : declarations) add_part(declaration.text, users);
    for (std::size_t index = 0; index < probes.size(); ++index) {
        add_part(in_scope(probes[index].scope,
                          fmt::format("namespace wf_probe_{1} {{ using wf_type = {2}; __device__ wf_type* {0}{1}; "
                                      "__global__ void wf_use() {{ wf_step_over({0}{1}); }} }}",
                                      probe_variable, index, probes[index].type)),
                 {index});
    }
    {
        const std::scoped_lock lock(remembered_types().mutex);
        ++remembered_types().compiles;
    }

    BatchResult result;
    try {
        const auto entries = ptx::dwarf::read_entries(ptx::parse(nvrtc::compile_cuda(text, {.debug = true})));
        result.types.resize(probes.size());
        for (const auto& [offset, entry] : entries) {
            const std::string name = entry.symbol.empty() ? "" : ptx::source_name(entry.symbol);
            if (!name.starts_with(probe_variable)) continue;
            const auto index = to_number<std::size_t>(name.substr(probe_variable.size()));
            if (index && *index < probes.size()) result.types[*index] = type_of_probe(entries, entry);
        }
    } catch (const nvrtc::CompileStopped&) {
        throw;
    } catch (const SceneError& error) {
        for (const Diagnostic& diagnostic : error.diagnostics()) {
            const std::vector<std::size_t>& users = probes_of_file[diagnostic.file];
            if (diagnostic.severity != Severity::warning) result.suspected.insert(users.begin(), users.end());
        }
    }
    return result;
}

}  // namespace

std::string TypeProbe::text() const {
    std::string all;
    for (const Declaration& declaration : declarations) all.append(declaration.text).append("\n");
    return all + in_scope(scope, type);
}

std::optional<Type> remembered_type(const TypeProbe& probe) {
    const std::string text = probe.text();
    RememberedTypes& types = remembered_types();
    const std::scoped_lock lock(types.mutex);
    const auto found = types.by_text.find(text);
    return found == types.by_text.end() ? std::nullopt : std::optional(found->second);
}

Type compile_type(const TypeProbe& wanted, std::vector<TypeProbe> others) {
    std::vector<TypeProbe> batch = std::move(others);
    batch.insert(batch.begin(), wanted);
    // An error may spill over from one part to the next, so a type counts as unknown only once it has failed alone.
    for (bool retried = false;; retried = true) {
        const BatchResult result = compile_batch(batch);
        for (std::size_t index = 0; index < result.types.size(); ++index) remember(batch[index], result.types[index]);
        if (!result.types.empty()) return result.types.front();
        if (batch.size() == 1) break;
        if (retried || result.suspected.empty() || result.suspected.contains(0)) batch.resize(1);
        for (std::size_t index = batch.size(); --index > 0;) {
            if (result.suspected.contains(index)) batch.erase(batch.begin() + static_cast<std::ptrdiff_t>(index));
        }
    }
    remember(wanted, {});
    return {};
}

std::size_t type_compiles() {
    const std::scoped_lock lock(remembered_types().mutex);
    return remembered_types().compiles;
}

std::string in_scope(const std::string& scope, const std::string& text) {
    return scope.empty() ? text : fmt::format("namespace {} {{ {} }}", scope.substr(0, scope.size() - 2), text);
}

}  // namespace wf::reader
