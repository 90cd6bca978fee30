#include "ptx/debug/declared_arrays.hpp"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "core/text.hpp"
#include "ptx/debug/layout.hpp"

namespace wf::ptx {
namespace {

/// A function's variables that have a type marker, in the order of the source.
using MarkedArrays = std::map<int, Array>;

void find_markers(const dwarf::Entries& entries, const dwarf::Entry& scope, MarkedArrays& found) {
    for (const std::uint64_t child : scope.children) {
        const dwarf::Entry& entry = entries.at(child);
        if (entry.tag == dwarf::Tag::block) find_markers(entries, entry, found);
        const dwarf::Entry* pointer = dwarf::type_of(entries, entry);
        if (!entry.name.starts_with(type_marker_prefix) || pointer == nullptr) continue;
        const std::string rest = entry.name.substr(type_marker_prefix.size());
        const std::size_t gap = rest.find('_');
        found.emplace(to_number<int>(rest.substr(0, gap)).value_or(0),
                      array_of(entries, rest.substr(gap + 1), dwarf::type_of(entries, *pointer)));
    }
}

/// The mangled name of a function's static variable, of which `earlier` others have the same name.
std::string static_symbol(std::string_view function, std::string_view name, int earlier) {
    const std::string owner =
        function.starts_with("_Z") ? std::string(function.substr(2)) : fmt::format("{}{}", function.size(), function);
    std::string symbol = fmt::format("_ZZ{}E{}{}", owner, name.size(), name);
    if (earlier == 0) return symbol;
    return earlier <= 10 ? fmt::format("{}_{}", symbol, earlier - 1) : fmt::format("{}__{}_", symbol, earlier - 1);
}

}  // namespace

std::map<std::string, Array, std::less<>> declared_arrays(const Module& debug_module) {
    const dwarf::Entries entries = dwarf::read_entries(debug_module);
    std::map<std::string, Array, std::less<>> described;
    for (const auto& [offset, entry] : entries) {
        if (!entry.symbol.empty())
            described[entry.symbol] = array_of(entries, source_name(entry.name), dwarf::type_of(entries, entry));
        if (entry.tag != dwarf::Tag::subprogram) continue;
        const dwarf::Entry* origin = dwarf::entry_at(entries, entry.origin);
        const std::string& function = (origin != nullptr ? *origin : entry).linkage_name;
        MarkedArrays marked;
        find_markers(entries, entry, marked);
        std::map<std::string, int> seen;
        for (const auto& [number, array] : marked)
            described[static_symbol(function, array.name, seen[array.name]++)] = array;
    }

    std::map<std::string, Array, std::less<>> arrays;
    const auto keep = [&](const std::vector<Variable>& variables) {
        for (const Variable& variable : variables) {
            const auto found = described.find(variable.name);
            if (found != described.end() && found->second.element.bytes > 0 && found->second.bytes() == variable.size)
                arrays.insert(described.extract(found));
        }
    };
    keep(debug_module.variables);
    for (const Function& function : debug_module.functions) keep(function.variables);
    return arrays;
}

}  // namespace wf::ptx
