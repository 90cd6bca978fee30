#include "runner/findings/collector.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace wf::runner {

std::string FindingCollector::file_of(const SourcePlace& place) const {
    const std::string name = place.file.empty() ? "" : run.name_of(place.file);
    return name == run.name_of(std::filesystem::absolute(run.sources().files.front())) ? "" : name;
}

bool FindingCollector::has(inspect::Kind kind, const SourcePlace& place) const {
    return std::ranges::any_of(findings_, [&, file = file_of(place)](const inspect::Finding& other) {
        return other.kind == kind && other.line == place.line && other.file == file;
    });
}

void FindingCollector::add(inspect::Finding finding, const SourcePlace& place, const SourcePlace& fix_place) {
    const bool differs = finding.kind == inspect::Kind::unsupported &&
                         std::ranges::count(findings_, finding.message, &inspect::Finding::message) == 0;
    if (has(finding.kind, place) && !differs) return;
    finding.line = place.line;
    finding.file = file_of(place);
    finding.fix_line = fix_place.file == place.file && fix_place.line != place.line ? fix_place.line : 0;
    if (fix_place.line != 0 && fix_place.file != place.file)
        finding.fix = fmt::format("({}) {}", line_in_words(fix_place, place), finding.fix);
    // They are of one launch's own numbering.
    finding.elements.clear();
    finding.thread.reset();
    finding.proposals.clear();
    findings_.push_back(std::move(finding));
}

std::string FindingCollector::line_in_words(const SourcePlace& place, const SourcePlace& from) const {
    if (place.line == 0) return "a line of a library";
    return fmt::format("line {}{}", place.line, place.file == from.file ? "" : " of " + run.name_of(place.file));
}

std::vector<inspect::Finding> FindingCollector::take() {
    std::ranges::stable_sort(findings_, {}, &inspect::Finding::kind);
    return std::move(findings_);
}

}  // namespace wf::runner
