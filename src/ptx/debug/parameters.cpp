#include "ptx/debug/parameters.hpp"

#include "ptx/debug/layout.hpp"

namespace wf::ptx {

std::vector<Parameter> parameters_of(const dwarf::Entries& entries, std::string_view symbol) {
    const auto original = [&](const dwarf::Entry& entry) {
        const dwarf::Entry* origin = dwarf::entry_at(entries, entry.origin);
        return origin != nullptr ? origin : &entry;
    };
    std::vector<Parameter> parameters;
    for (const auto& [offset, entry] : entries) {
        if (entry.tag != dwarf::Tag::subprogram || entry.start_label.empty() || original(entry)->linkage_name != symbol)
            continue;
        for (const std::uint64_t child : entry.children) {
            if (entries.at(child).tag != dwarf::Tag::parameter) continue;
            const dwarf::Entry& declared = *original(entries.at(child));
            const dwarf::Entry* type = dwarf::type_of(entries, declared);
            const bool is_pointer = type != nullptr && dwarf::is_pointer(*type);
            // Of `float (*rows)[8]`, the element is a float.
            parameters.push_back({declared.name, is_pointer,
                                  is_pointer ? array_of(entries, {}, dwarf::type_of(entries, *type)).element
                                             : layout_of(entries, type).element});
        }
        break;
    }
    return parameters;
}

}  // namespace wf::ptx
