#include "inspect/explain/evidence.hpp"

#include <algorithm>
#include <utility>

namespace wf::inspect {

const Declarations& Evidence::declarations() const {
    return known_declarations ? *known_declarations : known_declarations.emplace(sequence);
}

ElementSets Evidence::written_by(const IndexSet& threads) const {
    ElementSets sets;
    for (const std::shared_ptr<const WriteMap>& map : writes)
        if (!map->writers.empty()) sets[map->index] = map->written_by(threads);
    return sets;
}

void tell(Finding& finding, Explanation mistake) {
    finding.message = std::move(mistake.cause);
    finding.fix = std::move(mistake.fix);
    finding.fix_line = mistake.fix_line == finding.line ? 0 : mistake.fix_line;
    finding.proposals = std::move(mistake.proposals);
    finding.names_slip = mistake.slip;
    finding.basis.particular_launch = mistake.particular_launch;
}

Finding about_elements(Kind kind, const WriteMap& writes, ElementSet elements, int line) {
    Finding finding{.kind = kind,
                    .count = static_cast<std::uint64_t>(std::count(elements.begin(), elements.end(), true)),
                    .line = line,
                    .array = writes.array.name,
                    .of_picture = writes.array.pixels.has_value()};
    finding.elements[writes.index] = std::move(elements);
    return finding;
}

}  // namespace wf::inspect
