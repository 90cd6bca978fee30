#include "inspect/report.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace wf::inspect {
namespace {

struct KindFacts {
    std::string_view name;
    std::string_view unit;
    std::string_view headline;
    std::string_view picture_headline;  ///< If it is another.
};

constexpr auto kind_facts = std::to_array<KindFacts>({
    {"compile", "", "It does not compile"},
    {"launch", "", "It cannot be launched"},
    {"unsupported", "", "The simulator cannot run it"},
    {"timeout", "", "It never finishes"},
    {"assert", "", "An assertion fails"},
    {"row-stride", "", "Rows have the wrong length"},
    {"barrier", "thread", "Threads miss a barrier"},
    {"race", "thread", "Threads race"},
    {"uninitialised", "thread", "A value was never set"},
    {"misaligned", "thread", "An access is misaligned"},
    {"out-of-bounds", "thread", "An access is out of bounds"},
    {"overwritten", "element", "Elements are written twice", "Pixels are written twice"},
    {"unwritten", "element", "Elements are never written", "Pixels are never written"},
    {"mismatch", "element", "The result differs", "The picture differs"},
    {"goal", "", "A goal is missed"},
    {"not-finite", "element", "A value is not a number"},
    {"wraps", "element", "A value wraps around", "A colour wraps around"},
    {"truncated", "", "A division drops its fraction"},
    {"still", "", "It barely moves"},
});
static_assert(kind_facts.size() == static_cast<std::size_t>(Kind::still) + 1);

const KindFacts& facts_of(Kind kind) { return kind_facts[static_cast<std::size_t>(kind)]; }

}  // namespace

std::string_view to_string(Kind kind) { return facts_of(kind).name; }

std::string_view Finding::headline() const {
    const KindFacts& facts = facts_of(kind);
    return of_picture && !facts.picture_headline.empty() ? facts.picture_headline : facts.headline;
}

std::string_view Finding::unit() const {
    const bool counts_elements = !facts_of(kind).unit.empty() && kind >= Kind::overwritten;
    return of_picture && counts_elements ? "pixel" : facts_of(kind).unit;
}

Severity severity_of(Kind kind) { return kind >= Kind::not_finite ? Severity::warning : Severity::error; }

std::string_view to_string(Verdict verdict) {
    constexpr std::array<std::string_view, 3> names{"pass", "fail", "ungraded"};
    return names[static_cast<std::size_t>(verdict)];
}

bool Report::has_error() const {
    return std::ranges::any_of(findings, [](const Finding& finding) { return finding.severity() == Severity::error; });
}

const Finding* Report::find(Kind kind) const {
    const auto found = std::ranges::find(findings, kind, &Finding::kind);
    return found == findings.end() ? nullptr : &*found;
}

Verdict Report::verdict() const {
    if (find(Kind::unsupported) != nullptr) return Verdict::ungraded;
    return has_error() ? Verdict::fail : Verdict::pass;
}

}  // namespace wf::inspect
